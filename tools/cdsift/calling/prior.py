"""Estimate the share of a sample that codes, from its scores.

The share that makes the scores likeliest is right only if they are calibrated for this very sample. In a new genus
they all lie a little high or low, which the histogram's shape betrays. A small network reads that shape, and
corrects the estimate.
"""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from cdsift.core.arrays import Floats, Ints

CORRECTION_FILE = Path(__file__).parent.parent / "resources" / "coding_share.json"
SCORES = np.linspace(-20, 20, 161)
"""The middle of each bin of a histogram."""
_SHARES = np.linspace(0, 1, 1001)


class Correction(msgspec.Struct, frozen=True):
    """The network, which `tests/benchmarks/share_model.py` fits."""

    first_bins: list[int]
    """It sees the histogram in coarser bins, which start at these."""
    ample_records: int
    """It is told how few the records are, up to this many."""
    largest: float
    """No estimate moves by more."""
    weights: list[list[list[float]]]
    biases: list[list[float]]

    def inputs(self, histograms: Ints, likeliest: Floats) -> Floats:
        records = histograms.sum(axis=1, keepdims=True)
        coarse = np.add.reduceat(histograms, self.first_bins, axis=1) / records
        scarcity = np.log10(np.minimum(records / self.ample_records, 1))
        return np.hstack((4 * np.sqrt(coarse), likeliest[:, None], scarcity))

    def applied(self, histograms: Ints, likeliest: Floats) -> Floats:
        values = self.inputs(histograms, likeliest)
        for layer, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0) if layer else values) @ np.array(weights) + biases
        return np.clip(likeliest + values[:, 0].clip(-self.largest, self.largest), 0, 1)


@cache
def _bundled_correction() -> Correction:
    return msgspec.json.decode(CORRECTION_FILE.read_bytes(), type=Correction)


def score_histogram(scores: Floats) -> Ints:
    """Return counts of a fixed size, so that those of batches can be added. NaN is skipped."""
    known = scores[~np.isnan(scores)]
    bins = np.rint((known.clip(SCORES[0], SCORES[-1]) - SCORES[0]) / (SCORES[1] - SCORES[0]))
    return np.bincount(bins.astype(np.int64), minlength=len(SCORES))


def likeliest_shares(histograms: Ints) -> Floats:
    """Return, for each row, the share that makes its scores likeliest if they are true log odds."""
    return _SHARES[(histograms @ np.log(np.outer(np.exp(SCORES), _SHARES) + (1 - _SHARES))).argmax(axis=1)]


def estimate_coding_share(histogram: Ints) -> float:
    """Return the share of the records that code, to three decimals, or NaN if there are none."""
    if not histogram.any():
        return np.nan
    histograms = histogram[None]
    return round(float(_bundled_correction().applied(histograms, likeliest_shares(histograms))[0]), 3)
