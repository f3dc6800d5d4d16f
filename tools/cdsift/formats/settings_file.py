"""YAML settings, checked against a dataclass."""

import re
import reprlib
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, Literal, NewType, TypeVar, get_args, get_origin, get_type_hints

from cdsift.core.errors import InputError, UsageError
from cdsift.formats.inputs import PathLike, read_document

T = TypeVar("T")
NameOrPath = NewType("NameOrPath", str)
"""A built-in name, or a YAML file."""

_KIND_NAMES = {
    NameOrPath: "a name or a path",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "text",
    Path: "a path",
}


def read_mapping(path: PathLike) -> dict[str, Any]:
    import yaml

    try:
        mapping = yaml.safe_load(read_document(path))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"this is not valid YAML: {error.problem}", path, line) from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError("this is not YAML text in UTF-8", path) from error
    if not isinstance(mapping, dict):
        raise InputError("expected YAML with a `key: value` on each line", path)
    return {str(key).lower().replace("-", "_"): value for key, value in mapping.items()}


def _convert(key: str, value: Any, kind: Any, path: PathLike) -> Any:
    if get_origin(kind) is tuple:  # a single value stands for a list of one
        items = value if isinstance(value, list) and value else [value]
        return tuple(dict.fromkeys(_convert(key, item, get_args(kind)[0], path) for item in items))
    if get_origin(kind) is Literal:
        if isinstance(value, str) and value.lower() in get_args(kind):
            return value.lower()
        expected = "one of " + ", ".join(get_args(kind))
    elif kind is Path and isinstance(value, str):
        return Path(path).parent / Path(value).expanduser()
    elif kind is NameOrPath and isinstance(value, str):
        return str(Path(path).parent / value) if re.search(r"/|\.ya?ml", value) else value
    elif kind is int and isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}", value):
        return int(value)
    elif type(value) is kind or (type(value) is int and kind in (float, str)):
        return kind(value)
    else:
        expected = _KIND_NAMES[kind]
    raise InputError(f"{key} must be {expected}, not {reprlib.repr(value)}", path)


def build(settings: type[T], mapping: dict[str, Any], path: PathLike) -> T:
    """An instance of the dataclass `settings`. Relative paths start from the file's folder."""
    kinds = get_type_hints(settings)
    known = {field.name: field for field in fields(settings)}  # type: ignore[arg-type]
    if unknown := [key for key in mapping if key not in known]:
        raise InputError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(known)}", path)
    if missing := [name for name, field in known.items() if field.default is MISSING and name not in mapping]:
        raise InputError(f"the setting {missing[0]!r} is missing", path)
    try:
        return settings(**{key: _convert(key, value, kinds[key], path) for key, value in mapping.items()})
    except UsageError as error:
        raise InputError(str(error), path) from error
