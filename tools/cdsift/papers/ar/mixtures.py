"""One Gaussian mixture for each class."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.formats.model_file import Document, finite_array, rounded
from cdsift.papers.classifiers import Classifier, standardised
from cdsift.papers.columns import Columns

_VARIANCE_FLOOR, _WILDEST = 0.005, 20
_ENOUGH_NATS = 0.1
"""Fitting stops once a round gains less than this an example. Going on is slow, and classifies no better."""
_VALUES_AT_ONCE = 100_000


@dataclass(frozen=True)
class MixtureSettings:
    components: int | None = None
    """None lets the Bayesian information criterion choose for each class."""
    most_components: int = 16
    seed: int = 1

    def __post_init__(self) -> None:
        for count in (self.components or 1, self.most_components):
            limits.require_within("the number of components", count, 1, limits.MAX_COMPONENTS)

    @property
    def name(self) -> str:
        return Mixtures.kind

    def choose_columns(self, features: Floats, is_positive: Mask, columns: Columns, folds: Ints) -> Columns:
        return columns

    def fit_classifier(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier:
        return Mixtures.fit(features, is_positive, self)

    def sizes(self, examples: int) -> list[int]:
        doubling = [1 << power for power in range(self.most_components.bit_length())]
        wanted = [self.components] if self.components else [*doubling, self.most_components]
        return sorted({min(size, examples) for size in wanted})


def _fit_mixture(features: Floats, settings: MixtureSettings) -> tuple[Floats, Floats, Floats]:
    """Each component's share, mean, and the Cholesky factor of its precision."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    best, lowest = None, np.inf
    # Single precision is nearly twice as fast. Without wild values, its errors stay below the variance floor.
    features = features.clip(-_WILDEST, _WILDEST).astype(np.float32)
    features = np.tile(features, (2, 1)) if len(features) < 2 else features
    for size in settings.sizes(len(features)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            mixture = GaussianMixture(
                size, reg_covar=_VARIANCE_FLOOR, tol=_ENOUGH_NATS, random_state=settings.seed
            ).fit(features)
        if (criterion := mixture.bic(features)) >= lowest:
            break
        best, lowest = mixture, criterion
    assert best
    return best.weights_, best.means_, best.precisions_cholesky_


@dataclass(frozen=True, eq=False)
class Mixtures(Classifier):
    """The score is the log ratio of the two mixtures' densities, with the classes taken as equally likely."""

    kind = "gmm"
    score_floor = -1.5
    positive_components: int
    """These come first."""
    shares: Floats
    means: Floats
    whiteners: Floats
    """Components by features by features."""

    @classmethod
    def fit(cls, features: Floats, is_positive: Mask, settings: MixtureSettings) -> "Mixtures":
        scaled, mean, spread = standardised(features)
        fitted = [_fit_mixture(scaled[side], settings) for side in (is_positive, ~is_positive)]
        shares, means, whiteners = (np.concatenate(parts, dtype=float) for parts in zip(*fitted, strict=True))
        return cls(
            len(fitted[0][0]),
            rounded(shares),
            rounded(means * spread + mean),
            rounded(whiteners / spread[:, None]),
        )

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        log_heights = np.log(self.shares) + np.log(np.diagonal(self.whiteners, axis1=1, axis2=2)).sum(axis=1)
        return (
            np.hstack(list(self.whiteners)).T,
            np.einsum("kd,kde->ke", self.means, self.whiteners).reshape(-1, 1),
            log_heights,
        )

    def decide(self, features: Floats) -> Floats:
        whiteners, centres, log_heights = self._terms
        scores, step = np.empty(len(features)), 1 + _VALUES_AT_ONCE // len(centres)
        for first in range(0, len(features), step):
            whitened = (whiteners @ features[first : first + step].T - centres).reshape(*self.means.shape, -1)
            densities = log_heights[:, None] - np.einsum("kdn,kdn->kn", whitened, whitened) / 2
            positive, negative = (_log_sum(own) for own in np.split(densities, [self.positive_components]))
            scores[first : first + step] = positive - negative
        return scores

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Mixtures":
        shares, positives = finite_array(document["shares"], -1), int(document["positive_components"])
        whiteners = finite_array(document["whiteners"], len(shares), width, width)
        if (
            not 0 < positives < len(shares)
            or min(shares.min(), np.diagonal(whiteners, axis1=1, axis2=2).min()) <= 0
        ):
            raise ValueError("the mixtures are not valid")
        return cls(positives, shares, finite_array(document["means"], len(shares), width), whiteners)


def _log_sum(logs: Floats) -> Floats:
    highest = logs.max(axis=0)
    return highest + np.log(np.exp(logs - highest).sum(axis=0))
