"""What the network is shown: a sequence's tallies, scaled by its length and turned to one of its readings."""

import math

import numpy as np

from cdsift.calling.codons import COUNTS_SEEN_FROM, READINGS, READINGS_SEEN_FROM
from cdsift.calling.tables import UNITS_A_NAT
from cdsift.calling.tallies import LAGS, SAME_ACIDS, SHORTEST_LAG, SUMS, Tallies
from cdsift.core.arrays import Bytes, Floats, Ints, Mask
from cdsift.core.compiled import LeanLoop
from cdsift.core.dna import Sequences

LONGEST_WHOLE = 320
"""A record up to this long is judged whole, and a longer one by its best stretch."""
REFEREED_LENGTHS = range(55, 145)
"""The referee learns from reads of these lengths. Longer ones seldom need it, and are not worth its time."""
STEPS_A_UNIT = 128
"""Inputs are whole numbers of these steps."""

TRIPLET_COUNTS = 192
FIRST_SUM, FIRST_LAG = TRIPLET_COUNTS, TRIPLET_COUNTS + SUMS * READINGS
LOG_CODONS, LOG_RECORD_RATIO, IS_STRETCH, GC_SHARE, RECURRENCE, OPEN_FRAME, INPUTS = range(
    FIRST_LAG + LAGS, FIRST_LAG + LAGS + 7
)

_LONGEST_PERIOD, _CHANGES_IN_A_REPEAT = 120, 0.17
_MOST_CODONS = 600
"""The evidence of a longer stretch is scaled down to this, which is ample."""
_SAME_ACID_CHANCE = 0.07


@LeanLoop
def _describe(
    tallies: Tallies, rows: Ints, readings: Ints, record_lengths: Ints, scaled: Floats, inputs: Floats
) -> None:
    for place, row in enumerate(rows):
        out, reading, gc, total = inputs[place], readings[place], tallies.gc[row], tallies.triplets[row]
        codons = max(total / 3, 1.0)
        scale = STEPS_A_UNIT * math.sqrt(min(codons, _MOST_CODONS)) / codons
        squares, count_scale = 0, np.float32(scale)
        for lane in range(3):
            counts, lane_scaled = tallies.counts[row, lane], scaled[64 * lane :]
            for codon in range(len(counts) - 1):
                squares += int(counts[codon]) * int(counts[codon])
                lane_scaled[codon] = np.int32(np.float32(counts[codon]) * count_scale)
        order = COUNTS_SEEN_FROM[reading]
        for column in range(TRIPLET_COUNTS):
            out[column] = scaled[order[column]]

        for turn in range(READINGS):
            sums = tallies.sums[row, :, READINGS_SEEN_FROM[reading, turn]]
            for kind in range(SAME_ACIDS):
                out[FIRST_SUM + READINGS * kind + turn] = int(sums[kind] * (scale / UNITS_A_NAT))
            excess = min(sums[SAME_ACIDS] * (1 / codons) - _SAME_ACID_CHANCE * codons, 0.2 * codons)
            out[FIRST_SUM + READINGS * SAME_ACIDS + turn] = int(4 * excess * scale)
        for lag in range(LAGS):
            by_chance = (total + 2 - SHORTEST_LAG - lag) / 4
            out[FIRST_LAG + lag] = int((tallies.same_bases[row, lag] - by_chance) * (scale / 2))

        out[LOG_CODONS] = int(STEPS_A_UNIT * math.log(min(codons, _MOST_CODONS) / 32))
        out[LOG_RECORD_RATIO] = int(
            STEPS_A_UNIT * math.log(max(record_lengths[row] / max(tallies.lengths[row], 1), 1.0))
        )
        out[IS_STRETCH] = STEPS_A_UNIT if record_lengths[row] > LONGEST_WHOLE else 0
        out[GC_SHARE] = int(STEPS_A_UNIT * 5 * (gc - 0.5))
        # How often a triplet recurs in its lane, against chance. Repeats stand out by it.
        out[RECURRENCE] = int(STEPS_A_UNIT * math.log((squares - total + 1) / (3 * codons * codons / 64 + 1)))
        # Minus the log chance that so many codons of this GC content hold no stop.
        stop_chance = (1 - gc) ** 2 * (1 + gc) / 8
        out[OPEN_FRAME] = int(STEPS_A_UNIT * math.log1p(codons * stop_chance))


def inputs_of(tallies: Tallies, rows: Ints, readings: Ints, record_lengths: Ints) -> Floats:
    """The given rows, each turned to its reading, by INPUTS. A span is the whole of its record, or the best stretch."""
    inputs = np.empty((len(rows), INPUTS), np.float32)
    _describe.over(200 * len(rows))(
        tallies,
        rows,
        np.ascontiguousarray(readings),
        record_lengths,
        np.empty(TRIPLET_COUNTS, np.float32),
        inputs,
    )
    return inputs


@LeanLoop
def _find_tandem_repeats(letters: Bytes, starts: Ints, ends: Ints, out: Mask) -> None:
    """Those that are at least three copies of one unit, give or take a few changes."""
    for row in range(len(starts)):
        own, out[row] = letters[starts[row] : ends[row]], False
        for period in range(1, min(len(own) // 3, _LONGEST_PERIOD) + 1):
            later, changes = own[period:], np.int32(0)
            for position in range(len(later)):
                changes = np.int32(changes + (own[position] != later[position]))
            if changes <= _CHANGES_IN_A_REPEAT * len(later):
                out[row] = True
                break


def tandem_repeats(spans: Sequences, inputs: Floats) -> Ints:
    """Their rows."""
    rows = np.flatnonzero(inputs[:, RECURRENCE] > 0.9 * STEPS_A_UNIT)
    suspects, is_repeat = spans[rows], np.empty(len(rows), bool)
    _find_tandem_repeats.over(20 * int(suspects.lengths.sum()))(
        spans.letters, suspects.starts, suspects.ends, is_repeat
    )
    return rows[is_repeat]
