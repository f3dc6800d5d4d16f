"""The loops of the hidden Markov model of genes with errors.

A path through a sequence is a chain of steps. A gene's step is a codon: of 3 bases, of 4 if one was inserted, or of 2
if one was deleted. Between genes a step is one base. Each step's weight is its odds against non-coding DNA, and is
looked up by the "word" that ends with it: the last six bases, and the level of GC content around them.

Each strand is numbered from its own 5' end, and the model is the same on both. So the sum over all paths to the right
of a place is the sum to its left on the other strand, and one sweep serves as the forward and the backward algorithm.
"""

import numpy as np

from cdsift.core.kernels import Cube, Matrix, OutCube, OutMatrix, OutVector, Vector, inlined, kernel

HEXAMERS = 4096
INTACT, SUBSTITUTED, INSERTED, DELETED, START, STOP, COUPLED, UPSTREAM = range(8)
"""The columns of a table of odds. COUPLED is a stop codon and the two bases after it, which hold the next start."""
COLUMNS = 8
GAP_KINDS = 4
"""Between genes on this strand; on the other; that end facing each other; and that start facing each other."""

# The places in a row of rates, which multiply the odds.
RATE_NAMES = (
    "intact",
    "substituted",
    "inserted",
    "deleted",
    "any_start",
    "any_stop",
    "coupled",
    "gene_at_edge",
)
_STAYS, _DOORS, _GAPS_AT_EDGE = (len(RATE_NAMES) + GAP_KINDS * rank for rank in range(3))

# What a sweep keeps of each place: the sums over the paths that reach it in a certain way.
_OWN, _OTHER, _BEFORE_OTHER, _STARTED, _STOPPED, _RESTARTED, _UPSTREAM_ODDS, _KEPT = range(8)
# The chances, in 255ths, that a codon of any kind, a start, a stop, or a coupled stop ends at a place.
IS_CODON, IS_START, IS_STOP, IS_COUPLED, CHANCES = range(5)
# The rows of expected counts, by word.
INTACT_COUNTS, SUBSTITUTED_COUNTS, INSERTED_COUNTS, DELETED_COUNTS, GAP_COUNTS, UPSTREAM_COUNTS, COUNTS = (
    range(7)
)

MARGIN = 32
"""Unused places before and after each sequence, so that a loop may look past an end."""
UPSTREAM_NEAREST, UPSTREAM_PLACES = 7, 8
"""A ribosome binding site ends this many bases before the end of its start codon, or at one of the places before."""
_GC_BLOCK = 16
_LARGE = 2.0**40
_HUGE, _TINY = np.float32(_LARGE), np.float32(1 / _LARGE)
_POWERS = _LARGE ** np.arange(-4.0, 3)
_BASE_OF_LETTER = np.ones(256, np.uint8)  # C, with which no stop codon is made, stands for an unknown base
_BASE_OF_LETTER[list(b"ACGT")] = range(4)


