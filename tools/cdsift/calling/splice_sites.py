"""The layout of a model's weight matrix for the two ends of an intron."""

EXON_FLANK = 3
DONOR_INTRON = 6
ACCEPTOR_INTRON = 20
"""How many bases on each side describe a site."""
DONOR_WIDTH = EXON_FLANK + DONOR_INTRON
SITE_WIDTH = DONOR_WIDTH + ACCEPTOR_INTRON + EXON_FLANK
"""A donor site and then an acceptor site, end to end."""
