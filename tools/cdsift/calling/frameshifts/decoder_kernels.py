"""The loops of the hidden Markov model of genes with errors.

A path through a sequence is a chain of steps. A gene's step is a codon: of 3 bases, of 4 if one was inserted, or of 2
if one was deleted. Between genes a step is one base. Each step's weight is its odds against non-coding DNA, and is
looked up by the "word" that ends with it: the last six bases, and the level of GC content around them.

Each strand is numbered from its own 5' end, and the model is the same on both. So the sum over all paths to the right
of a place is the sum to its left on the other strand, and one sweep serves as the forward and the backward algorithm.

Tables come flat, and are indexed with unsigned numbers, which makes a sweep a quarter faster.
"""

import numpy as np

from cdsift.core.kernels import Matrix, OutMatrix, OutVector, Vector, inlined, kernel

HEXAMERS = 4096
CODON, SUBSTITUTED, INSERTED, DELETED, START, STOP, COUPLED, UPSTREAM, COLUMNS = range(9)
"""The columns of a table of weights. SUBSTITUTED is the part of CODON that has a wrong base. COUPLED is a stop codon
and the two bases after it, which hold the next gene's start. UPSTREAM is the odds of a ribosome binding site."""
TANDEM, FACING, PARTING = range(3)
"""The gaps between genes on one strand, between two genes' ends, and between two genes' starts."""
STAY, DOOR, AT_EDGE = range(3)
"""A gap's weight for each base, for being entered or left, and for lying at a sequence's end."""

# What a sweep keeps of each place. Most are sums over the paths that reach it in a certain way.
_OWN, _OTHER, _BEFORE_OTHER, _STARTED, _STOPPED, _RESTARTED, _UPSTREAM_ODDS, _POWER, _KEPT = range(9)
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
_LEAST_COUNTED_START = 0.05
_RESCALING_PERIOD = 16
_LARGE = 2.0**32
"""Sums are kept within this factor of 1, or little more, by counting its powers apart."""
_HUGE, _TINY = np.float32(_LARGE), np.float32(1 / _LARGE)
_BASE_OF_LETTER = np.ones(256, np.uint8)  # C, with which no stop codon is made, stands for an unknown base
_BASE_OF_LETTER[list(b"ACGT")] = range(4)
_OPPOSITE_OF_LETTER = np.ones(256, np.uint8)
_OPPOSITE_OF_LETTER[list(b"TGCA")] = range(4)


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
    # With five bases to spare at each end, every loop but the sum of G and C can take many bases at once.
    padded = np.zeros(longest + 10, np.uint16)
    bases = padded[5:]
    strong = np.zeros(longest + 1, np.int32)
    levels = np.empty(longest + _GC_BLOCK, np.uint16)
    for row in range(len(starts)):
        size = lengths[row]
        given = letters[starts[row] : starts[row] + size]
        if is_flipped[row]:
            for place in range(size):
                bases[place] = _OPPOSITE_OF_LETTER[given[np.uint64(size - 1 - place)]]
        else:
            for place in range(size):
                bases[place] = _BASE_OF_LETTER[given[place]]
        bases[size : size + 5] = 3
        total = 0
        for place in range(size):
            total += (bases[place] ^ bases[place] >> 1) & 1
            strong[place + 1] = total
        for block in range(0, size, _GC_BLOCK):
            low = max(min(block - reach, size - 2 * reach), 0)
            high = min(low + 2 * reach + _GC_BLOCK, size)
            level = level_of_percent[int(100 * (strong[high] - strong[low]) / (high - low))] * HEXAMERS
            for step in range(_GC_BLOCK):
                levels[np.uint64(block + step)] = level
        first = words[0, offsets[row] + 1 :]
        second = words[1, offsets[row] + 1 :]
        for place in range(size):
            word = np.int64(levels[place])
            for step in range(6):
                word += np.int64(padded[place + step]) << 10 - 2 * step
            first[place] = word
        for place in range(size):
            word = np.int64(levels[place])
            for step in range(6):
                word += 3 - bases[place + step] << 2 * step
            second[np.uint64(size - 1 - place)] = word


@inlined
def cell(row: int, columns: int, column: int) -> np.uint64:
    """The index in a flat table."""
    return np.uint64(np.int64(row) * columns + column)


