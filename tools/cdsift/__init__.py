"""Tell protein-coding from non-coding DNA, with no alignment, reading frame or related genome."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cdsift.core.errors import CdsiftError, InputError, UsageError
from cdsift.version import __version__

if TYPE_CHECKING:
    from cdsift.calling.calls import Calls, score, translate
    from cdsift.calling.training.calls import train_frame
    from cdsift.core.gene import Gene
    from cdsift.core.genetic_code import GeneticCode
    from cdsift.datasets.calls import fragments, parents, read_sequences, whole_segments
    from cdsift.datasets.labelled_records import Labelled
    from cdsift.evaluation.calls import evaluate, evaluate_genes
    from cdsift.genes.calls import FoundGenes, Region, find_genes, scan
    from cdsift.models.registry import load_model, save_model
    from cdsift.papers.ami.transformer import ProfileTransformer
    from cdsift.papers.calls import (
        bamm_search,
        bamm_train,
        gmm_train,
        profile_ar,
        profile_eami,
        profiles,
        run_experiment,
        svm_train,
        train,
        train_stack,
    )
    from cdsift.papers.report import write_report

__all__ = [
    "Calls",
    "CdsiftError",
    "FoundGenes",
    "Gene",
    "GeneticCode",
    "InputError",
    "Labelled",
    "ProfileTransformer",
    "Region",
    "UsageError",
    "__version__",
    "bamm_search",
    "bamm_train",
    "evaluate",
    "evaluate_genes",
    "find_genes",
    "fragments",
    "gmm_train",
    "load_model",
    "parents",
    "profile_ar",
    "profile_eami",
    "profiles",
    "read_sequences",
    "run_experiment",
    "save_model",
    "scan",
    "score",
    "svm_train",
    "train",
    "train_frame",
    "train_stack",
    "translate",
    "whole_segments",
    "write_report",
]

_HOMES = {
    "Gene": "core.gene",
    "GeneticCode": "core.genetic_code",
    "FoundGenes": "genes.calls",
    "Region": "genes.calls",
    "find_genes": "genes.calls",
    "scan": "genes.calls",
    "Calls": "calling.calls",
    "score": "calling.calls",
    "translate": "calling.calls",
    "train_frame": "calling.training.calls",
    "bamm_search": "papers.calls",
    "bamm_train": "papers.calls",
    "gmm_train": "papers.calls",
    "profile_ar": "papers.calls",
    "profile_eami": "papers.calls",
    "profiles": "papers.calls",
    "run_experiment": "papers.calls",
    "svm_train": "papers.calls",
    "train": "papers.calls",
    "train_stack": "papers.calls",
    "evaluate": "evaluation.calls",
    "evaluate_genes": "evaluation.calls",
    "write_report": "papers.report",
    "Labelled": "datasets.labelled_records",
    "fragments": "datasets.calls",
    "parents": "datasets.calls",
    "read_sequences": "datasets.calls",
    "whole_segments": "datasets.calls",
    "ProfileTransformer": "papers.ami.transformer",
    "load_model": "models.registry",
    "save_model": "models.registry",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, as every executable imports this package and most need little of it.
    if name not in __all__:
        raise AttributeError(f"module 'cdsift' has no attribute {name!r}")
    return getattr(import_module(f"cdsift.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
