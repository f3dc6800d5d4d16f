"""Compiled loops that lay pieces of DNA out as triplets, and find the RNA genes and CRISPR arrays in them."""

import numpy as np

from cdsift.core import dna
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import OutMatrix, OutVector, Vector, inlined, kernel

EDGE = UNKNOWN_CODON + 1
"""Stands for a triplet that runs past the end of its sequence, or into a gap of unknown length."""
MASKED = UNKNOWN_CODON + 2
"""Stands for a triplet that no gene may hold."""
TRIPLET_KINDS = MASKED + 1
BLOCK = 64
"""GC content is counted in blocks of this many bases."""
RNA_WORD = 15
"""The length of the words by which ribosomal RNA is known."""
RNA_SLOTS = 1 << 17

_CODES = dna.encode(np.arange(256, dtype=np.uint8)).copy()
_UNKNOWN = dna.UNKNOWN
_NO_BASE = 8
_REPEAT_SEED = 12
_SHORTEST_REPEAT = 60


@inlined
def _base_at(letters: Vector[np.uint8], position: int, is_reversed: bool) -> int:
    """Of the sequence or its reverse complement."""
    if not is_reversed:
        return _CODES[letters[np.uint64(position)]]
    base = _CODES[letters[np.uint64(len(letters) - 1 - position)]]
    return base if base == _UNKNOWN else 3 - base


@kernel
def reverse_sorts_first(
    letters: Vector[np.uint8], starts: Vector[np.int64], ends: Vector[np.int64], out: OutVector[np.bool_]
) -> None:
    """Say of each sequence whether its reverse complement comes before it in the alphabet."""
    for row in range(len(starts)):
        own = letters[starts[row] : ends[row]]
        out[row] = False
        for position in range(len(own)):
            forward = _base_at(own, position, False)
            reverse = _base_at(own, position, True)
            if forward != reverse:
                out[row] = reverse < forward
                break


@kernel
def copy_bases(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    is_reversed: Vector[np.bool_],
    origins: Vector[np.int64],
    sizes: Vector[np.int64],
    offsets: Vector[np.int64],
    shortest_gap: int,
    bases: OutVector[np.uint8],
) -> None:
    """Copy each piece from its origin in its sequence, which it may wrap round, to its offset in `bases`."""
    bases[:] = _NO_BASE
    for piece in range(len(starts)):
        own = letters[starts[piece] : ends[piece]]
        out = bases[offsets[piece] : offsets[piece] + sizes[piece]]
        position = origins[piece] % max(len(own), 1)
        unknown_run = 0
        for index in range(len(out)):
            base = _base_at(own, position, is_reversed[piece])
            out[index] = base
            position = position + 1 if position + 1 < len(own) else 0
            unknown_run = unknown_run + 1 if base == _UNKNOWN else 0
            if unknown_run >= shortest_gap:
                out[index + 1 - shortest_gap : index + 1] = _NO_BASE


@inlined
def _triplet(first: int, second: int, third: int) -> int:
    joined = first | second | third
    known = np.uint8(first << 4 | second << 2 | third)
    unknown = np.uint8(EDGE) if joined >= _NO_BASE else np.uint8(UNKNOWN_CODON)
    return known if joined < _UNKNOWN else unknown  # type: ignore[return-value]


@kernel
def fill_triplets(
    bases: Vector[np.uint8], triplets: OutVector[np.uint8], counts: OutMatrix[np.int32]
) -> None:
    """Write the triplet that starts at each base, and then the same for the reverse complement.

    `counts` gets each block's number of G and C, and of known bases.
    """
    size = len(bases)
    complements = np.empty(size, np.uint8)
    for index in range(size):
        complements[index] = bases[np.uint64(size - 1 - index)] ^ 3
    triplets[:] = EDGE
    reverse = triplets[size:]
    for index in range(size - 2):
        triplets[index] = _triplet(bases[index], bases[index + 1], bases[index + 2])
    for index in range(size - 2):
        reverse[index] = _triplet(complements[index], complements[index + 1], complements[index + 2])
    for block in range(size // BLOCK):
        own = bases[block * BLOCK : (block + 1) * BLOCK]
        strong = 0
        known = 0
        for index in range(len(own)):
            strong += (own[index] == 1) | (own[index] == 2)
            known += own[index] < _UNKNOWN
        counts[0, block] = strong
        counts[1, block] = known


@inlined
def word_slot(word: int) -> int:
    """Where a word of ribosomal RNA is kept, among RNA_SLOTS."""
    return (word ^ word >> 12) & (RNA_SLOTS - 1)


@kernel
def find_words(bases: Vector[np.uint8], slots: Vector[np.int32], found: OutVector[np.int64]) -> int:
    """List where each word that is in its slot ends, and return how many there are."""
    count = 0
    word = 0
    for index in range(len(bases)):
        word = (word << 2 | bases[index] & 3) & (4**RNA_WORD - 1)
        if slots[np.uint64(word_slot(word))] == word:
            found[count] = index + 1
            count += 1
    return count


@inlined
def _matches(bases: Vector[np.uint8], first: int, second: int, length: int) -> int:
    same = 0
    for step in range(length):
        same += bases[first + step] == bases[second + step] and bases[first + step] < _UNKNOWN
    return same


@kernel
def find_spaced_repeats(
    bases: Vector[np.uint8],
    shortest_repeat: int,
    shortest_spacer: int,
    longest_period: int,
    found: OutMatrix[np.int64],
) -> int:
    """List the pairs of copies of a short repeat that have unlike spacers after them, and return how many there are.

    A row of `found` has the start of each copy, and their length.
    """
    last_seen = np.zeros(1 << 12, np.int32)
    words_seen = np.zeros(1 << 12, np.int32)
    count = 0
    word = 0
    done_to = 0
    for index in range(len(bases) - longest_period):
        word = (word << 2 | bases[index] & 3) & (4**_REPEAT_SEED - 1)
        slot = np.uint64((word ^ word >> 12) & 4095)
        period = index - last_seen[slot]
        is_repeated = words_seen[slot] == word
        last_seen[slot] = index
        words_seen[slot] = word
        if not (is_repeated and shortest_repeat + shortest_spacer <= period <= longest_period):
            continue
        if index < done_to or index < 2 * period:
            continue
        start = index + 1 - _REPEAT_SEED
        end = start
        while end - start < period - _REPEAT_SEED and _matches(bases, end, end - period, 1):
            end += 1
        while end - start < period - _REPEAT_SEED and _matches(bases, start - 1, start - 1 - period, 1):
            start -= 1
        done_to = end
        spacer = period - (end - start)
        is_spaced = end - start >= shortest_repeat and spacer >= shortest_spacer
        if is_spaced and 2 * _matches(bases, end, end - period, spacer) < spacer and count < len(found):
            found[count, 0] = start - period
            found[count, 1] = start
            found[count, 2] = end - start
            count += 1
    return count


@kernel
def mark_tandem_repeats(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    longest_period: int,
    share: float,
    out: OutVector[np.bool_],
) -> None:
    """Say of each span whether, at some period, this share of its letters equal those a period on."""
    for row in range(len(starts)):
        own = letters[starts[row] : ends[row]]
        out[row] = False
        for period in range(1, min(longest_period, len(own) // 3) + 1 if len(own) >= _SHORTEST_REPEAT else 0):
            later = own[period:]
            same = np.int32(0)
            for index in range(len(later)):
                same = np.int32(same + (own[index] == later[index]))
            out[row] |= same >= share * len(later)
