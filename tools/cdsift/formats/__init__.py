"""Files in and out. Nothing here knows about features or models."""
