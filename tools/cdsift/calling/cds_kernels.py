"""The loops of cds.py. A position is that of a codon's first base, counted along the coding strand."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER
from cdsift.core.arrays import Bytes, Floats, Mask
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, OutVector, Vector, inlined, kernel

Strand = tuple[int, int, int]
"""Where a record's coding strand starts among the letters, its direction (1 or -1), and its length."""


@inlined
def _codon_at(letters: Bytes, strand: Strand, position: int) -> int:
    """The codon's index. One that runs off the record is unknown."""
    origin, direction, size = strand
    if position < 0 or position + 3 > size:
        return UNKNOWN_CODON
    first = np.int64(BASE_OF_LETTER[letters[uint64(origin + direction * position)]])
    second = np.int64(BASE_OF_LETTER[letters[uint64(origin + direction * (position + 1))]])
    third = np.int64(BASE_OF_LETTER[letters[uint64(origin + direction * (position + 2))]])
    codon = first << 4 | second << 2 | third
    if first | second | third >= UNKNOWN:
        return UNKNOWN_CODON
    return int(codon if direction > 0 else 63 - codon)


@inlined
def _best_open_part(
    letters: Bytes, strand: Strand, start: int, end: int, is_stop: Mask, gains: Floats, gc_bin: int
) -> tuple[int, int, float, float]:
    """Cuts a stretch at its stop codons.

    Returns the start and end of the part with the highest gain, and the gains of all before it and all after it.
    """
    best_gain = -np.inf
    best_start = best_end = part_start = start
    gain = total = before = 0.0
    previous = UNKNOWN_CODON
    for position in range(start, end + 3, 3):
        codon = _codon_at(letters, strand, position)
        if position < end and not is_stop[uint64(codon)]:
            gain += gains[uint64(gc_bin), uint64(previous), uint64(codon)]
        else:
            if gain > best_gain and position > part_start:
                best_gain = gain
                best_start = part_start
                best_end = position
                before = total
            total += gain
            gain = 0.0
            part_start = position + 3
        previous = codon
    return best_start, best_end, before, total - before - best_gain if best_end > best_start else 0.0


@inlined
def _last_open_codon(letters: Bytes, strand: Strand, position: int, step: int, is_stop: Mask) -> int:
    """Moves from a codon, by `step`, until the next is a stop or is unknown."""
    while True:
        codon = _codon_at(letters, strand, position + step)
        if codon == UNKNOWN_CODON or is_stop[uint64(codon)]:
            return position
        position += step


@inlined
def _best_start_codon(
    letters: Bytes, strand: Strand, first: int, end: int, start_costs: Floats, gains: Floats, gc_bin: int
) -> tuple[int, float]:
    """The start codon from `first` on that costs least, counting the gain that it leaves out; and that cost."""
    best = (first, np.inf)
    left_out = 0.0
    codon = _codon_at(letters, strand, first)
    for position in range(first, end, 3):
        cost = left_out + start_costs[uint64(codon)]
        if cost < best[1]:
            best = (position, cost)
        following = _codon_at(letters, strand, position + 3)
        left_out += gains[uint64(gc_bin), uint64(codon), uint64(following)]
        codon = following
    return best


@kernel
def place_cds(
    letters: Vector[np.uint8],
    record_starts: Vector[np.int64],
    lengths: Vector[np.int64],
    rows: Vector[np.int64],
    is_reverse: Vector[np.bool_],
    gc_bins: Vector[np.int64],
    gains: Cube[np.float32],
    is_stop: Vector[np.bool_],
    start_costs: Vector[np.float64],
    open_end_cost: float,
    no_start_cost: float,
    doubtful_stop_gain: float,
    longest_read: int,
    starts: OutVector[np.int64],
    ends: OutVector[np.int64],
    has_start: OutVector[np.bool_],
    has_stop: OutVector[np.bool_],
    doubtful_stops: OutVector[np.uint8],
) -> None:
    """Replaces the stretch of each of `rows`, in `starts` and `ends`, by its CDS."""
    for row in rows:
        size = lengths[row]
        gc_bin = gc_bins[row]
        strand = (
            (record_starts[row] + size - 1, -1, size) if is_reverse[row] else (record_starts[row], 1, size)
        )
        start, end, gain_before, gain_after = _best_open_part(
            letters,
            strand,
            size - ends[row] if is_reverse[row] else starts[row],
            size - starts[row] if is_reverse[row] else ends[row],
            is_stop,
            gains,
            gc_bin,
        )
        if end > start:
            if max(gain_before, gain_after) >= doubtful_stop_gain:
                doubtful_stops[row] = _codon_at(
                    letters, strand, start - 3 if gain_before > gain_after else end
                )

            first = _last_open_codon(letters, strand, start, -3, is_stop)
            end = _last_open_codon(letters, strand, end - 3, 3, is_stop) + 3
            has_stop[row] = is_stop[_codon_at(letters, strand, end)]
            is_open = not is_stop[_codon_at(letters, strand, first - 3)]
            is_long = size > longest_read
            fills_record = first == 0 and (is_long or (has_stop[row] and end + 3 == size))
            if fills_record and start_costs[_codon_at(letters, strand, 0)] < np.inf:
                has_start[row] = True  # as in a file of CDS
                start = 0
            elif (
                is_long or not is_open
            ):  # an open read is far more often from inside a gene than from its start
                position, cost = _best_start_codon(letters, strand, first, end, start_costs, gains, gc_bin)
                has_start[row] = cost < (open_end_cost if is_open else no_start_cost)
                if has_start[row]:
                    start = position
                elif is_open:
                    start = first
            if has_stop[row]:
                end += 3
        starts[row] = size - end if is_reverse[row] else start
        ends[row] = size - start if is_reverse[row] else end
