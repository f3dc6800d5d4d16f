"""Linear-prediction coefficients of DNA turned into numbers (after Akhtar et al. 2007)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Bytes, Floats
from cdsift.core.errors import UsageError
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.ar.window_sums import Series, window_sums
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES

Mapping = Literal["indicator", "paired", "zcurve", "real"]

TRACKS: dict[Mapping, dict[str, tuple[int, int, int, int]]] = {
    "indicator": {"A": (1, 0, 0, 0), "C": (0, 1, 0, 0), "G": (0, 0, 1, 0), "T": (0, 0, 0, 1)},
    "paired": {"AT": (1, 0, 0, -1), "CG": (0, 1, -1, 0)},
    "zcurve": {"RY": (1, -1, 1, -1), "MK": (1, 1, -1, -1), "WS": (1, -1, -1, 1)},
    "real": {"X": (-3, 1, -1, 3)},
}
"""Each track's values for A, C, G and T. An unknown base is 0."""

# Autocorrelation ignores direction and sign, so only the indicators change on the other strand.
_OPPOSITE_TRACK = {"A": "T", "C": "G", "G": "C", "T": "A"}
_COLUMN = re.compile(rf"ar_({'|'.join(TRACKS)})_p([1-9]\d{{0,5}})_[A-Z]+_\d+")


def levinson_durbin(autocorrelations: Floats) -> Floats:
    """From lags 0 to p along the first axis, the p weights that best predict a value from those before it."""
    order = len(autocorrelations) - 1
    weights = np.zeros_like(autocorrelations[1:])
    error = autocorrelations[0].copy()
    for known in range(order):
        predicted = np.einsum("i...,i...->...", weights[:known], autocorrelations[known:0:-1])
        residual = autocorrelations[known + 1] - predicted
        reflection = residual / np.maximum(error, 1e-9)  # a track of zeros gets zeros
        weights[:known] -= reflection * weights[:known][::-1]
        weights[known] = reflection
        error *= 1 - reflection * reflection
    return weights


@dataclass(frozen=True)
class Autoregression(FeatureSet):
    """For each track of the mapping, the weights that best predict a value from the `order` before it."""

    mapping: Mapping = "paired"
    order: int = 6

    def __post_init__(self) -> None:
        if self.mapping not in TRACKS:
            raise UsageError(f"the mapping must be one of {', '.join(TRACKS)}, not {self.mapping!r}")
        limits.require_within("the order", self.order, 1, limits.MAX_AR_ORDER)

    @property
    def name(self) -> str:
        return f"ar_{self.mapping}_p{self.order}"

    def _columns(self, tracks: Sequence[str]) -> list[str]:
        return [f"{self.name}_{track}_{lag}" for lag in range(1, self.order + 1) for track in tracks]

    @property
    def columns(self) -> list[str]:
        return self._columns(list(TRACKS[self.mapping]))

    def mirrors(self) -> list[str]:
        return self._columns([_OPPOSITE_TRACK.get(track, track) for track in TRACKS[self.mapping]])

    @classmethod
    def covering(cls, columns: Sequence[str]) -> list[FeatureSet]:
        found = dict.fromkeys(match.groups() for match in map(_COLUMN.fullmatch, columns) if match)
        return [cls(cast(Mapping, mapping), int(order)) for mapping, order in found]

    def _products(self, codes: Bytes) -> Iterator[Series]:
        tracks = [np.array((*values, 0), np.int8).take(codes) for values in TRACKS[self.mapping].values()]
        for lag in range(self.order + 1):
            for track in tracks:
                yield Series(track[: len(track) - lag] * track[lag:], span=lag + 1)

    def compute(self, workspace: Workspace) -> Floats:
        shape = (self.order + 1, len(TRACKS[self.mapping]), len(workspace.sequences))
        sums = window_sums(workspace.sequences, self._products, self.order + 1, shape[0] * shape[1])
        weights = levinson_durbin(sums.reshape(shape)).reshape(len(self.columns), shape[2])
        weights[:, workspace.known_bases < max(self.order + 1, FEWEST_KNOWN_BASES)] = np.nan
        return weights
