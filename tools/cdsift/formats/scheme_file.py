"""The scheme file: YAML that lists the words which become 1."""

import json
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from cdsift.core import limits
from cdsift.core.errors import InputError, UsageError
from cdsift.formats.inputs import PathLike
from cdsift.formats.settings_file import build, read_mapping

FORMAT_VERSION = 1


@dataclass(frozen=True)
class SchemeFile:
    level: int
    ones: tuple[str, ...]
    name: str = "custom"

    def __post_init__(self) -> None:
        limits.require_within("the level", self.level, 1, limits.MAX_LEVEL)
        require_scheme_name(self.name)
        for word in self.ones:
            if not re.fullmatch(f"[ACGT]{{{self.level}}}", word.upper()):
                raise UsageError(f"{word!r} is not a word of {self.level} bases")


def require_scheme_name(name: str) -> None:
    """Raise UsageError unless the name can be part of a column's."""
    if not re.fullmatch(r"[\w.-]{1,60}", name):
        raise UsageError(f"a scheme's name takes letters, digits, '_', '.' and '-', not {name!r}")


def read_scheme_file(path: PathLike) -> SchemeFile:
    """The scheme in a YAML file. Raises InputError if it is not one, or is from a later release."""
    mapping = read_mapping(path)
    if (version := mapping.pop("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
        raise InputError(
            f"the scheme has format_version {version}, which this cdsift cannot read; upgrade it", path
        )
    return build(SchemeFile, mapping, path)


def format_scheme_file(scheme: SchemeFile, comments: Sequence[str]) -> bytes:
    """A scheme file, with `comments` on its first lines."""
    words = textwrap.wrap(", ".join(scheme.ones), 96, initial_indent="  ", subsequent_indent="  ")
    lines = [
        *(f"# {' '.join(comment.split())}" for comment in comments),
        f"format_version: {FORMAT_VERSION}",
        f"name: {json.dumps(scheme.name)}",
        f"level: {scheme.level}",
        "ones: [",
        *words,
        "]",
    ]
    return ("\n".join(lines) + "\n").encode()
