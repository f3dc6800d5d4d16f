"""The loops of stretches.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER, PAIRS
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.dna import UNKNOWN
from cdsift.core.kernels import Matrix, OutVector, Vector, inlined, kernel

_A, _C, _G, _T = b"ACGT"


@inlined
def _gc_percent(letters: Bytes, start: int, size: int) -> int:
    strong = np.int32(0)
    weak = np.int32(0)
    for position in range(size):
        letter = letters[uint64(start + position)]
        strong = np.int32(strong + ((letter == _C) | (letter == _G)))
        weak = np.int32(weak + ((letter == _A) | (letter == _T)))
    return 100 * int(strong) // max(int(strong) + int(weak), 1)


@inlined
def _best_run(
    letters: Bytes,
    start: int,
    size: int,
    is_reverse: bool,
    gains: Ints,
    gc_bin_of_percent: Ints,
    gc_block: int,
    unknown_cost: int,
) -> tuple[int, int, int]:
    """The best run of codons on one strand: its total gain, and its start and end along that strand."""
    totals = np.zeros(3, np.int64)
    run_starts = np.zeros(3, np.int64)
    best = (-1, 0, 0)
    first_letter = start + size - 1 if is_reverse else start
    direction = -1 if is_reverse else 1
    complement = 3 if is_reverse else 0
    pair = known = offset = 0
    blocks = max(size // gc_block, 1)
    for block in range(blocks):
        first = block * size // blocks
        last = (block + 1) * size // blocks
        block_start = start + size - last if is_reverse else start + first
        gc_bin = uint64(gc_bin_of_percent[_gc_percent(letters, block_start, last - first)])
        for position in range(first, last):
            base = int(np.int64(BASE_OF_LETTER[letters[uint64(first_letter + direction * position)]]))
            pair = (pair << 2 | (base & 3) ^ complement) & (PAIRS - 1)
            known = known + 1 if base < UNKNOWN else 0
            frame = uint64(offset)
            # A run that has lost all its gain starts again, with the pair of codons that ends here.
            run_starts[frame] = run_starts[frame] if totals[frame] else max(position - 5, 0)
            total = max(totals[frame] + (gains[gc_bin, pair] if known >= 6 else -unknown_cost), 0)
            totals[frame] = total
            if total > best[0]:
                best = (total, run_starts[frame], position + 1)
            offset = 0 if offset == 2 else offset + 1
    return best


@kernel
def narrow_to_best_runs(
    letters: Vector[np.uint8],
    rows: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    tries_reverse: bool,
    only_if_opposite: bool,
    gains: Matrix[np.int32],
    gc_bin_of_percent: Vector[np.int64],
    gc_block: int,
    unknown_cost: int,
    shortest: int,
    longest: int,
    starts: OutVector[np.int64],
    ends: OutVector[np.int64],
) -> None:
    """Narrows the span of each of `rows` to the run of codons with the highest total gain.

    With `only_if_opposite`, a run on the reverse strand counts only if it covers the middle of the forward one.
    """
    for row in rows:
        start = starts[row]
        size = ends[row] - start
        gain, first, right = _best_run(
            letters, start, size, False, gains, gc_bin_of_percent, gc_block, unknown_cost
        )
        left = max(first, right - 1 - longest)
        if tries_reverse:
            reverse_gain, first, last = _best_run(
                letters, start, size, True, gains, gc_bin_of_percent, gc_block, unknown_cost
            )
            reverse_left = size - last
            reverse_right = size - max(first, last - 1 - longest)
            # The canonical strand wins a tie, so that either strand gives the same stretch.
            is_better = reverse_gain > gain or (reverse_gain == gain and is_flipped[row])
            is_opposite = reverse_left <= (left + right) // 2 < reverse_right
            if is_better and (is_opposite or not only_if_opposite):
                left = reverse_left
                right = reverse_right
        # A few codons say nothing, so take in what lies around them.
        margin = max(shortest - (right - left), 0)
        starts[row] = start + max(left - margin, 0)
        ends[row] = start + min(right + margin, size)
