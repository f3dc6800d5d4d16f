"""The names of score columns that one tool writes and another must recognise."""

import re

CHAIN_COLUMN = re.compile(r"bamm_(?P<name>.+)_(?P<fingerprint>[0-9a-f]{8})(?P<reverse>_rc)?")
"""A Markov chain's scores. The fingerprint ties them to the very chain that a stacked model must then apply."""
