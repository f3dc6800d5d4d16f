"""Sums over windows from running totals, so that a window's cost does not grow with its length."""

from collections.abc import Callable, Iterator

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.dna import Sequences

_CHUNK_BASES = 3 << 15

Terms = Callable[[Bytes], Iterator[tuple[Ints, int, int]]]
"""From codes to series of small whole numbers, each with the bases that one term spans and its stride.

A series of stride 3 gives three sums: of the terms 0, 1 and 2 bases from the window's start, modulo 3.
"""


def window_sums(sequences: Sequences, terms: Terms, reach: int, count: int) -> Floats:
    """`count` sums by sequences. No term spans more than `reach` bases."""
    sums = np.zeros((count, len(sequences)))
    for rows, chunk in sequences.chunks(_CHUNK_BASES, reach - 1):
        codes = np.append(dna.encode(chunk.letters), np.full(reach + 6, dna.UNKNOWN, np.uint8))
        size, found = len(chunk.letters) // 3 * 3 + 6, []
        for series, span, stride in terms(codes):
            totals = np.zeros(size + stride, np.int32)
            np.cumsum(series[:size].reshape(-1, stride), axis=0, out=totals[stride:].reshape(-1, stride))
            # A piece of a long sequence answers only for the terms that start before the next piece does.
            available = np.clip(chunk.lengths - span + 1, 0, _CHUNK_BASES)
            for offset in range(stride):
                firsts = chunk.starts + offset
                found.append(
                    totals[firsts + (available - offset + stride - 1) // stride * stride] - totals[firsts]
                )
        is_run = bool((np.diff(rows) == 1).all())
        if is_run:
            sums[:, rows[0] : rows[-1] + 1] += found
        else:
            np.add.at(sums.T, rows, np.transpose(found))
    return sums
