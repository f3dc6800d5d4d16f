import json
from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core.errors import UsageError


@tool(
    "run",
    "cdsift run experiment.yaml -o results --threads 4",
    "cdsift run experiment.yaml --show-settings",
)
def app(
    experiment: Annotated[
        Path, typer.Argument(metavar="EXPERIMENT.yaml", help="What to run, and on which genomes.")
    ],
    output: Annotated[Path | None, options.output("The folder to write to.", "DIR")] = None,
    show_settings: Annotated[
        bool,
        typer.Option(
            "--show-settings", help="Only print the settings as JSON, with every default filled in."
        ),
    ] = False,
    threads: options.Threads = 1,
) -> str:
    """Run an experiment on this machine, from genomes to a report."""
    from cdsift.papers.runner import read_experiment, run_experiment  # matplotlib would make --help slow

    if show_settings:
        typer.echo(json.dumps(read_experiment(experiment).settings, default=str))
        return "the settings are valid; nothing was run"
    if output is None:
        raise UsageError("name the folder to write to with -o, or give --show-settings")
    return run_experiment(experiment, output, threads)
