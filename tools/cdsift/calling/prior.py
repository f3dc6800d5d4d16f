"""Estimate the share of a sample that codes, from its scores."""

import numpy as np

from cdsift.core.arrays import Floats, Ints

_SCORES = np.linspace(-20, 20, 401)


def score_histogram(scores: Floats) -> Ints:
    """Return counts of a fixed size, so that those of batches can be added. NaN is skipped."""
    return np.bincount(
        np.searchsorted(_SCORES[:-1] + 0.05, scores[~np.isnan(scores)]), minlength=len(_SCORES)
    )


def estimate_coding_share(histogram: Ints) -> float:
    """Return the share that makes these scores likeliest, or NaN if there are none."""
    if not histogram.any():
        return np.nan
    shares = np.linspace(0, 1, 1001)[:, None]
    return float(shares[(np.log(shares * np.exp(_SCORES) + 1 - shares) @ histogram).argmax(), 0])
