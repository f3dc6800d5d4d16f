"""A classifier over named features, and its training by cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Protocol

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask, complete_rows
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.interface import SCORE_DECIMALS, CrossValidation, Training
from cdsift.models.workspace import Workspace
from cdsift.papers.ar.mixtures import Mixtures
from cdsift.papers.ar.period3 import PWSR_PARTS
from cdsift.papers.ar.rotation import Rotation, prepared, prepared_names
from cdsift.papers.bamm.chains import Chain
from cdsift.papers.classifiers import Centroids, Classifier, Linear
from cdsift.papers.columns import Columns, mirrored
from cdsift.papers.polynomial import Polynomial
from cdsift.papers.strands import SenseModel, both_strand_offset

CLASSIFIERS: dict[str, type[Classifier]] = {
    one.kind: one for one in (Linear, Centroids, Polynomial, Mixtures)
}


class Method(Protocol):
    """The settings of a training tool. They are a dataclass."""

    @property
    def name(self) -> str: ...

    def fit_classifier(self, features: Floats, is_positive: Mask, names: Sequence[str]) -> Classifier: ...

    def choose_columns(
        self, features: Floats, is_positive: Mask, columns: Columns, folds: Ints
    ) -> Columns: ...


@dataclass(frozen=True, eq=False)
class Fitted:
    """All that is learned from one training set."""

    columns: Columns
    rotation: Rotation | None
    classifier: Classifier

    @classmethod
    def on(cls, features: Floats, is_positive: Mask, columns: Columns, method: Method) -> "Fitted":
        rotation = Rotation.fit(features, is_positive, columns.names)
        inputs, names = prepared(features, columns.names, rotation), prepared_names(columns.names, rotation)
        return cls(columns, rotation, method.fit_classifier(inputs, is_positive, names))

    @classmethod
    def on_best_columns(
        cls, features: Floats, is_positive: Mask, columns: Columns, folds: Ints, method: Method
    ) -> "Fitted":
        used = method.choose_columns(features, is_positive, columns, folds)
        own = features if used is columns else features[:, columns.positions_of(used)]
        return cls.on(own, is_positive, used, method)

    def decide(self, features: Floats) -> Floats:
        return self.classifier.decide(prepared(features, self.columns.names, self.rotation))


@dataclass(frozen=True, eq=False)
class FeatureModel(SenseModel):
    kind = "features"
    fitted: Fitted

    @property
    def width(self) -> int:
        return sum(one.width for one in self.fitted.columns.sets)

    @property
    def score_floor(self) -> float:
        return self.fitted.classifier.score_floor

    def require_usable(self) -> None:
        self.fitted.columns.require_computable()

    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        return self.fitted.decide(self.fitted.columns.compute(workspace, reverse))

    def parameters(self) -> Document:
        columns, rotation, classifier = self.fitted.columns, self.fitted.rotation, self.fitted.classifier
        learned = {field.name: getattr(classifier, field.name) for field in fields(classifier)}  # type: ignore[arg-type]
        return {
            "features": columns.names,
            "both_strand_offset": self.both_strand_offset,
            "rotation": asdict(rotation) if rotation else {},
            "classifier": {"kind": classifier.kind, **learned},
            "chains": [one.to_document() for one in columns.sets if isinstance(one, Chain)],
        }

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FeatureModel":
        chains = [Chain.from_document(chain) for chain in document["chains"]]
        columns = Columns([str(column) for column in document["features"]], chains)
        rotation = None if document["rotation"] == {} else Rotation.from_document(document["rotation"])
        if bool(rotation) != (set(PWSR_PARTS) <= set(columns.names)):
            raise ValueError("the rotation does not go with the features")
        stored = document["classifier"]
        classifier = CLASSIFIERS[stored["kind"]].from_document(
            stored, len(prepared_names(columns.names, rotation))
        )
        return cls(
            name,
            training,
            float(finite_array(document["both_strand_offset"])),
            Fitted(columns, rotation, classifier),
        )


@dataclass(frozen=True)
class LabelledFeatures:
    columns: Columns
    forward: Floats
    """Examples by columns."""
    reverse: Floats | None
    """The same for the reverse complements, where the table tells."""
    examples: Examples
    folds: Ints | None = None
    """Those from which any out-of-fold columns came. A stack must keep to them."""

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        values: Floats,
        examples: Examples,
        chains: Sequence[Chain] = (),
        folds: Ints | None = None,
    ) -> "LabelledFeatures":
        """A chain's reverse-strand column is no feature; it only says what the other strand would score."""
        position = {name: index for index, name in enumerate(names)}
        reverse_only = {chain.columns[1] for chain in chains}
        columns = Columns([name for name in names if name not in reverse_only], chains)
        reverse = mirrored(values.T, position, columns.mirrors)
        forward = values.take([position[name] for name in columns.names], axis=1)
        return cls(columns, forward, None if reverse is None else reverse.T, examples, folds)


def train_feature_model(
    data: LabelledFeatures, method: Method, plan: FoldPlan, name: str | None = None, threads: int = 1
) -> CrossValidation:
    """Examples with a missing feature are not trained on, and get no score."""
    is_complete = complete_rows(data.forward)
    usable = slice(None) if is_complete.all() else is_complete  # a slice makes no copy
    features, complete = data.forward[usable], data.examples[is_complete]
    is_positive, folds = complete.is_positive, complete.folds(plan.folds, plan.seed)
    if data.folds is not None:
        folds = complete.checked_folds(data.folds[is_complete])
    fold_count = int(folds.max()) + 1

    def fit_without(fold: int) -> Fitted:
        rows = folds != fold
        own = features if rows.all() else features[rows]
        return Fitted.on_best_columns(own, is_positive[rows], data.columns, folds[rows], method)

    *by_fold, final = map_threads(fit_without, range(fold_count + 1), threads)

    def out_of_fold(matrix: Floats) -> Floats:
        scores = np.empty(len(matrix))
        for fold, fitted in enumerate(by_fold):
            scores[folds == fold] = fitted.decide(
                matrix[folds == fold][:, data.columns.positions_of(fitted.columns)]
            )
        return scores

    forward = out_of_fold(features)
    offset = (
        0.0
        if data.reverse is None
        else both_strand_offset(forward, out_of_fold(data.reverse[usable]), is_positive)
    )
    training = Training.describe(complete, **vars(method) | asdict(plan) | {"folds": fold_count})
    model = FeatureModel(name or f"{final.columns.name}-{method.name}", training, offset, final)

    all_scores, all_folds = np.full(len(is_complete), np.nan), np.full(len(is_complete), -1)
    all_scores[is_complete], all_folds[is_complete] = forward.round(SCORE_DECIMALS), folds
    return CrossValidation(model, data.examples, all_folds, all_scores)
