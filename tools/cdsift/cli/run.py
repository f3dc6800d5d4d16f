from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool


@tool("run", "cdsift run experiment.yaml -o results --threads 4")
def app(
    experiment: Annotated[
        Path, typer.Argument(metavar="EXPERIMENT.yaml", help="What to run, and on which genomes.")
    ],
    output: options.FolderOutput,
    threads: options.Threads = 1,
) -> str:
    """Run an experiment on this machine, from genomes to a report."""
    from cdsift.papers.runner import run_experiment  # matplotlib would make --help slow

    return run_experiment(experiment, output, threads)
