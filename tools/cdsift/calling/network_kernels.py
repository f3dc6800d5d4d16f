"""The loops of network.py, network_inputs.py and adjustments.py."""

import numpy as np
from numpy import uint64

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
def reorder_sums(
    sums: Cube[np.int64],
    rows: Vector[np.int64],
    frames: Vector[np.int64],
    order_by_frame: Matrix[np.uint8],
    reordered: OutMatrix[np.float64],
) -> None:
    """Writes a column for each of `rows`: each kind of its sums, with the frames in its own frame's order."""
    for place in range(len(rows)):
        row = uint64(rows[place])
        frame = uint64(frames[place])
        for kind in range(sums.shape[1]):
            for relative in range(6):
                reordered[6 * kind + relative, place] = sums[row, kind, order_by_frame[frame, relative]]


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
