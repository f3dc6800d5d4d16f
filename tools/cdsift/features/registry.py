"""The feature families, and how a list of column names is turned back into a computation."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cdsift.arrays import Floats, Ints
from cdsift.errors import InputError
from cdsift.features.ami import AmiProfile
from cdsift.features.interface import FeatureSet, Workspace

FAMILIES: tuple[type[FeatureSet], ...] = (AmiProfile,)


class Columns:
    """Named features, in a given order, from any mix of families."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = tuple(names)
        self.sets = [one for family in FAMILIES for one in family.covering(self.names)]
        available = [column for one in self.sets for column in one.columns]
        self._rows = {column: row for row, column in enumerate(available)}
        self._mirror_of = dict(
            zip(available, (name for one in self.sets for name in one.mirrors()), strict=True)
        )
        self.foreign = [name for name in self.names if name not in self._rows]
        """Columns that no family computes, such as a user's own."""

    @property
    def name(self) -> str:
        return "+".join([one.name for one in self.sets] + ["custom"] * bool(self.foreign))

    def require_computable(self) -> None:
        if self.foreign:
            listed = ", ".join(self.foreign[:3]) + (", ..." if len(self.foreign) > 3 else "")
            raise InputError(f"the model needs features that cdsift cannot compute from sequence: {listed}")

    def mirror_order(self) -> Ints | None:
        """The order of these same columns that gives the reverse strand's values, if they hold them all."""
        positions = {name: position for position, name in enumerate(self.names)}
        order = [positions.get(self._mirror_of.get(name, ""), -1) for name in self.names]
        return None if -1 in order else np.array(order)

    def compute(self, workspace: Workspace, reverse: bool = False) -> Floats:
        """Sequences by columns."""
        self.require_computable()

        def select() -> Floats:
            parts = [workspace.shared(one, partial(one.compute, workspace)) for one in self.sets]
            values = parts[0] if len(parts) == 1 else np.concatenate(parts)
            rows = [self._rows[self._mirror_of[name] if reverse else name] for name in self.names]
            return (values if rows == list(range(len(values))) else values[rows]).T

        return workspace.shared((self.names, reverse), select)
