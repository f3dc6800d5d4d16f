"""A result is one model's accuracy on one species, at one fragment length."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.datasets.folds import Examples
from cdsift.evaluation.genes import GeneAccuracy
from cdsift.evaluation.metrics import Metrics, Roc, measure_roc
from cdsift.formats.labelled import Label
from cdsift.formats.table_writer import Cells, format_table, number_cells, optional_cells
from cdsift.models.interface import SCORE_DECIMALS

# How the scores were obtained.
CROSS_VALIDATION = "cross-validation"
HELD_OUT = "held-out"
DIRECT = "direct"
POSSIBLY_TRAINING = "possibly-training"
"""Direct scores of examples that the model may have been trained on."""
TRAINING_MARK = " (training data?)"

_CURVE_POINTS = 150
_FIXED_LENGTH_SAMPLINGS = ("joined", "contiguous")
_COUNT_COLUMNS = ("length", "positives", "negatives", "unscored", "annotated", "called", "found", "correct")
_TEXT_COLUMNS = ("model", "trained_on", "tested_on", "sampling", "evaluation", "level")

Row = dict[str, str | float]


class Subset(NamedTuple):
    """Examples that are judged together."""

    species: str
    length: int
    """0 where the lengths vary."""
    sampling: str

    @classmethod
    def of(cls, label: Label, length: int) -> "Subset":
        """Return the subset of one example. The lengths of whole segments merely vary, and part no subsets."""
        is_fixed = not label.sampling or label.sampling in _FIXED_LENGTH_SAMPLINGS
        return cls(label.species or "", length if is_fixed else 0, label.sampling or "")


class Key(NamedTuple):
    """What a result is of. Text that is not known is empty."""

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
    """CROSS_VALIDATION, HELD_OUT, DIRECT or POSSIBLY_TRAINING."""
    classes: tuple[str, str]
    metrics: Metrics
    curve: Floats
    """False and true positive rates, thinned for drawing."""
    genes: GeneAccuracy | None = None
    """For a gene finder."""

    @property
    def is_possibly_training(self) -> bool:
        return self.evaluation == POSSIBLY_TRAINING

    @property
    def is_cross_species(self) -> bool:
        key = self.key
        is_placed = bool(key.trained_on and key.tested_on)
        return is_placed and key.trained_on != key.tested_on and not self.is_possibly_training

    @property
    def name(self) -> str:
        """The model as readers see it. The mark keeps training scores out of every median and line of others."""
        return self.key.model + (TRAINING_MARK if self.is_possibly_training else "")


def thinned_curve(roc: Roc) -> Floats:
    """Return points that are evenly spaced along the ROC curve."""
    curve = np.array(roc.curve(), np.float32)
    travelled = curve.sum(axis=0)
    rows = np.searchsorted(travelled, np.linspace(0, travelled[-1], _CURVE_POINTS))
    return curve[:, np.minimum(rows, len(travelled) - 1)]


def result_of(
    key: Key,
    evaluation: str,
    classes: tuple[str, str],
    scores: Floats,
    is_positive: Mask,
    threshold: float = 0.0,
) -> Result:
    """Return the result of one subset's scores. Raises InputError unless both classes have a score."""
    roc = Roc.of(scores, is_positive)
    return Result(key, evaluation, classes, measure_roc(roc, threshold), thinned_curve(roc))


def rows_by_subset(subsets: Iterable[Subset]) -> dict[Subset, Ints]:
    """Return the rows that each subset has, given each row's subset."""
    rows = defaultdict(list)
    for row, subset in enumerate(subsets):
        rows[subset].append(row)
    return {subset: np.array(own) for subset, own in rows.items()}


def results_by_subset(
    title: str,
    evaluation: str,
    classes: tuple[str, str],
    scores: Floats,
    is_positive: Mask,
    subsets: dict[Subset, Ints],
    threshold: float = 0.0,
) -> list[Result]:
    """Return a result for each subset in which both classes have a score. `title` is MODEL or MODEL@SPECIES."""
    model, _, trained_on = title.partition("@")
    results = []
    for subset, rows in subsets.items():
        scored_classes = is_positive[rows][~np.isnan(scores[rows])]
        if scored_classes.any() and not scored_classes.all():
            key = Key(model, subset.length, trained_on, subset.species, subset.sampling)
            results.append(result_of(key, evaluation, classes, scores[rows], is_positive[rows], threshold))
    return results


def direct_results(title: str, scores: Floats, examples: Examples, evaluation: str = DIRECT) -> list[Result]:
    """Return a result for each species and fragment length, from the scores of the model with this title."""
    subsets = rows_by_subset(map(Subset.of, examples.labels, examples.lengths.tolist()))
    as_in_a_table = np.round(scores, SCORE_DECIMALS)
    return results_by_subset(
        title, evaluation, examples.classes, as_in_a_table, examples.is_positive, subsets
    )


def reconcile(results: Iterable[Result]) -> list[Result]:
    """Return the results in order, with cross-validation in place of a model's scores on its training species.

    Results that would look the same, such as replicates, get numbered model names.
    """
    by_key: dict[Key, list[Result]] = defaultdict(list)
    for result in results:
        by_key[result.key].append(result)
    kept = []
    for key, same in by_key.items():
        validated = [result for result in same if result.evaluation == CROSS_VALIDATION]
        if validated and key.trained_on:
            same = validated
        first, *others = sorted(same, key=lambda result: result.is_possibly_training)
        kept.append(first)
        for number, result in enumerate(others, 2):
            kept.append(replace(result, key=key._replace(model=f"{key.model}#{number}")))
    return sorted(kept, key=lambda result: result.key)


def metrics_rows(results: Iterable[Result]) -> list[Row]:
    """Return the rows of metrics.tsv."""
    return [
        {
            "model": result.key.model,
            "trained_on": result.key.trained_on,
            "tested_on": result.key.tested_on,
            "length": result.key.length or np.nan,
            "sampling": result.key.sampling,
            "evaluation": result.evaluation,
            **asdict(result.metrics),
        }
        for result in results
    ]


def gene_rows(results: Iterable[Result]) -> list[Row]:
    """Return the rows of genes.tsv: one for each gene finder and level."""
    return [
        {"model": result.key.model, **row}
        for result in results
        if result.genes
        for row in result.genes.rows()
    ]


def format_figures(rows: Sequence[Row]) -> bytes:
    """Return `metrics_rows` or `gene_rows` as TSV."""
    columns: dict[str, Cells] = {}
    for name in rows[0]:
        values = [row[name] for row in rows]
        if name in _TEXT_COLUMNS:
            columns[name] = optional_cells(list(map(str, values)))
        else:
            columns[name] = number_cells(np.array(values), 0 if name in _COUNT_COLUMNS else 6)
    return format_table(columns)
