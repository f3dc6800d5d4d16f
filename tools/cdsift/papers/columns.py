"""The feature families, and how a list of column names is turned back into a computation."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import cast

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError, UsageError
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.ar.autoregressive import Autoregression
from cdsift.papers.ar.period3 import HYBRID, Period3

FAMILIES: tuple[type[FeatureSet], ...] = (AmiProfile, Autoregression, Period3)
SIGNAL_FEATURES = ("ar", "hybrid")


def signal_features(names: Sequence[str], autoregression: Autoregression) -> list[FeatureSet]:
    """Return the feature sets that `profile-ar --features` names. Raises UsageError for an unknown name."""
    known: dict[str, list[FeatureSet]] = {"ar": [autoregression]}
    for measure in HYBRID:
        known[measure] = [Period3(measure)]
    known["hybrid"] = [Period3(measure) for measure in HYBRID]
    if not names or not known.keys() >= set(names):
        raise UsageError(f"the features are {', '.join(known)}; got {', '.join(names)}")
    return list(dict.fromkeys(one for name in names for one in known[name]))


def mirrored(values: Floats, rows: Mapping[str, int], mirrors: Sequence[str]) -> Floats | None:
    """From columns by sequences, return the reverse complements' values, or None if they need a missing column."""
    picked = [rows.get(name.removeprefix("-"), -1) for name in mirrors]
    if -1 in picked:
        return None
    result = values[picked]
    result[[name.startswith("-") for name in mirrors]] *= -1
    return result


class Columns:
    """Named features, in a given order, from any mix of families."""

    def __init__(self, names: Sequence[str], learned: Sequence[FeatureSet] = ()) -> None:
        """`learned` are sets that no name can rebuild, such as Markov chains. Those not named are dropped."""
        self.names = tuple(names)
        self._positions = {name: position for position, name in enumerate(self.names)}
        named = {one.columns[0]: one for one in learned if one.columns[0] in self._positions}
        self._learned = list(named.values())
        self.sets = self._learned + [one for family in FAMILIES for one in family.covering(self.names)]
        mirror_of: dict[str, str] = {}
        for one in self.sets:
            mirror_of.update(zip(one.columns, one.mirrors(), strict=True))
        self._rows = {name: row for row, name in enumerate(mirror_of)}
        self.mirrors = [mirror_of.get(name, "") for name in self.names]
        """For each column, the one that holds its value on the reverse complement."""
        self.foreign = [name for name in self.names if name not in self._rows]
        """Columns that no family computes, such as a user's own."""

    @classmethod
    def of(cls, sets: Sequence[FeatureSet]) -> "Columns":
        """Return all the columns of these feature sets."""
        return cls([name for one in sets for name in one.columns])

    @property
    def name(self) -> str:
        """A short name for the mix, from which models are named."""
        names = [one.name for one in self.sets]
        if self.foreign:
            names.append("custom")
        joined = "+".join(names).replace("+".join(HYBRID), "hybrid")
        return joined if joined.count("+") < 3 else f"stack_of_{len(names)}"

    @property
    def width(self) -> int:
        """Roughly how many numbers the computation holds for each sequence."""
        return sum(one.width for one in self.sets)

    @property
    def by_set(self) -> list[list[str]]:
        """The columns, set by set. Each foreign column is a set of its own."""
        own = [[name for name in one.columns if name in self._positions] for one in self.sets]
        return [names for names in own if names] + [[name] for name in self.foreign]

    def subset(self, names: Sequence[str]) -> "Columns":
        return Columns(names, self._learned)

    def select(self, matrix: Floats, subset: "Columns") -> Floats:
        """From a matrix that has these columns, return those of `subset`."""
        if subset is self:
            return matrix
        return matrix[:, [self._positions[name] for name in subset.names]]

    def require_computable(self) -> None:
        """Raise InputError if a column cannot be computed from sequence."""
        if self.foreign or not self.names:
            listed = ", ".join(self.foreign[:3]) + (", ..." if len(self.foreign) > 3 else "")
            raise InputError(f"the model needs features that cdsift cannot compute from sequence: {listed}")

    def compute(self, workspace: Workspace, reverse: bool = False) -> Floats:
        """Return a matrix of sequences by columns; with `reverse`, that of their reverse complements."""
        self.require_computable()
        return workspace.shared((self.names, reverse), partial(self._compute, workspace, reverse))

    def _compute(self, workspace: Workspace, reverse: bool) -> Floats:
        parts = [workspace.shared(one, partial(one.compute, workspace)) for one in self.sets]
        values = parts[0] if len(parts) == 1 else np.concatenate(parts)
        if reverse:
            values = cast(Floats, mirrored(values, self._rows, self.mirrors))
        elif self.names != tuple(self._rows):
            values = values[[self._rows[name] for name in self.names]]
        return values.T
