"""Classifiers that work on a matrix of features, whatever the features are."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.formats.model_file import Document, finite_array, rounded


class Classifier(ABC):
    """Subclasses are dataclasses whose fields are all that was learned. They are listed in `feature_model`."""

    kind: ClassVar[str]
    score_floor: ClassVar[float] = -np.inf

    @abstractmethod
    def decide(self, features: Floats) -> Floats:
        """Above zero for the positive class. A row with a NaN gives NaN."""

    @classmethod
    @abstractmethod
    def from_document(cls, document: Document, width: int) -> "Classifier": ...


def standardised(features: Floats) -> tuple[Floats, Floats, Floats]:
    """A scaled copy, and each column's mean and spread. A constant column gets the spread 1."""
    mean = features.mean(axis=0)
    scaled = np.subtract(features, mean, order="C")  # in any other order, scikit-learn would copy it again
    spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
    spread[spread <= 1e-12] = 1
    scaled /= spread
    return scaled, mean, spread


@dataclass(frozen=True, eq=False)
class Linear(Classifier):
    kind = "linear"
    weights: Floats
    bias: float

    @classmethod
    def fit_svm(cls, features: Floats, is_positive: Mask, cost: float) -> "Linear":
        from sklearn.svm import LinearSVC

        scaled, mean, spread = standardised(features)
        svm = LinearSVC(C=cost, class_weight="balanced", dual=False, tol=1e-3).fit(scaled, is_positive)
        weights = rounded(svm.coef_[0] / spread)  # the scaling folds into the weights
        return cls(weights, round(float(svm.intercept_[0] - mean @ weights), 7))

    def decide(self, features: Floats) -> Floats:
        return features @ self.weights + self.bias

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Linear":
        return cls(finite_array(document["weights"], width), float(finite_array(document["bias"])))


@dataclass(frozen=True, eq=False)
class Centroids(Classifier):
    """The distance to the negative centroid less that to the positive one, in units of their own distance."""

    kind = "centroid"
    centroids: Floats

    @classmethod
    def fit(cls, features: Floats, is_positive: Mask) -> "Centroids":
        return cls(rounded(np.array([features[side].mean(axis=0) for side in (is_positive, ~is_positive)])))

    def decide(self, features: Floats) -> Floats:
        positive, negative = self.centroids
        nearer = np.linalg.norm(features - negative, axis=1) - np.linalg.norm(features - positive, axis=1)
        return nearer / (np.linalg.norm(positive - negative) or 1.0)

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Centroids":
        return cls(finite_array(document["centroids"], 2, width))
