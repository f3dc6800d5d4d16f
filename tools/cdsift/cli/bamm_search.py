from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.papers.bamm.files import write_scheme
from cdsift.papers.bamm.scheme_search import SearchMethod, SearchSettings


@tool("bamm-search", "bamm-search segments.fa -o scheme.yaml --level 4")
def app(
    labelled: options.LabelledArgument,
    output: Annotated[Path, options.output("The scheme file to write.")],
    level: Annotated[
        int, typer.Option(min=1, max=limits.MAX_LEVEL, metavar="N", help="How many bases become one bit.")
    ] = SearchSettings.level,
    order: Annotated[
        int,
        typer.Option(
            min=0, max=limits.MAX_SEARCH_ORDER, metavar="N", help="How many symbols a chain looks back."
        ),
    ] = SearchSettings.order,
    method: Annotated[
        SearchMethod,
        typer.Option(
            help="auto is exhaustive at levels 1 and 2, a particle swarm at 3, and hill climbing at 4."
        ),
    ] = SearchSettings.method,
    restarts: Annotated[
        int, typer.Option(min=1, max=limits.MAX_RESTARTS, metavar="N", help="Independent swarms or climbs.")
    ] = SearchSettings.restarts,
    time_budget: Annotated[
        float,
        typer.Option(min=0, metavar="SECONDS", help="Stop after this long, with the best scheme so far."),
    ] = SearchSettings.time_budget,
    classes: options.ClassPair = None,
    name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The scheme's name in tables and reports.")
    ] = None,
    seed: options.Seed = SearchSettings.seed,
    threads: options.Threads = 1,
) -> str:
    """Find the binary abstraction scheme that best tells two classes apart."""
    settings = SearchSettings(level, order, method, restarts, time_budget, seed, name)
    return write_scheme(labelled, output, settings, options.words(classes), threads)
