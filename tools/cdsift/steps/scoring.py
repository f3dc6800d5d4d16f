"""coding-score."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np

from cdsift.features.interface import Workspace
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.formats.table_writer import MISSING, Cells, choice_cells, number_cells, text_cells
from cdsift.models.interface import SCORE_DECIMALS, Model, Scores
from cdsift.models.registry import load_model
from cdsift.steps.record_tables import write_record_table
from cdsift.steps.summaries import listed

Strand = Literal["both", "forward"]
_FIELDS = ("score", "call", "strand", "frame")


def _cells(model: Model, scores: Scores) -> list[Cells]:
    return [
        number_cells(scores.score, SCORE_DECIMALS),
        choice_cells(scores.call, text_cells(model.call_names)),
        choice_cells(scores.strand, [MISSING, "+", "-"]),
        choice_cells(scores.frame, ["0", "1", "2", MISSING]),
    ]


def _distinct_titles(models: Sequence[Model]) -> list[str]:
    seen: Counter[str] = Counter()
    titles = []
    for model in models:
        seen[key := model.title.lower()] += 1
        titles.append(
            model.title if seen[key] == 1 else model.title.replace(model.name, f"{model.name}#{seen[key]}", 1)
        )
    return titles


def write_scores(
    sequences: PathLike,
    output: PathLike,
    model_paths: Sequence[PathLike],
    strand: Strand = "both",
    scores_only: bool = False,
    threads: int = 1,
) -> str:
    models = [load_model(path) for path in model_paths]
    fields = _FIELDS[:1] if scores_only else _FIELDS
    if len(models) == 1:
        names, title = list(fields), models[0].title
    else:
        names, title = [f"{field}:{title}" for title in _distinct_titles(models) for field in fields], None

    def describe(workspace: Workspace) -> tuple[list[Cells], Counter[str]]:
        results = [model.score(workspace, strand == "both") for model in models]
        calls = np.bincount(results[0].call, minlength=3).tolist()
        tally = Counter(dict(zip(models[0].call_names, calls, strict=True)))
        if scores_only:
            return [
                number_cells(np.stack([result.score for result in results], axis=1), SCORE_DECIMALS)
            ], tally
        return [
            cells for model, result in zip(models, results, strict=True) for cells in _cells(model, result)
        ], tally

    width = max(model.width for model in models) + 4 * len(names)
    with open_output(output, [sequences, *model_paths]) as stream:
        tally = write_record_table(sequences, stream, names, describe, width, threads, title)
    scored = f"scored {tally.pop('records', 0):,} sequences"
    if len(models) > 1:
        return f"{scored} with {len(models)} models"
    return f"{scored}: {listed(tally)}" if tally else scored
