"""The loops of codon_statistics.py.

Indices are unsigned where that matters, as numba checks a signed one for counting from the end.
"""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER, REVERSE_CODON
from cdsift.calling.tables import AMINO_ACIDS, MOTIFS, REVERSE_UNIT
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, OutMatrix, OutVector, Vector, inlined, kernel

PAIR_ODDS, LINKS, MOTIF_ODDS, SAME_AMINO_ACIDS = range(4)
"""The kinds of sum."""
SUMS = 4
SHORTEST_LAG = 3
LAGS = 10

_VECTOR = 32
"""Loops run on to a multiple of this, over unknown bases, so that they compile to vector instructions alone."""
_A, _C, _G, _T = b"ACGT"


@kernel
def compare_strands(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    is_flipped: OutVector[np.bool_],
) -> None:
    """Finds the sequences whose reverse complement comes first in alphabetical order."""
    for row in range(len(starts)):
        is_flipped[row] = False
        for offset in range((ends[row] - starts[row] + 1) // 2):
            forward = np.int64(BASE_OF_LETTER[letters[starts[row] + offset]])
            opposite = np.int64(BASE_OF_LETTER[letters[ends[row] - 1 - offset]])
            reverse = 3 - opposite if opposite < UNKNOWN else opposite
            if forward != reverse:
                is_flipped[row] = reverse < forward
                break


@inlined
def _encode_bases(
    letters: Bytes, start: int, size: int, padded: int, is_flipped: bool, bases: Bytes
) -> float:
    """Fills in the code of each base, and returns the GC share."""
    if is_flipped:
        for position in range(size):
            bases[position] = letters[uint64(start + size - 1) - uint64(position)]
    else:
        for position in range(size):
            bases[position] = letters[uint64(start) + uint64(position)]
    for position in range(size, padded + _VECTOR):
        bases[uint64(position)] = UNKNOWN
    complement = 3 if is_flipped else 0
    strong = np.int32(0)
    known = np.int32(0)
    for position in range(padded):
        letter = bases[position]
        is_strong = (letter == _C) | (letter == _G)
        is_known = is_strong | (letter == _A) | (letter == _T)
        strong = np.int32(strong + is_strong)
        known = np.int32(known + is_known)
        # Comparisons make vector instructions, as a look-up in BASE_OF_LETTER would not.
        base = (letter == _C) + 2 * (letter == _G) + 3 * (letter == _T)
        bases[position] = base ^ complement if is_known else UNKNOWN
    return float(strong / max(known, np.int32(1)))


@inlined
def _encode_codons(bases: Bytes, padded: int, codons: Bytes) -> None:
    """Fills in the index of the codon that starts at each base."""
    for position in range(padded):
        first = bases[position]
        second = bases[uint64(position + 1)]
        third = bases[uint64(position + 2)]
        is_known = (first | second | third) < UNKNOWN
        codons[position] = first << 4 | second << 2 | third if is_known else UNKNOWN_CODON


@inlined
def _count_same_bases(bases: Bytes, padded: int, lag: int) -> np.int32:
    same = np.int32(0)
    for position in range(padded):
        base = bases[position]
        same = np.int32(same + ((base == bases[uint64(position) + uint64(lag)]) & (base < UNKNOWN)))
    return same


@inlined
def _store(both_strands: int, sums: Ints, row: int, kind: int, offset: int) -> None:
    """Parts a sum of both strands' odds; see REVERSE_UNIT."""
    reverse = (both_strands + REVERSE_UNIT // 2) // REVERSE_UNIT
    sums[row, kind, offset] = both_strands - reverse * REVERSE_UNIT
    sums[row, kind, 3 + offset] = reverse


@inlined
def _sum_two_frames(
    codons: Bytes,
    size: int,
    offset: int,
    pair_odds: Ints,
    gc_bin: int,
    links: Ints,
    motifs: Ints,
    classes: Ints,
    counts: Ints,
    sums: Ints,
    row: int,
) -> int:
    """Counts the codons at one offset, and sums their log odds on both strands. Returns how many are known."""
    width = uint64(UNKNOWN_CODON + 1)
    # Where the tables' rows for the last four codons start.
    back1 = back2 = back3 = back4 = width * uint64(UNKNOWN_CODON)
    forward_motif = reverse_motif = 0
    pair_sum = link_sum = forward_motif_sum = reverse_motif_sum = known = 0
    for place in range((size - offset) // 3):
        codon = uint64(codons[uint64(offset + 3 * place)])
        pair_sum += pair_odds[uint64(gc_bin), back1 + codon]
        link_sum += links[0, back1 + codon] + links[1, back2 + codon]
        link_sum += links[2, back3 + codon] + links[3, back4 + codon]
        back4 = back3
        back3 = back2
        back2 = back1
        back1 = width * codon
        if codon < UNKNOWN_CODON:
            known += 1
            counts[uint64(row), offset, codon] += 1
            forward_motif = (forward_motif << 2 | classes[0, codon]) & (MOTIFS - 1)
            reverse_motif = (reverse_motif << 2 | classes[1, codon]) & (MOTIFS - 1)
            forward_motif_sum += motifs[0, forward_motif]
            reverse_motif_sum += motifs[1, reverse_motif]
    _store(pair_sum, sums, row, PAIR_ODDS, offset)
    _store(link_sum, sums, row, LINKS, offset)
    sums[row, MOTIF_ODDS, offset] = forward_motif_sum
    sums[row, MOTIF_ODDS, 3 + offset] = reverse_motif_sum
    return known


@inlined
def _count_same_amino_acids(counts: Ints, amino_acids: Ints, totals: Ints, sums: Ints, row: int) -> None:
    """Counts, in each frame, the ordered pairs of codons that stand for one amino acid."""
    totals.fill(0)
    for codon in range(UNKNOWN_CODON):
        forward = uint64(amino_acids[codon])
        reverse = uint64(amino_acids[uint64(REVERSE_CODON[codon])])
        for offset in range(3):
            count = counts[uint64(row), offset, codon]
            totals[offset, forward] += count
            totals[3 + offset, reverse] += count
    for frame in range(6):
        pairs = 0
        for acid in range(AMINO_ACIDS):
            pairs += totals[frame, acid] * (totals[frame, acid] - 1)
        sums[row, SAME_AMINO_ACIDS, frame] = pairs


@kernel
def count_and_sum(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    gc_bin_of_percent: Vector[np.int64],
    pair_odds: Matrix[np.int64],
    links: Matrix[np.int64],
    motifs: Matrix[np.int16],
    classes: Matrix[np.int64],
    amino_acids: Vector[np.int64],
    gc_shares: OutVector[np.float64],
    triplets: OutVector[np.int64],
    counts: OutCube[np.int32],
    sums: OutCube[np.int64],
    same_bases: OutMatrix[np.int32],
) -> None:
    """Fills in the fields of CodonStatistics, which start at zero. `classes` is by strands by codons."""
    longest = lengths.max() if len(lengths) else 0
    bases = np.empty(longest + 2 * _VECTOR, np.uint8)
    codons = np.empty(longest + _VECTOR, np.uint8)
    totals = np.empty((6, AMINO_ACIDS), np.int64)
    for row in range(len(starts)):
        size = lengths[row]
        padded = size + -size % _VECTOR
        gc_shares[row] = _encode_bases(letters, starts[row], size, padded, is_flipped[row], bases)
        _encode_codons(bases, padded, codons)
        for lag in range(LAGS):
            same_bases[row, lag] = _count_same_bases(bases, padded, SHORTEST_LAG + lag)
        gc_bin = gc_bin_of_percent[int(100 * gc_shares[row])]
        for offset in range(3):
            triplets[row] += _sum_two_frames(
                codons, size, offset, pair_odds, gc_bin, links, motifs, classes, counts, sums, row
            )
        _count_same_amino_acids(counts, amino_acids, totals, sums, row)
