"""Paired and weighted spectral rotation (PWSR), the one feature that is itself learned from the training exons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.formats.model_file import Document, finite_array, rounded
from cdsift.papers.ar.period3 import PAIRED_TRACKS, PWSR_PARTS

PWSR_COLUMNS = ["pwsr", "pwsr_aligned"]
_FRAME_TURNS = np.exp(2j * np.pi * np.arange(3) / 3)


def _coefficients(parts: Floats) -> Floats:
    return parts[:, ::2] + 1j * parts[:, 1::2]


@dataclass(frozen=True, eq=False)
class Rotation:
    """Turns each track by the phase that it has in exons, so that there they add up, and elsewhere they do not."""

    phases: Floats
    weights: Floats

    @classmethod
    def fit(cls, features: Floats, is_positive: Mask, names: Sequence[str]) -> "Rotation | None":
        """Learn from the named columns of `features`. Returns None if they have no PWSR parts."""
        if not set(PWSR_PARTS) <= set(names):
            return None
        coefficients = _coefficients(features[:, [names.index(part) for part in PWSR_PARTS]])
        exons = coefficients[is_positive]
        others = coefficients[~is_positive]
        # Whatever the tracks also do outside exons counts for less.
        noise = others.T @ others.conj() / len(others) + 0.01 * np.eye(len(PAIRED_TRACKS))
        # A fragment's frame is unknown, and turns all its tracks by thirds of a circle. So start from the direction
        # with the most power, and then take turns to put each fragment in its best frame and to average them.
        mean = np.linalg.eigh(exons.T @ exons.conj())[1][:, -1]
        mean *= np.exp(1j * np.angle(((exons @ mean.conj()) ** 3).sum()) / 3)
        for _ in range(20):
            frames = np.outer(exons @ np.linalg.solve(noise, mean).conj(), _FRAME_TURNS).real.argmax(axis=1)
            mean = (exons * _FRAME_TURNS[frames, None]).mean(axis=0)
        turns = np.linalg.solve(noise, mean)
        return cls(rounded(np.angle(turns)), rounded(np.abs(turns) / (np.linalg.norm(turns) or 1)))

    def measures(self, parts: Floats) -> Floats:
        """From sequences by PWSR_PARTS: the power of the turned sum, and its reach along the exons' phase."""
        total = _coefficients(parts) @ (self.weights * np.exp(-1j * self.phases))
        aligned = np.maximum(total.real, (3**0.5 * np.abs(total.imag) - total.real) / 2)  # in the best frame
        return np.array((total.real**2 + total.imag**2, aligned)).T

    @classmethod
    def from_document(cls, document: Document) -> "Rotation":
        return cls(*(finite_array(document[key], len(PAIRED_TRACKS)) for key in ("phases", "weights")))


def prepared_names(names: Sequence[str], rotation: Rotation | None) -> list[str]:
    """Return the names of the columns that `prepared` gives."""
    if rotation is None:
        return list(names)
    return [name for name in names if name not in PWSR_PARTS] + PWSR_COLUMNS


def prepared(features: Floats, names: Sequence[str], rotation: Rotation | None) -> Floats:
    """What a classifier sees: PWSR in place of its parts, and powers as amplitudes, which are nearer normal."""
    if not rotation and "sc" not in names:
        return features
    columns = dict(zip(names, features.T, strict=True))
    if rotation:
        measures = rotation.measures(np.transpose([columns[part] for part in PWSR_PARTS]))
        columns.update(zip(PWSR_COLUMNS, measures.T, strict=True))
    for name in columns.keys() & {"pwsr", "sc", "sc_A", "sc_C", "sc_G", "sc_T"}:
        columns[name] = np.sqrt(np.abs(columns[name]))
    return np.transpose([columns[name] for name in prepared_names(names, rotation)])
