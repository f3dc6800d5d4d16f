"""The loops of cds.py. A place is the index of a codon in a record's frame, counted along the coding strand."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER
from cdsift.core.arrays import Bytes, Floats, Mask
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, OutVector, Vector, inlined, kernel


@inlined
def read_codons(letters: Bytes, start: int, count: int, is_reverse: bool, codons: Bytes) -> None:
    """Writes the indices of `count` codons, in reading order. `start` is their leftmost letter."""
    for place in range(count):
        left = BASE_OF_LETTER[letters[uint64(start + 3 * place)]]
        middle = BASE_OF_LETTER[letters[uint64(start + 3 * place + 1)]]
        right = BASE_OF_LETTER[letters[uint64(start + 3 * place + 2)]]
        is_known = left | middle | right < UNKNOWN
        if is_reverse:
            codons[uint64(count - 1 - place)] = (
                63 - (right << 4 | middle << 2 | left) if is_known else UNKNOWN_CODON
            )
        else:
            codons[uint64(place)] = left << 4 | middle << 2 | right if is_known else UNKNOWN_CODON


@inlined
def _best_open_part(
    codons: Bytes, start: int, end: int, is_stop: Mask, gains: Floats, gc_bin: int
) -> tuple[int, int, float, float]:
    """Cuts a stretch at its stop codons.

    Returns the start and end of the part with the highest gain, and the gains of all before it and all after it.
    """
    best_gain = -np.inf
    best_start = best_end = part_start = start
    gain = total = before = 0.0
    previous = UNKNOWN_CODON
    for place in range(start, end + 1):
        codon = int(np.int64(codons[uint64(place)])) if place < end else UNKNOWN_CODON
        if place < end and not is_stop[uint64(codon)]:
            gain += gains[uint64(gc_bin), uint64(previous), uint64(codon)]
        else:
            if gain > best_gain and place > part_start:
                best_gain = gain
                best_start = part_start
                best_end = place
                before = total
            total += gain
            gain = 0.0
            part_start = place + 1
        previous = codon
    return best_start, best_end, before, total - before - best_gain if best_end > best_start else 0.0


@inlined
def _last_open_codon(codons: Bytes, count: int, place: int, step: int, is_stop: Mask) -> int:
    """Moves from a codon, by `step`, until the next is a stop, is unknown or is off the record."""
    while 0 <= place + step < count:
        codon = codons[uint64(place + step)]
        if codon == UNKNOWN_CODON or is_stop[codon]:
            break
        place += step
    return place


@inlined
def _best_start_codon(
    codons: Bytes, first: int, end: int, start_costs: Floats, gains: Floats, gc_bin: int
) -> tuple[int, float]:
    """The start codon from `first` on that costs least, counting the gain that it leaves out; and that cost."""
    best = (first, np.inf)
    left_out = 0.0
    for place in range(first, end):
        codon = codons[uint64(place)]
        if place > first:
            left_out += gains[uint64(gc_bin), codons[uint64(place - 1)], codon]
        cost = left_out + start_costs[codon]
        if cost < best[1]:
            best = (place, cost)
    return best


@kernel
def place_cds(
    letters: Vector[np.uint8],
    record_starts: Vector[np.int64],
    lengths: Vector[np.int64],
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
    """Replaces each record's stretch, in `starts` and `ends`, by its CDS."""
    if not len(lengths):
        return
    codons = np.empty(lengths.max() // 3, np.uint8)
    for row in range(len(lengths)):
        size = lengths[row]
        gc_bin = gc_bins[row]
        left = starts[row] % 3
        count = (size - left) // 3
        right = left + 3 * count
        read_codons(letters, record_starts[row] + left, count, is_reverse[row], codons)
        start = (right - ends[row] if is_reverse[row] else starts[row] - left) // 3
        end = start + (ends[row] - starts[row]) // 3
        stops = 0
        for place in range(start, end):
            stops += is_stop[codons[uint64(place)]]
        if stops:
            start, end, gain_before, gain_after = _best_open_part(codons, start, end, is_stop, gains, gc_bin)
            if max(gain_before, gain_after) >= doubtful_stop_gain and end > start:
                doubtful_stops[row] = codons[start - 1 if gain_before > gain_after else min(end, count - 1)]
        if end > start:
            first = _last_open_codon(codons, count, start, -1, is_stop)
            end = _last_open_codon(codons, count, end - 1, 1, is_stop) + 1
            has_stop[row] = end < count and is_stop[codons[end]]
            is_open = first == 0 or not is_stop[codons[first - 1]]
            is_long = size > longest_read
            begins_record = first == 0 and (right == size if is_reverse[row] else left == 0)
            fills_record = begins_record and (is_long or (has_stop[row] and 3 * end + 3 == size))
            if fills_record and start_costs[codons[0]] < np.inf:
                has_start[row] = True  # as in a file of CDS
                start = 0
            # An open read is far more often from inside a gene than from its start.
            elif is_long or not is_open:
                place, cost = _best_start_codon(codons, first, end, start_costs, gains, gc_bin)
                has_start[row] = cost < (open_end_cost if is_open else no_start_cost)
                if has_start[row]:
                    start = place
                elif is_open:
                    start = first
            end += has_stop[row]
        starts[row] = right - 3 * end if is_reverse[row] else left + 3 * start
        ends[row] = starts[row] + 3 * (end - start)
