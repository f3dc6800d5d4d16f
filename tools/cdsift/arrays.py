"""Array types, and the index arithmetic that several kernels share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint64]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """Number `counts[i]` items for each i. Returns each item's i, and its rank among the items of that i."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def true_runs(mask: Mask) -> tuple[Ints, Ints]:
    """Starts and ends of the maximal runs of True."""
    padded = np.concatenate(([False], mask, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


def complete_rows(matrix: Floats) -> Mask:
    return np.asarray(np.isfinite(matrix).all(axis=1))
