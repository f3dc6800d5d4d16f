"""coding-score: read records, score them as `calls.score` does, and write the table and the extracts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cdsift.calling.calls import (
    AUTO,
    CodeLike,
    GeneSummary,
    require_proteins,
    score_batch,
    stated_code,
    survey,
)
from cdsift.calling.cds import Expectations
from cdsift.calling.code_choice import INFERRED
from cdsift.calling.gff import format_gff3
from cdsift.calling.proteins import coding_sequences_of, format_fasta, proteins_of
from cdsift.calling.transcript_records import TranscriptRecords, in_batches
from cdsift.core.errors import UsageError
from cdsift.core.gene_columns import PARTIAL_NAMES
from cdsift.core.genetic_code import BACTERIAL, CODONS, TABLE_NUMBERS, GeneticCode
from cdsift.core.wording import counted, listed
from cdsift.datasets.spliced_transcripts import SplicedTranscripts
from cdsift.formats.genes import GFF3_HEADER
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.records import Records
from cdsift.formats.sequences import read_genome_batches, read_records
from cdsift.formats.table_writer import MISSING, Cells, choice_cells, number_cells, text_cells
from cdsift.models.interface import POSITIVE, SCORE_DECIMALS, Model, ScoredStrand, Scores
from cdsift.models.record_tables import RECORDS, Description, write_record_table
from cdsift.models.registry import BUNDLED, load_model
from cdsift.models.workspace import batch_size

_SUSPICIOUS_SHARE = 0.05
"""If more of the coding records than this have one doubtful stop codon, the summary questions the genetic code."""
_DOUBTFUL = "doubtful stop "
_CODE = "genetic code "
_GENES = "all genes"
_CODE_CELLS = [MISSING, *map(str, range(1, max(TABLE_NUMBERS) + 1))]


def _fasta(headers: Iterable[str], texts: Iterable[str]) -> bytes:
    return "".join([f">{header}\n{text}\n" for header, text in zip(headers, texts, strict=True)]).encode()


def _coding_fasta(records: Records, scores: Scores) -> bytes:
    rows = np.flatnonzero(scores.call == POSITIVE)
    return _fasta([records.headers[row] for row in rows.tolist()], records.sequences[rows].texts())


@dataclass(frozen=True)
class Extracts:
    """Files of the records that are called coding, and of their genes."""

    records: PathLike | None = None
    proteins: PathLike | None = None
    cds: PathLike | None = None
    gff: PathLike | None = None

    @property
    def paths(self) -> list[PathLike]:
        """The GFF3 comes last."""
        return [path for path in (self.records, self.proteins, self.cds, self.gff) if path]

    @property
    def needs_genes(self) -> bool:
        return bool(self.proteins or self.cds or self.gff)

    def contents(self, records: Records, scores: Scores) -> list[bytes]:
        """Return what one batch adds to each of `paths`."""
        contents = [_coding_fasta(records, scores)] if self.records else []
        if (genes := scores.genes) is not None:
            if self.proteins:
                contents.append(format_fasta(records, genes, proteins_of(records.sequences, genes)))
            if self.cds:
                contents.append(format_fasta(records, genes, coding_sequences_of(records.sequences, genes)))
            if self.gff:
                contents.append(format_gff3(records, genes))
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
        if scores.stretches is not None and scores.probability is not None:
            is_scored = ~np.isnan(scores.score)
            cells += [
                number_cells(scores.probability, SCORE_DECIMALS),
                number_cells(np.where(is_scored, scores.stretches.starts + 1, np.nan)),
                number_cells(np.where(is_scored, scores.stretches.ends, np.nan)),
            ]
    return cells


def _gene_column_names(models: Sequence[Model]) -> list[str]:
    return [
        name if len(models) == 1 else f"{name}:{title}"
        for model, title in zip(models, _distinct_titles(models), strict=True)
        if model.finds_stretches
        for name in ("partial", "genes", "genetic_code")
    ]


def _gene_cells(results: Sequence[Scores]) -> list[Cells]:
    cells = []
    for of_genes in (GeneSummary.of(scores) for scores in results if scores.genes is not None):
        cells += [
            choice_cells(of_genes.partial, [*PARTIAL_NAMES, MISSING]),
            number_cells(of_genes.counts),
            choice_cells(of_genes.code_numbers, _CODE_CELLS),
        ]
    return cells


def _count(model: Model, scores: Scores) -> Counter[str]:
    """Each call, the genes, and the records of each genetic code and of each doubtful stop codon."""
    counts: Counter[str] = Counter()
    for name, count in zip(model.call_names, np.bincount(scores.call, minlength=3).tolist(), strict=True):
        counts[name] += count
    if (genes := scores.genes) is not None:
        is_main = genes.is_main
        counts[_GENES] = len(genes)
        by_codon = np.bincount(genes.doubtful_stops[is_main], minlength=len(CODONS)).tolist()
        counts.update({_DOUBTFUL + codon: count for codon, count in zip(CODONS, by_codon, strict=False)})
        by_code = np.bincount(genes.code_numbers[is_main]).tolist()
        counts.update({f"{_CODE}{number}": count for number, count in enumerate(by_code)})
    return counts


def _code_remarks(counts: Counter[str], coding: int, stated: GeneticCode | None) -> str:
    """What was inferred of the genetic code, and what speaks against the one that was used."""
    remarks = ""
    inferred = {code: count for code in (*INFERRED, BACTERIAL) if (count := counts[f"{_CODE}{code.number}"])}
    if inferred and not stated:
        uses = ", ".join(f"{code.number} for {count:,}" for code, count in inferred.items())
        remarks += f"; inferred genetic code {uses}"
        if INFERRED[0] in inferred:
            remarks += (
                " (4 stands for any code in which TGA is no stop; for mitochondria give --genetic-code)"
            )
    codon = max(CODONS, key=lambda codon: counts[_DOUBTFUL + codon])
    doubtful = counts[_DOUBTFUL + codon]
    if doubtful > _SUSPICIOUS_SHARE * coding:
        advice = f"--genetic-code {stated.number} is wrong" if stated else "give its --genetic-code"
        remarks += (
            f"; in {doubtful:,} the CDS is cut at a {codon} beyond which the frame still looks coding"
            f" (if {codon} is no stop in this organism, {advice})"
        )
    return remarks


def _summary(models: Sequence[Model], counts: Counter[str], stated: GeneticCode | None) -> str:
    summary = f"scored {counted(counts[RECORDS], 'sequence')}"
    if len(models) > 1:
        return f"{summary} with {len(models)} models"
    calls = Counter({name: counts[name] for name in models[0].call_names if counts[name]})
    if calls:
        summary += f": {listed(calls)}"
    coding = counts[models[0].call_names[POSITIVE]]
    if counts[_GENES] > coding:
        summary += f"; {counts[_GENES]:,} CDS in all"
    return summary + _code_remarks(counts, coding, stated)


def _strand_of(records: Records, strand: ScoredStrand) -> ScoredStrand:
    """A transcript's strand is known if, and only if, its annotation gives one."""
    if not isinstance(records, TranscriptRecords) or (records.is_stranded and strand == "given"):
        return strand
    return "forward" if records.is_stranded else "both"


