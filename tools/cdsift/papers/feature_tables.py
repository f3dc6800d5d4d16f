"""Read labelled feature tables, joined on id."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from cdsift.core.arrays import Ints
from cdsift.core.errors import InputError
from cdsift.datasets.folds import Examples
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import NON_FEATURE_COLUMNS, labels_of, lengths_of, two_classes
from cdsift.formats.table_reader import Table, read_table
from cdsift.models.registry import load_model
from cdsift.papers.bamm import chains as markov
from cdsift.papers.bamm.model import MarkovModel
from cdsift.papers.feature_model import LabelledFeatures


def _rows_matching(table: Table, first: Table) -> Ints:
    """For each row of `first`, the row of `table` with its id."""
    if table is first:
        return np.arange(len(table))
    ids, wanted = table.require("id"), first.require("id")
    if ids == wanted:
        return np.arange(len(table))
    for one in (first, table):
        if repeated := [name for name, count in Counter(one.require("id")).items() if count > 1]:
            raise InputError(f"the id {repeated[0]!r} is repeated, so the tables cannot be joined", one.path)
    if lonely := set(ids) ^ set(wanted):
        cause = (
            f"{len(lonely):,} ids, such as {min(lonely)!r}, are in only one of this table and {first.path}"
        )
        raise InputError(cause, table.path)
    rows = {name: row for row, name in enumerate(ids)}
    return np.array([rows[name] for name in wanted])


def _markov_models_beside(table: Table) -> list[Path]:
    def is_markov(path: Path) -> bool:
        with suppress(OSError), path.open("rb") as file:
            return b'"kind": "markov"' in file.read(200)
        return False

    return [
        path for path in sorted(Path(table.path).parent.glob("*.json")) if path.is_file() and is_markov(path)
    ]


def _chains_behind(table: Table, base_models: Sequence[PathLike]) -> list[markov.Chain]:
    """The chains whose scores the table holds, from the models given or else from those in its folder."""
    wanted = {name for name in table.number_names if markov.COLUMN.fullmatch(name)}
    chains = []
    for path in (base_models or _markov_models_beside(table)) if wanted else ():
        if isinstance(model := load_model(path), MarkovModel):
            chains += [chain for chain in model.chains if chain.columns[0] in wanted]
    if missing := wanted - {name for chain in chains for name in chain.columns}:
        cause = f"the column {min(missing)} needs the model that bamm-train wrote with this table"
        raise InputError(f"{cause}; name it with --base-model", table.path)
    return chains


def _shared_folds(tables: Sequence[Table], rows: Sequence[Ints]) -> Ints | None:
    given = [
        np.array(table.text["fold"])[own]
        for table, own in zip(tables, rows, strict=True)
        if "fold" in table.text
    ]
    if any(not np.array_equal(given[0], other) for other in given[1:]):
        raise InputError(
            "the tables' scores come from different folds; train them with one --seed and --folds",
            tables[-1].path,
        )
    return np.unique(given[0], return_inverse=True)[1] if given else None


def read_features(
    paths: Sequence[PathLike], classes: Sequence[str] | None = None, base_models: Sequence[PathLike] = ()
) -> LabelledFeatures:
    """The rows of the two classes. Labels come from the first table that has any."""
    tables = [read_table(path, lambda name: name not in NON_FEATURE_COLUMNS) for path in paths]
    first = next((table for table in tables if {"label", "class"} & table.text.keys()), None)
    if first is None:
        cause = "there is no 'label' column; training needs profiles of labelled sequences, as fragment-sampler writes"
        raise InputError(cause, paths[0])
    columns = [name for table in tables for name in table.number_names]
    if not columns:
        raise InputError("the table has no feature columns", paths[0])
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise InputError(f"the feature {repeated[0]!r} is in more than one table", paths[-1])

    labels = labels_of(first)
    pair = two_classes(labels, classes, first.path)
    keep = np.array([label.class_name in pair for label in labels])
    rows = [_rows_matching(table, first)[keep] for table in tables]
    values = np.hstack([table.numbers[own] for table, own in zip(tables, rows, strict=True)])
    chains = [chain for table in tables for chain in _chains_behind(table, base_models)]
    examples = Examples(labels, lengths_of(first), pair, first.path)[keep]
    return LabelledFeatures.of(columns, values, examples, chains, _shared_folds(tables, rows))
