"""What the network is shown: a sequence's triplet counts and pair scores, turned to its likeliest reading."""

import math
from dataclasses import dataclass

import numpy as np

from cdsift.arrays import Bytes, Floats, Ints, Mask
from cdsift.compiled import Loop
from cdsift.dna import UNKNOWN, Sequences
from cdsift.features.codons import CODES, COUNTS_SEEN_FROM, READINGS_SEEN_FROM
from cdsift.models.frame.tables import BIN_OF_GC_PERCENT, DISTANCES, UNITS_A_NAT, PairTables

LONGEST_WHOLE = 320
"""A record up to this long is judged whole, and a longer one by its best stretch."""
STEPS_A_UNIT = 128
"""Inputs are whole numbers of these steps."""

PAIR_SCORES, DEPENDENCE_SCORES = 192, 198
LOG_CODONS, LOG_RECORD_RATIO, IS_STRETCH, GC_SHARE, RECURRENCE, OPEN_FRAME, INPUTS = range(204, 211)

_A, _C, _G, _T = b"ACGT"
_RECENT_BASES = 64 ** (DISTANCES + 1) - 1
_LONGEST_PERIOD, _CHANGES_IN_A_REPEAT = 120, 0.17
_MOST_CODONS = 600
"""The evidence of a longer stretch is scaled down to this, which is ample."""


@Loop
def _reverse_comes_first(letters: Bytes, starts: Ints, ends: Ints, out: Mask) -> None:
    for row in range(len(starts)):
        left, right, difference = starts[row], ends[row] - 1, 0
        while left <= right and not difference:
            opposite = CODES[letters[right]]
            difference = (3 - opposite if opposite < UNKNOWN else opposite) - CODES[letters[left]]
            left, right = left + 1, right - 1
        out[row] = difference < 0


def reverse_comes_first(sequences: Sequences) -> Mask:
    """Alphabetically. Ties between strands go to the first, so they fall the same way whichever strand is given."""
    out = np.empty(len(sequences), bool)
    _reverse_comes_first.over(len(sequences))(sequences.letters, sequences.starts, sequences.ends, out)
    return out


