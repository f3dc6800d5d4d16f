"""The loops of codon_statistics.py.

Indices are unsigned where that matters, as numba checks a signed one for counting from the end.
"""

import numpy as np
from numpy import uint16, uint64

from cdsift.calling.frames import BASE_OF_LETTER
from cdsift.calling.tables import REVERSE_UNIT
from cdsift.core.arrays import Bytes
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, OutMatrix, OutVector, Vector, inlined, kernel

SHORTEST_LAG = 3
LAGS = 10

VECTOR = 32
"""Loops run on to a multiple of this, over unknown bases, so that they compile to vector instructions alone."""
_A, _C, _G, _T = b"ACGT"
WIDTH = uint64(UNKNOWN_CODON + 1)
"""Of a row of the tables by pairs."""
_REVERSE_BITS = REVERSE_UNIT.bit_length() - 1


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
def encode_bases(letters: Bytes, start: int, size: int, padded: int, is_flipped: bool, bases: Bytes) -> float:
    """Fills in the code of each base, and returns the GC share."""
    if is_flipped:
        for position in range(size):
            bases[position] = letters[uint64(start + size - 1) - uint64(position)]
    else:
        for position in range(size):
            bases[position] = letters[uint64(start) + uint64(position)]
    for position in range(size, padded + VECTOR):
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
def encode_codons(bases: Bytes, padded: int, codons: Bytes) -> None:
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
def by_strand(both_strands: int) -> tuple[int, int]:
    """Parts a sum of both strands' odds; see REVERSE_UNIT."""
    reverse = (both_strands + REVERSE_UNIT // 2) >> _REVERSE_BITS
    return both_strands - reverse * REVERSE_UNIT, reverse


@kernel
def count_codons(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    gc_bin_of_percent: Vector[np.int64],
    pair_odds: Matrix[np.int64],
    gc_shares: OutVector[np.float64],
    triplets: OutVector[np.int64],
    counts: OutCube[np.int32],
    pair_sums: OutMatrix[np.int64],
    same_bases: OutMatrix[np.int32],
) -> None:
    """Fills in the fields of CodonStatistics. The counts must start at zero."""
    longest = lengths.max() if len(lengths) else 0
    bases = np.empty(longest + 2 * VECTOR, np.uint8)
    codons = np.empty(longest + VECTOR, np.uint8)
    for row in range(len(starts)):
        size = lengths[row]
        padded = size + -size % VECTOR
        gc_shares[row] = encode_bases(letters, starts[row], size, padded, is_flipped[row], bases)
        encode_codons(bases, padded, codons)
        for lag in range(LAGS):
            same_bases[row, lag] = _count_same_bases(bases, padded, SHORTEST_LAG + lag)
        gc_bin = uint64(gc_bin_of_percent[int(100 * gc_shares[row])])
        known = 0
        for offset in range(3):
            previous = WIDTH * uint64(UNKNOWN_CODON)
            total = 0
            for place in range((size - offset) // 3):
                codon = uint64(codons[uint64(offset + 3 * place)])
                total += pair_odds[gc_bin, previous + codon]
                previous = WIDTH * codon
                if codon < UNKNOWN_CODON:
                    known += 1
                    counts[uint64(row), offset, codon] += 1
            pair_sums[row, offset], pair_sums[row, 3 + offset] = by_strand(total)
        triplets[row] = known


@kernel
def sum_peptide_odds(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    classes: Matrix[np.uint8],
    class_count: int,
    word_length: int,
    odds: Vector[np.int8],
    sums: OutMatrix[np.int64],
) -> None:
    """Sums one table of peptides in each frame. `classes` is by strands by codons.

    Each half of a word is numbered first, which takes only vector instructions.
    """
    room = (lengths.max() if len(lengths) else 0) + 2 * VECTOR
    bases = np.empty(room, np.uint8)
    codons = np.empty(room, np.uint8)
    residues = np.zeros(room, np.uint16)
    forward = np.empty(room, np.uint16)
    reverse = np.empty(room, np.uint16)
    both_classes = classes[0].astype(np.uint16) | classes[1].astype(np.uint16) << np.uint16(8)
    radix = uint16(class_count)
    half = word_length // 2
    half_words = uint64(class_count**half)
    for row in range(len(starts)):
        size = lengths[row]
        padded = size + -size % VECTOR
        encode_bases(letters, starts[row], size, padded, is_flipped[row], bases)
        encode_codons(bases, padded, codons)
        for position in range(padded):
            residues[position] = both_classes[codons[position]]
        for position in range(padded):
            forward[position] = reverse[position] = 0
        for place in range(half):
            onwards = uint64(3 * place)
            backwards = uint64(3 * (half - 1 - place))
            for position in range(padded):
                forward[position] = forward[position] * radix + (residues[uint64(position) + onwards] & 255)
                reverse[position] = reverse[position] * radix + (residues[uint64(position) + backwards] >> 8)
        for offset in range(3):
            forward_sum = reverse_sum = 0
            for place in range((size - offset) // 3 - word_length + 1):
                left = uint64(offset + 3 * place)
                right = left + uint64(3 * half)
                forward_sum += odds[forward[left] * half_words + forward[right]]
                reverse_sum += odds[reverse[right] * half_words + reverse[left]]
            sums[row, offset] = forward_sum
            sums[row, 3 + offset] = reverse_sum


@kernel
def compare_with_tandem_repeats(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    fewest_copies: int,
    longest_unit: int,
    change_shares: OutVector[np.float64],
) -> None:
    """Finds the least share of each sequence's bases that differ from the base one unit on, for any unit."""
    for row in range(len(starts)):
        change_shares[row] = 1
        for period in range(1, min(lengths[row] // fewest_copies, longest_unit) + 1):
            earlier = uint64(starts[row])
            later = uint64(starts[row] + period)
            compared = lengths[row] - period
            changes = np.int32(0)
            for position in range(compared):
                is_changed = letters[earlier + uint64(position)] != letters[later + uint64(position)]
                changes = np.int32(changes + is_changed)
            change_shares[row] = min(change_shares[row], changes / max(compared, 1))
