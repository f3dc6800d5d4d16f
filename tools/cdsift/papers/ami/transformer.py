"""AMI profiles as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin

from cdsift.core.arrays import Floats
from cdsift.papers.ami.profiles import DEFAULT_MAX_LAG, DEFAULT_MIN_LAG, DEFAULT_PROFILE, AmiProfile, Profile
from cdsift.papers.calls import profiles


class ProfileTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns a list of sequences into a matrix with one AMI-family profile a row. It learns nothing."""

    def __init__(
        self,
        profile: Profile = DEFAULT_PROFILE,
        min_lag: int = DEFAULT_MIN_LAG,
        max_lag: int = DEFAULT_MAX_LAG,
    ) -> None:
        self.profile = profile
        self.min_lag = min_lag
        self.max_lag = max_lag

    def _features(self) -> AmiProfile:
        return AmiProfile(self.profile, self.min_lag, self.max_lag)

    def fit(self, X: Iterable[str], y: Any = None) -> "ProfileTransformer":
        self._features()
        return self

    def transform(self, X: Iterable[str]) -> Floats:
        return profiles(X, self.profile, self.min_lag, self.max_lag)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array(self._features().columns, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
