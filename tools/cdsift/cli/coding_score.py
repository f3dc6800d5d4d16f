from pathlib import Path
from typing import Annotated

import typer

from cdsift.calling.calls import AUTO
from cdsift.calling.scoring import Extracts, write_scores
from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.models.interface import ScoredStrand


@tool(
    "coding-score",
    "coding-score reads.fastq.gz -o calls.tsv",
    "coding-score transcripts.fa -o calls.tsv --proteins proteins.faa",
    "coding-score genome.fa --transcripts stringtie.gtf -o calls.tsv --gff genes.gff3",
    "coding-score fragments.fa -o scores.tsv --model mine.json",
)
def app(
    sequences: options.SequencesArgument,
    output: options.TableOutput,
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
    coding_fasta: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the records called coding.")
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
            " 4 for Mycoplasma, 2 for vertebrates' mitochondria. It changes no score.",
        ),
    ] = AUTO,
    scores_only: Annotated[
        bool,
        typer.Option("--scores-only", help="Write only the scores, which keeps many models' table small."),
    ] = False,
    threads: options.Threads = 1,
) -> str:
    """Score sequences as coding or non-coding."""
    return write_scores(
        sequences,
        output,
        model or (),
        strand,
        scores_only,
        threads,
        Extracts(coding_fasta, proteins, cds, gff),
        genetic_code,
        transcripts,
    )
