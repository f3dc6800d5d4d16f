"""Find the part of a long record that is worth judging, and the open reading frame around it."""

import numpy as np

from cdsift.calling.codons import CODES
from cdsift.calling.evidence import LONGEST_WHOLE
from cdsift.calling.tables import BIN_OF_GC_PERCENT, UNITS_A_NAT, Tables
from cdsift.core.arrays import Bytes, Ints, Mask
from cdsift.core.compiled import Loop
from cdsift.core.dna import UNKNOWN, Sequences
from cdsift.core.old_codons import ATG

_GC_BLOCK = 1500
_SHORTEST, _LONGEST = 45, 300_000
_UNKNOWN_COST = UNITS_A_NAT // 8
_START_SLACK = 0.25
"""How far into a stretch its start codon may lie."""


@Loop
def _best_stretches(
    letters: Bytes, starts: Ints, ends: Ints, reverse_first: Mask, strands: int, by_gc: Ints
) -> None:
    """Narrows each long span to the run of codons with the highest total score."""
    gains, origins = np.zeros(3, np.int64), np.zeros(3, np.int64)
    for row in range(len(starts)):
        size = int(ends[row] - starts[row])
        if size <= LONGEST_WHOLE:
            continue
        best, best_start, best_end = -1, 0, 0
        for turn in range(strands):
            is_reverse = strands == 2 and (turn == 1) != reverse_first[row]
            own = letters[starts[row] : ends[row]][:: -1 if is_reverse else 1]
            complement, pair, known, lane = 3 * int(is_reverse), 0, 0, 0
            gains[:] = 0
            blocks = max(size // _GC_BLOCK, 1)
            for block in range(blocks):
                first, last = block * size // blocks, (block + 1) * size // blocks
                strong, total = 0, 0
                for position in range(first, last):
                    code = int(CODES[own[position]])
                    strong += (code == 1) | (code == 2)
                    total += code < UNKNOWN
                table = by_gc[BIN_OF_GC_PERCENT[100 * strong // max(total, 1)]]
                for position in range(first, last):
                    code = int(CODES[own[position]])
                    pair = (pair << 2 | (code & 3) ^ complement) & 4095
                    known = known + 1 if code < UNKNOWN else 0
                    gain = int(gains[lane])
                    origins[lane] = origins[lane] if gain else max(position - 5, 0)
                    gain = gains[lane] = max(gain + (int(table[pair]) if known >= 6 else -_UNKNOWN_COST), 0)
                    if gain > best:
                        best, origin = gain, max(int(origins[lane]), position - _LONGEST)
                        best_start, best_end = (
                            (size - 1 - position, size - origin) if is_reverse else (origin, position + 1)
                        )
                    lane = 0 if lane == 2 else lane + 1
        extra = max(
            _SHORTEST - (best_end - best_start), 0
        )  # a few codons say nothing, so take in what lies around
        starts[row], ends[row] = (
            starts[row] + max(best_start - extra, 0),
            starts[row] + min(best_end + extra, size),
        )


def spans_to_judge(
    sequences: Sequences, reverse_first: Mask, tables: Tables, both_strands: bool = True
) -> Sequences:
    lengths = sequences.lengths
    if not (steps := int(lengths[lengths > LONGEST_WHOLE].sum())):
        return sequences
    starts, ends = sequences.starts.copy(), sequences.ends.copy()
    _best_stretches.over(2 * steps)(
        sequences.letters, starts, ends, reverse_first, 1 + both_strands, tables.stretch_gains
    )
    return Sequences(sequences.letters, starts, ends)


@Loop
def _complete(
    letters: Bytes, starts: Ints, ends: Ints, is_reverse: Mask, is_stop: Mask, firsts: Ints, lasts: Ints
) -> None:
    for row in range(len(starts)):
        size, complement = int(ends[row] - starts[row]), 3 * int(is_reverse[row])
        own = letters[starts[row] : ends[row]][:: -1 if is_reverse[row] else 1]
        first, last = (
            (size - lasts[row], size - firsts[row]) if is_reverse[row] else (firsts[row], lasts[row])
        )
        inside = first + int((last - first) * _START_SLACK) // 3 * 3
        edges = [first, last]
        for side, position in enumerate((inside, last - 3)):
            step, edge = 3 if side else -3, -1
            while 0 <= position <= size - 3:
                a, b, c = CODES[own[position]], CODES[own[position + 1]], CODES[own[position + 2]]
                codon = ((a ^ complement) << 4 | (b ^ complement) << 2 | c ^ complement) & 63
                if max(a, b, c) == UNKNOWN:
                    break
                if is_stop[codon]:
                    edge = position + 3 if side else edge
                    break
                if codon == ATG and not side:
                    edge = position
                position += step
            else:  # the frame is open to the record's end
                if side or edge < 0 or edge > first + 30:
                    edge = position - step + 3 * side
            if edge >= 0:
                edges[side] = edge
        firsts[row], lasts[row] = (
            (size - edges[1], size - edges[0]) if is_reverse[row] else (edges[0], edges[1])
        )


def complete_frames(
    sequences: Sequences, is_reverse: Mask, is_stop: Mask, starts: Ints, ends: Ints
) -> tuple[Ints, Ints]:
    """Runs of whole codons, as offsets, moved out to a start codon and a stop codon where there are any."""
    starts, ends = starts.copy(), ends.copy()
    _complete.over(int((ends - starts).sum()) // 6)(
        sequences.letters, sequences.starts, sequences.ends, is_reverse, is_stop, starts, ends
    )
    return starts, ends
