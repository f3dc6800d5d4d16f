from pathlib import Path
from typing import Annotated

import typer

from cdsift.calling.extracts import Extracts
from cdsift.calling.scoring import ScoreJob, write_scores
from cdsift.calling.verdicts import AUTO, EVEN
from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.models.interface import ScoredStrand


@tool(
    "coding-score",
    "coding-score reads.fastq.gz -o calls.tsv",
    "coding-score r1.fq.gz --mates r2.fq.gz -o calls.tsv --prior auto --kept k1.fq.gz --kept-mates k2.fq.gz",
    "coding-score transcripts.fa -o calls.tsv --proteins proteins.faa",
    "coding-score genome.fa --transcripts stringtie.gtf -o calls.tsv --gff genes.gff3",
    "coding-score fragments.fa -o scores.tsv --model mine.json",
)
def app(
    sequences: options.SequencesArgument,
    output: options.TableOutput,
    mates: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The second reads of pairs, which are scored together. Pairs in one file need no option.",
        ),
    ] = None,
    prior: Annotated[
        str,
        typer.Option(
            metavar="P|auto",
            help="The share of records that code, or auto to estimate it. It moves probability and call, not score.",
        ),
    ] = str(EVEN),
    model: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A model file. Repeat it to apply several.", show_default="the bundled model"
        ),
    ] = None,
    strand: Annotated[
        ScoredStrand,
        typer.Option(
            help="Where genes may lie. forward, for stranded data, counts one on the other strand against a record;"
            " given ignores the other strand, as the papers do."
        ),
    ] = "both",
    kept: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the records called coding, in the input's own format."),
    ] = None,
    discarded: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write all the others.")] = None,
    kept_mates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the second reads, or else --kept holds both.")
    ] = None,
    discarded_mates: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Likewise for --discarded.")
    ] = None,
    coding_fasta: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the records called coding, as FASTA.")
    ] = None,
    proteins: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write their proteins.")] = None,
    cds: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write their coding sequences.")
    ] = None,
    gff: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write their genes, as GFF3.")] = None,
    transcripts: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Score the transcripts of this GTF or GFF3 file. SEQUENCES is then its genome, to which --gff refers.",
        ),
    ] = None,
    genetic_code: Annotated[
        str,
        typer.Option(
            metavar="auto|N",
            help="The NCBI table by which a CDS starts, stops and is translated: 11 for bacteria and archaea,"
            " 4 for Mycoplasma, 2 for vertebrates' mitochondria.",
        ),
    ] = AUTO,
    multiqc: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the coding share for MultiQC, which looks for *_mqc.json."
        ),
    ] = None,
    sample: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The sample's name there.", show_default="that of its file"),
    ] = None,
    scores_only: Annotated[
        bool,
        typer.Option("--scores-only", help="Write only the scores, which keeps many models' table small."),
    ] = False,
    threads: options.Threads = 1,
) -> str:
    """Score sequences as coding or non-coding."""
    job = ScoreJob(
        sequences,
        output,
        Extracts(coding_fasta, proteins, cds, gff, kept, kept_mates, discarded, discarded_mates),
        mates=mates,
        transcripts=transcripts,
        models=tuple(model or ()),
        strand=strand,
        genetic_code=genetic_code,
        prior=prior,
        scores_only=scores_only,
        multiqc=multiqc,
        sample=sample,
        threads=threads,
    )
    return write_scores(job)
