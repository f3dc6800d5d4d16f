"""The two classifiers of Newcomb and Sayood (2021): a linear SVM, and the nearer of two centroids."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.formats.model_file import Document, finite_array, rounded
from cdsift.papers.classifiers.interface import Classifier, standardised


@dataclass(frozen=True, eq=False)
class Linear(Classifier):
    """A weighted sum of the features."""

    kind = "linear"
    weights: Floats
    bias: float

    @classmethod
    def fit_svm(cls, features: Floats, is_positive: Mask, cost: float) -> "Linear":
        """Train a linear SVM on standardised features, with both classes weighing the same."""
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
        """Take the mean of each class."""
        means = [features[is_positive].mean(axis=0), features[~is_positive].mean(axis=0)]
        return cls(rounded(np.array(means)))

    def decide(self, features: Floats) -> Floats:
        positive, negative = self.centroids
        nearer = np.linalg.norm(features - negative, axis=1) - np.linalg.norm(features - positive, axis=1)
        return nearer / (np.linalg.norm(positive - negative) or 1.0)

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Centroids":
        return cls(finite_array(document["centroids"], 2, width))
