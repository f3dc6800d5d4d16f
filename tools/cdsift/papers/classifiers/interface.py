"""What every classifier provides, and what says how to train one."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.formats.model_file import Document

_SMALLEST_SPREAD = 1e-12


class Classifier(ABC):
    """Subclasses are dataclasses, whose fields go into the model file. They are listed in `feature_model`."""

    kind: ClassVar[str]

    @abstractmethod
    def decide(self, features: Floats) -> Floats:
        """Return a score for each row, above zero for the positive class. A row with a NaN gives NaN."""

    @classmethod
    @abstractmethod
    def from_document(cls, document: Document, width: int) -> "Classifier":
        """Rebuild a classifier of `width` features. Raises KeyError, TypeError or ValueError if it is damaged."""


class ClassifierSettings(ABC):
    """The options of a training tool. Subclasses are dataclasses, whose fields the model file records."""

    best: int | None = None
    """Keep only this many of the feature sets, where each chain and each profile is one set."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The last word of the model's default name."""

    @abstractmethod
    def fit(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier:
        """Train on a matrix of examples by features, whose columns have these names."""

    @abstractmethod
    def require_loadable(self, width: int, is_positive: Mask, other_numbers: int) -> None:
        """Raise UsageError if a classifier of `width` features, with `other_numbers` beside it, might not load."""


def standardised(features: Floats) -> tuple[Floats, Floats, Floats]:
    """Return a scaled copy, and each column's mean and spread. A constant column gets the spread 1."""
    mean = features.mean(axis=0)
    scaled = np.subtract(features, mean, order="C")  # in any other order, scikit-learn would copy it again
    spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(scaled))
    spread[spread <= _SMALLEST_SPREAD] = 1
    scaled /= spread
    return scaled, mean, spread
