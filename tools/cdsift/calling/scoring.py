"""coding-score: read records, score them as `calls.score` does, and write the table and the extracts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from cdsift.calling.calls import CODON_NAMES, require_proteins, score_batch
from cdsift.calling.proteins import proteins_of
from cdsift.core.errors import UsageError
from cdsift.core.genetic_code import CODONS, STANDARD, GeneticCode
from cdsift.core.wording import counted, listed
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records
from cdsift.formats.table_writer import MISSING, Cells, choice_cells, number_cells, text_cells
from cdsift.models.interface import POSITIVE, SCORE_DECIMALS, Model, ScoredStrand, Scores
from cdsift.models.record_tables import RECORDS, Description, write_record_table
from cdsift.models.registry import BUNDLED, load_model

_SUSPICIOUS_SHARE = 0.05
"""If more of the coding records than this have one doubtful stop codon, the summary questions the genetic code."""
_DOUBTFUL = "doubtful stop "


def _fasta(headers: Iterable[str], texts: Iterable[str]) -> bytes:
    return "".join([f">{header}\n{text}\n" for header, text in zip(headers, texts, strict=True)]).encode()


def _coding_fasta(records: Records, scores: Scores) -> bytes:
    rows = np.flatnonzero(scores.call == POSITIVE)
    return _fasta([records.headers[row] for row in rows.tolist()], records.sequences[rows].texts())


def _protein_fasta(records: Records, scores: Scores, code: GeneticCode) -> bytes:
    assert scores.spans is not None
    rows = np.flatnonzero(scores.call == POSITIVE)
    ids = records.ids
    remarks = [f" doubtful_stop={codon}" if codon else "" for codon in CODON_NAMES.tolist()]
    headers = [
        f"{ids[row]} start={start + 1} end={end} strand={'+' if strand > 0 else '-'}{remarks[doubtful_stop]}"
        for row, start, end, strand, doubtful_stop in zip(
            rows.tolist(),
            scores.spans.starts[rows].tolist(),
            scores.spans.ends[rows].tolist(),
            scores.strand[rows].tolist(),
            scores.spans.doubtful_stops[rows].tolist(),
            strict=True,
        )
    ]
    return _fasta(headers, proteins_of(records.sequences, scores, rows, code))


@dataclass(frozen=True)
class Extracts:
    """FASTA files of the records that are called coding."""

    records: PathLike | None = None
    proteins: PathLike | None = None

    @property
    def paths(self) -> list[PathLike]:
        return [path for path in (self.records, self.proteins) if path]

    def contents(self, records: Records, scores: Scores, code: GeneticCode) -> list[bytes]:
        """Return what one batch adds to each of `paths`."""
        contents = []
        if self.records:
            contents.append(_coding_fasta(records, scores))
        if self.proteins:
            contents.append(_protein_fasta(records, scores, code))
        return contents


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


def _column_names(models: Sequence[Model], scores_only: bool) -> list[str]:
    names = []
    for model, title in zip(models, _distinct_titles(models), strict=True):
        own = ["score"]
        if not scores_only:
            own += ["call", "strand", "frame"]
            if model.finds_stretches:
                own += ["probability", "start", "end"]
        names += own if len(models) == 1 else [f"{name}:{title}" for name in own]
    return names


def _cells(models: Sequence[Model], results: Sequence[Scores], scores_only: bool) -> list[Cells]:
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
        if scores.spans is not None and scores.probability is not None:
            is_scored = ~np.isnan(scores.score)
            cells += [
                number_cells(scores.probability, SCORE_DECIMALS),
                number_cells(np.where(is_scored, scores.spans.starts + 1, np.nan)),
                number_cells(np.where(is_scored, scores.spans.ends, np.nan)),
            ]
    return cells


def _count(model: Model, scores: Scores) -> Counter[str]:
    """Each call, and each doubtful stop codon."""
    counts: Counter[str] = Counter()
    for name, count in zip(model.call_names, np.bincount(scores.call, minlength=3).tolist(), strict=True):
        counts[name] += count
    if scores.spans is not None:
        by_codon = np.bincount(
            scores.spans.doubtful_stops[scores.call == POSITIVE], minlength=len(CODON_NAMES)
        )
        counts.update({_DOUBTFUL + codon: int(by_codon[index]) for index, codon in enumerate(CODONS)})
    return counts


def _summary(models: Sequence[Model], counts: Counter[str], code: GeneticCode) -> str:
    summary = f"scored {counted(counts[RECORDS], 'sequence')}"
    if len(models) > 1:
        return f"{summary} with {len(models)} models"
    calls = Counter({name: counts[name] for name in models[0].call_names if counts[name]})
    if calls:
        summary += f": {listed(calls)}"
    codon = max(CODONS, key=lambda codon: counts[_DOUBTFUL + codon])
    doubtful = counts[_DOUBTFUL + codon]
    if doubtful > _SUSPICIOUS_SHARE * counts[models[0].call_names[POSITIVE]]:
        summary += (
            f"; in {doubtful:,} the CDS is cut at a {codon} beyond which the frame still looks coding"
            f" (if {codon} is no stop in this organism, --genetic-code {code.number} is wrong)"
        )
    return summary


def write_scores(
    sequences: PathLike,
    output: PathLike,
    model_paths: Sequence[PathLike] = (),
    strand: ScoredStrand = "both",
    scores_only: bool = False,
    threads: int = 1,
    extracts: Extracts = Extracts(),
    genetic_code: int = STANDARD.number,
) -> str:
    """Write a table with a row for each record of the file `sequences`, and return a one-line summary.

    With no `model_paths`, the bundled model is used. Raises InputError for a damaged input or model, and
    UsageError for an unknown genetic code or for extracts that the models cannot give.
    """
    code = GeneticCode.numbered(genetic_code)
    models = [load_model(path) for path in model_paths or [BUNDLED]]
    if extracts.paths and len(models) > 1:
        raise UsageError("--coding-fasta and --proteins need a single model")
    if extracts.proteins:
        require_proteins(models[0])

    def describe(records: Records) -> Description:
        results = score_batch(models, records.sequences, strand, code)
        cells = _cells(models, results, scores_only)
        return Description(cells, _count(models[0], results[0]), extracts.contents(records, results[0], code))

    names = _column_names(models, scores_only)
    width = 2 * max(model.width for model in models) + 4 * len(names)  # for both strands, and the cells
    title = models[0].title if len(models) == 1 else None
    with Outputs([sequences, *model_paths]) as outputs:
        streams = [outputs.open(path) for path in (output, *extracts.paths)]
        counts = write_record_table(sequences, streams, names, describe, width, threads, title)
    return _summary(models, counts, code)
