"""Compiled loops that score a scheme after one word's bit has flipped, without recounting the rest.

Each word position holds a state: the bits of the last `order + 1` words, under a tag in the top two bits
that says what the position counts for. Indices are made unsigned, which spares numba's test for negative ones.
"""

import numpy as np

from cdsift.core.kernels import Matrix, OutVector, Vector, kernel

POSITIVE = 0
NEGATIVE = 1
UNCOUNTED = 2


@kernel
def recount(
    words: Vector[np.uint8],
    tags: Vector[np.uint8],
    bits: Vector[np.uint8],
    order: int,
    states: OutVector[np.uint16],
    counts: OutVector[np.int32],
) -> None:
    """Fill in every position's state, and how often each state occurs."""
    counts[:] = 0
    window = 0
    mask = (2 << order) - 1
    for position in range(len(words)):
        window = (window << 1 | bits[words[position]]) & mask
        state = np.uint16(np.int64(tags[position]) << order + 1 | window)
        states[position] = state
        counts[state] += 1


@kernel
def flip_and_count(
    positions: Vector[np.int32], order: int, states: OutVector[np.uint16], counts: OutVector[np.int32]
) -> None:
    """Flip the bit of the word at these positions. It is in its own state and the next `order` ones."""
    for position in positions:
        for back in range(order + 1):
            index = np.uint64(position + back)
            state = states[index]
            flipped = np.uint16(state ^ 1 << back)
            states[index] = flipped
            counts[state] -= 1
            counts[flipped] += 1


@kernel
def flip_only(positions: Vector[np.int32], order: int, states: OutVector[np.uint16]) -> None:
    """Flip as `flip_and_count` does, but leave the counts."""
    for position in positions:
        for back in range(order + 1):
            states[np.uint64(position + back)] ^= np.uint16(1 << back)


@kernel
def log_ratios(
    counts: Vector[np.int32], order: int, openings: OutVector[np.float32], steps: OutVector[np.float32]
) -> None:
    """As in `Chain.from_counts`, but indexed by a validation position's tagged state."""
    size = 2 << order
    balance = (counts[size : 2 * size].sum() + 1e-9) / (counts[:size].sum() + 1e-9)
    for even in range(0, size, 2):
        positive = counts[even] + counts[even + 1]
        negative = counts[size + even] + counts[size + even + 1]
        opening = np.log(np.float32(positive / negative * balance)) if positive and negative else 0.0
        for state in (even, even + 1):
            positive = counts[state]
            negative = counts[size + state]
            step = (
                np.log(np.float32(positive / negative * balance)) - opening if positive and negative else 0.0
            )
            openings[UNCOUNTED * size + state] = opening
            steps[UNCOUNTED * size + state] = step


@kernel
def squared_error(
    states: Vector[np.uint16],
    spans: Matrix[np.int64],
    queue: Vector[np.int64],
    sizes: Vector[np.int64],
    openings: Vector[np.float32],
    steps: Vector[np.float32],
    limit: float,
    margins: OutVector[np.float32],
) -> float:
    """Return (1 - SN)^2 + (1 - SP)^2 on the validation sequences, or a lower value once that has passed `limit`.

    `spans` has each one's first and last position, and 1 or -1 for its class. With the likely errors first
    in `queue`, a worse scheme is refused before the long and easy sequences are scored at all.
    """
    missed = 0
    false_alarms = 0
    for row in queue:
        first, end, sign = spans[row]
        own = states[first:end]
        # Four sums, so that each addition need not wait for the one before.
        a = openings[own[0]]
        b = c = d = np.float32(0)
        for index in range(0, len(own) - 3, 4):
            at = np.uint64(index)
            a += steps[own[at]]
            b += steps[own[at + np.uint64(1)]]
            c += steps[own[at + np.uint64(2)]]
            d += steps[own[at + np.uint64(3)]]
        for index in range(len(own) // 4 * 4, len(own)):
            a += steps[own[index]]
        score = a + b + c + d
        margins[row] = sign * score / np.sqrt(np.float32(len(own)))
        if (score > 0) != (sign > 0):
            missed += sign > 0
            false_alarms += sign < 0
            if (missed / sizes[0]) ** 2 + (false_alarms / sizes[1]) ** 2 > limit:
                break
    return (missed / sizes[0]) ** 2 + (false_alarms / sizes[1]) ** 2
