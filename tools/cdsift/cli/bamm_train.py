import os
from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.datasets.folds import FoldPlan
from cdsift.papers.bamm import scheme_choices as choices
from cdsift.papers.bamm.files import write_markov
from cdsift.papers.training_files import TrainingJob


def _may_be_fasta(path: Path) -> bool:
    return str(path) == "-" or (path.exists() and path.suffix not in (".yaml", ".yml"))


@tool(
    "bamm-train",
    "bamm-train segments.fa -o model.json --scheme ba4",
    "bamm-train segments.fa -o bamm.json --scores bamm_cv.tsv --order 5 --scheme ba2:10 gt dup my_scheme.yaml",
)
def app(
    labelled: options.LabelledArgument,
    output: options.ModelOutput,
    scheme: Annotated[
        list[str],
        typer.Option(
            metavar="NAME_OR_FILE...",
            help=f"Scheme files, or any of {', '.join(choices.NAMES)}. Add :N for an order of its own.",
        ),
    ],
    more_schemes: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    order: Annotated[
        int,
        typer.Option(
            min=0, max=limits.MAX_BINARY_ORDER, metavar="N", help="How many symbols a chain looks back."
        ),
    ] = choices.DEFAULT_ORDER,
    window: Annotated[
        int,
        typer.Option(
            min=1, max=limits.MAX_SCHEME_WINDOW, metavar="BP", help="The bases that dup and yr compare."
        ),
    ] = choices.DEFAULT_WINDOW,
    step: Annotated[
        int,
        typer.Option(
            min=1, max=limits.MAX_SCHEME_WINDOW, metavar="BP", help="How far dup and yr move each time."
        ),
    ] = choices.DEFAULT_STEP,
    scores: options.CrossValidationScores = None,
    classes: options.ClassPair = None,
    name: options.ModelName = None,
    folds: options.Folds = FoldPlan.folds,
    seed: options.Seed = FoldPlan.seed,
    threads: options.Threads = 1,
) -> str:
    """Train and cross-validate Markov chains on abstracted or plain sequence."""
    # Words after the first scheme arrive as arguments, so a FASTA that follows them comes last, not first.
    if more_schemes and _may_be_fasta(Path(more_schemes[-1])) and not _may_be_fasta(labelled):
        more_schemes.insert(0, str(labelled))
        labelled = Path(more_schemes.pop())
    texts: list[str] = []
    for text in [*scheme, *(more_schemes or ())]:
        texts += [text] if os.path.exists(text) else text.split(",")  # noqa: PTH110 (Path raises on a long list)
    job = TrainingJob(output, scores, FoldPlan(folds, seed), options.words(classes), name, threads)
    chosen = [choices.choose_scheme(text, order, window, step) for text in texts]
    return write_markov(labelled, chosen, job, choices.scheme_files(texts))
