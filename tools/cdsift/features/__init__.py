"""Sequences in, arrays out. No files."""
