from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.papers.ar.autoregressive import Autoregression, Mapping
from cdsift.papers.columns import SIGNAL_FEATURES, signal_features
from cdsift.papers.profile_files import write_profiles
from cdsift.papers.sliding import SlidingWindow


@tool(
    "profile-ar",
    "profile-ar fragments.fa -o profiles.tsv",
    "profile-ar genes.fa -o windows.tsv --window 351 --step 3 --features hybrid",
)
def app(
    sequences: options.SequencesArgument,
    output: options.TableOutput,
    features: Annotated[
        str,
        typer.Option(
            metavar="LIST",
            help="Any of ar, sc, pwsr, amdf and hybrid (the last three together), with commas.",
        ),
    ] = ",".join(SIGNAL_FEATURES),
    mapping: Annotated[
        Mapping, typer.Option(help="How bases become numbers, for ar.")
    ] = Autoregression.mapping,
    order: Annotated[
        int,
        typer.Option(min=1, max=limits.MAX_AR_ORDER, metavar="N", help="How many bases ar predicts from."),
    ] = Autoregression.order,
    window: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_WINDOW,
            metavar="BP",
            help="Write a row for each sliding window of this length.",
            show_default="whole sequences",
        ),
    ] = None,
    step: Annotated[
        int,
        typer.Option(min=1, max=limits.MAX_WINDOW, metavar="BP", help="How far the window moves each time."),
    ] = SlidingWindow.step,
    model: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Add PWSR itself, with the phase and weights that this model learned."
        ),
    ] = None,
    threads: options.Threads = 1,
) -> str:
    """Compute autoregressive and period-3 features of sequences."""
    sets = signal_features(options.words(features), Autoregression(mapping, order))
    return write_profiles(sequences, output, sets, threads, SlidingWindow.if_wanted(window, step), model)
