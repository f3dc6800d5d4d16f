"""Average mutual information and its expansions (Newcomb and Sayood 2021)."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast, get_args

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats
from cdsift.core.dna import BASES, reverse_complement
from cdsift.core.errors import UsageError
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES

Profile = Literal["ami", "eami", "eaami"]
DEFAULT_PROFILE: Profile = "eaami"
DEFAULT_MIN_LAG = 1
DEFAULT_MAX_LAG = 16

PAIRS = [first + second for first in BASES for second in BASES]
_COLUMN = re.compile(r"(ami|eami|eaami)_k([1-9]\d{0,5})(?:_[ACGT]{2})?")
_TINY = np.float32(1e-30)


@dataclass(frozen=True)
class AmiProfile(FeatureSet):
    """How often each pair of bases lies each lag apart.

    "eami" is each pair's share of all pairs at that lag, "eaami" its term in the mutual information, and "ami" the
    sum of a lag's 16 terms. Pairs that touch an unknown base are skipped.
    """

    profile: Profile = DEFAULT_PROFILE
    min_lag: int = DEFAULT_MIN_LAG
    max_lag: int = DEFAULT_MAX_LAG

    def __post_init__(self) -> None:
        if self.profile not in get_args(Profile):
            raise UsageError(f"the profile must be ami, eami or eaami, not {self.profile!r}")
        limits.require_within("the largest lag", self.max_lag, 1, limits.MAX_LAG)
        limits.require_within("the smallest lag", self.min_lag, 1, self.max_lag)

    @property
    def lags(self) -> range:
        return range(self.min_lag, self.max_lag + 1)

    @property
    def name(self) -> str:
        is_default = (self.min_lag, self.max_lag) == (DEFAULT_MIN_LAG, DEFAULT_MAX_LAG)
        return self.profile if is_default else f"{self.profile}_lags{self.min_lag}to{self.max_lag}"

    def _columns(self, pairs: list[str]) -> list[str]:
        if self.profile == "ami":
            return [f"ami_k{lag}" for lag in self.lags]
        return [f"{self.profile}_k{lag}_{pair}" for lag in self.lags for pair in pairs]

    @property
    def columns(self) -> list[str]:
        return self._columns(PAIRS)

    @property
    def width(self) -> int:
        return len(PAIRS) * len(self.lags)

    def mirrors(self) -> list[str]:
        return self._columns([reverse_complement(pair.encode()).decode() for pair in PAIRS])

    @classmethod
    def covering(cls, columns: Sequence[str]) -> list[FeatureSet]:
        lags = defaultdict(list)
        for match in filter(None, map(_COLUMN.fullmatch, columns)):
            lags[match[1]].append(int(match[2]))
        return [cls(cast(Profile, profile), min(found), max(found)) for profile, found in lags.items()]

    def compute(self, workspace: Workspace) -> Floats:
        counts = workspace.shared(("pairs", self.lags), lambda: workspace.planes.pair_counts(self.lags))
        size = counts.shape[-1]
        values = np.empty((len(counts), 1 if self.profile == "ami" else 16, size))
        with np.errstate(divide="ignore", invalid="ignore"):  # no pairs at all gives NaN, as it should
            shares = (workspace.planes.base_counts / workspace.known_bases).astype(np.float32)
            expected = np.maximum(shares[:, None] * shares, _TINY).reshape(16, size)
            for pairs, out in zip(counts.reshape(len(counts), 16, size), values, strict=True):
                terms = pairs.astype(np.float32)
                terms /= pairs.sum(axis=0, dtype=np.int32).astype(np.float32)
                if self.profile != "eami":
                    ratio = terms / expected
                    ratio += _TINY  # makes 0 log 0 equal 0
                    terms *= np.log2(ratio, out=ratio)
                out[:] = terms.sum(axis=0, dtype=np.float64) if self.profile == "ami" else terms
        has_empty_lag = np.isnan(values[:, 0]).any(axis=0)
        values[..., has_empty_lag | (workspace.known_bases < FEWEST_KNOWN_BASES)] = np.nan
        return values.reshape(len(self.columns), size)
