"""coding-score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdsift.core.dna import Sequences, Strand
from cdsift.core.errors import UsageError
from cdsift.core.old_codons import STANDARD, translate
from cdsift.core.wording import counted, listed
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records, id_of
from cdsift.formats.table_writer import MISSING, Cells, choice_cells, number_cells, text_cells
from cdsift.models.interface import POSITIVE, SCORE_DECIMALS, Model, Scores, probability
from cdsift.models.record_tables import Description, write_record_table
from cdsift.models.registry import BUNDLED, load_model
from cdsift.models.workspace import Workspace

GeneticCode = Literal["1", "4", "11"]


@dataclass(frozen=True)
class Extracts:
    """FASTA files of the records that are called coding."""

    records: PathLike | None = None
    proteins: PathLike | None = None
    genetic_code: int = STANDARD

    @property
    def paths(self) -> list[PathLike]:
        return [path for path in (self.records, self.proteins) if path]

    def contents(self, records: Records, scores: Scores) -> list[bytes]:
        if not self.paths:
            return []
        rows = np.flatnonzero(scores.call == POSITIVE)
        headers, called = [records.headers[row] for row in rows.tolist()], records.sequences[rows]
        files = [zip(headers, called.texts(), strict=True)] if self.records else []
        if self.proteins and scores.stretches:
            starts, ends, strands = (
                scores.stretches.starts[rows],
                scores.stretches.ends[rows],
                scores.strand[rows],
            )
            stretches = Sequences(called.letters, called.starts + starts, called.starts + ends)
            places = zip(headers, starts.tolist(), ends.tolist(), strands.tolist(), strict=True)
            names = [
                f"{id_of(header)} start={start + 1} end={end} strand={'+' if strand > 0 else '-'}"
                for header, start, end, strand in places
            ]
            files.append(zip(names, translate(stretches, strands < 0, self.genetic_code), strict=True))
        return ["".join([f">{header}\n{text}\n" for header, text in file]).encode() for file in files]


def _fields(model: Model) -> list[str]:
    return ["score", "call", "strand", "frame", *("probability", "start", "end") * model.finds_stretches]


def _cells(model: Model, scores: Scores) -> list[Cells]:
    cells = [
        number_cells(scores.score, SCORE_DECIMALS),
        choice_cells(scores.call, text_cells(model.call_names)),
        choice_cells(scores.strand, [MISSING, "+", "-"]),
        choice_cells(scores.frame, ["0", "1", "2", MISSING]),
    ]
    if scores.stretches:
        if_scored = 0 * scores.score
        places = scores.stretches.starts + 1 + if_scored, scores.stretches.ends + if_scored
        cells += [number_cells(probability(scores.score), SCORE_DECIMALS), *map(number_cells, places)]
    return cells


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
    model_paths: Sequence[PathLike] = (),
    strand: Strand = "both",
    scores_only: bool = False,
    threads: int = 1,
    extracts: Extracts | None = None,
) -> str:
    """With no model named, the bundled one."""
    models, wanted = [load_model(path) for path in model_paths or [BUNDLED]], extracts or Extracts()
    if wanted.paths and len(models) > 1:
        raise UsageError("--coding-fasta and --proteins need a single model")
    if wanted.proteins and not models[0].finds_stretches:
        raise UsageError(
            "--proteins needs a model that finds the frame: the bundled one, or one from frame-train"
        )
    suffixes = [f":{title}" for title in _distinct_titles(models)] if len(models) > 1 else [""]
    names = [
        field + suffix
        for model, suffix in zip(models, suffixes, strict=True)
        for field in _fields(model)[: 1 if scores_only else None]
    ]

    def describe(records: Records) -> Description:
        workspace = Workspace(records.sequences, wanted.genetic_code)
        results = [model.score(workspace, strand == "both") for model in models]
        if scores_only:
            cells = [number_cells(np.stack([result.score for result in results], axis=1), SCORE_DECIMALS)]
        else:
            cells = [
                one for model, result in zip(models, results, strict=True) for one in _cells(model, result)
            ]
        calls = zip(models[0].call_names, np.bincount(results[0].call, minlength=3).tolist(), strict=True)
        return Description(cells, Counter(dict(calls)), wanted.contents(records, results[0]))

    width = max(model.width for model in models) + 4 * len(names)
    with Outputs([sequences, *model_paths]) as outputs:
        streams = [outputs.open(path) for path in (output, *wanted.paths)]
        tally = write_record_table(
            sequences, streams, names, describe, width, threads, None if suffixes[0] else models[0].title
        )
    scored = f"scored {counted(tally.pop('records', 0), 'sequence')}"
    if len(models) > 1:
        return f"{scored} with {len(models)} models"
    return f"{scored}: {listed(tally)}" if tally else scored
