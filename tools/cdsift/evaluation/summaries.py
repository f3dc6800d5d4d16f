"""Views of many results: groups, medians and the cross-species matrix."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.evaluation.results import Result
from cdsift.formats.table_writer import format_header, format_rows, number_cells, text_cells

K = TypeVar("K", bound=Hashable)


def grouped(results: Iterable[Result], key: Callable[[Result], K]) -> dict[K, list[Result]]:
    """Return the results for each value of `key`, in the order in which the values first come."""
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return groups


def by_model_and_length(results: Iterable[Result]) -> dict[tuple[str, int], list[Result]]:
    """Return the results for each `Result.name` and fragment length."""
    return grouped(results, lambda result: (result.name, result.key.length))


def prefer_own_species(results: Iterable[Result], key: Callable[[Result], Hashable]) -> list[Result]:
    """Return the results without the cross-species ones, except where a value of `key` has no others."""
    results = list(results)
    covered = {key(result) for result in results if not result.is_cross_species}
    return [result for result in results if not result.is_cross_species or key(result) not in covered]


def median(results: Iterable[Result], metric: str) -> float:
    """Return the median of one field of `Metrics`."""
    return float(np.median([getattr(result.metrics, metric) for result in results]))


def length_text(length: int) -> str:
    """Return a fragment length in words."""
    return f"{length:,} bp" if length else "all lengths"


def nearest_lengths(results: Iterable[Result], *wanted: int) -> list[int]:
    """Return the fragment lengths of the results that come nearest, by ratio, to those wanted."""
    lengths = sorted({result.key.length for result in results})
    return sorted({min(lengths, key=lambda length: abs(np.log((length + 1) / target))) for target in wanted})


@dataclass(frozen=True)
class Matrix:
    """One model's AUC at one length, by training species (rows) and tested species (columns)."""

    model: str
    length: int
    trained_on: list[str]
    tested_on: list[str]
    auc: Floats


def matrices(results: Sequence[Result]) -> list[Matrix]:
    """Return a matrix for each model and length that was tested on a species other than its own.

    Scores that may be of training data leave their cell empty, as it would pass for a cross-validated one.
    """
    placed = [result for result in results if result.key.trained_on and result.key.tested_on]
    rows = {name: row for row, name in enumerate(sorted({result.key.trained_on for result in placed}))}
    columns = {
        name: column for column, name in enumerate(sorted({result.key.tested_on for result in placed}))
    }
    found = []
    fair = [result for result in placed if not result.is_possibly_training]
    for (model, length), cells in by_model_and_length(fair).items():
        if any(cell.is_cross_species for cell in cells):
            auc = np.full((len(rows), len(columns)), np.nan)
            for cell in cells:
                auc[rows[cell.key.trained_on], columns[cell.key.tested_on]] = cell.metrics.auc
            found.append(Matrix(model, length, list(rows), list(columns), auc))
    return found


def format_matrices(found: Sequence[Matrix]) -> bytes:
    """Return matrix.tsv: one matrix above another, with a column for each tested species."""
    table = format_header(["model", "length", "trained_on", *found[0].tested_on])
    for matrix in found:
        height = len(matrix.trained_on)
        lengths = number_cells(np.full(height, matrix.length or np.nan))
        table += format_rows(
            [
                text_cells([matrix.model] * height),
                lengths,
                text_cells(matrix.trained_on),
                number_cells(matrix.auc, 4),
            ]
        )
    return table
