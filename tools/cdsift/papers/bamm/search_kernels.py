"""Compiled loops that judge a scheme after one word's bit has flipped, without recounting the rest.

Each word position holds a state: the bits of the last `order + 1` words, under a tag in the top two bits
that says what the position counts for.
"""

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.compiled import compiled

POSITIVE, NEGATIVE, UNCOUNTED = 0, 1, 2


@compiled
def recount(words: Bytes, tags: Bytes, bits: Bytes, order: int, states: Ints, counts: Ints) -> None:
    counts[:] = 0
    window, mask = 0, (2 << order) - 1
    for position in range(len(words)):
        window = (window << 1 | bits[words[position]]) & mask
        state = np.uint16(np.int64(tags[position]) << order + 1 | window)
        states[position] = state
        counts[state] += 1


@compiled
def flip_and_count(positions: Ints, order: int, states: Ints, counts: Ints) -> None:
    """A word's bit is in its own state and the next `order` ones."""
    for position in positions:
        for back in range(order + 1):
            index = np.uint64(position + back)
            state = states[index]
            flipped = np.uint16(state ^ 1 << back)
            states[index] = flipped
            counts[state] -= 1
            counts[flipped] += 1


@compiled
def flip_only(positions: Ints, order: int, states: Ints) -> None:
    for position in positions:
        for back in range(order + 1):
            states[np.uint64(position + back)] ^= np.uint16(1 << back)


@compiled
def log_ratios(counts: Ints, order: int, openings: Floats, steps: Floats) -> None:
    """As in `Chain.from_counts`, but indexed by a validation position's tagged state."""
    size = 2 << order
    balance = (counts[size : 2 * size].sum() + 1e-9) / (counts[:size].sum() + 1e-9)
    for even in range(0, size, 2):
        positive, negative = counts[even] + counts[even + 1], counts[size + even] + counts[size + even + 1]
        opening = np.log(np.float32(positive / negative * balance)) if positive and negative else 0.0
        for state in (even, even + 1):
            ours, theirs = counts[state], counts[size + state]
            openings[UNCOUNTED * size + state] = opening
            steps[UNCOUNTED * size + state] = (
                np.log(np.float32(ours / theirs * balance)) - opening if ours and theirs else 0.0
            )


@compiled
def squared_error(
    states: Ints,
    spans: Ints,
    queue: Ints,
    sizes: Ints,
    openings: Floats,
    steps: Floats,
    limit: float,
    margins: Floats,
) -> float:
    """(1 - SN)^2 + (1 - SP)^2 on the validation sequences, or some lower value once that has passed `limit`.

    `spans` has each one's first and last position, and 1 or -1 for its class. With the likely errors first
    in `queue`, a worse scheme is refused before the long and easy sequences are scored at all.
    """
    missed, false_alarms = 0, 0
    for row in queue:
        first, end, sign = spans[row]
        own = states[first:end]
        # Four sums, so that each addition need not wait for the one before.
        a, b, c, d = openings[own[0]], np.float32(0), np.float32(0), np.float32(0)
        for index in range(0, len(own) - 3, 4):
            at = np.uint64(index)
            a += steps[own[at]]
            b += steps[own[at + np.uint64(1)]]
            c += steps[own[at + np.uint64(2)]]
            d += steps[own[at + np.uint64(3)]]
        for index in range(len(own) & ~3, len(own)):
            a += steps[own[index]]
        score = a + b + c + d
        margins[row] = sign * score / np.sqrt(np.float32(len(own)))
        if (score > 0) != (sign > 0):
            missed += sign > 0
            false_alarms += sign < 0
            if (missed / sizes[0]) ** 2 + (false_alarms / sizes[1]) ** 2 > limit:
                break
    return (missed / sizes[0]) ** 2 + (false_alarms / sizes[1]) ** 2
