"""An SVM with a normalised, inhomogeneous cubic kernel, as Shepard et al. use to stack their models."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.datasets.folds import evenly_thinned
from cdsift.formats.model_file import Document, finite_array, rounded
from cdsift.papers.classifiers.interface import Classifier

MOST_EXAMPLES = 4000
"""Of each class. Fitting takes quadratic time, so a larger class is thinned evenly."""
_SMALLEST_AMI = 1e-6
_KERNEL_VALUES_AT_ONCE = 200_000


def _logged(features: Floats, is_logged: Mask, smallest: float) -> Floats:
    return np.where(is_logged, np.log2(np.maximum(features, smallest)), features)


def _unit_vectors(standardised: Floats) -> Floats:
    """The cubed dot product of two of these is (x.y / d + 1)^3, normalised so that k(x, x) = 1."""
    # A long intron's score can be a thousand times a short one's; asinh keeps it from drowning the rest.
    constant = np.full(len(standardised), standardised.shape[1] ** 0.5)
    padded = np.column_stack((np.arcsinh(standardised), constant))
    return padded / np.linalg.norm(padded, axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Polynomial(Classifier):
    """Features are centred on their medians and scaled by their quartiles before the kernel sees them."""

    kind = "poly"
    is_logged: Mask
    """Which features are AMI values, which the paper takes as logarithms."""
    smallest_ami: float
    """A lower one counts as this, so that it has a logarithm."""
    centre: Floats
    spread: Floats
    support_vectors: Floats
    weights: Floats
    bias: float

    @classmethod
    def fit(cls, features: Floats, is_positive: Mask, is_logged: Mask, cost: float) -> "Polynomial":
        """Train on at most MOST_EXAMPLES of each class, with both classes weighing the same."""
        from sklearn.svm import SVC

        keep = evenly_thinned(is_positive, MOST_EXAMPLES)
        features = _logged(features[keep], is_logged, _SMALLEST_AMI)
        lower, centre, upper = rounded(np.quantile(features, (0.25, 0.5, 0.75), axis=0))
        spread = rounded(np.where(upper > lower, (upper - lower) / 2, 1.0))
        svm = SVC(C=cost, kernel="poly", degree=3, gamma=1, coef0=0, class_weight="balanced")
        svm.fit(_unit_vectors((features - centre) / spread), is_positive[keep])
        return cls(
            is_logged=is_logged,
            smallest_ami=_SMALLEST_AMI,
            centre=centre,
            spread=spread,
            support_vectors=rounded(svm.support_vectors_),
            weights=rounded(svm.dual_coef_[0]),
            bias=round(float(svm.intercept_[0]), 7),
        )

    def decide(self, features: Floats) -> Floats:
        logged = _logged(features, self.is_logged, self.smallest_ami)
        vectors = _unit_vectors((logged - self.centre) / self.spread)
        scores = np.empty(len(vectors))
        step = 1 + _KERNEL_VALUES_AT_ONCE // len(self.weights)
        for first in range(0, len(vectors), step):
            cosines = vectors[first : first + step] @ self.support_vectors.T
            scores[first : first + step] = (cosines * cosines * cosines) @ self.weights
        return scores + self.bias

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Polynomial":
        vectors = finite_array(document["support_vectors"], -1, width + 1)
        loaded = cls(
            is_logged=finite_array(document["is_logged"], width) > 0,
            smallest_ami=float(finite_array(document["smallest_ami"])),
            centre=finite_array(document["centre"], width),
            spread=finite_array(document["spread"], width),
            support_vectors=vectors,
            weights=finite_array(document["weights"], len(vectors)),
            bias=float(finite_array(document["bias"])),
        )
        if loaded.smallest_ami <= 0 or (loaded.spread <= 0).any():
            raise ValueError("the smallest AMI and each spread must be above zero")
        return loaded
