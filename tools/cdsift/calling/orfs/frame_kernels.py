"""The loops that find ORFs and compare them with one another.

`codons` holds, for each sequence, the codon that begins at each base of its forward strand, and then the same for its
reverse strand. A place is an index into it, and a pair of codons is `CODON_KINDS * first + second`.
"""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER, REVERSE_CODON
from cdsift.core.dna import UNKNOWN
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutMatrix, OutVector, Vector, kernel

CODON_KINDS = UNKNOWN_CODON + 1
FIRST, CORE_START, CORE_END, END, STRAND = range(5)
"""An ORF's columns. Its core is the run of codons with the highest gain, and its end is before its stop codon."""
NEIGHBOUR_INPUTS = 7
_SAME_STRAND_RIVAL, _OPPOSITE_RIVAL, _UPSTREAM, _DOWNSTREAM, _OPPOSITE, _STRONG_COUNT, _FOLLOWS_ITS_STRAND = (
    range(NEIGHBOUR_INPUTS)
)


@kernel
def fill_codons(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    codons: OutVector[np.uint8],
    gc_percents: OutVector[np.int64],
) -> None:
    """`codons` must be full of UNKNOWN_CODON."""
    origin = 0
    for row in range(len(starts)):
        size = lengths[row]
        codon = known = strong = bases = 0
        for position in range(size):
            base = int(np.int64(BASE_OF_LETTER[letters[uint64(starts[row] + position)]]))
            codon = (codon << 2 | base & 3) & 63
            known = known + 1 if base < UNKNOWN else 0
            bases += base < UNKNOWN
            strong += (base == 1) | (base == 2)
            if known >= 3:
                codons[uint64(origin + position - 2)] = codon
                codons[uint64(origin + 2 * size - 1 - position)] = REVERSE_CODON[uint64(codon)]
        gc_percents[row] = 100 * strong // max(bases, 1)
        origin += 2 * size


@kernel
def find_orfs(
    codons: Vector[np.uint8],
    strands: Vector[np.int64],
    edges: Vector[np.int64],
    gc_bins: Vector[np.int64],
    pair_gains: Matrix[np.float32],
    is_stop: Vector[np.bool_],
    is_start: Vector[np.bool_],
    shortest: int,
    weakest_gain: float,
    long_cds: int,
    orfs: OutMatrix[np.int64],
    gains: OutVector[np.float64],
) -> int:
    """Lists the candidate ORFs of `strands`, each of which lies between two `edges`, and returns their number."""
    count = 0
    for strand in strands:
        gc_bin = uint64(gc_bins[strand >> 1])
        last = edges[strand + 1] - 3
        for frame in range(3):
            first = run_start = core_start = core_end = edges[strand] + frame
            start = last + 3
            gain = peak = np.float32(0)
            previous = UNKNOWN_CODON
            for place in range(edges[strand] + frame, last + 4, 3):
                codon = int(np.int64(codons[uint64(place)])) if place <= last else UNKNOWN_CODON
                if place <= last and not is_stop[uint64(codon)]:
                    start = min(start, place if is_start[uint64(codon)] else start)
                    gain += pair_gains[gc_bin, uint64(CODON_KINDS * previous + codon)]
                    run_start = run_start if gain > 0 else place + 3
                    gain = max(gain, np.float32(0))
                    core_start = run_start if gain > peak else core_start
                    core_end = place + 3 if gain > peak else core_end
                    peak = max(peak, gain)
                else:
                    if place - first >= shortest and (peak >= weakest_gain or place - start >= long_cds):
                        is_weak = peak < weakest_gain
                        orfs[count, FIRST] = first
                        orfs[count, CORE_START] = start if is_weak else core_start
                        orfs[count, CORE_END] = place if is_weak else core_end
                        orfs[count, END] = place
                        orfs[count, STRAND] = strand
                        gains[count] = peak
                        count += 1
                    first = run_start = place + 3
                    start = last + 3
                    gain = peak = np.float32(0)
                previous = codon
    return count


@kernel
def mark_shadows(
    lefts: Vector[np.int64],
    rights: Vector[np.int64],
    gains: Vector[np.float64],
    overlap_share: float,
    margin: float,
    is_shadow: OutVector[np.bool_],
) -> None:
    """Marks the ORFs that lie mostly within a far stronger one. They are sorted by `lefts`."""
    for one in range(len(lefts)):
        for other in range(one + 1, len(lefts)):
            overlap = min(rights[one], rights[other]) - lefts[other]
            if overlap <= 0:
                break
            weak, strong = (one, other) if gains[one] < gains[other] else (other, one)
            if gains[strong] > 2 * gains[weak] + margin:
                is_shadow[weak] |= overlap > overlap_share * (rights[weak] - lefts[weak])


@kernel
def describe_neighbours(
    lefts: Vector[np.int64],
    rights: Vector[np.int64],
    tails: Vector[np.int64],
    strands: Vector[np.int64],
    gains: Vector[np.float64],
    strong_gain: float,
    reach: int,
    inputs: OutMatrix[np.float32],
    rooms: OutVector[np.int64],
) -> None:
    """Gives each ORF the highest gains among those that overlap it and those near it. They are sorted by `lefts`.

    `tails` are their 3' ends. An ORF's room is lowered to the distance from there back to a strong ORF upstream.
    """
    for low in range(len(lefts)):
        for high in range(low + 1, len(lefts)):
            if strands[high] >> 1 != strands[low] >> 1 or lefts[high] > rights[low] + reach:
                break
            overlap = max(min(rights[low], rights[high]) - lefts[high], 0)
            is_same_strand = strands[low] == strands[high]
            for one, other in ((low, high), (high, low)):
                share = overlap / (rights[one] - lefts[one])
                column = _SAME_STRAND_RIVAL if is_same_strand else _OPPOSITE_RIVAL
                inputs[one, column] = max(inputs[one, column], share * gains[other])
                if share > 0.5 or 2 * overlap > rights[other] - lefts[other]:
                    continue
                is_reverse = strands[one] & 1 == 1
                is_upstream = (other == high) == is_reverse
                column = (_UPSTREAM if is_upstream else _DOWNSTREAM) if is_same_strand else _OPPOSITE
                inputs[one, column] = max(inputs[one, column], gains[other])
                if gains[other] >= strong_gain:
                    inputs[one, _STRONG_COUNT] += 1
                    near_edge = lefts[other] if is_reverse else rights[other]
                    room = abs(tails[one] - (tails[other] if is_same_strand else near_edge))
                    if is_upstream and room < rooms[one]:
                        rooms[one] = room
                        inputs[one, _FOLLOWS_ITS_STRAND] = is_same_strand


@kernel
def drop_overlapping(
    lefts: Vector[np.int64],
    rights: Vector[np.int64],
    furthest_rights: Vector[np.int64],
    best_first: Vector[np.int64],
    longest_overlap: int,
    is_kept: OutVector[np.bool_],
) -> None:
    """Keeps each gene in turn, unless it overlaps one that is kept. They are sorted by `lefts`."""
    for one in best_first:
        other = one
        while other > 0 and furthest_rights[other - 1] > lefts[one]:
            other -= 1
        fits = True
        while fits and other < len(lefts) and lefts[other] < rights[one]:
            overlap = min(rights[one], rights[other]) - max(lefts[one], lefts[other])
            shorter = min(rights[one] - lefts[one], rights[other] - lefts[other])
            fits = not is_kept[other] or overlap <= min(longest_overlap, shorter // 2)
            other += 1
        is_kept[one] = fits
