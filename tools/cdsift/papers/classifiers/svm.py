"""The settings of `svm-train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats, Mask
from cdsift.core.errors import UsageError
from cdsift.datasets.folds import evenly_thinned
from cdsift.papers.classifiers.interface import Classifier, ClassifierSettings
from cdsift.papers.classifiers.linear import Centroids, Linear
from cdsift.papers.classifiers.polynomial import MOST_EXAMPLES, Polynomial
from cdsift.papers.model_size import require_room_for

ClassifierName = Literal["svm", "centroid"]
Kernel = Literal["linear", "poly"]
DEFAULT_COSTS: dict[Kernel, float] = {"linear": 0.003, "poly": 3.0}


@dataclass(frozen=True)
class SvmSettings(ClassifierSettings):
    """Which classifier to train. Raises UsageError if the settings contradict each other."""

    classifier: ClassifierName = "svm"
    kernel: Kernel = "linear"
    cost: float | None = None
    """The penalty for errors. None takes the kernel's own, from DEFAULT_COSTS."""
    best: int | None = None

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

    def fit(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier:
        cost = self.cost or DEFAULT_COSTS[self.kernel]
        if self.classifier == "centroid":
            return Centroids.fit(features, is_positive)
        if self.kernel == "linear":
            return Linear.fit_svm(features, is_positive, cost)
        is_ami = np.array([name.startswith("ami_k") for name in names])
        return Polynomial.fit(features, is_positive, is_ami, cost)

    def require_loadable(self, width: int, is_positive: Mask, other_numbers: int) -> None:
        # Any example may become a support vector.
        rows = int(evenly_thinned(is_positive, MOST_EXAMPLES).sum()) if self.kernel == "poly" else 2
        require_room_for(rows * (width + 2) + other_numbers, "use fewer features, or the linear kernel")
