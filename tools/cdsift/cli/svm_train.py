from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.models.feature_model import FoldPlan
from cdsift.models.svm import LINEAR_COST, ClassifierName, SvmSettings
from cdsift.steps.training import write_svm


@tool("svm-train", "svm-train profiles.tsv -o model.json --scores cv.tsv")
def app(
    tables: Annotated[
        list[Path],
        typer.Argument(metavar="TABLE...", help="Labelled feature tables. Several are joined on id."),
    ],
    output: options.ModelOutput,
    scores: options.CrossValidationScores = None,
    classifier: Annotated[
        ClassifierName, typer.Option(help="A support vector machine, or the nearer of the class centroids.")
    ] = SvmSettings.classifier,
    cost: Annotated[
        float | None,
        typer.Option(metavar="C", help="The SVM's penalty for errors.", show_default=str(LINEAR_COST)),
    ] = None,
    classes: options.ClassPair = None,
    name: options.ModelName = None,
    folds: options.Folds = FoldPlan.folds,
    seed: options.Seed = FoldPlan.seed,
    threads: options.Threads = 1,
) -> str:
    """Train and cross-validate a classifier on feature tables."""
    settings, plan = SvmSettings(classifier, cost), FoldPlan(folds, seed)
    return write_svm(tables, output, scores, settings, plan, options.words(classes), name, threads)