@kernel
def fill_words(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    offsets: Vector[np.int64],
    level_of_percent: Vector[np.int64],
    reach: int,
    words: OutMatrix[np.uint16],
) -> None:
    """Write the word that ends at each place of both strands. A flipped sequence's first strand is its reverse."""
    longest = lengths.max() if len(lengths) else 0
    bases = np.empty(longest, np.uint8)
    strong = np.zeros(longest + 1, np.int32)
    for row in range(len(starts)):
        size = lengths[row]
        given = letters[starts[row] : starts[row] + size]
        if is_flipped[row]:
            for place in range(size):
                letter = given[size - 1 - place]
                is_known = (letter == ord("C")) | (_BASE_OF_LETTER[letter] != 1)
                bases[place] = 3 - _BASE_OF_LETTER[letter] if is_known else 1
        else:
            for place in range(size):
                bases[place] = _BASE_OF_LETTER[given[place]]
        total = 0
        for place in range(size):
            total += (bases[place] ^ bases[place] >> 1) & 1
            strong[place + 1] = total
        first = words[0, offsets[row] + 1 :]
        second = words[1, offsets[row] + 1 :]
        hexamer = opposite = 0
        for block in range(0, size, _GC_BLOCK):
            low = max(min(block - reach, size - 2 * reach), 0)
            high = min(low + 2 * reach + _GC_BLOCK, size)
            level = level_of_percent[100 * (strong[high] - strong[low]) // (high - low)] * HEXAMERS
            for place in range(np.uint64(block), np.uint64(min(block + _GC_BLOCK, size))):
                hexamer = (hexamer << 2 | bases[place]) & HEXAMERS - 1
                first[place] = level + hexamer
                second[np.uint64(size - 1) - place] = level
        for place in range(size):
            opposite = (opposite << 2 | 3 - bases[np.uint64(size - 1 - place)]) & HEXAMERS - 1
            second[place] += opposite


@inlined
def _weigh_upstream(words: Vector[np.uint16], odds: Matrix[np.float32], kept: OutMatrix[np.float32]) -> None:
    """Keep, for each place, the odds of the bases before a start codon that ends there."""
    upstream = kept[_UPSTREAM_ODDS]
    single = kept[_STARTED]  # not yet in use
    lead = UPSTREAM_NEAREST + UPSTREAM_PLACES - 1
    single[:lead] = 1
    shifted = single[lead:]
    for place in range(len(words)):
        shifted[place] = odds[words[place], UPSTREAM]
    for place in range(len(words)):
        total = np.float32(0)
        for step in range(UPSTREAM_PLACES):
            total += single[place + step]
        upstream[place] = total * np.float32(1 / UPSTREAM_PLACES)


@inlined
def _sweep(
    own_words: Vector[np.uint16],
    other_words: Vector[np.uint16],
    odds: Matrix[np.float32],
    rates: Vector[np.float32],
    kept: OutMatrix[np.float32],
    other_upstream: Vector[np.float32],
    powers: OutVector[np.int32],
) -> tuple[float, int]:
    """Sum over the paths up to each place of one strand. Return the whole sum, and its power of _LARGE."""
    size = len(own_words) - 1
    intact, substituted, inserted, deleted = rates[0], rates[1], rates[2], rates[3]
    any_start, any_stop, coupled, at_edge = rates[4], rates[5], rates[6], rates[7]
    tandem_stay, facing_stay, parting_stay = rates[_STAYS], rates[_STAYS + 2], rates[_STAYS + 3]
    tandem_door, facing_door, parting_door = rates[_DOORS], rates[_DOORS + 2], rates[_DOORS + 3]
    zero = np.float32(0)
    own_gap = other_gap = rates[_GAPS_AT_EDGE]
    facing_gap, parting_gap = rates[_GAPS_AT_EDGE + 2], rates[_GAPS_AT_EDGE + 3]
    # This strand's genes are summed from the last few places, and the other's are handed on to the next few.
    back1 = back2 = back3 = back4 = back5 = ready1 = ready2 = ready3 = zero
    next1 = next2 = next3 = next4 = next5 = leaving1 = leaving2 = leaving3 = zero
    power = 0
    for place in range(size + 1):
        mirror = np.uint64(size - place)
        edge = at_edge if place < 3 else zero
        word = own_words[place]
        upstream = kept[_UPSTREAM_ODDS, place]
        started = ready3 * ((odds[word, START] + any_start) * upstream)
        restarted = back5 * (odds[word, COUPLED] * coupled * upstream)
        stopped = back3 * (odds[word, STOP] + any_stop)
        codon = odds[word, INTACT] * intact + odds[word, SUBSTITUTED] * substituted
        own = edge + started + restarted + back4 * (odds[word, INSERTED] * inserted) + back3 * codon
        own += back2 * (odds[word, DELETED] * deleted)
        other = next1 + edge
        if place:
            own_gap = own_gap * tandem_stay + stopped * tandem_door
            facing_gap = facing_gap * facing_stay + stopped * facing_door
            other_gap = other_gap * tandem_stay + leaving1 * tandem_door
            parting_gap = parting_gap * parting_stay + leaving1 * parting_door
        ready = own_gap * tandem_door + parting_gap * parting_door
        before_other = other_gap * tandem_door + facing_gap * facing_door
        kept[_OWN, place] = own
        kept[_OTHER, place] = other
        kept[_BEFORE_OTHER, place] = before_other
        kept[_STARTED, place] = started
        kept[_STOPPED, place] = stopped
        kept[_RESTARTED, place] = restarted
        powers[place] = power

        word = other_words[mirror]
        upstream = other_upstream[mirror]
        codon = odds[word, INTACT] * intact + odds[word, SUBSTITUTED] * substituted
        next1 = next2
        next2 = next3 + other * (odds[word, DELETED] * deleted)
        next3 = next4 + before_other * (odds[word, STOP] + any_stop) + other * codon
        next4 = next5 + other * (odds[word, INSERTED] * inserted)
        next5 = other * (odds[word, COUPLED] * coupled * upstream)
        leaving1, leaving2 = leaving2, leaving3
        leaving3 = other * ((odds[word, START] + any_start) * upstream)
        back5, back4, back3, back2, back1 = back4, back3, back2, back1, own
        ready3, ready2, ready1 = ready2, ready1, ready
        if own + other > _HUGE or ready + before_other + own + other < _TINY:
            power += 1 if own + other > _HUGE else -1
            by = _TINY if own + other > _HUGE else _HUGE
            back1, back2, back3, back4, back5 = back1 * by, back2 * by, back3 * by, back4 * by, back5 * by
            next1, next2, next3, next4, next5 = next1 * by, next2 * by, next3 * by, next4 * by, next5 * by
            ready1, ready2, ready3 = ready1 * by, ready2 * by, ready3 * by
            leaving1, leaving2, leaving3 = leaving1 * by, leaving2 * by, leaving3 * by
            own_gap, other_gap = own_gap * by, other_gap * by
            facing_gap, parting_gap = facing_gap * by, parting_gap * by
    total = float(own_gap + other_gap) * rates[_GAPS_AT_EDGE]
    total += facing_gap * rates[_GAPS_AT_EDGE + 2] + parting_gap * rates[_GAPS_AT_EDGE + 3]
    for place in range(max(size - 2, 0), size + 1):
        total += (kept[_OWN, place] + kept[_OTHER, place]) * at_edge * _rescaling(powers[place] - power)
    return total, power


@inlined
def _rescaling(power: int) -> float:
    return float(_POWERS[np.uint64(min(max(power + 4, 0), len(_POWERS) - 1))])


@inlined
def _count_steps(
    words: Vector[np.uint16],
    odds: Matrix[np.float32],
    rates: Vector[np.float32],
    kept: Matrix[np.float32],
    powers: Vector[np.int32],
    onward: Vector[np.float64],
    first: int,
    last: int,
    counts: OutMatrix[np.float64],
) -> None:
    """Add the expected number of each kind of step. `onward` turns a sum up to a place into a probability."""
    for place in range(max(first, UPSTREAM_NEAREST + UPSTREAM_PLACES), last):
        if powers[place - 4] != powers[place]:
            continue
        word = words[place]
        rest = onward[place]
        codon = kept[_OWN, place - 3] * rest
        counts[INTACT_COUNTS, word] += codon * odds[word, INTACT] * rates[0]
        counts[SUBSTITUTED_COUNTS, word] += codon * odds[word, SUBSTITUTED] * rates[1]
        counts[INSERTED_COUNTS, word] += kept[_OWN, place - 4] * rest * odds[word, INSERTED] * rates[2]
        counts[DELETED_COUNTS, word] += kept[_OWN, place - 2] * rest * odds[word, DELETED] * rates[3]
        start = kept[_STARTED, place] * rest
        if start > 0.05:
            for before in range(place - UPSTREAM_NEAREST, place - UPSTREAM_NEAREST - UPSTREAM_PLACES, -1):
                share = odds[words[before], UPSTREAM] / (UPSTREAM_PLACES * kept[_UPSTREAM_ODDS, place])
                counts[UPSTREAM_COUNTS, words[before]] += start * share


@inlined
def _in_255ths(chance: float) -> np.uint8:
    return np.uint8(np.int32(min(chance, 1.0) * 255 + 0.5))


@kernel
def weigh_paths(
    words: Matrix[np.uint16],
    pieces: Matrix[np.int64],
    odds: Matrix[np.float32],
    rates: Vector[np.float32],
    likelihoods: OutVector[np.float64],
    chances: OutCube[np.uint8],
    counts: OutMatrix[np.float64],
) -> None:
    """Write each piece's log odds against non-coding DNA. Fill `chances` and add to `counts`, unless they are empty.

    A row of `pieces` has its sequence's offset and length, its own start and end, and those of the core that it
    answers for. `chances` is by strand, kind and place.
    """
    longest = (pieces[:, 3] - pieces[:, 2]).max() + MARGIN
    kept = np.empty((2, _KEPT, longest), np.float32)
    powers = np.empty((2, longest), np.int32)
    onward = np.empty(longest)
    after_stop = np.empty(longest)
    sweeps = 2 if chances.size else 1
    for row in range(len(pieces)):
        offset, length, start, end, core_start, core_end = pieces[row]
        size = end - start
        origins = (offset + start, offset + length - end)
        strands = (words[0, origins[0] : origins[0] + size + 1], words[1, origins[1] : origins[1] + size + 1])
        for strand in range(2):
            _weigh_upstream(strands[strand], odds, kept[strand])
        total, power = 1.0, 0
        for strand in range(sweeps):
            upstream = kept[1 - strand, _UPSTREAM_ODDS]
            total, power = _sweep(
                strands[strand], strands[1 - strand], odds, rates, kept[strand], upstream, powers[strand]
            )
        likelihoods[row] = np.log(total) + power * np.log(_LARGE)
        if sweeps == 1:
            continue
        for strand in range(2):
            ours, theirs = kept[strand], kept[1 - strand]
            for place in range(size + 1):
                mirror = np.uint64(size - place)
                scale = _rescaling(powers[strand, place] + powers[1 - strand, mirror] - power) * (1 / total)
                onward[place] = theirs[_OTHER, mirror] * scale
                after_stop[place] = theirs[_BEFORE_OTHER, mirror] * scale
            first = end - core_end if strand else core_start - start
            last = first + core_end - core_start + 1
            written = chances[strand, :, origins[strand] :]
            for place in range(np.uint64(first), np.uint64(last)):
                stop = ours[_STOPPED, place] * after_stop[place]
                written[IS_CODON, place] = _in_255ths(ours[_OWN, place] * onward[place] + stop)
                written[IS_START, place] = _in_255ths(ours[_STARTED, place] * onward[place])
                written[IS_STOP, place] = _in_255ths(stop)
                written[IS_COUPLED, place] = _in_255ths(ours[_RESTARTED, place] * onward[place])
            if counts.size:
                _count_steps(strands[strand], odds, rates, ours, powers[strand], onward, first, last, counts)
        if counts.size:
            for place in range(core_start + 6, core_end - 3):
                coding = coding_chance(chances, offset + place - 3, offset + length - place + 3)
                counts[GAP_COUNTS, words[0, offset + place]] += 1 - coding / 255


@inlined
def coding_chance(chances: Cube[np.uint8], place: int, mirror: int) -> int:
    """In 255ths, for the base after `place`, which is `mirror` on the other strand."""
    total = 0
    for step in range(3):
        total += chances[0, IS_CODON, np.uint64(place + 1 + step)]
        total += chances[1, IS_CODON, np.uint64(mirror + step)]
    return min(total, 255)
