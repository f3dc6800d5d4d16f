"""Train the frame-aware model. Scoring imports nothing from here."""
