"""The frame-aware model, which `coding-score` uses to say whether a record codes, and how."""
