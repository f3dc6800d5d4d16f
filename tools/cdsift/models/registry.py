"""The kinds of model, and their way to and from a model file."""

from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name

from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.model_file import Document, format_document, parse_document
from cdsift.formats.outputs import open_output
from cdsift.models.interface import Model, Training

BUNDLED = Path(__file__).parent.parent / "resources" / "model.json"
KINDS = {
    "features": "cdsift.papers.feature_model:FeatureModel",
    "markov": "cdsift.papers.bamm.model:MarkovModel",
    "frame": "cdsift.calling.model:FrameModel",
}
"""Each kind's class. They are named and not imported, so that a job loads only the family that it uses."""


def format_model(model: Model) -> bytes:
    return format_document(
        {"kind": model.kind, "name": model.name, "trained_on": asdict(model.training), **model.parameters()}
    )


def _from_document(document: Document) -> Model:
    training = Training.from_document(document["trained_on"])
    kind: type[Model] = resolve_name(KINDS[document["kind"]])
    if document["format_version"] == 1:
        document = kind.from_version_1(document)
    return kind.from_parameters(str(document["name"]), training, document)


def save_model(model: Model, path: PathLike) -> None:
    """Write a model file: JSON that holds data only."""
    with open_output(path) as stream:
        stream.write(format_model(model))


def load_model(path: PathLike = BUNDLED) -> Model:
    """Read a model file, by default the bundled one, and check that it can be applied to sequences."""
    document = parse_document(path)
    try:
        model = _from_document(document)
        model.require_usable()
    except InputError as error:
        raise InputError(str(error), path) from error
    except KeyError as error:
        raise InputError(f"the model file is damaged: {error} is missing or unknown", path) from error
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the model file is damaged: {error}", path) from error
    return model
