"""The model file: JSON that holds data only, so loading one never runs code."""

import json
from typing import Any

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike, read_document, wrong_kind
from cdsift.version import __version__

FORMAT_VERSION = 1
Document = dict[str, Any]


def format_document(content: Document) -> bytes:
    """A line for each top-level key, so that `head` shows what a model is."""
    document = {"format": "cdsift-model", "format_version": FORMAT_VERSION, "cdsift": __version__, **content}
    encode = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=np.ndarray.tolist).encode
    lines = (f"{encode(key)}: {encode(value)}" for key, value in document.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def parse_document(path: PathLike) -> Document:
    content = read_document(path)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if content.lstrip().startswith(b"{"):
            raise InputError(f"the model file is damaged ({error})", path) from error
        raise InputError(wrong_kind("a cdsift model file", content[:1000]), path) from error
    if not isinstance(document, dict) or not isinstance(version := document.get("format_version"), int):
        raise InputError("this is not a cdsift model file: it has no format_version", path)
    if version > FORMAT_VERSION:
        cause = (
            f"the model has format_version {version}, newer than the {FORMAT_VERSION} that this cdsift reads"
        )
        raise InputError(f"{cause}; upgrade cdsift", path)
    return document


def rounded(values: Floats) -> Floats:
    """Seven significant digits: enough for any score, and short in JSON.

    Models round what they learn at once, so a model scores the same before and after it is saved.
    """
    return np.array([float(f"{value:.7g}") for value in np.ravel(values).tolist()]).reshape(np.shape(values))


def finite_array(values: Any, *shape: int) -> Floats:
    """A stored array, checked. -1 in the shape stands for any size."""
    array = np.array(values, np.float64)
    if array.ndim != len(shape) or any(
        want not in (-1, got) for want, got in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"an array has the shape {array.shape}, not {shape}")
    if not np.isfinite(array).all():
        raise ValueError("an array holds a value that is not a finite number")
    return array
