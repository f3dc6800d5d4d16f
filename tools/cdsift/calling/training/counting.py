"""Count what the tables are made from."""

import numpy as np

from cdsift.calling.codons import PAIRS, REVERSE_PAIR
from cdsift.calling.evidence import LONGEST_WHOLE
from cdsift.calling.tables import (
    ACID_OF_CODON,
    ACIDS,
    BIN_OF_GC_PERCENT,
    DISTANCES,
    GC_BINS,
    KIND_OF_CODON,
    MOTIF_CODONS,
    MOTIFS,
)
from cdsift.calling.training.examples import Windows
from cdsift.calling.training.genomes import Genome
from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, expand, rolling_codes

_CELLS = GC_BINS * PAIRS + MOTIFS
_FAR_DISTANCES = (13, 16, 19, 23)


def _word_starts(windows: Windows, size: int) -> tuple[Ints, Ints]:
    """The window and the position of each word with no unknown base: in frame if the windows code, else anywhere."""
    step, firsts = (
        3 if windows.is_coding else 1,
        np.cumsum(windows.lengths) - windows.lengths + windows.coding_starts,
    )
    counts = np.maximum((windows.lengths - windows.coding_starts - size) // step + 1, 0)
    rows, rank = expand(counts * (windows.lengths <= LONGEST_WHOLE))
    positions = firsts[rows] + step * rank
    is_known = rolling_codes(windows.codes == dna.UNKNOWN, size, 0)[positions] == 0
    return rows[is_known], positions[is_known]


def _pair_counts(windows: Windows) -> Ints:
    codes, lengths = windows.codes, windows.lengths
    strong = np.add.reduceat((codes == 1) | (codes == 2), np.cumsum(lengths) - lengths, dtype=np.int64)
    rows, positions = _word_starts(windows, 6)
    cells = (
        BIN_OF_GC_PERCENT[100 * strong // lengths][rows] * PAIRS + rolling_codes(codes & 3, 6, 2)[positions]
    )
    counts = np.bincount(cells, minlength=GC_BINS * PAIRS).reshape(GC_BINS, PAIRS)
    return counts if windows.is_coding else counts + counts[:, REVERSE_PAIR]


def _motif_counts(windows: Windows) -> Ints:
    kinds = KIND_OF_CODON.astype(np.uint16).take(rolling_codes(windows.codes & 3, 3, 2))
    motifs: Ints = kinds
    for codon in range(1, MOTIF_CODONS):
        motifs = motifs[:-3] << 2 | kinds[3 * codon :]
    return np.bincount(motifs[_word_starts(windows, 3 * MOTIF_CODONS)[1]], minlength=MOTIFS)


def word_counts(drawn: list[Windows]) -> Floats:
    """As `Tables.from_counts` takes them. Made-up sequences and long windows do not count."""
    counts = np.zeros((2, _CELLS))
    for windows in drawn:
        if windows.is_real and (windows.lengths <= LONGEST_WHOLE).any():
            counts[int(not windows.is_coding)] += np.append(_pair_counts(windows), _motif_counts(windows))
    return counts


def acid_pair_counts(genome: Genome) -> Floats:
    """Pairs of amino acids at each of DISTANCES, and then far apart, where only a protein's composition links them."""
    codons = rolling_codes(dna.encode(genome.coding.letters[:1_500_000]) & 3, 3, 2)[::3]
    acids = ACID_OF_CODON[codons].astype(np.int64)

    def count(distance: int) -> Ints:
        return np.bincount(acids[:-distance] * ACIDS + acids[distance:], minlength=ACIDS**2)

    far = np.mean([count(distance) for distance in _FAR_DISTANCES], axis=0)
    return np.array([*map(count, DISTANCES), far], float).reshape(-1, ACIDS, ACIDS)
