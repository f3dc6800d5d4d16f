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
    results_by_subset,
    rows_by_subset,
)
from cdsift.evaluation.thresholds import Scale
from cdsift.formats.inputs import PathLike
from cdsift.formats.record_columns import LABEL_COLUMNS, labels_of, lengths_of, two_classes
from cdsift.formats.score_columns import CHAIN_COLUMN
from cdsift.formats.table_reader import Table, dataframe_table, read_table

if TYPE_CHECKING:
    import pandas

_DESCRIBING_COLUMNS = ("label", "class", "species", "sampling", "length", "model")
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
        kinds, kind_of_row = _kinds_of_row(table)
        labels = labels_of(kinds)
        pair = two_classes(labels, classes, table.path)
        subsets = list(map(Subset.of, labels, _fragment_lengths(kinds, kind_of_row).tolist()))
        kept = np.flatnonzero(np.array([label.class_name in pair for label in labels])[kind_of_row])
        kind_of_row = kind_of_row[kept]

        names_its_models = "model" in table.cells or len(table.number_names) > 1
        is_ours = names_its_models and set(LABEL_COLUMNS) <= set(table.cells)
        row_titles = np.array(kinds.optional("model"), object)[kind_of_row]
        models = []
        for row_title in dict.fromkeys(row_titles):
            rows = np.flatnonzero(row_titles == row_title)
            for column, title in _column_titles(table.number_names, row_title).items():
                scores = table.numbers[kept[rows], table.number_names.index(column)]
                models.append(_ModelScores(title, rows, scores, _scale_of(scores, is_ours)))
        return cls(
            source=table.path,
            name=name,
            classes=pair,
            ids=np.array(table.optional("id"), object)[kept].tolist(),
            is_positive=np.array([label.class_name == pair[0] for label in labels])[kind_of_row],
            subsets=[subsets[kind] for kind in kind_of_row.tolist()],
            models=models,
            is_cross_validated="fold" in table.cells,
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
    scored = scores[np.isfinite(scores)]
    if len(scored) >= _FEWEST_EXAMPLES and Scale.of(scored) is Scale.PROBABILITY and np.ptp(scored) > 0.5:
        return Scale.PROBABILITY
    return Scale.CDSIFT


def _kinds_of_row(table: Table) -> tuple[Table, Ints]:
    """Return the table's distinct descriptions of an example, and which of them each row has.

    They are few, so reading each once halves the time that a long table takes.
    """
    names = [name for name in _DESCRIBING_COLUMNS if name in table.cells]
    if "label" not in names and "class" not in names:
        table.require("label")
    first_rows: dict[tuple[str, ...], int] = {}
    descriptions = zip(*(table.cells[name] for name in names), strict=True)
    alike = [first_rows.setdefault(description, row) for row, description in enumerate(descriptions)]
    rows = list(first_rows.values())
    cells = {name: [table.cells[name][row] for row in rows] for name in names}
    kinds = Table(table.path, cells, [], np.empty((len(rows), 0)), [table.lines[row] for row in rows])
    return kinds, np.searchsorted(rows, alike)


def _fragment_lengths(kinds: Table, kind_of_row: Ints) -> Ints:
    """Another program's table does not say how it was sampled, so its lengths count only if they are few."""
    lengths = lengths_of(kinds)
    _, counts = np.unique(lengths[kind_of_row], return_counts=True)
    are_few = len(counts) <= _MOST_LENGTHS and counts.min() >= _FEWEST_EXAMPLES
    return lengths if are_few or any(kinds.optional("sampling")) else np.zeros_like(lengths)


def _is_score_column(column: str) -> bool:
    if chain := CHAIN_COLUMN.fullmatch(column):
        return not chain["reverse"]
    return column.lower().partition(":")[0] == "score"


def _column_titles(columns: Sequence[str], model_title: str) -> dict[str, str]:
    """Return the title of the model behind each score column that gets results, in a table of `model_title`."""
    chains = {column: match["name"] for column in columns if (match := CHAIN_COLUMN.fullmatch(column))}
    titles = {column: column.partition(":")[2] or model_title for column in columns if column not in chains}
    if len(chains) > 1 or not titles:  # a lone chain's column repeats the score
        species = model_title.partition("@")[2]
        titles |= {column: f"{name}@{species}" for column, name in chains.items()}
    return titles


def _may_have_trained_on(result: Result) -> bool:
    """A table names a model's training species, or counts them if they are many, but not its training examples."""
    key = result.key
    if _SEVERAL_SPECIES.fullmatch(key.trained_on):
        return bool(key.tested_on) and key.model != _BUNDLED_MODEL
    return key.tested_on in (key.trained_on, *key.trained_on.split("+"))


def read_score_table(path: PathLike, name: str = "", classes: Sequence[str] | None = None) -> ScoreTable:
    """Read a TSV or CSV file, as `ScoreTable.of` says."""
    return ScoreTable.of(read_table(path, _is_score_column), name, classes)


def dataframe_score_table(
    frame: "pandas.DataFrame", name: str, classes: Sequence[str] | None = None
) -> ScoreTable:
    """Take a DataFrame that has the columns of a score table, as `ScoreTable.of` says."""
    return ScoreTable.of(dataframe_table(frame, name, _is_score_column), name, classes)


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
