"""The kinds of model, and their way to and from a model file."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.model_file import Document, format_document, parse_document
from cdsift.formats.outputs import open_output
from cdsift.models.interface import Model, Training, require_model

BUNDLED = Path(__file__).parent.parent / "resources" / "model.json"
KINDS = {
    "features": "cdsift.papers.feature_model:FeatureModel",
    "markov": "cdsift.papers.bamm.model:MarkovModel",
    "frame": "cdsift.calling.model:FrameModel",
}
"""Each kind's class. They are named and not imported, so that a job loads only the family that it uses."""


class _Header(msgspec.Struct):
    """What the files of all kinds hold."""

    kind: str
    name: str
    trained_on: Training

    def __post_init__(self) -> None:
        if not all(name.isprintable() and name for name in self.trained_on.classes):
            raise ValueError("a class has no printable name")


def format_model(model: Model) -> bytes:
    """Return the content of the model's file."""
    header = {"kind": model.kind, "name": model.name, "trained_on": asdict(model.training)}
    return format_document(header | model.parameters())


def _from_document(document: Document) -> Model:
    header = msgspec.convert(document, _Header)
    kind: type[Model] = resolve_name(KINDS[header.kind])
    if document["format_version"] == 1:
        document = kind.from_version_1(document)
    if document["format_version"] <= 2:
        document = kind.from_version_2(document)
    return kind.from_parameters(header.name, header.trained_on, document)


def save_model(model: Model, path: PathLike) -> None:
    """Write `model` to `path` as JSON that holds data only. Raises OSError if it cannot be written."""
    require_model(model)
    with open_output(path) as stream:
        stream.write(format_model(model))


def load_model(path: PathLike = BUNDLED) -> Model:
    """Return the model in a file of this or an earlier release, by default the bundled one.

    Raises InputError if the file is damaged, is from a newer release, or holds a model that cannot be applied
    to sequences; and OSError if it cannot be read.
    """
    document = parse_document(path)
    try:
        model = _from_document(document)
        model.require_usable()
    except InputError as error:
        raise InputError(str(error), path) from error
    except KeyError as error:
        raise InputError(f"the model file is damaged: {error} is missing or unknown", path) from error
    except (
        ArithmeticError,
        AttributeError,
        IndexError,
        TypeError,
        ValueError,
        msgspec.MsgspecError,
    ) as error:
        raise InputError(f"the model file is damaged: {error}", path) from error
    return model


@cache
def bundled_model() -> Model:
    """Return the bundled model, which is read only once."""
    return load_model()
