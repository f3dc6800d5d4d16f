"""What makes a function an executable: help, --version, the summary line, errors and exit codes."""

import functools
import gc
import inspect
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, Any, NoReturn

import typer

from cdsift.core import progress
from cdsift.core.errors import CdsiftError, UsageError
from cdsift.version import __version__

EXIT_BAD_DATA, EXIT_USAGE = 1, 2


def print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"cdsift {__version__}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=print_version, is_eager=True, help="Show the version and exit.")
]


def new_app(**settings: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        **settings,
    )


def _fail(name: str, message: object, code: int) -> NoReturn:
    typer.echo(f"{name}: error: {message}", err=True)
    raise typer.Exit(code)


def _run(name: str, job: Callable[[], str]) -> None:
    # A scheduler's SIGTERM then unwinds like any error, which removes the temporary files.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    sys.setswitchinterval(1e-4)  # a thread back from compiled code would otherwise wait 5 ms for its turn
    gc.freeze()
    gc.set_threshold(200_000)
    gc.enable()
    try:
        with progress.shown() if sys.stderr.isatty() else nullcontext():
            summary = job()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        raise typer.Exit from None
    except CdsiftError as error:
        _fail(name, error, EXIT_USAGE if isinstance(error, UsageError) else EXIT_BAD_DATA)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | os.PathLike) else ""
        _fail(name, f"{where}{error.strerror or error}", EXIT_BAD_DATA)
    except MemoryError:
        _fail(name, "out of memory", EXIT_BAD_DATA)
    typer.echo(f"{name}: {summary}", err=True)


def tool(name: str, *examples: str) -> Callable[[Callable[..., str]], typer.Typer]:
    """Turns a function that returns a summary into the executable `name`."""

    def decorate(function: Callable[..., str]) -> typer.Typer:
        @functools.wraps(function)
        def command(version: bool, **options: Any) -> None:
            _run(name, lambda: function(**options))

        signature = inspect.signature(function)
        version = inspect.Parameter(
            "version", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=Version
        )
        command.__signature__ = signature.replace(parameters=[*signature.parameters.values(), version])  # type: ignore[attr-defined]
        command.__annotations__ = {**function.__annotations__, "version": Version}

        app = new_app()
        # \b keeps Click from rewrapping the lines.
        epilog = "\b\nExample:\n" + "\n".join(f"  {example}" for example in examples)
        app.command(name, epilog=epilog, no_args_is_help=True)(command)
        return app

    return decorate
