"""The loops that describe each possible start of an ORF to the network, and apply it. See frame_kernels.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.orfs.frame_kernels import CODON_KINDS, CORE_START, END, FIRST, NEIGHBOUR_INPUTS, STRAND
from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, Matrix, OutMatrix, OutVector, Vector, inlined, kernel

START_KINDS = 6
METHIONINE, OTHER_START, OPEN, BROKEN = 0, 3, 4, 5
"""Kinds 1 and 2 are the bacteria's other start codons. A CDS that is OPEN begins before its sequence does, and a
BROKEN one has no start codon after the last stop, as an exon has none."""
NO_START = -1
MOST_STARTS = 12
"""Of one ORF."""

CONTEXT_BEFORE = 21
CONTEXT_PLACES = 27
"""The triplets around a start codon that its context tables weigh."""
_CONTEXT_ZONES = (0, 14, CONTEXT_BEFORE, CONTEXT_PLACES)
"""Where a ribosome binding site lies, where the Kozak context does, and the start codon with what follows it."""
FIRST_CODONS = 20
_CODONS_BEFORE = 15
_LEADER_BASES = 300

PAIR_CODING, PAIR_LEADER, PAIR_ANTISENSE = range(3)
"""The columns of the pair tables."""
GC, PYRIMIDINES, FIRST_IN_EUKARYOTES, FIRST_IN_PROKARYOTES, IS_METHIONINE, IS_STOP = range(6)
"""The columns of the codon table."""

_MEASURES = 13
"""What is summed over the codons of each region. The first is the coding table's gain."""
_REGIONS = 5
_OWN_INPUTS = 20
INPUTS = _REGIONS * _MEASURES + START_KINDS + 2 * (len(_CONTEXT_ZONES) - 1) + NEIGHBOUR_INPUTS + _OWN_INPUTS


@inlined
def _squashed(value: float) -> float:
    """Nearly the value if it is small, and its square root if it is large."""
    return float(value / np.sqrt(1 + abs(value)))


