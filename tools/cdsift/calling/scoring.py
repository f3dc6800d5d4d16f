"""coding-score: read records, score them as `calls.score` does, and write the table and the extracts."""

import os
import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cdsift.calling.calls import (
    CodeLike,
    histogram_of,
    require_log_odds,
    require_proteins,
    score_batch,
    stated_code,
    survey,
)
from cdsift.calling.cds import Expectations
from cdsift.calling.extracts import Extracts, ExtractWriter
from cdsift.calling.prior import estimate_coding_share
from cdsift.calling.score_table import cells_of, column_names, last_cells_of, last_column_names
from cdsift.calling.summary import Totals
from cdsift.calling.transcript_records import TranscriptRecords, in_batches
from cdsift.calling.verdicts import AUTO, EVEN, Prior, prior_from, stated_prior
from cdsift.core.arrays import Ints
from cdsift.core.errors import UsageError
from cdsift.core.parallel import map_threads
from cdsift.core.wording import counted
from cdsift.datasets.spliced_transcripts import SplicedTranscripts
from cdsift.formats.inputs import PathLike, rereadable, text_of
from cdsift.formats.outputs import Outputs
from cdsift.formats.pairs import read_pairs
from cdsift.formats.record_columns import read_batches
from cdsift.formats.records import RecordFormat, Records, peeked
from cdsift.formats.sequences import with_unique_names
from cdsift.models.interface import Model, ScoredStrand
from cdsift.models.record_tables import Description, write_record_table
from cdsift.models.registry import BUNDLED, load_model
from cdsift.models.workspace import batch_size

_ENDINGS = re.compile(
    r"(\.(fa|fas|fasta|fna|fq|fastq|bam|gtf|gff3?))?(\.(gz|bgz|bz2|xz|zst))?$", re.IGNORECASE
)


@dataclass(frozen=True)
class ScoreJob:
    sequences: PathLike
    output: PathLike
    extracts: Extracts = Extracts()
    mates: PathLike | None = None
    transcripts: PathLike | None = None
    """A GTF or GFF3 file. `sequences` is then its genome, from which the records are spliced."""
    models: tuple[PathLike, ...] = ()
    """With none, the bundled one."""
    strand: ScoredStrand = "both"
    genetic_code: CodeLike = AUTO
    prior: Prior = EVEN
    scores_only: bool = False
    multiqc: PathLike | None = None
    sample: str | None = None
    """Its name for MultiQC. By default, that of its file."""
    threads: int = 1

    def __post_init__(self) -> None:
        extracts = self.extracts
        if self.mates and self.transcripts:
            raise UsageError("--mates is for reads, and --transcripts for a genome; give only one")
        if self.mates and os.path.realpath(self.mates) == os.path.realpath(self.sequences):
            raise UsageError(
                "--mates names the first file again; a file that holds both mates needs no option"
            )
        for name in ("kept", "discarded"):
            if f"{name}_mates" in extracts.paths and not (self.mates and name in extracts.paths):
                raise UsageError(
                    f"--{name}-mates needs --mates and --{name}; pairs from one file stay in one"
                )
        if self.sample and not self.multiqc:
            raise UsageError("--sample needs --multiqc")
        if len(self.models) > 1 and (extracts.paths or self.multiqc):
            option = next(iter(extracts.paths), "multiqc").replace("_", "-")
            raise UsageError(f"--{option} needs a single model")

    @property
    def sample_name(self) -> str:
        return self.sample or _ENDINGS.sub(
            "", text_of(Path(self.transcripts or self.sequences).name), count=1
        )


def _strand_of(records: Records, strand: ScoredStrand) -> ScoredStrand:
    """A transcript's strand is known if, and only if, its annotation gives one."""
    if not isinstance(records, TranscriptRecords) or (records.is_stranded and strand == "given"):
        return strand
    return "forward" if records.is_stranded else "both"


