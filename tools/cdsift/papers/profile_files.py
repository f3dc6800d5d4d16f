"""The files of profile-eami and profile-ar."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

import numpy as np

from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.formats.records import Records
from cdsift.formats.table_writer import number_cells
from cdsift.models.record_tables import Description, write_record_table
from cdsift.models.registry import load_model
from cdsift.models.workspace import FeatureSet, Workspace, batch_size
from cdsift.papers.feature_model import rotation_of
from cdsift.papers.feature_tables import COUNT_COLUMNS, FEATURE_DECIMALS, Profiler, base_counts
from cdsift.papers.sliding import SlidingWindow

_TEXT_TO_NUMBERS = 8
"""A number as text takes about this many times its own memory on the way out."""


def write_profiles(
    sequences: PathLike,
    output: PathLike,
    sets: Sequence[FeatureSet],
    threads: int = 1,
    window: SlidingWindow | None = None,
    model: PathLike | None = None,
) -> str:
    """Stream a sequence file into a table of features, and return a summary.

    With a `model`, the last columns hold PWSR itself, by the rotation that the model learned.
    """
    profiler = Profiler(sets, rotation_of(load_model(model), model) if model else None)
    width = _TEXT_TO_NUMBERS * profiler.columns.width

    def describe(records: Records) -> Description[Counter[str]]:
        workspace = Workspace(records.sequences)
        values = profiler.values(workspace)
        cells = [number_cells(base_counts(workspace)), number_cells(values, FEATURE_DECIMALS)]
        return Description(cells, Counter(rows=len(records), short=int(np.isnan(values).any(axis=1).sum())))

    expand = partial(window.over, most=batch_size(width)) if window else None
    names = [*COUNT_COLUMNS, *profiler.names]
    with open_output(output, [sequences, model]) as stream:
        results = write_record_table(sequences, stream, names, describe, width, threads, expand=expand)
        counts = sum(results, Counter[str]())
    rows = "windows" if window else "sequences"
    summary = f"{counts['rows']:,} {rows}, {len(profiler.names):,} {profiler.columns.name} features each"
    if counts["short"]:
        summary += f"; {counts['short']:,} with too few known bases (NA)"
    return summary
