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
    """What `profile-ar --features` names."""
    measures: dict[str, list[FeatureSet]] = {measure: [Period3(measure)] for measure in HYBRID}
    known: dict[str, list[FeatureSet]] = {
        "ar": [autoregression],
        **measures,
        "hybrid": [Period3(measure) for measure in HYBRID],
    }
    if not names or not known.keys() >= set(names):
        raise UsageError(f"the features are {', '.join(known)}; got {', '.join(names)}")
    return list(dict.fromkeys(one for name in names for one in known[name]))


def mirrored(values: Floats, rows: Mapping[str, int], mirrors: Sequence[str]) -> Floats | None:
    """From columns by sequences, the reverse complements' values; or None if a column that they need is missing."""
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
        self._learned = list(
            {one.columns[0]: one for one in learned if one.columns[0] in self._positions}.values()
        )
        self.sets = [*self._learned, *(one for family in FAMILIES for one in family.covering(self.names))]
        available = [column for one in self.sets for column in one.columns]
        self._rows = {column: row for row, column in enumerate(available)}
        mirror_of = dict(zip(available, (name for one in self.sets for name in one.mirrors()), strict=True))
        self.mirrors = [mirror_of.get(name, "") for name in self.names]
        """For each column, the one that holds its value on the reverse complement."""
        self.foreign = [name for name in self.names if name not in self._rows]
        """Columns that no family computes, such as a user's own."""

    @property
    def name(self) -> str:
        names = [one.name for one in self.sets] + ["custom"] * bool(self.foreign)
        joined = "+".join(names).replace("+".join(HYBRID), "hybrid")
        return joined if joined.count("+") < 3 else f"stack_of_{len(names)}"

    @property
    def sources(self) -> list[list[str]]:
        """The columns, set by set. Each foreign column is a set of its own."""
        own = [[name for name in one.columns if name in self._positions] for one in self.sets]
        return [names for names in own if names] + [[name] for name in self.foreign]

    def subset(self, names: Sequence[str]) -> "Columns":
        return Columns(names, self._learned)

    def positions_of(self, subset: "Columns") -> list[int] | slice:
        return slice(None) if subset is self else [self._positions[name] for name in subset.names]

    def require_computable(self) -> None:
        if self.foreign or not self.names:
            listed = ", ".join(self.foreign[:3]) + (", ..." if len(self.foreign) > 3 else "")
            raise InputError(f"the model needs features that cdsift cannot compute from sequence: {listed}")

    def compute(self, workspace: Workspace, reverse: bool = False) -> Floats:
        """Sequences by columns."""
        self.require_computable()

        def select() -> Floats:
            parts = [workspace.shared(one, partial(one.compute, workspace)) for one in self.sets]
            values = parts[0] if len(parts) == 1 else np.concatenate(parts)
            if reverse:
                return cast(Floats, mirrored(values, self._rows, self.mirrors)).T
            return (
                values
                if self.names == tuple(self._rows)
                else values[[self._rows[name] for name in self.names]]
            ).T

        return workspace.shared((self.names, reverse), select)
