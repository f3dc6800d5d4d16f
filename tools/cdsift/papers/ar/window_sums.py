"""Sums over windows from running totals, so that a window's cost does not grow with its length."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.dna import Sequences

_CHUNK_BASES = 3 << 15


class Series(NamedTuple):
    """A small whole number for each position, to be summed over each sequence."""

    terms: Ints
    span: int
    """How many bases one term depends on."""
    stride: int = 1
    """3 gives three sums: of the terms 0, 1 and 2 bases from the sequence's start, modulo 3."""


def window_sums(
    sequences: Sequences, series_of: Callable[[Bytes], Iterator[Series]], reach: int, count: int
) -> Floats:
    """Return `count` sums by sequences. `series_of` takes base codes, and no term spans more than `reach`."""
    sums = np.zeros((count, len(sequences)))
    for rows, chunk in sequences.chunks(_CHUNK_BASES, reach - 1):
        codes = np.append(dna.encode(chunk.letters), np.full(reach + 6, dna.UNKNOWN, np.uint8))
        size = len(chunk.letters) // 3 * 3 + 6
        found = []
        for terms, span, stride in series_of(codes):
            totals = np.zeros(size + stride, np.int32)
            np.cumsum(terms[:size].reshape(-1, stride), axis=0, out=totals[stride:].reshape(-1, stride))
            # A piece of a long sequence answers only for the terms that start before the next piece does.
            available = np.clip(chunk.lengths - span + 1, 0, _CHUNK_BASES)
            for offset in range(stride):
                firsts = chunk.starts + offset
                ends = firsts + (available - offset + stride - 1) // stride * stride
                found.append(totals.take(ends) - totals.take(firsts))
        if (np.diff(rows) == 1).all():  # a slice is several times faster to fill
            sums[:, rows[0] : rows[-1] + 1] += found
        else:
            np.add.at(sums.T, rows, np.transpose(found))
    return sums