def write_scores(
    sequences: PathLike,
    output: PathLike,
    model_paths: Sequence[PathLike] = (),
    strand: ScoredStrand = "both",
    scores_only: bool = False,
    threads: int = 1,
    extracts: Extracts = Extracts(),
    genetic_code: CodeLike = AUTO,
    transcripts: PathLike | None = None,
) -> str:
    """Write a table with a row for each record of the file `sequences`, and return a one-line summary.

    With `transcripts`, a GTF or GFF3 file, `sequences` is its genome, and the records are spliced from that.
    With no `model_paths`, the bundled model is used. Raises InputError for a damaged input or model, and
    UsageError for an unknown genetic code or for extracts that the models cannot give.
    """
    stated = stated_code(genetic_code)
    models = [load_model(path) for path in model_paths or [BUNDLED]]
    if extracts.paths and len(models) > 1:
        raise UsageError("--coding-fasta, --proteins, --cds and --gff need a single model")
    if extracts.needs_genes:
        require_proteins(models[0])
    expected = Expectations()

    def surveyed(batches: Iterator[Records]) -> Iterator[Records]:
        nonlocal expected
        for first in islice(batches, 1):
            expected = survey(models, first.sequences, _strand_of(first, strand), stated)
            yield first
            del first  # which may be a chromosome
        yield from batches

    def describe(records: Records) -> Description:
        results = score_batch(models, records.sequences, _strand_of(records, strand), expected)
        return Description(
            _cells(models, results, scores_only),
            _count(models[0], results[0]),
            extracts.contents(records, results[0]),
            [] if scores_only else _gene_cells(results),
        )

    names = _column_names(models, scores_only)
    last_names = [] if scores_only else _gene_column_names(models)
    width = 2 * max(model.width for model in models) + 4 * len(names)  # for both strands, and the cells
    title = models[0].title if len(models) == 1 else None
    with Outputs([sequences, *model_paths, *filter(None, [transcripts])]) as outputs:
        streams = [outputs.open(path) for path in (output, *extracts.paths)]
        if extracts.gff:
            streams[-1].write(GFF3_HEADER)
        spliced = SplicedTranscripts(sequences, transcripts) if transcripts else None
        if spliced:
            batches = in_batches(spliced, batch_size(width))
        else:  # coordinates need names that are unique
            batches = read_genome_batches(sequences) if extracts.gff else read_records(sequences)
        counts = write_record_table(
            surveyed(batches), streams, names, describe, width, threads, title, last_names=last_names
        )
    summary = _summary(models, counts, stated)
    for reason, count in spliced.left_out.items() if spliced else ():
        summary += f"; left out {counted(count, 'transcript')} {reason}"
    return summary
