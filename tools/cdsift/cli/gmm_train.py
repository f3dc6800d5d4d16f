from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.datasets.folds import FoldPlan
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.training_files import TrainingJob, write_feature_model


@tool("gmm-train", "gmm-train profiles.tsv -o model.json --scores cv.tsv")
def app(
    tables: options.TablesArgument,
    output: options.ModelOutput,
    scores: options.CrossValidationScores = None,
    components: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_COMPONENTS,
            metavar="N",
            help="Gaussians in each mixture.",
            show_default="chosen by BIC",
        ),
    ] = None,
    max_components: Annotated[
        int, typer.Option(min=1, max=limits.MAX_COMPONENTS, metavar="N", help="The most that BIC may choose.")
    ] = MixtureSettings.most_components,
    base_model: options.BaseModels = None,
    classes: options.ClassPair = None,
    name: options.ModelName = None,
    folds: options.Folds = FoldPlan.folds,
    seed: options.Seed = FoldPlan.seed,
    threads: options.Threads = 1,
) -> str:
    """Train and cross-validate one Gaussian mixture a class on feature tables."""
    job = TrainingJob(output, scores, FoldPlan(folds, seed), options.words(classes), name, threads)
    return write_feature_model(
        tables, MixtureSettings(components, max_components, seed), job, base_model or ()
    )
