"""The model file: JSON that holds data only, so loading one never runs code.

msgspec reads it. The standard library writes it, as msgspec would write NaN as null without a word.
"""

import json
from codecs import BOM_UTF8
from typing import Any

import msgspec
import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike, read_document, wrong_kind
from cdsift.version import __version__

FORMAT_VERSION = 3
_LARGEST_NUMBER = 1e15
"""No training gives more, and scoring with more could overflow."""
Document = dict[str, Any]


def format_document(content: Document) -> bytes:
    """A model file, with a line for each top-level key so that `head` shows what it is.

    Raises InputError if it would be too large to load.
    """
    document = {"format": "cdsift-model", "format_version": FORMAT_VERSION, "cdsift": __version__, **content}
    encode = json.JSONEncoder(allow_nan=False, separators=(",", ":"), default=np.ndarray.tolist).encode
    lines = (f"{encode(key)}: {encode(value)}" for key, value in document.items())
    text = ("{\n" + ",\n".join(lines) + "\n}\n").encode()
    if len(text) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(f"the model is larger than the limit of {limits.MAX_DOCUMENT_BYTES:,} bytes")
    return text


def parse_document(path: PathLike) -> Document:
    """A model file's content. Raises InputError if it is damaged, of another kind, or from a later release."""
    content = read_document(path).removeprefix(BOM_UTF8)
    try:
        document = msgspec.json.decode(content, type=Document)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        if content.lstrip().startswith(b"{"):
            raise InputError(f"the model file is damaged: {error}", path) from error
        raise InputError(wrong_kind("a cdsift model file", content[:1000]), path) from error
    version = document.get("format_version")
    if type(version) is not int or version < 1:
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
    """A stored array. Raises ValueError unless it is finite and has the shape, in which -1 stands for any size."""
    array = np.array(values, np.float64)
    if array.ndim != len(shape) or any(
        want not in (-1, got) for want, got in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"an array has the shape {array.shape}, not {shape}")
    if not np.isfinite(array).all():
        raise ValueError("an array holds a value that is not a finite number")
    if (np.abs(array) > _LARGEST_NUMBER).any():
        raise ValueError("an array holds a number that is too large")
    return array
