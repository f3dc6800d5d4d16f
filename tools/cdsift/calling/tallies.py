"""One pass over each sequence, to count and sum all that the network's inputs are made from."""

from typing import NamedTuple

import numpy as np

from cdsift.calling.codons import CODES, READINGS, REVERSE_CODON
from cdsift.calling.tables import (
    ACID_OF_CODON,
    BIN_OF_GC_PERCENT,
    KIND_OF_CODON,
    MOTIFS,
    NO_CODON,
    Tables,
)
from cdsift.core.arrays import Bytes, Floats, Ints, Mask
from cdsift.core.compiled import LeanLoop
from cdsift.core.dna import UNKNOWN, Sequences

PAIR_ODDS, LINKS, MOTIF_ODDS, SAME_ACIDS, SUMS = range(5)
SHORTEST_LAG, LAGS = 3, 10

_A, _C, _G, _T = b"ACGT"
_VECTOR = 64
"""Loops are padded to a multiple of this, so that they compile to vector instructions alone."""
_ROW = np.uint64(NO_CODON + 1)
_ACID_ROOM = 32
_OPPOSITE_ACID = _ACID_ROOM + ACID_OF_CODON[REVERSE_CODON]
_BOTH_KINDS = (KIND_OF_CODON | KIND_OF_CODON[REVERSE_CODON] << 16).astype(np.uint64)
_BOTH_MOTIFS = np.uint64((MOTIFS - 1) << 16 | MOTIFS - 1)


@LeanLoop
def _reverse_comes_first(letters: Bytes, starts: Ints, ends: Ints, out: Mask) -> None:
    for row in range(len(starts)):
        left, right, difference = starts[row], ends[row] - 1, 0
        while left <= right and not difference:
            opposite = CODES[letters[right]]
            difference = (3 - opposite if opposite < UNKNOWN else opposite) - CODES[letters[left]]
            left, right = left + 1, right - 1
        out[row] = difference < 0


def reverse_comes_first(sequences: Sequences) -> Mask:
    """Alphabetically. Each sequence is read from that strand, so it scores the same whichever is given."""
    out = np.empty(len(sequences), bool)
    _reverse_comes_first.over(len(sequences))(sequences.letters, sequences.starts, sequences.ends, out)
    return out


def _encode(letters: Bytes, is_reversed: bool, bases: Bytes, codons: Bytes) -> float:
    """Fills in the code of each base and of the codon that starts there, and returns the GC share."""
    size, strong, known = len(letters), 0, 0
    if is_reversed:
        for position in range(size):
            bases[position] = letters[np.uint64(size - 1 - position)]
    else:
        for position in range(size):
            bases[position] = letters[position]
    bases[size:], complement = NO_CODON, 3 * int(is_reversed)
    for position in range(len(codons)):
        letter = int(bases[position])
        is_strong, is_weak = (letter == _C) | (letter == _G), (letter == _A) | (letter == _T)
        strong, known = strong + is_strong, known + (is_strong | is_weak)
        # These bits of the four letters happen to give their codes.
        bases[position] = (letter >> 1 ^ letter >> 2) & 3 ^ complement if is_strong | is_weak else NO_CODON
    for position in range(len(codons)):
        a, b, c = bases[position], bases[position + 1], bases[position + 2]
        codons[position] = NO_CODON if (a | b | c) & NO_CODON else a << 4 | b << 2 | c
    return strong / max(known, 1)


def _count_same_bases(bases: Bytes, size: int, by_lag: Ints) -> None:
    for lag in range(LAGS):
        later, same = bases[SHORTEST_LAG + lag :], np.int32(0)
        for position in range(size):
            same = np.int32(same + ((bases[position] == later[position]) & (later[position] < NO_CODON)))
        by_lag[lag] = same


def _sum_pairs(codons: Bytes, pair_odds: Ints, links: Ints, counts: Ints) -> tuple[int, int]:
    """Of one lane's codons, which it also counts."""
    links1, links2, links3, links4 = links[0], links[1], links[2], links[3]
    back1 = back2 = back3 = back4 = _ROW * np.uint64(NO_CODON)
    odds, linked, counts[:] = 0, 0, 0
    for place in range(len(codons)):
        codon = np.uint64(codons[place])
        counts[codon] += 1
        odds += pair_odds[back1 + codon]
        linked += (
            links1[back1 + codon] + links2[back2 + codon] + links3[back3 + codon] + links4[back4 + codon]
        )
        back1, back2, back3, back4 = _ROW * codon, back1, back2, back3
    return odds, linked


