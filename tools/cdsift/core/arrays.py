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
    """Which rows hold only finite numbers."""
    return np.asarray(np.isfinite(matrix).all(axis=1))


def log_sum(logs: Floats) -> Floats:
    """The log of the sum of the exponentials, along the first axis, with no overflow."""
    highest = logs.max(axis=0)
    return highest + np.log(np.exp(logs - highest).sum(axis=0))


def rolling_codes(digits: NDArray[Any], width: int, bits: int) -> NDArray[Any]:
    """Each run of `width` digits as one number, the first digit highest. With `bits` 0, whether any is set.

    It takes a logarithmic number of passes, by joining shorter runs.
    """
    codes = digits.astype(np.min_scalar_type(2 ** (width * bits) - 1))
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        # The two runs overlap unless step equals covered, but they agree where they do.
        codes = (codes[:-step] * codes.dtype.type(1 << step * bits)) | codes[step:]
        covered += step
    return codes


def segment_sums(values: NDArray[Any], starts: Ints, counts: Ints) -> NDArray[Any]:
    """The sum of `counts[i]` rows of `values` from `starts[i]` on. Every segment must end before the last row."""
    sums = np.zeros((len(starts), *values.shape[1:]), values.dtype)
    rows = np.flatnonzero(counts > 0)
    if len(rows):
        rows = rows[np.argsort(starts[rows], kind="stable")]  # reduceat also sums what lies between segments
        edges = np.stack((starts[rows], starts[rows] + counts[rows]), axis=1).ravel()
        sums[rows] = np.add.reduceat(values, edges, axis=0)[::2]
    return sums
