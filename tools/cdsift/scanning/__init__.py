"""Locate coding regions along long sequences."""
