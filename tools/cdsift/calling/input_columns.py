"""Where each input of the networks for reads lies in its row."""

from cdsift.calling.constants import PEPTIDE_TABLES
from cdsift.calling.frames import FRAMES
from cdsift.calling.statistics_kernels import LAGS

# The first 64 are the codon counts of the reference frame.
TRIPLET_COUNTS = 3 * 64
FIRST_PAIR_ODDS = TRIPLET_COUNTS
FIRST_LAG = FIRST_PAIR_ODDS + FRAMES
LOG_CODONS = FIRST_LAG + LAGS
GC_SHARE = LOG_CODONS + 1
RECURRENCE = LOG_CODONS + 2
OPEN_FRAME = LOG_CODONS + 3
TANDEM_REPEAT = LOG_CODONS + 4
FIRST_CODE_FLAG = LOG_CODONS + 5
CODE_FLAGS = 4
QUICK_INPUTS = FIRST_CODE_FLAG + CODE_FLAGS
"""The quick network has only the columns so far. The rest are the odds of the peptides."""
INPUTS = QUICK_INPUTS + PEPTIDE_TABLES * FRAMES
