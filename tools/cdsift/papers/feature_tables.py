"""Features in memory, with a row for each sequence, as the profile tools write them and the trainers read them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import BASES, Sequences
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.models.interface import SCORE_DECIMALS
from cdsift.models.workspace import FeatureSet, Workspace, batches
from cdsift.papers.ar.period3 import PWSR_PARTS
from cdsift.papers.ar.rotation import PWSR_COLUMNS, Rotation
from cdsift.papers.bamm.chains import Chain
from cdsift.papers.columns import Columns

if TYPE_CHECKING:
    import pandas as pd

FEATURE_DECIMALS = 7
COUNT_COLUMNS = ("usable_length", "gc_bases")
"""How many bases are known, and how many are G or C. Any two draws of fragments differ in these, whatever their ids."""


def base_counts(workspace: Workspace) -> Ints:
    """Return a matrix of sequences by COUNT_COLUMNS."""
    by_base = dict(zip(BASES, workspace.planes.base_counts, strict=True))
    return np.column_stack((workspace.known_bases, by_base["G"] + by_base["C"]))


@dataclass(frozen=True, eq=False)
class FeatureTable:
    """Named features of some sequences, and what is known of each sequence."""

    names: list[str]
    values: Floats
    """Sequences by `names`, with NaN where a sequence has too few known bases."""
    labels: Sequence[Label]
    lengths: Ints
    """0 where unknown."""
    counts: Mapping[str, Floats | Ints] = field(default_factory=dict)
    """Those of COUNT_COLUMNS that are known."""
    chains: tuple[Chain, ...] = ()
    """The Markov chains whose out-of-fold scores are among the features."""
    folds: Ints | None = None
    """The folds from which such scores came. A stack must keep to them."""
    source: PathLike | None = None
    index: Any = None
    """That of the pandas column that was profiled, if it was one."""

    def as_written(self) -> "FeatureTable":
        """Return the table rounded as in its file, so that training on it gives just what the tools give."""
        values = self.values.round(FEATURE_DECIMALS)
        scores = {name for chain in self.chains for name in chain.columns}
        is_score = np.array([name in scores for name in self.names])
        values[:, is_score] = self.values[:, is_score].round(SCORE_DECIMALS)
        return replace(self, values=values)

    def to_dataframe(self) -> "pd.DataFrame":
        """Return the columns of the tool's table. This needs pandas."""
        import pandas as pd

        columns: dict[str, object] = {
            "id": [label.id for label in self.labels],
            "length": self.lengths,
            **self.counts,
        }
        columns.update(zip(self.names, self.values.T, strict=True))
        if any(label.class_name for label in self.labels):
            columns.update(label_columns(self.labels))
        if self.folds is not None:
            columns["fold"] = self.folds + 1
        return pd.DataFrame(columns, index=self.index)


def label_columns(labels: Sequence[Label]) -> dict[str, list[str | None]]:
    """Return the columns that hold a table's labels, with None where one is missing."""
    return {
        "label": [label.class_name for label in labels],
        "species": [label.species for label in labels],
        "group": [label.group for label in labels],
        "sampling": [label.sampling for label in labels],
    }


class Profiler:
    """Computes the columns of `profile-eami` or `profile-ar`."""

    def __init__(self, sets: Sequence[FeatureSet], rotation: Rotation | None = None) -> None:
        """With a `rotation` from a trained model, the last columns hold PWSR itself."""
        self.columns = Columns.of(sets)
        self._rotation = rotation
        self.names = list(self.columns.names) + (PWSR_COLUMNS if rotation else [])

    def values(self, workspace: Workspace) -> Floats:
        """Return a matrix of one batch's sequences by `names`."""
        values = self.columns.compute(workspace)
        if self._rotation is None:
            return values
        return np.column_stack((values, self._rotation.measures(Columns(PWSR_PARTS).compute(workspace))))

    def table(self, sequences: Sequences, labels: Sequence[Label]) -> FeatureTable:
        """Return the features of any number of sequences, not rounded."""
        values = []
        counts = []
        for workspace in map(Workspace, batches(sequences, self.columns.width)):
            values.append(self.values(workspace))
            counts.append(base_counts(workspace))
        by_name = dict(zip(COUNT_COLUMNS, np.concatenate(counts).T, strict=True))
        return FeatureTable(self.names, np.concatenate(values), labels, sequences.lengths, by_name)
