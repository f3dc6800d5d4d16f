"""The settings of `svm-train`, and the training that they describe."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from cdsift.arrays import Floats
from cdsift.datasets.folds import Examples
from cdsift.errors import UsageError
from cdsift.features.registry import Columns
from cdsift.limits import require_within
from cdsift.models.classifiers import Centroids, Linear
from cdsift.models.feature_model import CrossValidation, Fit, FoldPlan, train_feature_model

ClassifierName = Literal["svm", "centroid"]
LINEAR_COST = 0.003


@dataclass(frozen=True)
class SvmSettings:
    classifier: ClassifierName = "svm"
    cost: float | None = None

    def __post_init__(self) -> None:
        if self.classifier not in get_args(ClassifierName):
            raise UsageError(f"the classifier must be svm or centroid, not {self.classifier!r}")
        if self.cost is not None:
            require_within("the cost", self.cost, 1e-9, 1e6)


def train_svm(
    features: Floats,
    columns: Columns,
    examples: Examples,
    settings: SvmSettings,
    plan: FoldPlan,
    name: str | None = None,
    threads: int = 1,
) -> CrossValidation:
    fit: Fit = Centroids.fit
    recorded: dict[str, object] = {"classifier": settings.classifier}
    if settings.classifier == "svm":
        recorded["cost"] = cost = settings.cost or LINEAR_COST
        fit = partial(Linear.fit_svm, cost=cost)
    name = name or f"{columns.name}-{settings.classifier}"
    return train_feature_model(features, columns, examples, fit, plan, name, recorded, threads)