@Loop
def _describe(
    letters: Bytes,
    starts: Ints,
    ends: Ints,
    record_lengths: Ints,
    reverse_first: Mask,
    by_gc: Ints,
    dependence: Ints,
    inputs: Floats,
    readings: Ints,
    triplets: Ints,
) -> None:
    counts, packed, sums = np.zeros(192, np.int32), np.zeros((2, 3), np.int64), np.zeros((2, 6), np.int64)
    scaled = np.zeros(192, np.float32)
    for row in range(len(starts)):
        own, out = letters[starts[row] : ends[row]], inputs[row]
        strong, weak = 0, 0
        for position in range(len(own)):
            letter = int(own[position])
            strong += (letter == _C) | (letter == _G)
            weak += (letter == _A) | (letter == _T)
        gc = strong / max(strong + weak, 1)
        table = by_gc[BIN_OF_GC_PERCENT[int(100 * gc)]]

        counts[:] = 0
        # Each sum belongs to one lane, and the three take turns. `lane` is that of the codon that ends here.
        recent, known, lane = 0, 0, 1
        odds, odds_next, odds_after, links, links_next, links_after = 0, 0, 0, 0, 0, 0
        for position in range(len(own)):
            code = int(CODES[own[position]])
            recent = (recent << 2 | code & 3) & _RECENT_BASES
            known, codon = known + 1 if code < UNKNOWN else 0, recent & 63
            if known >= 3:
                counts[(lane & 3) * 64 + codon] += 1
            if known >= 6:
                odds += table[recent & 4095]
                links += dependence[0, recent & 4095]
            for back in range(1, DISTANCES):
                if known >= 6 + 3 * back:
                    links += dependence[back, recent >> 6 * back & 4032 | codon]
            odds, odds_next, odds_after = odds_next, odds_after, odds
            links, links_next, links_after = links_next, links_after, links
            lane = 0 if lane == 2 else lane + 1
        packed[0, lane], packed[0, lane - 2], packed[0, lane - 1] = odds, odds_next, odds_after
        packed[1, lane], packed[1, lane - 2], packed[1, lane - 1] = links, links_next, links_after
        for kind in range(2):
            for lane in range(3):
                reverse = (packed[kind, lane] + 2**31) >> 32
                sums[kind, lane], sums[kind, 3 + lane] = packed[kind, lane] - (reverse << 32), reverse

        best = -1
        for turn in range(6):
            is_reverse = (turn >= 3) != reverse_first[row]
            reading = 3 + (len(own) + 6 - turn) % 3 if is_reverse else turn % 3
            if best < 0 or sums[0, reading] > sums[0, best]:
                best = reading

        total, squares = 0, 0
        for column in range(192):
            total += int(counts[column])
            squares += int(counts[column]) * int(counts[column])
        codons = max(total / 3, 1.0)
        scale = STEPS_A_UNIT * math.sqrt(min(codons, _MOST_CODONS)) / codons
        fine_scale = int(65536 * scale)
        for column in range(192):
            scaled[column] = np.int32(counts[column] * np.int64(fine_scale) >> 16)
        order = COUNTS_SEEN_FROM[best]
        for column in range(192):
            out[column] = scaled[order[column]]
        for kind in range(2):
            for turn in range(6):
                out[PAIR_SCORES + 6 * kind + turn] = int(
                    sums[kind, READINGS_SEEN_FROM[best, turn]] * scale / UNITS_A_NAT
                )
        out[LOG_CODONS] = int(STEPS_A_UNIT * math.log(min(codons, _MOST_CODONS) / 32))
        out[LOG_RECORD_RATIO] = int(STEPS_A_UNIT * math.log(max(record_lengths[row] / max(len(own), 1), 1.0)))
        out[IS_STRETCH] = STEPS_A_UNIT if record_lengths[row] > LONGEST_WHOLE else 0
        out[GC_SHARE] = int(STEPS_A_UNIT * 5 * (gc - 0.5))
        # How often a triplet recurs in its lane, against chance. Repeats stand out by it.
        out[RECURRENCE] = int(STEPS_A_UNIT * math.log((squares - total + 1) / (3 * codons * codons / 64 + 1)))
        # Minus the log chance that so many codons of this GC content hold no stop.
        stop_chance = (1 - gc) ** 2 * (1 + gc) / 8
        out[OPEN_FRAME] = int(STEPS_A_UNIT * math.log1p(codons * stop_chance))
        readings[row], triplets[row] = best, total


@Loop
def _find_tandem_repeats(letters: Bytes, starts: Ints, ends: Ints, is_suspect: Mask) -> None:
    """Clears each suspect that is not at least three copies of one unit, give or take a few changes."""
    for row in np.flatnonzero(is_suspect):
        own, is_suspect[row] = letters[starts[row] : ends[row]], False
        for period in range(1, min(len(own) // 3, _LONGEST_PERIOD) + 1):
            changes_left = _CHANGES_IN_A_REPEAT * (len(own) - period)
            for position in range(len(own) - period):
                changes_left -= own[position] != own[position + period]
                if changes_left < 0:
                    break
            if changes_left >= 0:
                is_suspect[row] = True
                break


@dataclass(frozen=True)
class Evidence:
    inputs: Floats
    """Sequences by INPUTS."""
    readings: Ints
    """The likeliest by the pair tables, with lanes counted from each sequence's start."""
    triplets: Ints

    @classmethod
    def of(
        cls, spans: Sequences, record_lengths: Ints, reverse_first: Mask, tables: PairTables
    ) -> "Evidence":
        """Each span is the whole, or the best stretch, of a record."""
        found = cls(np.empty((len(spans), INPUTS), np.float32), *np.empty((2, len(spans)), np.int64))
        _describe.over(int(spans.lengths.sum()) + 200 * len(spans))(
            spans.letters,
            spans.starts,
            spans.ends,
            record_lengths,
            reverse_first,
            *tables.both_strands,
            found.inputs,
            found.readings,
            found.triplets,
        )
        return found

    def is_tandem_repeat(self, spans: Sequences) -> Mask:
        is_suspect = self.inputs[:, RECURRENCE] > 0.9 * STEPS_A_UNIT
        if is_suspect.any():
            _find_tandem_repeats.over(10 * int(spans.lengths[is_suspect].sum()))(
                spans.letters, spans.starts, spans.ends, is_suspect
            )
        return is_suspect
