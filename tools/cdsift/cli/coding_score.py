from pathlib import Path
from typing import Annotated

import typer

from cdsift.calling.scoring import Extracts, GeneticCode, write_scores
from cdsift.cli import options
from cdsift.cli.tool import tool


@tool(
    "coding-score",
    "coding-score reads.fastq.gz -o calls.tsv",
    "coding-score transcripts.fa -o calls.tsv --proteins proteins.faa",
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
    strand: options.Strands = "both",
    coding_fasta: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the records called coding.")
    ] = None,
    proteins: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write their coding stretches, translated.")
    ] = None,
    genetic_code: Annotated[
        GeneticCode,
        typer.Option(
            help="For translating, and for where a stretch ends: 1 and 11 stop at TGA, and 4 reads it as W."
        ),
    ] = "1",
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
        Extracts(coding_fasta, proteins, int(genetic_code)),
    )
