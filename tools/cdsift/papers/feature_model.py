"""A model that computes named features and gives them to a classifier."""

from dataclasses import asdict, dataclass, fields

from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.model_file import Document, finite_array
from cdsift.models.interface import Model, Training
from cdsift.models.workspace import Workspace
from cdsift.papers.ar.mixtures import Mixtures
from cdsift.papers.ar.period3 import PWSR_PARTS
from cdsift.papers.ar.rotation import Rotation, prepared, prepared_names
from cdsift.papers.bamm.chains import Chain
from cdsift.papers.classifiers.interface import Classifier
from cdsift.papers.classifiers.linear import Centroids, Linear
from cdsift.papers.classifiers.polynomial import Polynomial
from cdsift.papers.columns import Columns
from cdsift.papers.strands import SenseModel

CLASSIFIERS: dict[str, type[Classifier]] = {
    one.kind: one for one in (Linear, Centroids, Polynomial, Mixtures)
}
_UNSTATED_IN_VERSION_1 = {"gmm": {"score_floor": -1.5}, "poly": {"smallest_ami": 1e-6}}


@dataclass(frozen=True, eq=False)
class FeatureClassifier:
    """All that is learned from one training set: which columns to use, PWSR's rotation, and the classifier."""

    columns: Columns
    rotation: Rotation | None
    classifier: Classifier

    def decide(self, features: Floats) -> Floats:
        """Return a score for each row of a matrix that has `columns`."""
        return self.classifier.decide(prepared(features, self.columns.names, self.rotation))

    def score(self, workspace: Workspace, reverse: bool = False) -> Floats:
        """Return a score for each sequence, or for its reverse complement."""
        return self.decide(self.columns.compute(workspace, reverse))


@dataclass(frozen=True, eq=False)
class FeatureModel(SenseModel):
    """What `svm-train` and `gmm-train` write."""

    kind = "features"
    fitted: FeatureClassifier

    @property
    def width(self) -> int:
        return self.fitted.columns.width

    @property
    def score_floor(self) -> float:
        classifier = self.fitted.classifier
        return classifier.score_floor if isinstance(classifier, Mixtures) else super().score_floor

    def require_usable(self) -> None:
        self.fitted.columns.require_computable()

    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        return self.fitted.score(workspace, reverse)

    def parameters(self) -> Document:
        classifier = self.fitted.classifier
        learned = {field.name: getattr(classifier, field.name) for field in fields(classifier)}  # type: ignore[arg-type]
        return {
            "features": self.fitted.columns.names,
            "both_strand_offset": self.both_strand_offset,
            "rotation": asdict(self.fitted.rotation) if self.fitted.rotation else {},
            "classifier": {"kind": classifier.kind, **learned},
            "chains": [one.to_document() for one in self.fitted.columns.sets if isinstance(one, Chain)],
        }

    @classmethod
    def from_version_1(cls, document: Document) -> Document:
        stored = document["classifier"]
        return {**document, "classifier": {**stored, **_UNSTATED_IN_VERSION_1.get(stored["kind"], {})}}

    @classmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "FeatureModel":
        chains = [Chain.from_document(chain) for chain in document["chains"]]
        columns = Columns([str(column) for column in document["features"]], chains)
        rotation = None if document["rotation"] == {} else Rotation.from_document(document["rotation"])
        if bool(rotation) != (set(PWSR_PARTS) <= set(columns.names)):
            raise ValueError("the rotation does not go with the features")
        stored = document["classifier"]
        width = len(prepared_names(columns.names, rotation))
        classifier = CLASSIFIERS[stored["kind"]].from_document(stored, width)
        offset = float(finite_array(document["both_strand_offset"]))
        return cls(name, training, offset, FeatureClassifier(columns, rotation, classifier))


def rotation_of(model: Model, source: PathLike | None = None) -> Rotation:
    """Return the phases and weights of PWSR that a model learned. Raises InputError if it has none."""
    if not isinstance(model, FeatureModel) or not model.fitted.rotation:
        raise InputError(
            "this model was not trained on PWSR, so it has no phases or weights to apply", source
        )
    return model.fitted.rotation
