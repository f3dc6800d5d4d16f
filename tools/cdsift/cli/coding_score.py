from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.steps.scoring import Strand, write_scores


@tool("coding-score", "coding-score reads.fastq.gz -o scores.tsv --model model.json")
def app(
    sequences: options.SequencesArgument,
    output: options.TableOutput,
    model: Annotated[
        list[Path], typer.Option(metavar="FILE", help="A model file. Repeat it to apply several.")
    ],
    strand: Annotated[
        Strand, typer.Option(help="Use forward only if the sequences are known to be on the sense strand.")
    ] = "both",
    scores_only: Annotated[
        bool,
        typer.Option("--scores-only", help="Write only the scores, which keeps many models' table small."),
    ] = False,
    threads: options.Threads = 1,
) -> str:
    """Score sequences as coding or non-coding."""
    return write_scores(sequences, output, model, strand, scores_only, threads)
