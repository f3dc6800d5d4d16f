"""Tables of labelled scores, from cdsift or from another program."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.errors import InputError
from cdsift.evaluation.results import (
    CROSS_VALIDATION,
    DIRECT,
    POSSIBLY_TRAINING,
    Result,
    Subset,
    column_titles,
    is_score_column,
    results_by_subset,
    rows_by_subset,
)
from cdsift.evaluation.thresholds import Scale
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import LABEL_COLUMNS, labels_of, lengths_of, two_classes
from cdsift.formats.table_reader import Table, read_table

if TYPE_CHECKING:
    import pandas

_MOST_LENGTHS = 32
_FEWEST_EXAMPLES = 20
_SEVERAL_SPECIES = re.compile(r"\d+ species")
_BUNDLED_MODEL = "bundled"


@dataclass(frozen=True)
class _ModelScores:
    """One model's scores in a table."""

    title: str
    rows: Ints
    scores: Floats
    scale: Scale


@dataclass(frozen=True)
class ScoreTable:
    """The rows of a table that are of the two classes, and each model's scores for them."""

    source: PathLike
    name: str
    classes: tuple[str, str]
    ids: list[str]
    """Empty strings if the table has none."""
    is_positive: Mask
    subsets: list[Subset]
    models: list[_ModelScores]
    is_cross_validated: bool

    @classmethod
    def of(cls, table: Table, name: str, classes: Sequence[str] | None = None) -> "ScoreTable":
        """`name` is for a table that does not name its model. `classes` picks the positive and negative class.

        Raises InputError if scores, labels or one of the classes are missing.
        """
        if not table.number_names:
            table.require("score")
        all_labels = labels_of(table)
        pair = two_classes(all_labels, classes, table.path)
        kept = np.flatnonzero([label.class_name in pair for label in all_labels])
        labels = [all_labels[row] for row in kept.tolist()]

        is_ours = set(LABEL_COLUMNS) <= set(table.text) and (
            "model" in table.text or len(table.number_names) > 1
        )
        row_titles = np.array(table.optional("model"), object)[kept]
        models = []
        for row_title in dict.fromkeys(row_titles):
            rows = np.flatnonzero(row_titles == row_title)
            for column, title in column_titles(table.number_names, row_title).items():
                scores = table.numbers[kept[rows], table.number_names.index(column)]
                models.append(_ModelScores(title, rows, scores, _scale_of(scores, is_ours)))
        return cls(
            source=table.path,
            name=name,
            classes=pair,
            ids=[label.id for label in labels],
            is_positive=np.array([label.class_name == pair[0] for label in labels]),
            subsets=list(map(Subset.of, labels, _fragment_lengths(table)[kept].tolist())),
            models=models,
            is_cross_validated="fold" in table.text,
        )

    @property
    def scale(self) -> Scale:
        return min(model.scale for model in self.models)

    def results(self, threshold: float | None = None) -> list[Result]:
        """Return a result for each model, species and fragment length, by default at its natural threshold.

        Raises InputError if there is none.
        """
        evaluation = CROSS_VALIDATION if self.is_cross_validated else DIRECT
        results = []
        for model in self.models:
            for result in results_by_subset(
                model.title,
                evaluation,
                self.classes,
                model.scores,
                self.is_positive[model.rows],
                rows_by_subset(self.subsets[row] for row in model.rows.tolist()),
                model.scale.threshold(threshold),
            ):
                if evaluation == DIRECT and model.scale is Scale.CDSIFT and _may_have_trained_on(result):
                    result = replace(result, evaluation=POSSIBLY_TRAINING)
                results.append(replace(result, key=result.key._replace(model=result.key.model or self.name)))
        if not results:
            cause = "no species and length has scores for both classes; two classes are needed"
            raise InputError(cause, self.source)
        return results


def _scale_of(scores: Floats, is_cdsift_table: bool) -> Scale:
    if not is_cdsift_table:
        return Scale.of(scores)
    # Users also paste probabilities into a copy of our table. Our own scores can stay within 0 to 1 only if
    # they are few, or hardly vary.
    scored = scores[~np.isnan(scores)]
    if len(scored) >= _FEWEST_EXAMPLES and Scale.of(scored) is Scale.PROBABILITY and np.ptp(scored) > 0.5:
        return Scale.PROBABILITY
    return Scale.CDSIFT


