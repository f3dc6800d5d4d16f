"""`cdsift TOOL`."""

import sys
from importlib import import_module

import typer

from cdsift.cli.tool import Version, new_app

TOOLS = (
    "gtf-to-parents",
    "fragment-sampler",
    "profile-eami",
    "profile-ar",
    "svm-train",
    "gmm-train",
    "bamm-search",
    "bamm-train",
    "frame-train",
    "coding-score",
    "coding-scan",
    "roc-report",
)
"""Each is also an executable of its own."""
COMMANDS = (*TOOLS, "run", "demo", "split")


def load(name: str) -> typer.Typer:
    """The application of one of COMMANDS."""
    return import_module(f"cdsift.cli.{name.replace('-', '_')}").app


def _overview(version: Version = False) -> None:
    """Tell protein-coding from non-coding DNA, with no alignment, reading frame or related genome."""


def main() -> None:
    """Run the command that the first argument names."""
    asked = sys.argv[1:2]
    suite = new_app(no_args_is_help=True, callback=_overview, epilog="\b\nExample:\n  cdsift demo -o demo")
    # Loading only the tool that was asked for keeps its start as quick as its own executable's.
    for name in asked if set(asked) & set(COMMANDS) else COMMANDS:
        suite.registered_commands += load(name).registered_commands
    suite(prog_name="cdsift")
