"""How well scores tell two classes apart."""

import math
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.errors import InputError

if TYPE_CHECKING:
    import pandas

_Z_95 = 1.959964


def m_value(sensitivity: Floats | float, specificity: Floats | float) -> Floats:
    """Return one minus the scaled distance from the ROC plot's perfect corner (Shepard et al. 2012)."""
    return 1 - np.sqrt(((1 - sensitivity) ** 2 + (1 - specificity) ** 2) / 2)


@dataclass(frozen=True)
class Metrics:
    """The figures of one row of metrics.tsv. Sensitivity to MCC are those at `threshold`."""

    positives: int
    negatives: int
    unscored: int
    """Examples with no score, which are left out of the other figures."""
    auc: float
    auc_low: float
    auc_high: float
    """With `auc_low`, the 95% confidence interval."""
    sensitivity: float
    specificity: float
    m_value: float
    precision: float
    mcc: float
    cutoff: float
    """A suggestion: the threshold that would give these same scores their highest M value."""
    cutoff_sensitivity: float
    cutoff_specificity: float
    threshold: float
    """A score above this counted as a positive call. NaN for a file of calls, such as BED, which needs none.

    For scores with no natural threshold, it and the figures that depend on it are NaN.
    """

    def to_dataframe(self) -> "pandas.DataFrame":
        """Return the figures as a pandas DataFrame of one row."""
        import pandas

        return pandas.DataFrame([asdict(self)])


@dataclass(frozen=True)
class Roc:
    """Distinct scores from highest to lowest, with how many of each class have each."""

    scores: Floats
    positives: Ints
    negatives: Ints
    unscored: int

    @classmethod
    def of(cls, scores: Floats, is_positive: Mask, counts: Ints | None = None) -> "Roc":
        """Count the examples at each score. `counts` says how many each row stands for, if not one.

        Raises InputError unless both classes have a score that is not NaN.
        """
        is_scored = ~np.isnan(scores)
        weights = (np.ones(len(scores)) if counts is None else counts)[is_scored]
        is_positive = is_positive[is_scored]
        if is_positive.all() or not is_positive.any():
            raise InputError("only one class has scores; two classes are needed")
        negated, rank = np.unique(-scores[is_scored], return_inverse=True)
        positives = np.bincount(rank, weights * is_positive).astype(np.int64)
        negatives = np.bincount(rank, weights * ~is_positive).astype(np.int64)
        return cls(-negated, positives, negatives, int(np.count_nonzero(~is_scored)))

    def curve(self) -> tuple[Floats, Floats]:
        """Return the false and the true positive rates, from the origin on."""
        false_rate = np.append(0, np.cumsum(self.negatives) / self.negatives.sum())
        true_rate = np.append(0, np.cumsum(self.positives) / self.positives.sum())
        return false_rate, true_rate

    def auc(self) -> tuple[float, float]:
        """Return the area under the curve, and its variance by the method of DeLong et al. (1988)."""
        false_rate, true_rate = self.curve()
        # For each score, the share of the other class that is on the right side of it. A tie counts half.
        negatives_below = 1 - (false_rate[1:] + false_rate[:-1]) / 2
        positives_above = (true_rate[1:] + true_rate[:-1]) / 2
        area = float(np.average(negatives_below, weights=self.positives))
        variance = sum(
            np.average((shares - area) ** 2, weights=counts) / max(counts.sum() - 1, 1)
            for shares, counts in ((negatives_below, self.positives), (positives_above, self.negatives))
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
    """Return the metrics of scores, of which those above `threshold` count as positive calls.

    NaN scores are counted and left out. Raises InputError unless both classes have a score.
    """
    return measure_roc(Roc.of(scores, is_positive), threshold)


def measure_roc(roc: Roc, threshold: float) -> Metrics:
    """Return the metrics of scores that are already counted."""
    positives = int(roc.positives.sum())
    negatives = int(roc.negatives.sum())
    auc, variance = roc.auc()
    auc_low, auc_high = _interval(auc, variance, min(positives, negatives))
    false_rate, true_rate = roc.curve()
    m_values = m_value(true_rate, 1 - false_rate)

    at_threshold = int(np.count_nonzero(roc.scores > threshold))
    true_calls = int(roc.positives[:at_threshold].sum())
    false_calls = int(roc.negatives[:at_threshold].sum())
    called = true_calls + false_calls
    mcc_scale = math.sqrt(called * (positives + negatives - called) * positives * negatives)

    best = int(np.argmax(m_values[:-1]))
    around_best = roc.scores[max(best - 1, 0) : best + 1]
    around_best = around_best[np.isfinite(around_best)]
    metrics = Metrics(
        positives=positives,
        negatives=negatives,
        unscored=roc.unscored,
        auc=auc,
        auc_low=auc_low,
        auc_high=auc_high,
        sensitivity=float(true_rate[at_threshold]),
        specificity=float(1 - false_rate[at_threshold]),
        m_value=float(m_values[at_threshold]),
        precision=true_calls / called if called else math.nan,
        mcc=(true_calls * negatives - false_calls * positives) / mcc_scale if mcc_scale else 0.0,
        cutoff=float(around_best.mean()) if len(around_best) else threshold,
        cutoff_sensitivity=float(true_rate[best]),
        cutoff_specificity=float(1 - false_rate[best]),
        threshold=threshold,
    )
    if math.isnan(threshold):
        return replace(
            metrics,
            sensitivity=math.nan,
            specificity=math.nan,
            m_value=math.nan,
            precision=math.nan,
            mcc=math.nan,
        )
    return metrics
