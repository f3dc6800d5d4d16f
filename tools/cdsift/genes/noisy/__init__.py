"""Scan noisy long reads: judge their rate of errors, and follow their genes through frameshifts."""
