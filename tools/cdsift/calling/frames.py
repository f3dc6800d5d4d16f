"""The six reading frames, and codons as seen from the other strand.

A frame is 3 * strand + offset. Strand 1 is the reverse one, and the offset is the position of each codon's
leftmost base, modulo 3. The networks see a sequence from one frame, its reference frame, and number all six
relative to that one: 0 to 2 on its strand, and 3 to 5 on the other.
"""

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.genetic_code import CODONS

FRAMES = 6
PAIRS = len(CODONS) ** 2
"""A pair of codons has the index 64 * first + second."""

BASE_OF_LETTER = dna.encode(np.arange(256, dtype=np.uint8))
"""`dna.encode` as a table, for kernels."""

REVERSE_CODON: Ints = np.array(
    [CODONS.index(dna.reverse_complement(codon.encode()).decode()) for codon in CODONS]
)
REVERSE_PAIR: Ints = np.add.outer(REVERSE_CODON, len(CODONS) * REVERSE_CODON).ravel()
"""The index of each codon's, and each pair's, reverse complement."""

ABSOLUTE_FRAME = np.array(
    [
        [0, 1, 2, 3, 4, 5],
        [1, 2, 0, 4, 5, 3],
        [2, 0, 1, 5, 3, 4],
        [3, 5, 4, 0, 2, 1],
        [4, 3, 5, 1, 0, 2],
        [5, 4, 3, 2, 1, 0],
    ]
)
"""By reference frame and relative frame."""
RELATIVE_FRAME = np.argsort(ABSOLUTE_FRAME, axis=1)
"""By reference frame and absolute frame."""


def flip_frames(frames: Ints, lengths: Ints, is_flipped: Mask) -> Ints:
    """Convert a frame of each sequence that `is_flipped` to the same frame of its reverse complement."""
    on_other_strand = np.where(frames < 3, 3, 0) + (lengths - frames) % 3
    return np.where(is_flipped, on_other_strand, frames)


def by_absolute_frames(values: Floats, references: Ints) -> Floats:
    """Reorder an array that is by relative frames by sequences, given each sequence's reference frame."""
    return np.take_along_axis(values, RELATIVE_FRAME[references].T, axis=0)


def by_relative_frames(values: Floats, references: Ints) -> Floats:
    """The reverse of `by_absolute_frames`."""
    return np.take_along_axis(values, ABSOLUTE_FRAME[references].T, axis=0)