@inlined
def _weigh_upstream(
    words: Vector[np.uint16], weights: Vector[np.float32], kept: OutVector[np.float32]
) -> None:
    """Keep, for each place, the mean odds of the words before a start codon that ends there."""
    farthest = UPSTREAM_NEAREST + UPSTREAM_PLACES
    total = float(UPSTREAM_PLACES)
    for place in range(min(farthest, len(words))):
        if place >= UPSTREAM_NEAREST:
            total += weights[cell(words[place - UPSTREAM_NEAREST], COLUMNS, UPSTREAM)] - 1.0
        kept[cell(place, _KEPT, _UPSTREAM_ODDS)] = total * (1 / UPSTREAM_PLACES)
    for place in range(len(words) - farthest):
        entering = np.float64(weights[cell(words[place + UPSTREAM_PLACES], COLUMNS, UPSTREAM)])
        total += entering - weights[cell(words[place], COLUMNS, UPSTREAM)]
        kept[cell(place + farthest, _KEPT, _UPSTREAM_ODDS)] = total * (1 / UPSTREAM_PLACES)


@inlined
def _sweep(
    own_words: Vector[np.uint16],
    other_words: Vector[np.uint16],
    weights: Vector[np.float32],
    gaps: Matrix[np.float32],
    gene_at_edge: float,
    kept: OutVector[np.float32],
    other_kept: Vector[np.float32],
) -> tuple[float, float]:
    """Sum over the paths up to each place of one strand. Return the whole sum, and its power of _LARGE."""
    size = len(own_words) - 1
    tandem_stay, facing_stay, parting_stay = gaps[STAY, TANDEM], gaps[STAY, FACING], gaps[STAY, PARTING]
    tandem_door, facing_door, parting_door = gaps[DOOR, TANDEM], gaps[DOOR, FACING], gaps[DOOR, PARTING]
    own_gap = other_gap = gaps[AT_EDGE, TANDEM] / tandem_stay
    facing_gap, parting_gap = gaps[AT_EDGE, FACING] / facing_stay, gaps[AT_EDGE, PARTING] / parting_stay
    # This strand's genes are summed from the last few places, and the other's are handed on to the next few.
    zero = np.float32(0)
    edge = next1 = next2 = next3 = np.float32(gene_at_edge)
    back1 = back2 = back3 = back4 = back5 = ready1 = ready2 = ready3 = zero
    next4 = next5 = leaving1 = leaving2 = leaving3 = power = zero
    for place in range(size + 1):
        word = own_words[place]
        upstream = kept[cell(place, _KEPT, _UPSTREAM_ODDS)]
        started = ready3 * (weights[cell(word, COLUMNS, START)] * upstream)
        restarted = back5 * (weights[cell(word, COLUMNS, COUPLED)] * upstream)
        stopped = back3 * weights[cell(word, COLUMNS, STOP)]
        own = started + restarted + back4 * weights[cell(word, COLUMNS, INSERTED)]
        own += back3 * weights[cell(word, COLUMNS, CODON)] + back2 * weights[cell(word, COLUMNS, DELETED)]
        if place < 3:
            own += edge
        other = next1
        own_gap = own_gap * tandem_stay + stopped * tandem_door
        facing_gap = facing_gap * facing_stay + stopped * facing_door
        other_gap = other_gap * tandem_stay + leaving1 * tandem_door
        parting_gap = parting_gap * parting_stay + leaving1 * parting_door
        ready = own_gap * tandem_door + parting_gap * parting_door
        before_other = other_gap * tandem_door + facing_gap * facing_door
        kept[cell(place, _KEPT, _OWN)] = own
        kept[cell(place, _KEPT, _OTHER)] = other
        kept[cell(place, _KEPT, _BEFORE_OTHER)] = before_other
        kept[cell(place, _KEPT, _STARTED)] = started
        kept[cell(place, _KEPT, _STOPPED)] = stopped
        kept[cell(place, _KEPT, _RESTARTED)] = restarted
        kept[cell(place, _KEPT, _POWER)] = power

        word = other_words[np.uint64(size - place)]
        before_start = other * other_kept[cell(size - place, _KEPT, _UPSTREAM_ODDS)]
        next1 = next2
        next2 = next3 + other * weights[cell(word, COLUMNS, DELETED)]
        next3 = next4 + before_other * weights[cell(word, COLUMNS, STOP)]
        next3 += other * weights[cell(word, COLUMNS, CODON)]
        next4 = next5 + other * weights[cell(word, COLUMNS, INSERTED)]
        next5 = before_start * weights[cell(word, COLUMNS, COUPLED)]
        leaving1, leaving2 = leaving2, leaving3
        leaving3 = before_start * weights[cell(word, COLUMNS, START)]
        back5, back4, back3, back2, back1 = back4, back3, back2, back1, own
        ready3, ready2, ready1 = ready2, ready1, ready
        if place % _RESCALING_PERIOD == _RESCALING_PERIOD - 1:
            total = back1 + back2 + back3 + next1 + next2 + next3 + ready + before_other
            by = _TINY if total > _HUGE else _HUGE if total < _TINY else np.float32(1)
            power += np.float32(np.int32(total > _HUGE) - np.int32(total < _TINY))
            back1, back2, back3, back4, back5 = back1 * by, back2 * by, back3 * by, back4 * by, back5 * by
            next1, next2, next3, next4, next5 = next1 * by, next2 * by, next3 * by, next4 * by, next5 * by
            ready1, ready2, ready3 = ready1 * by, ready2 * by, ready3 * by
            leaving1, leaving2, leaving3 = leaving1 * by, leaving2 * by, leaving3 * by
            own_gap, other_gap = own_gap * by, other_gap * by
            facing_gap, parting_gap = facing_gap * by, parting_gap * by
    whole = np.float64(own_gap + other_gap) * gaps[AT_EDGE, TANDEM]
    whole += facing_gap * gaps[AT_EDGE, FACING] + parting_gap * gaps[AT_EDGE, PARTING]
    for place in range(max(size - 2, 0), size + 1):
        in_genes = kept[cell(place, _KEPT, _OWN)] + kept[cell(place, _KEPT, _OTHER)]
        whole += in_genes * gene_at_edge * _LARGE ** (kept[cell(place, _KEPT, _POWER)] - power)
    return float(whole), float(power)


