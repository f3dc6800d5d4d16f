"""The loops of network.py, network_inputs.py and adjustments.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.statistics_kernels import LAGS, SAME_AMINO_ACIDS, SHORTEST_LAG
from cdsift.core.kernels import Cube, Matrix, OutMatrix, OutVector, Vector, kernel


@kernel
def activate(sums: OutMatrix[np.float32], biases: Vector[np.float32]) -> None:
    """A rectifier that rounds to whole steps, in place."""
    for row in range(len(sums)):
        for unit in range(len(biases)):
            sums[row, unit] = np.rint(max(sums[row, unit] + biases[unit], np.float32(0)))


@kernel
def scale_counts(
    counts: Matrix[np.int32],
    rows: Vector[np.int64],
    frames: Vector[np.int64],
    order_by_frame: Matrix[np.uint8],
    scales: Vector[np.float32],
    inputs: OutMatrix[np.float32],
    squares: OutVector[np.int64],
) -> None:
    """Writes the first inputs: the counts of each of `rows`, in its frame's order. Also sums their squares."""
    scaled = np.empty(counts.shape[1], np.float32)
    for place in range(len(rows)):
        row = uint64(rows[place])
        scale = scales[place]
        total = 0
        for column in range(len(scaled)):
            count = counts[row, column]
            total += count * count
            scaled[column] = np.trunc(np.float32(count) * scale)
        squares[place] = total
        frame = uint64(frames[place])
        for column in range(len(scaled)):
            inputs[place, column] = scaled[order_by_frame[frame, column]]


@kernel
def scale_sums(
    sums: Cube[np.int64],
    rows: Vector[np.int64],
    frames: Vector[np.int64],
    order_by_frame: Matrix[np.int64],
    codons: Vector[np.float64],
    scales: Vector[np.float64],
    steps_per_nat: int,
    same_acid_chance: float,
    most_same_acid_excess: float,
    same_acid_weight: float,
    first_column: int,
    inputs: OutMatrix[np.float32],
) -> None:
    """Writes the inputs that are each kind of sum of each of `rows`, with the frames in its own frame's order."""
    for place in range(len(rows)):
        row = uint64(rows[place])
        scale = scales[place]
        size = codons[place]
        for relative in range(6):
            frame = uint64(order_by_frame[uint64(frames[place]), relative])
            column = uint64(first_column + relative)
            for kind in range(SAME_AMINO_ACIDS):
                inputs[place, column + uint64(6 * kind)] = int(
                    sums[row, kind, frame] * (scale / steps_per_nat)
                )
            excess = sums[row, SAME_AMINO_ACIDS, frame] * (1 / size) - same_acid_chance * size
            excess = min(excess, most_same_acid_excess * size)
            inputs[place, column + uint64(6 * SAME_AMINO_ACIDS)] = int(same_acid_weight * excess * scale)


@kernel
def scale_same_bases(
    same_bases: Matrix[np.int32],
    triplets: Vector[np.int64],
    rows: Vector[np.int64],
    scales: Vector[np.float64],
    first_column: int,
    inputs: OutMatrix[np.float32],
) -> None:
    """Writes the inputs that say by how much more than by chance a base recurs at each lag."""
    for place in range(len(rows)):
        row = uint64(rows[place])
        for lag in range(LAGS):
            by_chance = (triplets[row] + 2 - SHORTEST_LAG - lag) / 4
            inputs[place, uint64(first_column + lag)] = int(
                (same_bases[row, lag] - by_chance) * scales[place]
            )


@kernel
def find_tandem_repeats(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    fewest_copies: int,
    longest_unit: int,
    most_changes: float,
    is_repeat: OutVector[np.bool_],
) -> None:
    """Finds the sequences that are copies of one unit, but for the share `most_changes` of their bases."""
    for row in range(len(starts)):
        is_repeat[row] = False
        for period in range(1, min(lengths[row] // fewest_copies, longest_unit) + 1):
            earlier = uint64(starts[row])
            later = uint64(starts[row] + period)
            compared = lengths[row] - period
            changes = np.int32(0)
            for position in range(compared):
                is_changed = letters[earlier + uint64(position)] != letters[later + uint64(position)]
                changes = np.int32(changes + is_changed)
            if changes <= most_changes * compared:
                is_repeat[row] = True
                break
