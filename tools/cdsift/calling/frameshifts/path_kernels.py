"""Choose, from the chances of each step, the genes that are expected to have the most bases and codons right.

This is maximum expected accuracy decoding. The path goes from left to right, so it meets a reverse gene's stop first.
"""

import numpy as np

from cdsift.calling.frameshifts.decoder_kernels import (
    HEXAMERS,
    INTACT,
    IS_CODON,
    IS_COUPLED,
    IS_START,
    IS_STOP,
    coding_chance,
)
from cdsift.core.kernels import Cube, Matrix, OutMatrix, OutVector, Vector, inlined, kernel

ROW, LEFT, RIGHT, STRAND, FIRST_JOIN, LAST_JOIN, CHANCE_SUM, GENE_COLUMNS = range(8)
"""The columns of a gene. Its strand is 0 or 1, and CHANCE_SUM adds up its codons' chances, in 255ths."""

# The last step of the best path to a place. It is kept in the lowest bits of the score, so that `max` chooses both.
_FROM_EDGE, _ENTERED, _COUPLED, _SKIPPED, _INSERTED, _DELETED, _CODON = range(7)
_STEP_BITS = 3
_STEP_MASK = (1 << _STEP_BITS) - 1
_LENGTH_OF_STEP = np.array([0, 3, 5, 3, 4, 2, 3])
_IN_GAP = 2
_BARRED = -(1 << 55)


@inlined
def _best_step(
    scores: tuple[int, int, int, int, int],
    is_stop: bool,
    chance: int,
    entry: int,
    coupled: int,
    costs: tuple[int, int, int],
) -> tuple[int, int]:
    """Return the best score with its step, and the best that ends in a whole codon.

    `scores` has the best 3 places back, and the best after a whole codon 2, 3, 4 and 5 back. Only a whole codon may
    come before a correction, so that no segment is shorter than one.
    """
    any3, whole2, whole3, whole4, whole5 = scores
    shift_cost, end_weight, end_cost = costs
    # Products in place of choices, which the processor would often guess wrong.
    whole = any3 + 3 * chance + is_stop * _BARRED
    skipped = whole3 + 3 * chance - shift_cost + (1 - is_stop) * _BARRED
    restart = whole5 + 5 * chance + 2 * (end_weight * coupled - end_cost) + (coupled == 0) * _BARRED
    best = max(whole << _STEP_BITS | _CODON, entry + 3 * chance << _STEP_BITS | _ENTERED)
    best = max(best, restart << _STEP_BITS | _COUPLED)
    best = max(best, skipped << _STEP_BITS | _SKIPPED)
    best = max(best, whole4 + 4 * chance - shift_cost << _STEP_BITS | _INSERTED)
    best = max(best, whole2 + 2 * chance - shift_cost << _STEP_BITS | _DELETED)
    return best, whole


@inlined
def _fill_steps(
    words: Matrix[np.uint16],
    chances: Cube[np.uint8],
    is_stop: Vector[np.bool_],
    offset: int,
    size: int,
    weights: Vector[np.int64],
    steps: OutMatrix[np.uint8],
) -> tuple[int, int]:
    """Write the last step of the best path to each place and state. Return the state and place where the best ends."""
    gap_weight, coding_weight, shift_cost, end_weight, end_cost = weights
    costs = (shift_cost, end_weight, end_cost)
    barred = _BARRED
    # The scores of the last few places: in a gap, in a forward gene and in a reverse one; and after a whole codon.
    gap1 = gap2 = gap3 = f1 = f2 = f3 = r1 = r2 = r3 = 0
    wf1 = wf2 = wf3 = wf4 = wf5 = wr1 = wr2 = wr3 = wr4 = wr5 = barred
    steps[:, :3] = _FROM_EDGE
    steps[_IN_GAP, :3] = _IN_GAP
    best, best_state, best_place = barred, _IN_GAP, size
    for place in range(3, size + 1):
        at = np.uint64(offset + place)
        mirror = np.uint64(offset + size - place + 3)
        stops = is_stop[words[0, at] & 63]
        chance = np.int64(chances[0, IS_CODON, at])
        entry = gap3 + end_weight * chances[0, IS_START, at] - end_cost + stops * _BARRED
        coupled = np.int64(chances[0, IS_COUPLED, at])
        forward, whole_forward = _best_step((f3, wf2, wf3, wf4, wf5), stops, chance, entry, coupled, costs)
        left_forward = f3 + 3 * chance + end_weight * chances[0, IS_STOP, at] - end_cost

        stops = is_stop[words[1, mirror] & 63]
        chance = np.int64(chances[1, IS_CODON, mirror])
        entry = gap3 + end_weight * chances[1, IS_STOP, mirror] - end_cost
        coupled = np.int64(chances[1, IS_COUPLED, mirror + np.uint64(2)])
        # A reverse step is known by its left end, which its length moves; the next codon's chance stands in for it.
        following = np.int64(chances[1, IS_CODON, mirror - np.uint64(3)])
        reverse, whole_reverse = _best_step((r3, wr2, wr3, wr4, wr5), stops, following, entry, coupled, costs)
        left_reverse = r3 + 3 * chance + end_weight * chances[1, IS_START, mirror] - end_cost

        coding = coding_chance(chances, offset + place - 1, offset + size - place + 1)
        gap = gap1 + (gap_weight * (255 - coding) - coding_weight * coding >> 2) << _STEP_BITS | _IN_GAP
        gap = max(gap, max(left_forward << _STEP_BITS, left_reverse + stops * _BARRED << _STEP_BITS | 1))
        steps[0, place] = forward & _STEP_MASK
        steps[1, place] = reverse & _STEP_MASK
        steps[_IN_GAP, place] = gap & _STEP_MASK
        gap3, gap2, gap1 = gap2, gap1, gap >> _STEP_BITS
        f3, f2, f1 = f2, f1, forward >> _STEP_BITS
        r3, r2, r1 = r2, r1, reverse >> _STEP_BITS
        wf5, wf4, wf3, wf2, wf1 = wf4, wf3, wf2, wf1, whole_forward
        wr5, wr4, wr3, wr2, wr1 = wr4, wr3, wr2, wr1, whole_reverse
    best = gap1
    for state, lasts in enumerate(((wf1, wf2, wf3), (wr1, wr2, wr3))):
        for back in range(3):
            if lasts[back] + 255 * back > best:
                best, best_state, best_place = lasts[back] + 255 * back, state, size - back
    return best_state, best_place