@inlined
def _in_255ths(chance: float) -> np.uint8:
    return np.uint8(np.int32(min(chance + np.float32(0.5), np.float32(255))))


@inlined
def _write_chances(
    ours: Vector[np.float32],
    theirs: Vector[np.float32],
    size: int,
    whole: tuple[float, float],
    places: tuple[int, int],
    onward: OutVector[np.float32],
    chances: OutVector[np.uint8],
) -> None:
    """Join one strand's sums with the other's. `onward` gets what turns a sum within a gene into 255ths."""
    total, power = whole
    last_power = np.float32(np.inf)
    scale = np.float32(0)
    for place in range(*places):
        own_power = ours[cell(place, _KEPT, _POWER)] + theirs[cell(size - place, _KEPT, _POWER)]
        if own_power != last_power:
            last_power = own_power
            scale = np.float32(255 / total * _LARGE ** (own_power - power))
        rest = theirs[cell(size - place, _KEPT, _OTHER)] * scale
        stop = ours[cell(place, _KEPT, _STOPPED)] * (theirs[cell(size - place, _KEPT, _BEFORE_OTHER)] * scale)
        onward[np.uint64(place)] = rest
        chances[cell(place, CHANCES, IS_CODON)] = _in_255ths(ours[cell(place, _KEPT, _OWN)] * rest + stop)
        chances[cell(place, CHANCES, IS_START)] = _in_255ths(ours[cell(place, _KEPT, _STARTED)] * rest)
        chances[cell(place, CHANCES, IS_STOP)] = _in_255ths(stop)
        chances[cell(place, CHANCES, IS_COUPLED)] = _in_255ths(ours[cell(place, _KEPT, _RESTARTED)] * rest)