def _fragment_lengths(table: Table) -> Ints:
    """Another program's table does not say how it was sampled, so its lengths count only if they are few."""
    lengths = lengths_of(table)
    _, counts = np.unique(lengths, return_counts=True)
    if any(table.optional("sampling")) or (len(counts) <= _MOST_LENGTHS and counts.min() >= _FEWEST_EXAMPLES):
        return lengths
    return np.zeros_like(lengths)


def _may_have_trained_on(result: Result) -> bool:
    """A table names a model's training species, or counts them if they are many, but not its training examples."""
    key = result.key
    if _SEVERAL_SPECIES.fullmatch(key.trained_on):
        return bool(key.tested_on) and key.model != _BUNDLED_MODEL
    return key.tested_on in (key.trained_on, *key.trained_on.split("+"))


def read_score_table(path: PathLike, name: str = "", classes: Sequence[str] | None = None) -> ScoreTable:
    """Read a TSV or CSV file, as `ScoreTable.of` says."""
    return ScoreTable.of(read_table(path, is_score_column), name, classes)


def dataframe_score_table(
    frame: "pandas.DataFrame", name: str, classes: Sequence[str] | None = None
) -> ScoreTable:
    """Take a DataFrame that has the columns of a score table, as `ScoreTable.of` says."""
    frame = frame.rename(columns=str)
    score_columns = list(filter(is_score_column, frame.columns))
    try:
        scores = frame[score_columns].to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"a score is not a number: {error}", name) from error
    text = {
        column.lower(): frame[column].astype("string").fillna("").tolist()
        for column in frame.columns
        if column not in score_columns
    }
    return ScoreTable.of(
        Table(name, text, score_columns, scores, list(range(1, len(frame) + 1))), name, classes
    )


def _subsets_from(table: ScoreTable, other: ScoreTable) -> list[Subset] | None:
    """Return the subset that `other` gives each row of `table`, or None if they are of different examples."""
    if table.classes != other.classes:
        return None
    if any(table.ids):
        # Some programs, such as CPAT, write ids in upper case.
        row_of = {name.upper(): row for row, name in enumerate(other.ids)}
        rows = [row_of.get(name.upper(), -1) for name in table.ids]
        if -1 in rows or len(row_of) < len(other.ids):
            return None
    elif len(table.ids) != len(other.ids):
        return None
    elif len(set(other.subsets)) == 1:  # the order of the rows then makes no difference
        return other.subsets if Counter(table.is_positive) == Counter(other.is_positive) else None
    else:
        rows = list(range(len(table.ids)))
    subsets = [other.subsets[row] for row in rows]
    is_consistent = all(
        own.species in ("", theirs.species) and own.length in (0, theirs.length)
        for own, theirs in set(zip(table.subsets, subsets, strict=True))
    )
    return subsets if is_consistent and np.array_equal(table.is_positive, other.is_positive[rows]) else None


def describe_alike(tables: Sequence[ScoreTable]) -> tuple[list[ScoreTable], list[str]]:
    """Give tables that do not say what their examples are the species, lengths and sampling of those that do.

    Two tables are of the same examples if their ids and labels agree, or, with no ids, their labels. A table
    that fits several different descriptions is left as it is. Returns the tables, and a note on each change.
    """
    described = [table for table in tables if table.subsets[0].sampling]
    completed = []
    notes = []
    for table in tables:
        others = [] if table.subsets[0].sampling else described
        fits = [(other, subsets) for other in others if (subsets := _subsets_from(table, other))]
        if fits and all(subsets == fits[0][1] for _, subsets in fits):
            other, subsets = fits[0]
            table = replace(table, subsets=subsets)
            shared = "ids and labels" if any(table.ids) else "labels"
            notes.append(
                f"The table {table.name} has the {shared} of {other.name}, and is taken to be of the same sequences."
            )
        completed.append(table)
    return completed, notes
