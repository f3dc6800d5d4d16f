"""Measures of the three-base period that codons give to DNA."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdsift.core.arrays import Bytes, Floats
from cdsift.core.dna import BASES, UNKNOWN
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.ar.window_sums import Series, window_sums
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES

Measure = Literal["sc", "pwsr", "amdf"]
HYBRID: tuple[Measure, ...] = ("sc", "pwsr", "amdf")
"""The time-frequency hybrid: the two spectral measures beside the one in the time domain."""

PAIRED_TRACKS = {"at": (1, 0, 0, -1), "cg": (0, 1, -1, 0), "ws": (1, -1, -1, 1)}
PWSR_PARTS = [f"pwsr_{track}_{part}" for track in PAIRED_TRACKS for part in ("re", "im")]
"""Each track's Fourier coefficient. PWSR adds these up, turned and weighted as training exons dictate."""

_COLUMNS: dict[Measure, list[str]] = {
    "sc": ["sc", *(f"sc_{base}" for base in BASES)],
    "pwsr": PWSR_PARTS,
    "amdf": [f"amdf_{base}" for base in BASES],
}
# The other strand conjugates each coefficient, and also negates the tracks that pair a base with its complement.
_MIRRORS = {
    **{name: f"-{name}" for name in ("pwsr_at_re", "pwsr_cg_re", "pwsr_ws_im")},
    **{
        f"{kind}_{base}": f"{kind}_{other}"
        for kind in ("sc", "amdf")
        for base, other in zip(BASES, BASES[::-1], strict=True)
    },
}
_THIRDS = np.exp(-2j * np.pi * np.arange(3) / 3)


def _indicators(codes: Bytes) -> Iterator[Series]:
    """For each base, where it is, summed by position modulo 3."""
    for base in range(4):
        yield Series((codes == base).view(np.int8), span=1, stride=3)


def _differences(codes: Bytes) -> Iterator[Series]:
    """For each base, where its indicator differs from that three bases on; and then where both are known."""
    here = codes[:-3]
    there = codes[3:]
    is_known = (here | there) < UNKNOWN
    for base in range(4):
        differs = (here == base) != (there == base)
        yield Series((differs & is_known).view(np.int8), span=4)
    yield Series(is_known.view(np.int8), span=4)


def _spectrum(workspace: Workspace) -> Floats:
    """Each base's Fourier coefficient at one third, over the root of the length. Complex."""
    counts = window_sums(workspace.sequences, _indicators, reach=1, count=12).reshape(
        4, 3, len(workspace.sequences)
    )
    # Phase counts from a base that is the same, modulo 3, whichever end one starts from.
    origin = _THIRDS[2 * (workspace.sequences.lengths - 1) % 3]
    return np.einsum("blw,l->bw", counts, _THIRDS) / origin / np.sqrt(np.maximum(workspace.known_bases, 1))


@dataclass(frozen=True)
class Period3(FeatureSet):
    """Spectral content ("sc"), the parts of PWSR, or the average magnitude difference at lag 3 ("amdf")."""

    measure: Measure

    @property
    def name(self) -> str:
        return self.measure

    @property
    def columns(self) -> list[str]:
        return _COLUMNS[self.measure]

    def mirrors(self) -> list[str]:
        return [_MIRRORS.get(column, column) for column in self.columns]

    @classmethod
    def covering(cls, columns: Sequence[str]) -> list[FeatureSet]:
        return [cls(measure) for measure, own in _COLUMNS.items() if not set(own).isdisjoint(columns)]

    def compute(self, workspace: Workspace) -> Floats:
        if self.measure == "amdf":
            sums = window_sums(workspace.sequences, _differences, reach=4, count=5)
            known_pairs = sums[4]
            values = sums[:4] / np.where(known_pairs > 0, known_pairs, np.nan)
        else:
            spectrum = workspace.shared("period 3", lambda: _spectrum(workspace))
            if self.measure == "pwsr":
                tracks = np.array(list(PAIRED_TRACKS.values())) @ spectrum
                values = np.array([part for track in tracks for part in (track.real, track.imag)])
            else:
                powers = spectrum.real**2 + spectrum.imag**2
                values = np.array([powers.sum(axis=0), *powers])
        values[:, workspace.known_bases < FEWEST_KNOWN_BASES] = np.nan
        return values
