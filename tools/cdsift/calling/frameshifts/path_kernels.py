"""Choose, from the chances of each step, the genes that are expected to have the most bases and codons right.

This is maximum expected accuracy decoding. The path goes from left to right, so it meets a reverse gene's stop first.
"""

import numpy as np

from cdsift.calling.frameshifts.decoder_kernels import (
    CHANCES,
    CODON,
    HEXAMERS,
    IS_CODON,
    IS_COUPLED,
    IS_START,
    IS_STOP,
    cell,
    coding_chance,
)
from cdsift.core.kernels import Matrix, OutMatrix, OutVector, Vector, inlined, kernel

ROW, LEFT, RIGHT, STRAND, FIRST_JOIN, LAST_JOIN, CHANCE_SUM, GENE_COLUMNS = range(8)
"""The columns of a gene. Its strand is 0 or 1, and CHANCE_SUM adds up its codons' chances, in 255ths."""

# The last step of the best path to a place. It is kept in the lowest bits of the score, so that `max` chooses both.
_FROM_EDGE, _ENTERED, _COUPLED, _SKIPPED, _INSERTED, _DELETED, _CODON = range(7)
_STEP_BITS = 3
_STEP_MASK = (1 << _STEP_BITS) - 1
_LENGTH_OF_STEP = np.array([0, 3, 5, 3, 4, 2, 3])
_IN_GAP = 2
_STATES = 3
_BARRED = -(1 << 55)
_LOOK_BACK = 8
# What is kept of each of the last places: the best score in each state, and for each strand after a whole codon.
_AFTER_WHOLE, _SCORES = _STATES, 8
_STRETCH = 1024


@inlined
def _take_step(
    scores: OutVector[np.int64],
    at: int,
    strand: int,
    is_stop: bool,
    chance: int,
    entry: int,
    coupled: int,
    costs: tuple[int, int, int],
) -> int:
    """Keep the best score in a gene on this strand, and return its last step.

    Only a whole codon may come before a correction, so that no segment is shorter than one.
    """
    shift_cost, end_weight, end_cost = costs
    wholes = _AFTER_WHOLE + strand
    whole = scores[cell(at - 3, _SCORES, strand)] + 3 * chance
    best = whole << _STEP_BITS | _CODON
    if is_stop:
        whole = _BARRED
        best = scores[cell(at - 3, _SCORES, wholes)] + 3 * chance - shift_cost << _STEP_BITS | _SKIPPED
    best = max(best, scores[cell(at - 3, _SCORES, _IN_GAP)] + entry + 3 * chance << _STEP_BITS | _ENTERED)
    best = max(
        best, scores[cell(at - 4, _SCORES, wholes)] + 4 * chance - shift_cost << _STEP_BITS | _INSERTED
    )
    best = max(best, scores[cell(at - 2, _SCORES, wholes)] + 2 * chance - shift_cost << _STEP_BITS | _DELETED)
    if coupled:
        gain = 5 * chance + 2 * (end_weight * coupled - end_cost)
        best = max(best, scores[cell(at - 5, _SCORES, wholes)] + gain << _STEP_BITS | _COUPLED)
    scores[cell(at, _SCORES, wholes)] = whole
    scores[cell(at, _SCORES, strand)] = best >> _STEP_BITS
    return best & _STEP_MASK


@inlined
def _fill_steps(
    words: tuple[Vector[np.uint16], Vector[np.uint16]],
    chances: tuple[Vector[np.uint8], Vector[np.uint8]],
    is_stop: Vector[np.bool_],
    size: int,
    weights: Vector[np.int64],
    scores: OutVector[np.int64],
    steps: OutVector[np.uint8],
) -> tuple[int, int]:
    """Write the last step of the best path to each place and state. Return the state and place where the best ends."""
    gap_weight, coding_weight, shift_cost, end_weight, end_cost = weights
    costs = (shift_cost, end_weight, end_cost)
    forward_words, reverse_words = words
    forward, reverse = chances
    for at in range(_LOOK_BACK):
        for column in range(_SCORES):
            scores[cell(at, _SCORES, column)] = 0 if column < _STATES else _BARRED
    for place in range(3):
        steps[place * _STATES] = steps[place * _STATES + 1] = _FROM_EDGE
        steps[place * _STATES + _IN_GAP] = _IN_GAP
    for first in range(3, size + 1, _STRETCH):
        count = min(_STRETCH, size + 1 - first)
        for at in range(_LOOK_BACK, _LOOK_BACK + count):
            place = first + at - _LOOK_BACK
            mirror = size - place + 3
            stops = is_stop[forward_words[np.uint64(place)] & 63]
            chance = int(forward[cell(place, CHANCES, IS_CODON)])
            entry = end_weight * forward[cell(place, CHANCES, IS_START)] - end_cost
            coupled = int(forward[cell(place, CHANCES, IS_COUPLED)])
            step = _take_step(scores, at, 0, stops, chance, _BARRED if stops else entry, coupled, costs)
            steps[cell(place, _STATES, 0)] = step
            gain = 3 * chance + end_weight * forward[cell(place, CHANCES, IS_STOP)] - end_cost
            best = scores[cell(at - 3, _SCORES, 0)] + gain << _STEP_BITS

            stops = is_stop[reverse_words[np.uint64(mirror)] & 63]
            # A reverse step is known by its left end, which its length moves. The next codon's chance stands in.
            chance = int(reverse[cell(mirror - 3, CHANCES, IS_CODON)])
            entry = end_weight * reverse[cell(mirror, CHANCES, IS_STOP)] - end_cost
            coupled = int(reverse[cell(mirror + 2, CHANCES, IS_COUPLED)])
            steps[cell(place, _STATES, 1)] = _take_step(scores, at, 1, stops, chance, entry, coupled, costs)
            if not stops:
                gain = 3 * reverse[cell(mirror, CHANCES, IS_CODON)] - end_cost
                gain += end_weight * reverse[cell(mirror, CHANCES, IS_START)]
                best = max(best, scores[cell(at - 3, _SCORES, 1)] + gain << _STEP_BITS | 1)

            coding = coding_chance(forward, reverse, place - 1, mirror - 2)
            gain = 255 * gap_weight - (gap_weight + coding_weight) * coding >> 2
            best = max(best, scores[cell(at - 1, _SCORES, _IN_GAP)] + gain << _STEP_BITS | _IN_GAP)
            scores[cell(at, _SCORES, _IN_GAP)] = best >> _STEP_BITS
            steps[cell(place, _STATES, _IN_GAP)] = best & _STEP_MASK
        for index in range(_LOOK_BACK * _SCORES):
            scores[index] = scores[count * _SCORES + index]
    best, best_state, best_place = scores[cell(_LOOK_BACK - 1, _SCORES, _IN_GAP)], _IN_GAP, size
    for strand in range(2):
        for back in range(3):
            score = scores[cell(_LOOK_BACK - 1 - back, _SCORES, _AFTER_WHOLE + strand)] + 255 * back
            if score > best:
                best, best_state, best_place = score, strand, size - back
    return best_state, best_place