@inlined
def _correction(word: int, step: int, odds: Matrix[np.float32]) -> tuple[int, int]:
    """Return the likeliest join that makes a codon of a damaged step, as bases before the step's end on its strand."""
    if step == _SKIPPED:
        return 3, 0
    level = word - word % HEXAMERS
    best, choice = -1.0, 0
    if step == _DELETED:
        for back in range(2):  # the base that is read twice
            codon = (word >> 2 & 3) << 4 | (word >> 2 * back & 3) << 2 | word & 3
            fit = odds[level + ((word >> 4 & 63) << 6 | codon), INTACT]
            if fit > best:
                best, choice = fit, back
        return choice, choice + 1
    for back in range(4):  # the base that is left out
        after = (1 << 2 * back) - 1
        fit = odds[level + ((word % HEXAMERS >> 2) & ~after | word & after), INTACT]
        if fit > best:
            best, choice = fit, back
    return choice + 1, choice


@kernel
def trace_genes(
    words: Matrix[np.uint16],
    offsets: Vector[np.int64],
    lengths: Vector[np.int64],
    chances: Cube[np.uint8],
    odds: Matrix[np.float32],
    is_start: Vector[np.bool_],
    is_stop: Vector[np.bool_],
    weights: Vector[np.int64],
    shortest: int,
    genes: OutMatrix[np.int64],
    joins: OutMatrix[np.int64],
    totals: OutVector[np.int64],
) -> None:
    """Write each sequence's genes and their joins, both from right to left, and how many there are of each.

    A join has the end of one segment and the start of the next. `weights` are those of `PathWeights`.
    """
    steps = np.empty((3, (lengths.max() if len(lengths) else 0) + 3), np.uint8)
    gene_count = join_count = 0
    for row in range(len(offsets)):
        offset, size = offsets[row], lengths[row]
        state, place = _fill_steps(words, chances, is_stop, offset, size, weights, steps)
        right, first_join, chance_sum = place, join_count, 0
        is_whole = state != _IN_GAP
        while place > 0 or state != _IN_GAP:
            step = _CODON if is_whole else steps[state, place]
            if state == _IN_GAP:
                if step == _IN_GAP:
                    place -= 1
                else:
                    state, right, first_join, chance_sum = step, place, join_count, 0
                    place -= 3
                continue
            left = place - _LENGTH_OF_STEP[step]
            end = offset + size - left if state else offset + place
            word = np.int64(words[state, end])
            chance_sum += chances[state, IS_CODON, end]
            is_whole = _COUPLED <= step <= _DELETED
            if _SKIPPED <= step <= _DELETED:
                before, after = _correction(word, step, odds)
                joins[join_count, 0] = left + after if state else place - before
                joins[join_count, 1] = left + before if state else place - after
                join_count += 1
            elif step != _CODON:
                # Of coupled genes, the start codon lies one base before the stop codon, or begins with its last.
                reach = 1 if is_start[word >> 6 & 63] and not is_stop[word & 63] else -2
                gene_left = left if step != _COUPLED else place - 3 if state else left - reach
                if right - gene_left >= shortest:
                    genes[gene_count] = (row, gene_left, right, state, first_join, join_count, chance_sum)
                    gene_count += 1
                else:
                    join_count = first_join
                if step == _COUPLED:
                    right, first_join, chance_sum = place + reach if state else left + 3, join_count, 0
                else:
                    state = _IN_GAP
            place = left
    totals[0] = gene_count
    totals[1] = join_count
