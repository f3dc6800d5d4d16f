from pathlib import Path
from typing import Annotated

import typer

from cdsift.calling.training.files import write_frame_model
from cdsift.calling.training.train import FEWEST_EXAMPLES, FrameSettings
from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits


@tool("frame-train", "frame-train yeast.parents.fa fly.parents.fa -o model.json")
def app(
    parents: Annotated[
        list[Path],
        typer.Argument(
            metavar="PARENTS...", help="Labelled FASTA from gtf-to-parents, of one species or many."
        ),
    ],
    output: options.ModelOutput,
    examples: Annotated[
        int,
        typer.Option(
            min=FEWEST_EXAMPLES,
            max=limits.MAX_FRAME_EXAMPLES,
            metavar="N",
            help="Windows to draw for each epoch.",
        ),
    ] = FrameSettings.examples,
    epochs: Annotated[
        int, typer.Option(min=1, max=limits.MAX_EPOCHS, metavar="N", help="Rounds of training.")
    ] = FrameSettings.epochs,
    name: options.ModelName = None,
    seed: options.Seed = FrameSettings.seed,
    threads: options.Threads = 1,
) -> str:
    """Train a frame-aware model, like the bundled one, on your own species."""
    return write_frame_model(parents, output, FrameSettings(examples, epochs, seed), name, threads)