@inlined
def _own_usage(codons: Bytes, first: int, end: int, by_codon: Floats, usage: Floats) -> tuple[float, float]:
    """Fills in how much commoner each triplet is in frame than out of it, which needs no knowledge of the species.

    Returns the mean GC and pyrimidines of a codon.
    """
    counts = np.zeros((2, CODON_KINDS), np.int32)
    for place in range(first, end, 3):
        counts[0, codons[uint64(place)]] += 1
        counts[1, codons[uint64(place + 1)]] += 1
        counts[1, codons[uint64(place + 2)]] += 1
    gc = pyrimidines = 0.0
    for codon in range(UNKNOWN_CODON):
        # A codon does not count as evidence for itself.
        usage[codon] = np.log(np.float32((max(counts[0, codon] - 1, 0) + 2) / (counts[1, codon] / 2 + 2)))
        gc += counts[0, codon] * by_codon[codon, GC]
        pyrimidines += counts[0, codon] * by_codon[codon, PYRIMIDINES]
    known = max((end - first) // 3 - counts[0, UNKNOWN_CODON], 1)
    return gc / known, pyrimidines / known


@inlined
def _running_sums(
    codons: Bytes,
    origin: int,
    end: int,
    by_pair: Floats,
    by_codon: Floats,
    usage: Floats,
    means: tuple[float, float],
) -> Floats:
    """Each measure's sum from `origin` to each codon."""
    sums = np.empty(((end - origin) // 3 + 1, _MEASURES), np.float32)
    sums[0] = 0
    before = second_before = third_before = UNKNOWN_CODON
    for step in range(len(sums) - 1):
        place = origin + 3 * step
        codon = int(np.int64(codons[uint64(place)]))
        second = int(np.int64(codons[uint64(place + 1)]))
        third = int(np.int64(codons[uint64(place + 2)]))
        pair = uint64(CODON_KINDS * before + codon)
        is_known = codon != UNKNOWN_CODON
        measures = (
            by_pair[pair, PAIR_CODING],
            by_pair[pair, PAIR_LEADER],
            by_pair[pair, PAIR_ANTISENSE],
            by_pair[uint64(CODON_KINDS * second_before + second), PAIR_CODING],
            by_pair[uint64(CODON_KINDS * third_before + third), PAIR_CODING],
            usage[uint64(codon)],
            np.float32(by_codon[uint64(codon), GC] - means[0] * is_known),
            np.float32(by_codon[uint64(codon), PYRIMIDINES] - means[1] * is_known),
            by_codon[uint64(codon), FIRST_IN_EUKARYOTES],
            by_codon[uint64(codon), FIRST_IN_PROKARYOTES],
            by_codon[uint64(second), IS_METHIONINE] + by_codon[uint64(third), IS_METHIONINE],
            by_codon[uint64(second), IS_STOP] + by_codon[uint64(third), IS_STOP],
            np.float32(codon == before and is_known),
        )
        for measure in range(_MEASURES):
            sums[uint64(step + 1), measure] = sums[uint64(step), measure] + measures[measure]
        before = codon
        second_before = second
        third_before = third
    return sums


@inlined
def _list_starts(
    codons: Bytes,
    orf: Ints,
    is_open: bool,
    origin: int,
    sums: Floats,
    start_kinds: Ints,
    shortest: int,
    most_gain_lost: float,
    places: Ints,
    kinds: Ints,
) -> int:
    """Writes an ORF's possible starts, with the one that is no start codon first, and returns their number."""
    first = orf[FIRST]
    count = 0
    if start_kinds[codons[first]] != METHIONINE or not is_open:
        places[0] = first if is_open else orf[CORE_START]
        kinds[0] = OPEN if is_open else BROKEN
        count = 1
    at_core = sums[(orf[CORE_START] - origin) // 3, 0]
    has_methionine = False
    for place in range(first, orf[END] - shortest + 4, 3):
        kind = start_kinds[codons[uint64(place)]]
        if kind == NO_START:
            continue
        is_first_methionine = kind == METHIONINE and not has_methionine
        has_methionine |= is_first_methionine
        if is_first_methionine or sums[(place - origin) // 3, 0] - at_core < most_gain_lost:
            places[count] = place
            kinds[count] = kind
            count += 1
            if count == MOST_STARTS:
                break
    return count


@inlined
def _describe_context(
    codons: Bytes, place: int, low: int, high: int, contexts: Floats, inputs: Floats
) -> None:
    zones = len(_CONTEXT_ZONES) - 1
    for zone in range(zones):
        for offset in range(_CONTEXT_ZONES[zone], _CONTEXT_ZONES[zone + 1]):
            near = place - CONTEXT_BEFORE + offset
            if low <= near < high:
                inputs[zone] += contexts[0, offset, codons[uint64(near)]]
                inputs[zones + zone] += contexts[1, offset, codons[uint64(near)]]


@kernel
def describe_starts(
    codons: Vector[np.uint8],
    edges: Vector[np.int64],
    orfs: Matrix[np.int64],
    neighbours: Matrix[np.float32],
    rooms: Vector[np.int64],
    gc_bin_of_percent: Vector[np.int64],
    by_pair: Cube[np.float32],
    by_codon: Matrix[np.float32],
    contexts: Cube[np.float32],
    start_kinds: Vector[np.int64],
    shortest: int,
    most_gain_lost: float,
    counts: OutVector[np.int64],
    places: OutVector[np.int64],
    kinds: OutVector[np.int64],
    inputs: OutMatrix[np.float32],
) -> int:
    """Lists each ORF's possible starts, with a row of inputs for each, and returns their number."""
    usage = np.zeros(CODON_KINDS, np.float32)
    has_other_starts = start_kinds.max() > METHIONINE
    total = 0
    for row in range(len(orfs)):
        first = orfs[row, FIRST]
        end = orfs[row, END]
        low = edges[orfs[row, STRAND]]
        high = edges[orfs[row, STRAND] + 1]
        is_open = first < low + 3
        means = _own_usage(codons, first, end, by_codon, usage)
        gc_bin = gc_bin_of_percent[int(means[0] * 100 / 3)]
        origin = first - 3 * min(_CODONS_BEFORE, (first - low) // 3)
        sums = _running_sums(codons, origin, end, by_pair[gc_bin], by_codon, usage, means)
        count = _list_starts(
            codons,
            orfs[row],
            is_open,
            origin,
            sums,
            start_kinds,
            shortest,
            most_gain_lost,
            places[total:],
            kinds[total:],
        )
        counts[row] = count
        methionines = 0
        for rank in range(count):
            place = places[total + rank]
            kind = kinds[total + rank]
            following = end
            for other in range(count - 1, -1, -1):
                if place < places[total + other] and kinds[total + other] < OPEN:
                    following = places[total + other]
            own = inputs[total + rank]
            own[:] = 0
            regions = (
                (first, place),
                (max(place - 3 * _CODONS_BEFORE, origin), place),
                (place, min(place + 3 * FIRST_CODONS, end)),
                (place, following),
                (place, end),
            )
            column = 0
            for region_start, region_end in regions:
                opening = uint64((region_start - origin) // 3)
                closing = uint64((region_end - origin) // 3)
                for measure in range(_MEASURES):
                    own[uint64(column + measure)] = _squashed(sums[closing, measure] - sums[opening, measure])
                column += _MEASURES
            own[column + kind] = 1
            column += START_KINDS
            if kind < OPEN:
                _describe_context(codons, place, low, high, contexts, own[column:])
            column += 2 * (len(_CONTEXT_ZONES) - 1)
            for measure in range(NEIGHBOUR_INPUTS):
                own[column + measure] = np.log1p(neighbours[row, measure])
            column += NEIGHBOUR_INPUTS

            upstream_methionines = 0.0
            for near in range(max(place - _LEADER_BASES, low), place):
                upstream_methionines += by_codon[codons[uint64(near)], IS_METHIONINE]
            spacer = rooms[row] - (end - place) - 3
            measures = (
                np.log(end - place),
                np.log1p(place - first),
                np.log(following - place),
                np.log1p(min(place - low, 10 * _LEADER_BASES)),
                np.log1p(min(high - end, 10 * _LEADER_BASES)),
                np.log(min(high - low, 50 * _LEADER_BASES)),
                np.log1p(rank),
                float(min(methionines, 3)),
                1.0 * (kind == METHIONINE and methionines == 0),
                np.sqrt(upstream_methionines),
                1.0 * is_open,
                1.0 * (end + 3 > high),
                1.0 * (place == low),
                1.0 * (end + 3 == high),
                1.0 * has_other_starts,
                means[0],
                np.log1p(max(sums[-1, 0] - sums[(place - origin) // 3, 0], 0.0)),
                np.log1p(min(max(spacer, 0), _LEADER_BASES)),
                np.log1p(max(-spacer, 0)),
                1.0
                * (spacer == -4 or spacer == -1),  # a start that overlaps the last gene's stop, as in operons
            )
            for measure in range(_OWN_INPUTS):
                own[column + measure] = measures[measure]
            methionines += kind == METHIONINE
        total += count
    return total


@kernel
def apply_layer(
    inputs: Matrix[np.float32], layer: Matrix[np.float32], floor: float, outputs: OutMatrix[np.float32]
) -> None:
    """Unlike BLAS, it rounds a row's sums alike whatever other rows there are."""
    width = layer.shape[1]
    for row in range(len(inputs)):
        for column in range(width):
            outputs[row, column] = layer[-1, column]
        for source in range(inputs.shape[1]):
            value = inputs[row, source]
            for column in range(width):
                outputs[row, column] += value * layer[source, column]
        for column in range(width):
            outputs[row, column] = max(outputs[row, column], floor)
