"""YAML settings, which msgspec checks against the types of a dataclass."""

import math
import re
import reprlib
from dataclasses import MISSING, fields
from pathlib import Path
from types import NoneType
from typing import Any, Literal, NewType, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import yaml

from cdsift.core.errors import InputError, UsageError
from cdsift.formats.inputs import PathLike, path_beside, read_document

T = TypeVar("T")
NameOrPath = NewType("NameOrPath", str)
"""A built-in name, or a YAML file."""

_KIND_NAMES = {
    NameOrPath: "a name or a path",
    int: "a whole number",
    float: "a finite number",
    bool: "true or false",
    str: "text",
    Path: "a path",
}


def _setting_name(key: object) -> str:
    return str(key).lower().replace("-", "_")


class _Loader(yaml.SafeLoader):
    """Refuses a key that is given twice, of which PyYAML would keep the last without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        mapping = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in mapping.value:
            if isinstance(key, yaml.ScalarNode):
                if _setting_name(key.value) in seen:
                    problem = f"the key {key.value!r} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(_setting_name(key.value))
        return mapping


def read_mapping(path: PathLike) -> dict[str, Any]:
    """A YAML file's settings, under lower-case names with "_" for "-". Raises InputError for any other file."""
    content = read_document(path)
    try:
        mapping = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"this is not valid YAML: {error.problem}", path, line) from error
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError("this is not YAML text in UTF-8", path) from error
    if not isinstance(mapping, dict):
        raise InputError("expected YAML with a `key: value` on each line", path)
    return {_setting_name(key): value for key, value in mapping.items()}


def _convert_one(value: Any, kind: Any, path: PathLike) -> Any:
    """Raises msgspec.ValidationError if the value is not of that kind."""
    if kind is Path:
        return path_beside(path, msgspec.convert(value, str))
    if kind is str and type(value) is int:
        return str(value)
    if get_origin(kind) is Literal and isinstance(value, str):
        value = value.lower()
    value = msgspec.convert(value, kind, strict=False)
    if kind is float and not math.isfinite(value):
        raise msgspec.ValidationError
    if kind is NameOrPath and re.search(r"/|\.ya?ml", value):
        return str(path_beside(path, value))
    return value


def _convert(key: str, value: Any, kind: Any, path: PathLike) -> Any:
    if NoneType in get_args(kind):  # X | None
        return None if value is None else _convert(key, value, get_args(kind)[0], path)
    if get_origin(kind) is tuple:  # a single value stands for a list of one
        items = value if isinstance(value, list | tuple) and value else [value]
        return tuple(dict.fromkeys(_convert(key, item, get_args(kind)[0], path) for item in items))
    try:
        return _convert_one(str(value) if isinstance(value, Path) else value, kind, path)
    except msgspec.ValidationError as error:
        expected = _KIND_NAMES.get(kind) or "one of " + ", ".join(map(str, get_args(kind)))
        raise InputError(f"{key} must be {expected}, not {reprlib.repr(value)}", path) from error


def build(settings: type[T], mapping: dict[str, Any], path: PathLike) -> T:
    """An instance of the dataclass `settings`, from the mapping that the file at `path` holds.

    Relative paths start from the file's folder. Raises InputError for an unknown, missing or unfit setting.
    """
    kinds = get_type_hints(settings)
    known = {field.name: field for field in fields(settings)}  # type: ignore[arg-type]
    for key in mapping:
        if key not in known:
            raise InputError(f"unknown setting {key!r}; the settings are {', '.join(known)}", path)
    for name, field in known.items():
        if field.default is MISSING and name not in mapping:
            raise InputError(f"the setting {name!r} is missing", path)
    try:
        return settings(**{key: _convert(key, value, kinds[key], path) for key, value in mapping.items()})
    except UsageError as error:
        raise InputError(str(error), path) from error
