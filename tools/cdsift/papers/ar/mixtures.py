"""One Gaussian mixture for each class."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats, Mask, log_sum
from cdsift.datasets.folds import FoldPlan
from cdsift.formats.model_file import Document, finite_array, rounded
from cdsift.papers.classifiers.interface import Classifier, ClassifierSettings, standardised
from cdsift.papers.model_size import require_room_for

_SCORE_FLOOR = -1.5
_VARIANCE_FLOOR = 0.005
_MOST_DEVIATIONS = 20
_ENOUGH_NATS = 0.1
"""Fitting stops once a round gains less than this an example. Going on is slow, and classifies no better."""
_VALUES_AT_ONCE = 100_000


@dataclass(frozen=True)
class MixtureSettings(ClassifierSettings):
    """The settings of `gmm-train`."""

    components: int | None = None
    """None lets the Bayesian information criterion choose for each class."""
    most_components: int = 16
    seed: int = FoldPlan.seed

    def __post_init__(self) -> None:
        for count in (self.components or 1, self.most_components):
            limits.require_within("the number of components", count, 1, limits.MAX_COMPONENTS)

    @property
    def name(self) -> str:
        return Mixtures.kind

    def fit(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier:
        return Mixtures.fit(features, is_positive, self)

    def require_loadable(self, width: int, is_positive: Mask, other_numbers: int) -> None:
        components = sum(self.sizes(int(side.sum()))[-1] for side in (is_positive, ~is_positive))
        # The lower half of each matrix is zeros, which take under half the room of other numbers.
        numbers_each = 3 * width * width // 4 + 2 * width + 1
        option = "--components" if self.components else "--max-components"
        advice = f"lower {option}, or use fewer than these {width:,} features"
        require_room_for(components * numbers_each + other_numbers, advice)

    def sizes(self, examples: int) -> list[int]:
        """Return the numbers of components to try on a class of this many examples, smallest first."""
        doubling = [2**power for power in range(self.most_components.bit_length())]
        wanted = [self.components] if self.components else [*doubling, self.most_components]
        return sorted({min(size, examples) for size in wanted})


def _fit_mixture(features: Floats, settings: MixtureSettings) -> tuple[Floats, Floats, Floats]:
    """Return each component's share, mean, and the Cholesky factor of its precision."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.mixture import GaussianMixture

    best = None
    lowest_criterion = np.inf
    # Single precision is nearly twice as fast. Without wild values, its errors stay below the variance floor.
    features = features.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS).astype(np.float32)
    if len(features) == 1:  # scikit-learn needs two
        features = np.tile(features, (2, 1))
    for size in settings.sizes(len(features)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            mixture = GaussianMixture(
                size, reg_covar=_VARIANCE_FLOOR, tol=_ENOUGH_NATS, random_state=settings.seed
            ).fit(features)
        criterion = mixture.bic(features)
        if criterion >= lowest_criterion:
            break
        best = mixture
        lowest_criterion = criterion
    assert best
    return best.weights_, best.means_, best.precisions_cholesky_


@dataclass(frozen=True, eq=False)
class Mixtures(Classifier):
    """The score is the log ratio of the two mixtures' densities, with the classes taken as equally likely."""

    kind = "gmm"
    score_floor: float
    """In a scan, no window counts for less, so that one repeat cannot outvote the exon beside it."""
    positive_components: int
    """These come first."""
    shares: Floats
    means: Floats
    whiteners: Floats
    """The Cholesky factor of each precision matrix: components by features by features."""

    @classmethod
    def fit(cls, features: Floats, is_positive: Mask, settings: MixtureSettings) -> "Mixtures":
        """Fit a mixture with full covariances to each class."""
        scaled, mean, spread = standardised(features)
        fitted = [_fit_mixture(scaled[side], settings) for side in (is_positive, ~is_positive)]
        shares, means, whiteners = (np.concatenate(parts, dtype=float) for parts in zip(*fitted, strict=True))
        return cls(
            score_floor=_SCORE_FLOOR,
            positive_components=len(fitted[0][0]),
            shares=rounded(shares),
            means=rounded(means * spread + mean),
            whiteners=rounded(whiteners / spread[:, None]),
        )

    @cached_property
    def _terms(self) -> tuple[Floats, Floats, Floats]:
        """All the whiteners as one matrix, the whitened means, and the log of each component's peak."""
        stacked = np.hstack(list(self.whiteners)).T
        centres = np.einsum("kd,kde->ke", self.means, self.whiteners).reshape(-1, 1)
        log_peaks = np.log(self.shares) + np.log(np.diagonal(self.whiteners, axis1=1, axis2=2)).sum(axis=1)
        return stacked, centres, log_peaks

    def decide(self, features: Floats) -> Floats:
        whiteners, centres, log_peaks = self._terms
        scores = np.empty(len(features))
        step = 1 + _VALUES_AT_ONCE // len(centres)
        for first in range(0, len(features), step):
            rows = slice(first, first + step)
            whitened = whiteners @ features[rows].T
            whitened -= centres
            whitened = whitened.reshape(*self.means.shape, -1)
            log_densities = log_peaks[:, None] - np.einsum("kdn,kdn->kn", whitened, whitened) / 2
            positive, negative = np.split(log_densities, [self.positive_components])
            scores[rows] = log_sum(positive) - log_sum(negative)
        return scores

    @classmethod
    def from_document(cls, document: Document, width: int) -> "Mixtures":
        shares = finite_array(document["shares"], -1)
        loaded = cls(
            score_floor=float(finite_array(document["score_floor"])),
            positive_components=int(document["positive_components"]),
            shares=shares,
            means=finite_array(document["means"], len(shares), width),
            whiteners=finite_array(document["whiteners"], len(shares), width, width),
        )
        diagonals = np.diagonal(loaded.whiteners, axis1=1, axis2=2)
        if not 0 < loaded.positive_components < len(shares) or shares.min() <= 0 or diagonals.min() <= 0:
            raise ValueError("the mixtures are not valid")
        return loaded
