"""Train the gene model. It needs PyTorch, and scanning imports nothing from here."""
