"""profile-eami, and any other tool that writes a feature table."""

from collections import Counter

import numpy as np

from cdsift.features.interface import FeatureSet, Workspace
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.formats.table_writer import Cells, number_cells
from cdsift.steps.record_tables import write_record_table

FEATURE_DECIMALS = 7


def write_profiles(sequences: PathLike, output: PathLike, features: FeatureSet, threads: int = 1) -> str:
    def describe(workspace: Workspace) -> tuple[list[Cells], Counter[str]]:
        values = features.compute(workspace).T
        return [number_cells(values, FEATURE_DECIMALS)], Counter(
            short=int(np.isnan(values).any(axis=1).sum())
        )

    with open_output(output, [sequences]) as stream:
        # Text takes several times the memory of the numbers behind it.
        tally = write_record_table(sequences, stream, features.columns, describe, 8 * features.width, threads)
    short = f"; {tally['short']:,} too short for some features (NA)" if tally["short"] else ""
    return f"{tally['records']:,} sequences, {len(features.columns):,} {features.name} features each{short}"
