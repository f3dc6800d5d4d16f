"""How much of a sequence must be known before it has features."""

FEWEST_KNOWN_BASES = 16
"""With fewer bases than there are kinds of pair, a profile is all chance, and often far outside any real one."""