@inlined
def _correction(word: int, step: int, may_share: bool, odds: Matrix[np.float32]) -> tuple[int, int]:
    """Return the likeliest join that makes a codon of a damaged step, as bases before the step's end on its strand."""
    if step == _SKIPPED:
        return 3, 0
    if step == _DELETED and not may_share:
        return 2, 0
    level = word - word % HEXAMERS
    best, choice = -1.0, 0
    if step == _DELETED:
        for back in range(2):  # the base that is read twice
            codon = (word >> 2 & 3) << 4 | (word >> 2 * back & 3) << 2 | word & 3
            fit = odds[level + ((word >> 4 & 63) << 6 | codon), CODON]
            if fit > best:
                best, choice = fit, back
        return choice, choice + 1
    for back in range(4):  # the base that is left out
        after = (1 << 2 * back) - 1
        fit = odds[level + ((word % HEXAMERS >> 2) & ~after | word & after), CODON]
        if fit > best:
            best, choice = fit, back
    return choice + 1, choice


@kernel
def trace_genes(
    words: Matrix[np.uint16],
    offsets: Vector[np.int64],
    lengths: Vector[np.int64],
    chances: Matrix[np.uint8],
    odds: Matrix[np.float32],
    is_start: Vector[np.bool_],
    is_stop: Vector[np.bool_],
    weights: Vector[np.int64],
    shortest: int,
    shares_bases: bool,
    genes: OutMatrix[np.int64],
    joins: OutMatrix[np.int64],
    totals: OutVector[np.int64],
) -> None:
    """Write each sequence's genes and their joins, both from right to left, and how many there are of each.

    A join has the end of one segment and the start of the next. The other arguments are from `PathWeights`.
    """
    steps = np.empty(_STATES * ((lengths.max() if len(lengths) else 0) + 3), np.uint8)
    scores = np.empty((_LOOK_BACK + _STRETCH) * _SCORES, np.int64)
    gene_count = join_count = 0
    for row in range(len(offsets)):
        offset, size = offsets[row], lengths[row]
        strands = (words[0, offset:], words[1, offset:])
        own_chances = (chances[0, offset * CHANCES :], chances[1, offset * CHANCES :])
        state, place = _fill_steps(strands, own_chances, is_stop, size, weights, scores, steps)
        right, first_join, chance_sum = place, join_count, 0
        is_whole = state != _IN_GAP
        skipped = 0
        while place > 0 or state != _IN_GAP:
            step = _CODON if is_whole else steps[cell(place, _STATES, state)]
            if state == _IN_GAP:
                if step == _IN_GAP:
                    place -= 1
                else:
                    state, right, first_join, chance_sum = int(step), place, join_count, 0
                    place -= 3
                continue
            left = place - _LENGTH_OF_STEP[step]
            end = offset + size - left if state else offset + place
            word = int(words[state, end])
            chance_sum += chances[state, cell(end, CHANCES, IS_CODON)]
            is_whole = _COUPLED <= step <= _DELETED
            if _SKIPPED <= step <= _DELETED:
                before, after = _correction(word, step, shares_bases and skipped > 0, odds)
                skipped += before - after
                joins[join_count, 0] = left + after if state else place - before
                joins[join_count, 1] = left + before if state else place - after
                join_count += 1
            elif step != _CODON:
                # Of coupled genes, the start codon lies one base before the stop codon, or begins with its last.
                reach = 1 if is_start[word >> 6 & 63] and not is_stop[word & 63] else -2
                gene_left = left if step != _COUPLED else place - 3 if state else left - reach
                if right - gene_left >= shortest:
                    for column, value in enumerate(
                        (row, gene_left, right, state, first_join, join_count, chance_sum)
                    ):
                        genes[gene_count, column] = value
                    gene_count += 1
                else:
                    join_count = first_join
                skipped = 0
                if step == _COUPLED:
                    right, first_join, chance_sum = place + reach if state else left + 3, join_count, 0
                else:
                    state = _IN_GAP
            place = left
    totals[0] = gene_count
    totals[1] = join_count