def _sum_motifs(codons: Bytes, motifs: Ints) -> int:
    forward, reverse, odds, kinds = motifs[0], motifs[1], 0, np.uint64(0)
    for place in range(len(codons)):
        if codons[place] < NO_CODON:
            kinds = (kinds << np.uint64(2) | _BOTH_KINDS[codons[place]]) & _BOTH_MOTIFS
            odds += forward[np.uint16(kinds)] + reverse[kinds >> np.uint64(16)]
    return odds


def _count_same_acids(counts: Ints, acids: Ints, by_reading: Ints) -> None:
    """Ordered pairs of codons that give the same amino acid. The three lanes share a number, at 21 bits each."""
    acids[:] = 0
    for codon in range(64):
        lanes = int(counts[0, codon]) | int(counts[1, codon]) << 21 | int(counts[2, codon]) << 42
        acids[ACID_OF_CODON[codon]] += lanes
        acids[_OPPOSITE_ACID[codon]] += lanes
    for reading in range(READINGS):
        own, shift, pairs = acids[_ACID_ROOM * (reading // 3) :], 21 * (reading % 3), 0
        for acid in range(len(acids) // 2):
            count = own[acid] >> shift & 2**21 - 1
            pairs += count * (count - 1)
        by_reading[reading] = pairs


@LeanLoop
def _tally(
    letters: Bytes,
    starts: Ints,
    tables: tuple[Ints, Ints, Ints],
    scratch: tuple[Bytes, Bytes, Ints],
    out: "Tallies",
) -> None:
    (by_gc, links, motifs), (bases, codons, acids) = tables, scratch
    lengths, reverse_first, gc, triplets, counts, sums, same_bases, likeliest = out
    for row in range(len(starts)):
        size = lengths[row]
        padded, own = size + -size % _VECTOR, letters[starts[row] : starts[row] + size]
        gc[row] = _encode(own, reverse_first[row], bases[: padded + _VECTOR], codons[:padded])
        _count_same_bases(bases, padded, same_bases[row])
        pair_odds, triplets[row] = by_gc[BIN_OF_GC_PERCENT[int(100 * gc[row])]], 0
        for lane in range(3):
            in_lane = codons[lane : max(size - 2, 0) : 3]
            odds, linked = _sum_pairs(in_lane, pair_odds, links, counts[row, lane])
            for kind, both in enumerate((odds, linked, _sum_motifs(in_lane, motifs))):
                reverse = (both + 2**31) >> 32
                sums[row, kind, lane], sums[row, kind, 3 + lane] = both - (reverse << 32), reverse
            triplets[row] += len(in_lane) - counts[row, lane, NO_CODON]
        _count_same_acids(counts[row], acids, sums[row, SAME_ACIDS])
        best = 0
        for reading in range(1, READINGS):
            best = reading if sums[row, PAIR_ODDS, reading] > sums[row, PAIR_ODDS, best] else best
        likeliest[row] = best


class Tallies(NamedTuple):
    """By sequences. Lanes and readings are those of the strand that comes first; see `as_given`."""

    lengths: Ints
    reverse_first: Mask
    gc: Floats
    triplets: Ints
    counts: Ints
    """By lanes by codons, and then NO_CODON."""
    sums: Ints
    """By SUMS by readings."""
    same_bases: Ints
    """By LAGS."""
    likeliest: Ints
    """The reading with the best pair odds."""

    @classmethod
    def of(cls, spans: Sequences, reverse_first: Mask, tables: Tables) -> "Tallies":
        rows = len(spans)
        found = cls(
            spans.lengths,
            reverse_first,
            np.empty(rows),
            np.empty(rows, np.int64),
            np.empty((rows, 3, NO_CODON + 1), np.int32),
            np.empty((rows, SUMS, READINGS), np.int64),
            np.empty((rows, LAGS), np.int32),
            np.empty(rows, np.int64),
        )
        bases, codons = np.empty((2, found.lengths.max(initial=0) + 2 * _VECTOR), np.uint8)
        _tally.over(3 * int(found.lengths.sum()) + 500 * rows)(
            spans.letters,
            spans.starts,
            tables.for_tallies,
            (bases, codons, np.empty(2 * _ACID_ROOM, np.int64)),
            found,
        )
        return found

    def as_given(self, readings: Ints) -> Ints:
        """The same readings, one a sequence, on the sequences as they were given."""
        return np.where(self.reverse_first, 3 * (readings < 3) + (self.lengths - readings) % 3, readings)
