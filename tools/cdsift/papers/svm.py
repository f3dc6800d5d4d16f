"""The settings of `svm-train`, and the training that they describe."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, get_args

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.errors import UsageError
from cdsift.datasets.folds import evenly_thinned
from cdsift.papers.classifiers import Centroids, Classifier, Linear
from cdsift.papers.columns import Columns
from cdsift.papers.feature_model import Fitted
from cdsift.papers.polynomial import Polynomial

ClassifierName = Literal["svm", "centroid"]
Kernel = Literal["linear", "poly"]
DEFAULT_COSTS: dict[Kernel, float] = {"linear": 0.003, "poly": 3.0}
_EXAMPLES_TO_CHOOSE_BY = 1500


@dataclass(frozen=True)
class SvmSettings:
    classifier: ClassifierName = "svm"
    kernel: Kernel = "linear"
    cost: float | None = None
    best: int | None = None
    """Keep only this many of the feature sets, where each chain and each profile is one set."""

    def __post_init__(self) -> None:
        if self.classifier not in get_args(ClassifierName) or self.kernel not in get_args(Kernel):
            raise UsageError("the classifier must be svm or centroid, and the kernel linear or poly")
        if self.classifier == "centroid" and self.kernel != "linear":
            raise UsageError("the centroid classifier has no kernel")
        if self.cost is not None:
            limits.require_within("the cost", self.cost, 1e-9, 1e6)

    @property
    def name(self) -> str:
        return "poly" if self.kernel == "poly" else self.classifier

    def fit_classifier(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier:
        cost = self.cost or DEFAULT_COSTS[self.kernel]
        if self.classifier == "centroid":
            return Centroids.fit(features, is_positive)
        if self.kernel == "linear":
            return Linear.fit_svm(features, is_positive, cost)
        is_ami = np.array([name.startswith("ami_k") for name in names])
        return Polynomial.fit(features, is_positive, is_ami, cost)

    def choose_columns(self, features: Floats, is_positive: Mask, columns: Columns, folds: Ints) -> Columns:
        """Tries every choice of sets, training on half the folds and judging on the others, both ways."""
        if not self.best:
            return columns
        limits.require_within("--best", self.best, 1, len(columns.sources))
        if (count := math.comb(len(columns.sources), self.best)) > limits.MAX_SUBSETS:
            raise UsageError(f"--best would try {count:,} subsets; the limit is {limits.MAX_SUBSETS:,}")
        if len(np.unique(folds)) < 2:
            raise UsageError("--best needs at least 3 folds")
        keep = evenly_thinned(is_positive, _EXAMPLES_TO_CHOOSE_BY)
        half = np.unique(folds, return_inverse=True)[1] % 2 == 0
        features, is_positive, half = features[keep], is_positive[keep], half[keep]

        def error(used: Columns) -> float:
            own, is_wrong = features[:, columns.positions_of(used)], np.empty(len(features), bool)
            for rows in (half, ~half):
                fitted = Fitted.on(own[rows], is_positive[rows], used, self)
                is_wrong[~rows] = (fitted.decide(own[~rows]) > 0) != is_positive[~rows]
            return float(is_wrong[is_positive].mean() ** 2 + is_wrong[~is_positive].mean() ** 2)

        subsets = combinations(columns.sources, self.best)
        return min(
            (columns.subset([name for source in subset for name in source]) for subset in subsets), key=error
        )
