"""Join feature tables on id, but only if they describe the same sequences.

Ids do not show that: every draw of fragment-sampler numbers its fragments alike.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from cdsift.core.arrays import Ints
from cdsift.core.errors import InputError
from cdsift.papers.feature_tables import FeatureTable, label_columns


def _name(table: FeatureTable) -> str:
    return str(table.source or "another table")


def _rows_matching(table: FeatureTable, first: FeatureTable) -> Ints:
    """For each row of `first`, the row of `table` that has its id."""
    ids = [label.id for label in table.labels]
    wanted = [label.id for label in first.labels]
    for one, own in ((first, wanted), (table, ids)):
        if not any(own):
            raise InputError("there is no 'id' column, so the tables cannot be joined", one.source)
    if ids == wanted:
        return np.arange(len(ids))
    for one, own in ((first, wanted), (table, ids)):
        if repeated := [name for name, count in Counter(own).items() if count > 1]:
            raise InputError(
                f"the id {repeated[0]!r} is repeated, so the tables cannot be joined", one.source
            )
    if unmatched := set(ids) ^ set(wanted):
        cause = f"{len(unmatched):,} ids, such as {min(unmatched)!r}, are in only one of this table"
        raise InputError(f"{cause} and {_name(first)}", table.source)
    rows = {name: row for row, name in enumerate(ids)}
    return np.array([rows[name] for name in wanted])


def _facts(table: FeatureTable, rows: Ints) -> dict[str, list[Any]]:
    """What the table says of each of these rows' sequences, by column, with None where it says nothing."""
    facts: dict[str, list[Any]] = {**label_columns([table.labels[row] for row in rows.tolist()])}
    facts["length"] = [length or None for length in table.lengths[rows].tolist()]
    for name, counts in table.counts.items():
        facts[name] = [int(count) if np.isfinite(count) else None for count in counts[rows]]
    return facts


def _require_same_sequences(tables: Sequence[FeatureTable], rows: Sequence[Ints]) -> None:
    described = [(table, own, _facts(table, own)) for table, own in zip(tables, rows, strict=True)]
    for (earlier, _, theirs), (table, own, ours) in combinations(described, 2):
        for column in (name for name in ours if name in theirs):
            for row, here, there in zip(own, ours[column], theirs[column], strict=True):
                if here != there and here is not None and there is not None:
                    raise InputError(
                        f"the tables describe different sequences: {table.labels[row].id!r} has {column} "
                        f"{here!r} here, but {there!r} in {_name(earlier)}; make them all from one FASTA file",
                        table.source,
                    )


def _shared_folds(tables: Sequence[FeatureTable], rows: Sequence[Ints]) -> Ints | None:
    shared = None
    for table, own in zip(tables, rows, strict=True):
        if table.folds is None:
            continue
        if shared is not None and not np.array_equal(shared, table.folds[own]):
            cause = "the tables' scores come from different folds; train them with one --seed and --folds"
            raise InputError(cause, table.source)
        shared = table.folds[own]
    return shared


def join_tables(tables: Sequence[FeatureTable]) -> FeatureTable:
    """Return one table with all the features, in the rows and with the labels of the first that has any labels.

    Raises InputError if a feature is in two tables, or if their ids, labels, species, groups, sampling, lengths,
    base counts or folds disagree. Whatever a table leaves out is not compared.
    """
    if len(tables) == 1:
        return tables[0]
    first = next((table for table in tables if any(label.class_name for label in table.labels)), tables[0])
    names = [name for table in tables for name in table.names]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"the feature {repeated[0]!r} is in more than one table", tables[-1].source)
    rows = [_rows_matching(table, first) for table in tables]
    _require_same_sequences(tables, rows)
    return FeatureTable(
        names=names,
        values=np.hstack([table.values[own] for table, own in zip(tables, rows, strict=True)]),
        labels=first.labels,
        lengths=first.lengths,
        counts=first.counts,
        chains=tuple(chain for table in tables for chain in table.chains),
        folds=_shared_folds(tables, rows),
        source=first.source,
    )