class _Sample:
    """One reading of a job's input."""

    def __init__(
        self, job: ScoreJob, models: list[Model], on_format: Callable[[RecordFormat], None] | None = None
    ) -> None:
        # For both strands, and the cells.
        self.width = 2 * max(model.width for model in models) + 4 * len(column_names(models, job.scores_only))
        self.spliced = SplicedTranscripts(job.sequences, job.transcripts) if job.transcripts else None
        if self.spliced:
            batches = in_batches(self.spliced, batch_size(self.width))
            if on_format:
                on_format(RecordFormat("FASTA"))
        else:
            batches = read_pairs(job.sequences, job.mates, on_format)
            if job.extracts.gff:
                batches = with_unique_names(batches, job.sequences, "for --gff")
        first, self.batches = peeked(batches)
        self.is_paired = first is not None and first.is_second_mate is not None
        self.expected = Expectations()
        if first:
            strand = "both" if self.is_paired else _strand_of(first, job.strand)
            self.expected = survey(models, first.sequences, strand, stated_code(job.genetic_code))


def _estimated_prior(job: ScoreJob, models: list[Model]) -> float:
    """It takes all the records, as a file may be sorted by anything."""
    sample = _Sample(job, models)

    def histogram(records: Records) -> Ints:
        strand = _strand_of(records, job.strand)
        return histogram_of(records, *score_batch(models, records, strand, sample.expected, with_genes=False))

    _, batches = read_batches(sample.batches, batch_size(sample.width))
    return prior_from(
        estimate_coding_share(sum(map_threads(histogram, batches, job.threads), Totals().histogram))
    )


def write_scores(job: ScoreJob) -> str:
    """Write a table with a row for each record, and the job's other files. Return a one-line summary.

    Raises InputError for a damaged input or model, and UsageError for an unknown genetic code, a bad prior, or
    outputs that the models cannot give.
    """
    stated = stated_code(job.genetic_code)
    prior = stated_prior(job.prior)
    models = [load_model(path) for path in job.models or [BUNDLED]]
    if job.extracts.needs_genes:
        require_proteins(models[0])
    if prior != EVEN:
        require_log_odds(models)

    with (
        Outputs([job.sequences, job.mates, job.transcripts, *job.models]) as outputs,
        ExitStack() as resources,
    ):
        table = outputs.open(job.output)
        multiqc = outputs.open(job.multiqc) if job.multiqc else None
        extracts = ExtractWriter(job.extracts, outputs, resources)
        if prior is None:
            inputs = {
                name: path for name in ("sequences", "mates", "transcripts") if (path := getattr(job, name))
            }
            copies: dict[str, Any] = {
                name: resources.enter_context(rereadable(path)) for name, path in inputs.items()
            }
            job = replace(job, sample=job.sample_name if multiqc else None, **copies)
            prior = _estimated_prior(job, models)
        sample = _Sample(job, models, extracts.begin if job.extracts.needs_originals else None)

        def describe(records: Records) -> Description[tuple[Totals, dict[str, Any]]]:
            results = score_batch(models, records, _strand_of(records, job.strand), sample.expected, prior)
            return Description(
                cells_of(models, results, job.scores_only),
                (Totals.of(records, results[0]), extracts.format(records, results[0])),
                [] if job.scores_only else last_cells_of(results, sample.is_paired),
            )

        totals = Totals()
        for own, contents in write_record_table(
            sample.batches,
            table,
            column_names(models, job.scores_only),
            describe,
            sample.width,
            job.threads,
            models[0].title if len(models) == 1 else None,
            last_names=[] if job.scores_only else last_column_names(models, sample.is_paired),
        ):
            totals += own
            extracts.write(contents)
        if multiqc:
            multiqc.write(totals.format_multiqc(job.sample_name))
    summary = totals.summary(models, stated, prior, sample.expected.noise)
    for reason, count in sample.spliced.left_out.items() if sample.spliced else ():
        summary += f"; left out {counted(count, 'transcript')} {reason}"
    return summary
