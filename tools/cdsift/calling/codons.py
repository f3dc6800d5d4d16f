"""Codons, pairs of codons, and the six ways to read a sequence.

A codon's lane is the position of its leftmost base, modulo 3. A reading is 3 * strand + lane, where
strand 1 is the reverse one.
"""

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Ints

READINGS, PAIRS = 6, 4096
CODES = dna.encode(np.arange(256, dtype=np.uint8)).astype(np.int64)
"""Each letter's code."""


def _reverse_codes(span: int) -> Ints:
    codes = np.arange(4**span)
    return np.sum([(3 - (codes >> 2 * place & 3)) << 2 * (span - 1 - place) for place in range(span)], axis=0)


REVERSE_CODON, REVERSE_PAIR = _reverse_codes(3), _reverse_codes(6)

READINGS_SEEN_FROM = np.array(
    [
        [3 * (strand ^ other) + (lane + (1 - 2 * strand) * step) % 3 for other in (0, 1) for step in range(3)]
        for strand in (0, 1)
        for lane in range(3)
    ]
)
"""Row r lists the six readings as they appear once reading r is turned to be the first."""
TURN_OF_READING = np.argsort(READINGS_SEEN_FROM, axis=1)
"""Row r gives each reading's place in that list."""

COUNTS_SEEN_FROM = np.array(
    [
        (row[:3, None] % 3 * 64 + (REVERSE_CODON if row[0] >= 3 else np.arange(64))).ravel()
        for row in READINGS_SEEN_FROM
    ],
    np.uint8,
)
"""Row r lists the 192 counts of triplets by lane, in the order in which reading r sees them."""
