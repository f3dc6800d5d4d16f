"""The loops of tails.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER
from cdsift.calling.statistics_kernels import VECTOR, encode_bases
from cdsift.core.arrays import Bytes, Mask
from cdsift.core.dna import UNKNOWN
from cdsift.core.kernels import OutVector, Vector, inlined, kernel

SEED = 8
"""Adapters are found from exact matches of this many bases."""
SEPARATOR = 255
_SEED_STEP = 6
"""So that the 13 bases which Illumina's adapters share always hold a seed."""
_GLANCE = 12
_LEAST_IN_GLANCE = 9
"""A run is followed only if this many of the outer _GLANCE bases are the same."""
_MOST_MISMATCHES_IN_A_ROW = 3
_FREE, _ADAPTER, _ADAPTER_TIP = range(3)


@inlined
def _run_length(
    letters: Bytes, outer: int, step: int, size: int, mismatch_cost: int, least_score: int
) -> int:
    """The length of the run of one base that starts at `outer` and goes in the direction `step`, or 0."""
    if size < _GLANCE:
        return 0
    for candidate in (0, 3):  # the outermost base may be an error
        letter = letters[uint64(outer + step * candidate)]
        same = 0
        for place in range(_GLANCE):
            same += letters[uint64(outer + step * place)] == letter
        if same >= _LEAST_IN_GLANCE and BASE_OF_LETTER[letter] < UNKNOWN:
            score = best = length = 0
            for place in range(size):
                score += 1 if letters[outer + step * place] == letter else -mismatch_cost
                if score > best:
                    best = score
                    length = place + 1
                elif score < best - _MOST_MISMATCHES_IN_A_ROW * mismatch_cost:
                    break
            return length if best >= least_score else 0
    return 0


@kernel
def trim_runs(
    letters: Vector[np.uint8],
    rows: Vector[np.int64],
    mismatch_cost: int,
    least_score: int,
    shortest_insert: int,
    starts: OutVector[np.int64],
    ends: OutVector[np.int64],
) -> None:
    """Narrows each of `rows` to what lies between runs of one base, unless the runs are nearly all of it."""
    for row in rows:
        while True:
            size = ends[row] - starts[row]
            left = _run_length(letters, starts[row], 1, size, mismatch_cost, least_score)
            right = _run_length(letters, ends[row] - 1, -1, size, mismatch_cost, least_score)
            if left + right == 0 or size - left - right < shortest_insert:
                break
            starts[row] += left
            ends[row] -= right


@inlined
def _extend(
    bases: Bytes, size: int, position: int, adapters: Bytes, place: int, step: int, mismatch_cost: int
) -> tuple[int, int]:
    """The best score of a match that goes on from these places in the direction `step`, and its length."""
    score = best = length = covered = 0
    while 0 <= position < size and adapters[place] != SEPARATOR and score > best - 2 * mismatch_cost:
        score += 1 if bases[position] == adapters[place] else -mismatch_cost
        covered += 1
        if score > best:
            best = score
            length = covered
        position += step
        place += step
    return best, length


@inlined
def _mark_match(
    bases: Bytes,
    size: int,
    position: int,
    adapters: Bytes,
    is_tip: Mask,
    place: int,
    scoring: tuple[int, int, int],
    marks: Bytes,
) -> bool:
    """Extends a seed, and marks the bases of the match if it is good enough."""
    mismatch_cost, edge_bonus, least_score = scoring
    left_score, left = _extend(bases, size, position - 1, adapters, place - 1, -1, mismatch_cost)
    right_score, right = _extend(bases, size, position, adapters, place, 1, mismatch_cost)
    has_tip = is_tip[place - left] or is_tip[place + right - 1]
    has_end = position == left or position + right == size
    if left_score + right_score + edge_bonus * (int(has_tip) + int(has_end)) < least_score:
        return False
    for offset in range(-left, right):
        marks[position + offset] = max(marks[position + offset], _ADAPTER + is_tip[place + offset])
    return True


@inlined
def _choose_insert(marks: Bytes, size: int, shortest_insert: int, is_whole: bool) -> tuple[int, int]:
    """The part between adapters that one of them faces, or else the longest. Of a record's two ends, the middle."""
    best = (0, 0, 0)
    first = 0
    for position in range(size + 1):
        if position == size or marks[position] != _FREE:
            length = position - first
            is_faced = (first > 0 and marks[first - 1] == _ADAPTER_TIP) or marks[position] == _ADAPTER_TIP
            is_preferred = (
                is_faced and length >= shortest_insert if is_whole else first <= size // 2 <= position
            )
            if length + size * is_preferred > best[0]:
                best = (length + size * is_preferred, first, position)
            first = position + 1
    return best[1], best[2]


@kernel
def trim_adapters(
    letters: Vector[np.uint8],
    is_flipped: Vector[np.bool_],
    adapters: Vector[np.uint8],
    is_tip: Vector[np.bool_],
    place_of_seed: Vector[np.uint16],
    next_place: Vector[np.uint16],
    mismatch_cost: int,
    edge_bonus: int,
    least_score: int,
    reach: int,
    shortest_insert: int,
    starts: OutVector[np.int64],
    ends: OutVector[np.int64],
    is_trimmed: OutVector[np.bool_],
) -> None:
    """Narrows each sequence to its insert. It is read from its canonical strand, so that both give the same."""
    bases = np.empty(2 * reach + 3 * VECTOR, np.uint8)
    quartets = np.empty(2 * reach + VECTOR, np.uint8)
    marks = np.zeros(2 * reach + 1, np.uint8)
    scoring = (mismatch_cost, edge_bonus, least_score)
    for row in range(len(starts)):
        start = starts[row]
        end = ends[row]
        size = min(end - start, 2 * reach)
        skipped = end - start - size
        padded = size + -size % VECTOR
        if skipped:
            first_half, second_half = (end - reach, start) if is_flipped[row] else (start, end - reach)
            encode_bases(letters, first_half, reach, reach, is_flipped[row], bases)
            encode_bases(letters, second_half, reach, reach, is_flipped[row], bases[reach:])
        else:
            encode_bases(letters, start, size, padded, is_flipped[row], bases)
        for position in range(padded):
            high = (bases[position] & 3) << 2 | bases[uint64(position + 1)] & 3
            low = (bases[uint64(position + 2)] & 3) << 2 | bases[uint64(position + 3)] & 3
            quartets[position] = high << 4 | low
        is_found = False
        for step in range((size - SEED + _SEED_STEP - 1) // _SEED_STEP + 1 if size >= SEED else 0):
            position = min(step * _SEED_STEP, size - SEED)
            seed = uint64(quartets[uint64(position)]) << uint64(8) | uint64(quartets[uint64(position + 4)])
            place = int(np.int64(place_of_seed[seed]))
            while place:
                is_found |= _mark_match(bases, size, position, adapters, is_tip, place, scoring, marks)
                place = int(np.int64(next_place[place]))
        is_trimmed[row] = is_found
        if is_found:
            first, last = _choose_insert(marks, size, shortest_insert, not skipped)
            marks[:] = _FREE
            starts[row] += size - last if is_flipped[row] else first
            ends[row] -= first if is_flipped[row] else size - last
