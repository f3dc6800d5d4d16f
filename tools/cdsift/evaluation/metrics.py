"""How well scores part two classes."""

import math
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.errors import InputError

_Z_95 = 1.959964


def m_value(sensitivity: Floats | float, specificity: Floats | float) -> Floats:
    """One minus the scaled distance from the ROC plot's perfect corner (Shepard et al. 2012)."""
    return 1 - np.sqrt(((1 - sensitivity) ** 2 + (1 - specificity) ** 2) / 2)


@dataclass(frozen=True)
class Metrics:
    positives: int
    negatives: int
    unscored: int
    auc: float
    auc_low: float
    auc_high: float
    """With `auc_low`, the 95% confidence interval."""
    sensitivity: float
    specificity: float
    m_value: float
    precision: float
    mcc: float
    """These five are at the threshold."""
    cutoff: float
    """The threshold with the highest M value on these same scores."""
    cutoff_sensitivity: float
    cutoff_specificity: float


@dataclass(frozen=True)
class Roc:
    """Distinct scores from highest to lowest, with how many of each class have each."""

    scores: Floats
    positives: Ints
    negatives: Ints

    @classmethod
    def of(cls, scores: Floats, is_positive: Mask, counts: Ints | None = None) -> "Roc":
        """`counts` says how many examples each row stands for."""
        is_scored = ~np.isnan(scores)
        weights = (np.ones(len(scores)) if counts is None else counts)[is_scored]
        is_positive = is_positive[is_scored]
        if is_positive.all() or not is_positive.any():
            raise InputError("only one class has scores; two classes are needed")
        distinct, index = np.unique(-scores[is_scored], return_inverse=True)
        positives, negatives = (
            np.bincount(index[side], weights[side], len(distinct)).astype(np.int64)
            for side in (is_positive, ~is_positive)
        )
        return cls(-distinct, positives, negatives)

    def curve(self) -> tuple[Floats, Floats]:
        """False and true positive rates, from the origin on."""
        false, true = (np.append(0, np.cumsum(n) / n.sum()) for n in (self.negatives, self.positives))
        return false, true

    def auc(self) -> tuple[float, float]:
        """The area, and its variance by the method of DeLong et al. (1988)."""
        false, true = self.curve()
        # For each score, the share of the other class that it beats, counting a tie as half.
        sides = (
            (self.positives, 1 - (false[1:] + false[:-1]) / 2),
            (self.negatives, (true[1:] + true[:-1]) / 2),
        )
        area = float(np.average(sides[0][1], weights=self.positives))
        variance = sum(
            np.average((beaten - area) ** 2, weights=n) / max(n.sum() - 1, 1) for n, beaten in sides
        )
        return area, float(variance)


def _interval(auc: float, variance: float, smaller_class: int) -> tuple[float, float]:
    if 0 < auc < 1:  # on the logit scale, which keeps the interval inside 0 to 1
        margin = math.exp(min(_Z_95 * math.sqrt(variance) / (auc * (1 - auc)), 100))
        return auc / (auc + (1 - auc) * margin), auc / (auc + (1 - auc) / margin)
    # A perfect split has no variance. It does show that many independent pairs in the right order.
    bound = 0.025 ** (1 / smaller_class)
    return (bound, 1.0) if auc else (0.0, 1 - bound)


def measure(scores: Floats, is_positive: Mask, threshold: float = 0.0) -> Metrics:
    """A score above `threshold` counts as a positive call. NaN scores are counted and left out."""
    return measure_roc(Roc.of(scores, is_positive), threshold, int(np.isnan(scores).sum()))


def measure_roc(roc: Roc, threshold: float, unscored: int) -> Metrics:
    positives, negatives = int(roc.positives.sum()), int(roc.negatives.sum())
    auc, variance = roc.auc()
    false, true = roc.curve()
    quality = m_value(true, 1 - false)
    at_threshold, best = int(np.count_nonzero(roc.scores > threshold)), int(np.argmax(quality[:-1]))
    around_best = roc.scores[max(best - 1, 0) : best + 1]
    finite = around_best[np.isfinite(around_best)]
    hits, false_alarms = true[at_threshold] * positives, false[at_threshold] * negatives
    called, uncalled = hits + false_alarms, positives + negatives - hits - false_alarms
    spread = math.sqrt(max(called * uncalled, 0) * positives * negatives)
    auc_low, auc_high = _interval(auc, variance, min(positives, negatives))
    return Metrics(
        positives=positives,
        negatives=negatives,
        unscored=unscored,
        auc=auc,
        auc_low=auc_low,
        auc_high=auc_high,
        sensitivity=float(true[at_threshold]),
        specificity=float(1 - false[at_threshold]),
        m_value=float(quality[at_threshold]),
        precision=float(hits / called) if called else math.nan,
        mcc=float(hits * negatives - false_alarms * positives) / spread if spread else 0.0,
        cutoff=float(finite.mean()) if len(finite) else threshold,
        cutoff_sensitivity=float(true[best]),
        cutoff_specificity=float(1 - false[best]),
    )
