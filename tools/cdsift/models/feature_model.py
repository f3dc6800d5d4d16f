"""A classifier over named features, and its training by cross-validation."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from cdsift.arrays import Floats, Ints, Mask, complete_rows
from cdsift.datasets.folds import Examples
from cdsift.features.interface import Workspace
from cdsift.features.registry import Columns
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.classifiers import Centroids, Classifier, Linear
from cdsift.models.interface import SCORE_DECIMALS, Model, Training
from cdsift.models.strands import SenseModel, both_strand_offset
from cdsift.parallel import map_threads

CLASSIFIERS: dict[str, type[Classifier]] = {one.kind: one for one in (Linear, Centroids)}
Fit = Callable[[Floats, Mask], Classifier]


@dataclass(frozen=True, eq=False)
class FeatureModel(SenseModel):
    kind = "features"
    columns: Columns
    classifier: Classifier

    @property
    def width(self) -> int:
        return sum(one.width for one in self.columns.sets)

    def require_usable(self) -> None:
        self.columns.require_computable()

    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        return self.classifier.decide(self.columns.compute(workspace, reverse))

    def parameters(self) -> Document:
        return {
            "features": self.columns.names,
            "both_strand_offset": self.both_strand_offset,
            "classifier": {"kind": self.classifier.kind, **vars(self.classifier)},
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FeatureModel":
        columns = Columns([str(column) for column in document["features"]])
        stored = document["classifier"]
        classifier = CLASSIFIERS[stored["kind"]].from_document(stored, len(columns.names))
        return cls(name, training, float(finite_array(document["both_strand_offset"])), columns, classifier)


@dataclass(frozen=True)
class CrossValidation:
    """A model trained on all the examples, and each example's score from a model that did not see its group."""

    model: Model
    examples: Examples
    folds: Ints
    scores: Floats


@dataclass(frozen=True)
class FoldPlan:
    folds: int = 5
    seed: int = 1


def train_feature_model(
    features: Floats,
    columns: Columns,
    examples: Examples,
    fit: Fit,
    plan: FoldPlan,
    name: str,
    settings: Document,
    threads: int = 1,
) -> CrossValidation:
    """Examples with a missing feature are not trained on, and get no score."""
    is_complete = complete_rows(features)
    features, complete = features[is_complete], examples[is_complete]
    is_positive, folds = complete.is_positive, complete.folds(plan.folds, plan.seed)

    training_sets = [folds != fold for fold in range(plan.folds + 1)]  # the last one is everything
    *by_fold, final = map_threads(lambda rows: fit(features[rows], is_positive[rows]), training_sets, threads)

    def out_of_fold(matrix: Floats) -> Floats:
        scores = np.empty(len(matrix))
        for fold, classifier in enumerate(by_fold):
            scores[folds == fold] = classifier.decide(matrix[folds == fold])
        return scores

    forward = out_of_fold(features)
    mirror = columns.mirror_order()
    offset = (
        0.0 if mirror is None else both_strand_offset(forward, out_of_fold(features[:, mirror]), is_positive)
    )
    model = FeatureModel(
        name, Training.describe(complete, **settings, **asdict(plan)), offset, columns, final
    )

    all_scores, all_folds = np.full(len(is_complete), np.nan), np.full(len(is_complete), -1)
    all_scores[is_complete], all_folds[is_complete] = forward.round(SCORE_DECIMALS), folds
    return CrossValidation(model, examples, all_folds, all_scores)
