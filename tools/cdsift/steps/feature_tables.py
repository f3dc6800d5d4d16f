"""Read labelled feature tables, joined on id."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdsift.arrays import Floats
from cdsift.datasets.folds import Examples
from cdsift.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import NON_FEATURE_COLUMNS, labels_of, lengths_of, two_classes
from cdsift.formats.table_reader import Table, read_table


@dataclass(frozen=True)
class LabelledFeatures:
    features: Floats
    columns: list[str]
    examples: Examples


def _in_order_of(table: Table, first: Table) -> Floats:
    ids, wanted = table.require("id"), first.require("id")
    if ids == wanted:
        return table.numbers
    for one in (first, table):
        if repeated := [name for name, count in Counter(one.require("id")).items() if count > 1]:
            raise InputError(f"the id {repeated[0]!r} is repeated, so the tables cannot be joined", one.path)
    if lonely := set(ids) ^ set(wanted):
        cause = (
            f"{len(lonely):,} ids, such as {min(lonely)!r}, are in only one of this table and {first.path}"
        )
        raise InputError(cause, table.path)
    rows = {name: row for row, name in enumerate(ids)}
    return table.numbers[[rows[name] for name in wanted]]


def read_features(paths: Sequence[PathLike], classes: Sequence[str] | None = None) -> LabelledFeatures:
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
    features = np.hstack(
        [table.numbers if table is first else _in_order_of(table, first) for table in tables]
    )
    return LabelledFeatures(
        features[keep], columns, Examples(labels, lengths_of(first), pair, first.path)[keep]
    )
