"""Split score tables into results: one for each model, tested species and fragment length."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.errors import InputError
from cdsift.datasets.folds import Examples
from cdsift.evaluation.metrics import Metrics, Roc, measure_roc
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import labels_of, lengths_of, two_classes
from cdsift.formats.score_columns import CHAIN_COLUMN
from cdsift.formats.table_reader import Table, read_table
from cdsift.formats.table_writer import MISSING, Cells, format_table, number_cells, text_cells
from cdsift.models.interface import SCORE_DECIMALS, CrossValidation

CROSS_VALIDATION, HELD_OUT, DIRECT = "cross-validation", "held-out", "direct"
_CURVE_POINTS = 150
_MOST_LENGTHS = 32


class Key(NamedTuple):
    model: str
    length: int
    """0 where the lengths vary."""
    trained_on: str
    tested_on: str
    sampling: str


@dataclass(frozen=True)
class Result:
    key: Key
    evaluation: str
    classes: tuple[str, str]
    metrics: Metrics
    curve: Floats
    """False and true positive rates, thinned."""

    @property
    def is_cross_species(self) -> bool:
        return bool(self.key.trained_on and self.key.tested_on and self.key.trained_on != self.key.tested_on)


def thinned_curve(roc: Roc) -> Floats:
    curve = np.array(roc.curve(), np.float32)
    travelled = curve.sum(axis=0)
    rows = np.searchsorted(travelled, np.linspace(0, travelled[-1], _CURVE_POINTS))
    return curve[:, np.minimum(rows, len(travelled) - 1)]


def _design_lengths(table: Table) -> Ints:
    """Each row's length where length is part of the design, and 0 where it merely varies."""
    lengths = lengths_of(table)
    if "sampling" in table.text:
        return np.where(np.isin(table.text["sampling"], ("joined", "contiguous")), lengths, 0)
    _, counts = np.unique(lengths, return_counts=True)
    return lengths if len(counts) <= _MOST_LENGTHS and counts.min() >= 20 else np.zeros_like(lengths)


def _is_score(column: str) -> bool:
    chain = CHAIN_COLUMN.fullmatch(column)
    return column == "score" or column.startswith("score:") or bool(chain and not chain["reverse"])


def _title(column: str, row_title: str) -> str:
    """The model's name, then "@" and its training species if that is known."""
    if chain := CHAIN_COLUMN.fullmatch(column):
        return f"{chain['name']}@{row_title.partition('@')[2]}"
    return column.partition(":")[2] or row_title


def result_of(
    key: Key,
    evaluation: str,
    classes: tuple[str, str],
    scores: Floats,
    is_positive: Mask,
    threshold: float = 0.0,
) -> Result:
    roc = Roc.of(scores, is_positive)
    return Result(
        key, evaluation, classes, measure_roc(roc, threshold, int(np.isnan(scores).sum())), thinned_curve(roc)
    )


def cross_validation_results(trained: CrossValidation) -> list[Result]:
    """Return the results of a model's out-of-fold scores, and of each of its Markov chains if it has several."""
    title = trained.model.title
    chains = {_title(name, title): scores for name, scores in trained.features.items() if _is_score(name)}
    columns = [(title, trained.scores), *(chains.items() if len(chains) > 1 else ())]
    return [
        result
        for name, scores in columns
        for result in direct_results(name, scores, trained.examples, CROSS_VALIDATION)
    ]


def direct_results(title: str, scores: Floats, examples: Examples, evaluation: str = DIRECT) -> list[Result]:
    """Return a result for each species and fragment length, from the scores of the model with this title."""
    subsets = defaultdict(list)
    for row, (label, length) in enumerate(zip(examples.labels, examples.lengths.tolist(), strict=True)):
        fixed = length if label.sampling in ("joined", "contiguous") else 0
        subsets[fixed, label.species or "", label.sampling or ""].append(row)
    model, _, trained_on = title.partition("@")
    scores = np.round(scores, SCORE_DECIMALS)
    truth = examples.is_positive
    return [
        result_of(
            Key(model, length, trained_on, species, way),
            evaluation,
            examples.classes,
            scores[rows],
            truth[rows],
        )
        for (length, species, way), rows in subsets.items()
    ]


def read_results(
    path: PathLike, classes: Sequence[str] | None = None, threshold: float = 0.0, name: str = ""
) -> list[Result]:
    """`name` is for a table that does not name its model, such as another program's."""
    table = read_table(path, _is_score)
    if not table.number_names:
        table.require("score")
    if len(table.number_names) == 2 and CHAIN_COLUMN.fullmatch(table.number_names[1]):
        del table.number_names[1]  # a lone chain's column repeats the score
    labels = labels_of(table)
    pair = two_classes(labels, classes, path)
    is_positive = np.array([label.class_name == pair[0] for label in labels])
    evaluation = CROSS_VALIDATION if "fold" in table.text else DIRECT

    subsets: dict[tuple[str, int, str, str], list[int]] = defaultdict(list)
    for row, (label, title, length) in enumerate(
        zip(labels, table.optional("model"), _design_lengths(table).tolist(), strict=True)
    ):
        if label.class_name in pair:
            subsets[title, length, label.species or "", label.sampling or ""].append(row)

    results = []
    for (title, length, species, sampling), rows in subsets.items():
        truth = is_positive[rows]
        for column, scores in zip(table.number_names, table.numbers[rows].T, strict=False):
            if len(np.unique(truth[~np.isnan(scores)])) == 2:
                model, _, trained_on = _title(column, title).partition("@")
                key = Key(model or name, length, trained_on, species, sampling)
                results.append(result_of(key, evaluation, pair, scores, truth, threshold))
    if not results:
        raise InputError("no species and length has scores for both classes; two classes are needed", path)
    return results


def reconcile(results: Iterable[Result]) -> list[Result]:
    """Sorted results, in which cross-validation replaces a model's scores on its own training species.

    Results that would look the same, such as replicates, get numbered model names.
    """
    by_key: dict[Key, list[Result]] = defaultdict(list)
    for result in results:
        by_key[result.key].append(result)

    def numbered(same: list[Result]) -> Iterator[Result]:
        kept = [
            result for result in same if result.evaluation == CROSS_VALIDATION and result.key.trained_on
        ] or same
        for number, result in enumerate(kept, 1):
            yield (
                result
                if number == 1
                else replace(result, key=result.key._replace(model=f"{result.key.model}#{number}"))
            )

    return sorted(
        (result for same in by_key.values() for result in numbered(same)), key=lambda result: result.key
    )


def format_metrics(results: Sequence[Result]) -> bytes:
    def text(values: Iterable[str]) -> Cells:
        return text_cells([value or MISSING for value in values])

    columns: dict[str, Cells] = {
        "model": text(result.key.model for result in results),
        "trained_on": text(result.key.trained_on for result in results),
        "tested_on": text(result.key.tested_on for result in results),
        "length": number_cells(np.array([result.key.length or np.nan for result in results])),
        "sampling": text(result.key.sampling for result in results),
        "evaluation": [result.evaluation for result in results],
    }
    for field in fields(Metrics):
        values = np.array([getattr(result.metrics, field.name) for result in results])
        columns[field.name] = number_cells(values, 0 if field.type is int else 6)
    return format_table(columns)
