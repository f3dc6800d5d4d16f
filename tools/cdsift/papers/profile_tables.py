"""profile-eami and profile-ar."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cdsift.core import limits
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.outputs import open_output
from cdsift.formats.records import Records
from cdsift.formats.table_writer import number_cells
from cdsift.models.record_tables import Description, write_record_table
from cdsift.models.registry import load_model
from cdsift.models.workspace import FeatureSet, Workspace, batch_size
from cdsift.papers.ar.period3 import PWSR_PARTS
from cdsift.papers.ar.rotation import PWSR_COLUMNS, Rotation
from cdsift.papers.columns import Columns
from cdsift.papers.feature_model import FeatureModel

FEATURE_DECIMALS = 7
_TEXT_TO_NUMBERS = 8
"""A number as text takes about this many times its own memory on the way out."""


@dataclass(frozen=True)
class Sliding:
    window: int
    step: int

    def __post_init__(self) -> None:
        limits.require_within("the window", self.window, 1, limits.MAX_WINDOW)
        limits.require_within("the step", self.step, 1, limits.MAX_WINDOW)

    def windows_of(self, records: Records, most: int) -> Iterator[Records]:
        """A record shorter than the window is its own window. A record's windows stay in one group."""
        sequences, labels = records.sequences, [Label.parse(header) for header in records.headers]
        words = [
            str(replace(label, id="", group=label.group or label.id)) if label.class_name else ""
            for label in labels
        ]
        totals = np.cumsum(np.maximum(sequences.lengths - self.window, 0) // self.step + 1)
        for first in range(0, int(totals[-1]), most):
            index = np.arange(first, min(first + most, totals[-1]))
            rows = np.searchsorted(totals, index, "right")
            starts = (index - np.append(0, totals)[rows]) * self.step
            ends = np.minimum(starts + self.window, sequences.lengths[rows])
            places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
            headers = [f"{labels[row].id}:{start + 1}-{end}{words[row]}" for row, start, end in places]
            offsets = sequences.starts[rows]
            yield Records(headers, Sequences(sequences.letters, offsets + starts, offsets + ends).trimmed())


def _rotation_of(path: PathLike) -> Rotation:
    model = load_model(path)
    if not isinstance(model, FeatureModel) or not model.fitted.rotation:
        raise InputError("this model was not trained on PWSR, so it has no phases or weights to apply", path)
    return model.fitted.rotation


def write_profiles(
    sequences: PathLike,
    output: PathLike,
    sets: Sequence[FeatureSet],
    threads: int = 1,
    sliding: Sliding | None = None,
    model: PathLike | None = None,
) -> str:
    """With a `model`, the last columns hold PWSR itself, by the rotation that the model learned."""
    columns, rotation = (
        Columns([name for one in sets for name in one.columns]),
        _rotation_of(model) if model else None,
    )
    names, width = (
        [*columns.names, *PWSR_COLUMNS * bool(rotation)],
        _TEXT_TO_NUMBERS * sum(one.width for one in sets),
    )

    def describe(records: Records) -> Description:
        workspace = Workspace(records.sequences)
        values = columns.compute(workspace)
        if rotation:
            values = np.column_stack((values, rotation.measures(Columns(PWSR_PARTS).compute(workspace))))
        return Description(
            [number_cells(values, FEATURE_DECIMALS)], Counter(short=int(np.isnan(values).any(axis=1).sum()))
        )

    windows = partial(sliding.windows_of, most=batch_size(width)) if sliding else None
    with open_output(output, [sequences, model]) as stream:
        tally = write_record_table(sequences, [stream], names, describe, width, threads, expand=windows)
    short = f"; {tally['short']:,} too short for some features (NA)" if tally["short"] else ""
    rows = "windows" if sliding else "sequences"
    return f"{tally['records']:,} {rows}, {len(names):,} {columns.name} features each{short}"