@inlined
def _count_steps(
    words: Vector[np.uint16],
    weights: Vector[np.float32],
    kept: Vector[np.float32],
    onward: Vector[np.float32],
    places: tuple[int, int],
    counts: OutMatrix[np.float32],
) -> None:
    """Add the expected number of each kind of step, by word."""
    for place in range(max(places[0], UPSTREAM_NEAREST + UPSTREAM_PLACES), places[1]):
        if kept[cell(place - 4, _KEPT, _POWER)] != kept[cell(place, _KEPT, _POWER)]:
            continue
        word = words[np.uint64(place)]
        rest = onward[np.uint64(place)] * np.float32(1 / 255)
        codon = kept[cell(place - 3, _KEPT, _OWN)] * rest
        substituted = weights[cell(word, COLUMNS, SUBSTITUTED)]
        inserted = kept[cell(place - 4, _KEPT, _OWN)] * rest * weights[cell(word, COLUMNS, INSERTED)]
        deleted = kept[cell(place - 2, _KEPT, _OWN)] * rest * weights[cell(word, COLUMNS, DELETED)]
        counts[word, INTACT_COUNTS] += codon * (weights[cell(word, COLUMNS, CODON)] - substituted)
        counts[word, SUBSTITUTED_COUNTS] += codon * substituted
        counts[word, INSERTED_COUNTS] += inserted
        counts[word, DELETED_COUNTS] += deleted
        start = kept[cell(place, _KEPT, _STARTED)] * rest
        if start > _LEAST_COUNTED_START:
            share = start / (UPSTREAM_PLACES * kept[cell(place, _KEPT, _UPSTREAM_ODDS)])
            for distance in range(UPSTREAM_NEAREST, UPSTREAM_NEAREST + UPSTREAM_PLACES):
                site = words[place - distance]
                counts[site, UPSTREAM_COUNTS] += share * weights[cell(site, COLUMNS, UPSTREAM)]


@inlined
def coding_chance(forward: Vector[np.uint8], reverse: Vector[np.uint8], place: int, mirror: int) -> int:
    """In 255ths, for the base after `place`, which is `mirror` on the other strand."""
    total = 0
    for step in range(3):
        total += forward[cell(place + 1 + step, CHANCES, IS_CODON)]
        total += reverse[cell(mirror + step, CHANCES, IS_CODON)]
    return min(total, 255)


@kernel
def weigh_paths(
    words: Matrix[np.uint16],
    pieces: Matrix[np.int64],
    weights: Vector[np.float32],
    gaps: Matrix[np.float32],
    gene_at_edge: float,
    likelihoods: OutVector[np.float64],
    chances: OutMatrix[np.uint8],
    counts: OutMatrix[np.float32],
) -> None:
    """Write each piece's log odds against non-coding DNA. Fill `chances` and add to `counts`, unless they are empty.

    A row of `pieces` has its sequence's offset and length, its own start and end, and those of the core that it
    answers for. `chances` has a flat table for each strand.
    """
    longest = (pieces[:, 3] - pieces[:, 2]).max() + 1
    kept = np.empty((2, longest * _KEPT), np.float32)
    onward = np.empty(longest, np.float32)
    for row in range(len(pieces)):
        offset, length, start, end, core_start, core_end = pieces[row]
        size = end - start
        origins = (offset + start, offset + length - end)
        strands = (words[0, origins[0] : origins[0] + size + 1], words[1, origins[1] : origins[1] + size + 1])
        for strand in range(2):
            _weigh_upstream(strands[strand], weights, kept[strand])
        whole = (1.0, 0.0)
        for strand in range(2 if chances.size else 1):
            other = 1 - strand
            whole = _sweep(
                strands[strand], strands[other], weights, gaps, gene_at_edge, kept[strand], kept[other]
            )
        likelihoods[row] = np.log(whole[0]) + whole[1] * np.log(_LARGE)
        for strand in range(2 if chances.size else 0):
            first = end - core_end if strand else core_start - start
            places = (first, first + core_end - core_start + 1)
            written = chances[strand, origins[strand] * CHANCES :]
            _write_chances(kept[strand], kept[1 - strand], size, whole, places, onward, written)
            if counts.size:
                _count_steps(strands[strand], weights, kept[strand], onward, places, counts)
        if counts.size:
            forward, reverse = chances[0], chances[1]
            for place in range(core_start + 6, core_end - 3):
                coding = coding_chance(forward, reverse, offset + place - 3, offset + length - place + 3)
                counts[words[0, np.uint64(offset + place)], GAP_COUNTS] += 1 - coding * (1 / 255)
