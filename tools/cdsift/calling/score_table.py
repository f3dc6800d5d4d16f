"""The columns of coding-score's table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cdsift.calling.calls import GeneSummary
from cdsift.core.gene_columns import PARTIAL_NAMES
from cdsift.core.genetic_code import TABLE_NUMBERS
from cdsift.formats.table_writer import MISSING, Cells, choice_cells, number_cells, text_cells
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, Scores

_CODE_CELLS = [MISSING, *map(str, range(1, max(TABLE_NUMBERS) + 1))]


def _distinct_titles(models: Sequence[Model]) -> list[str]:
    """A title that has been met before gets a number. Readers of tables ignore case."""
    seen: Counter[str] = Counter()
    titles = []
    for model in models:
        seen[model.title.lower()] += 1
        number = seen[model.title.lower()]
        titles.append(
            model.title if number == 1 else model.title.replace(model.name, f"{model.name}#{number}", 1)
        )
    return titles


def column_names(models: Sequence[Model], scores_only: bool) -> list[str]:
    names = []
    for model, title in zip(models, _distinct_titles(models), strict=True):
        own = ["score"]
        if not scores_only:
            own += ["call", "strand", "frame"]
            if model.finds_stretches:
                own += ["probability", "start", "end"]
        names += own if len(models) == 1 else [f"{name}:{title}" for name in own]
    return names


def cells_of(models: Sequence[Model], results: Sequence[Scores], scores_only: bool) -> list[Cells]:
    if scores_only:
        return [number_cells(np.stack([scores.score for scores in results], axis=1), SCORE_DECIMALS)]
    cells = []
    for model, scores in zip(models, results, strict=True):
        cells += [
            number_cells(scores.score, SCORE_DECIMALS),
            choice_cells(scores.call, text_cells(model.call_names)),
            choice_cells(scores.strand, [MISSING, "+", "-"]),
            choice_cells(scores.frame, ["0", "1", "2", MISSING]),
        ]
        if scores.stretches is not None and scores.probability is not None:
            is_scored = scores.frame != NO_FRAME
            cells += [
                number_cells(scores.probability, SCORE_DECIMALS),
                number_cells(np.where(is_scored, scores.stretches.starts + 1, np.nan)),
                number_cells(np.where(is_scored, scores.stretches.ends, np.nan)),
            ]
    return cells


def last_column_names(models: Sequence[Model], is_paired: bool) -> list[str]:
    return [
        name if len(models) == 1 else f"{name}:{title}"
        for model, title in zip(models, _distinct_titles(models), strict=True)
        if model.finds_stretches
        for name in ["partial", "genes", "genetic_code"] + ["own_score"] * is_paired
    ]


def last_cells_of(results: Sequence[Scores], is_paired: bool) -> list[Cells]:
    cells = []
    for scores in (scores for scores in results if scores.genes is not None):
        of_genes = GeneSummary.of(scores)
        cells += [
            choice_cells(of_genes.partial, [*PARTIAL_NAMES, MISSING]),
            number_cells(of_genes.counts),
            choice_cells(of_genes.code_numbers, _CODE_CELLS),
        ]
        if is_paired:
            cells.append(
                number_cells(scores.score if scores.own_score is None else scores.own_score, SCORE_DECIMALS)
            )
    return cells
