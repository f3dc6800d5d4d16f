from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.datasets.folds import FoldPlan
from cdsift.papers.classifiers.svm import DEFAULT_COSTS, ClassifierName, Kernel, SvmSettings
from cdsift.papers.training_files import TrainingJob, write_feature_model


@tool(
    "svm-train",
    "svm-train profiles.tsv -o model.json --scores cv.tsv",
    "svm-train bamm_cv.tsv ami.tsv -o stack.json --kernel poly --base-model bamm.json",
)
def app(
    tables: options.TablesArgument,
    output: options.ModelOutput,
    scores: options.CrossValidationScores = None,
    classifier: Annotated[
        ClassifierName, typer.Option(help="A support vector machine, or the nearer of the class centroids.")
    ] = SvmSettings.classifier,
    kernel: Annotated[
        Kernel, typer.Option(help="poly is a normalised cubic kernel, for stacking the scores of bamm-train.")
    ] = SvmSettings.kernel,
    cost: Annotated[
        float | None,
        typer.Option(
            metavar="C",
            help="The SVM's penalty for errors.",
            show_default="{linear} linear, {poly} poly".format_map(DEFAULT_COSTS),
        ),
    ] = None,
    best: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="K",
            help="Keep only the best K of the chains and profiles, chosen inside each fold.",
        ),
    ] = None,
    base_model: options.BaseModels = None,
    classes: options.ClassPair = None,
    name: options.ModelName = None,
    folds: options.Folds = FoldPlan.folds,
    seed: options.Seed = FoldPlan.seed,
    threads: options.Threads = 1,
) -> str:
    """Train and cross-validate a classifier on feature tables."""
    job = TrainingJob(output, scores, FoldPlan(folds, seed), options.words(classes), name, threads)
    return write_feature_model(tables, SvmSettings(classifier, kernel, cost, best), job, base_model or ())
