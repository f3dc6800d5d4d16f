"""The loops of network.py, network_inputs.py and networks.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import ABSOLUTE_FRAME, FRAMES
from cdsift.calling.input_columns import (
    CODE_FLAGS,
    FIRST_CODE_FLAG,
    FIRST_LAG,
    FIRST_PAIR_ODDS,
    GC_SHARE,
    LOG_CODONS,
    OPEN_FRAME,
    QUICK_INPUTS,
    RECURRENCE,
    TANDEM_REPEAT,
    TRIPLET_COUNTS,
)
from cdsift.calling.statistics_kernels import LAGS, SHORTEST_LAG
from cdsift.core.arrays import Floats, Ints
from cdsift.core.kernels import Cube, Matrix, OutMatrix, Vector, inlined, kernel


@kernel
def activate(sums: OutMatrix[np.float32], biases: Vector[np.float32]) -> None:
    """A rectifier that rounds to whole steps, in place."""
    for row in range(len(sums)):
        for unit in range(len(biases)):
            sums[row, unit] = np.rint(max(sums[row, unit] + biases[unit], np.float32(0)))


@inlined
def _scale_counts(counts: Ints, order: Ints, scale: np.float32, scaled: Floats, inputs: Floats) -> int:
    """Writes the counts in a frame's order. Returns the sum of their squares."""
    squares = 0
    for column in range(TRIPLET_COUNTS):
        count = counts[column]
        squares += count * count
        scaled[column] = np.trunc(np.float32(count) * scale)
    for column in range(TRIPLET_COUNTS):
        inputs[column] = scaled[order[column]]
    return squares


@kernel
def write_inputs(
    counts: Matrix[np.int32],
    pair_odds: Matrix[np.int64],
    same_bases: Matrix[np.int32],
    triplets: Vector[np.int64],
    gc_shares: Vector[np.float64],
    rows: Vector[np.int64],
    frames: Vector[np.int64],
    sums: Cube[np.float64],
    count_order: Matrix[np.uint8],
    code_flags: Vector[np.float32],
    steps: int,
    table_steps_per_nat: int,
    most_codons: int,
    typical_codons: int,
    typical_gc_share: float,
    gc_weight: float,
    same_base_weight: float,
    inputs: OutMatrix[np.float32],
) -> None:
    """Writes the inputs of each of `rows`, as seen from its frame. `sums` has a row for each, in nats."""
    scaled = np.empty(TRIPLET_COUNTS, np.float32)
    for place in range(len(rows)):
        row = uint64(rows[place])
        frame = uint64(frames[place])
        own = inputs[place]
        codons = max(triplets[row] / 3, 1.0)
        capped_codons = min(codons, most_codons)
        # A sum's spread by chance grows with the root of its length.
        scale = steps * np.sqrt(capped_codons) / codons
        squares = _scale_counts(counts[row], count_order[frame], np.float32(scale), scaled, own)
        for relative in range(FRAMES):
            absolute = uint64(ABSOLUTE_FRAME[frame, relative])
            own[FIRST_PAIR_ODDS + relative] = np.trunc(
                pair_odds[row, absolute] * (scale / table_steps_per_nat)
            )
            for kind in range(sums.shape[1]):
                own[QUICK_INPUTS + FRAMES * kind + relative] = np.trunc(sums[place, kind, absolute] * scale)
        for lag in range(LAGS):
            by_chance = (triplets[row] + 2 - SHORTEST_LAG - lag) / 4
            own[FIRST_LAG + lag] = np.trunc((same_bases[row, lag] - by_chance) * (scale * same_base_weight))

        gc = gc_shares[row]
        # How often a triplet recurs at its offset, against chance. Repeats stand out by it.
        recurrence = (squares - triplets[row] + 1) / (3 * codons * codons / 64 + 1)
        # The chance that a codon of random DNA with this GC content is a stop, in the standard code.
        stop_chance = (1 - gc) ** 2 * (1 + gc) / 8
        own[LOG_CODONS] = np.trunc(steps * np.log(capped_codons / typical_codons))
        own[GC_SHARE] = np.trunc(steps * (gc_weight * (gc - typical_gc_share)))
        own[RECURRENCE] = np.trunc(steps * np.log(recurrence))
        own[OPEN_FRAME] = np.trunc(steps * np.log(1 + codons * stop_chance))
        own[TANDEM_REPEAT] = 0
        for flag in range(CODE_FLAGS):
            own[FIRST_CODE_FLAG + flag] = steps * code_flags[flag]


@kernel
def odds_by_frames(
    logits: Matrix[np.float32],
    references: Vector[np.int64],
    odds: OutMatrix[np.float32],
) -> None:
    """Writes each relative frame's logit, less that of non-coding, in its absolute frame's place."""
    for row in range(len(references)):
        for relative in range(6):
            frame = uint64(ABSOLUTE_FRAME[uint64(references[row]), relative])
            odds[frame, row] = logits[relative, row] - logits[6, row]


@kernel
def find_leaders(
    odds: Matrix[np.float32], frames: OutMatrix[np.int64], values: OutMatrix[np.float32]
) -> None:
    """Finds each sequence's best frame and its second best, with their odds. The earlier frame wins a tie."""
    for row in range(odds.shape[1]):
        first = second = 0
        best = runner_up = np.float32(-np.inf)
        for frame in range(6):
            value = odds[frame, row]
            second = first if value > best else frame if value > runner_up else second
            runner_up = max(runner_up, min(value, best))
            first = frame if value > best else first
            best = max(best, value)
        frames[0, row] = first
        frames[1, row] = second
        values[0, row] = best
        values[1, row] = runner_up
