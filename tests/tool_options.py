"""What a tool's command line takes, to hold wrappers and modules against."""

import re
from dataclasses import dataclass
from typing import Literal, get_args, get_origin, get_type_hints

import typer

from cdsift.cli.main import load


@dataclass
class Option:
    default: object
    choices: tuple
    limits: tuple


def options_of(tool):
    app = load(tool)
    hints = get_type_hints(app.registered_commands[0].callback)
    found = {}
    for parameter in typer.main.get_command(app).params:
        kind = hints[parameter.name]
        limits = tuple(getattr(parameter.type, name, None) for name in ("min", "max"))
        for flag in parameter.opts[-1:]:
            if flag.startswith("--") and flag != "--version":
                found[flag] = Option(
                    parameter.default, get_args(kind) if get_origin(kind) is Literal else (), limits
                )
    return found


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", re.sub(r"(?<!\S)-o ", "--output ", text)))
