"""What makes a function an executable: help, --version, the summary line, errors and exit codes."""

import functools
import inspect
import math
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand

from cdsift.core import progress
from cdsift.core.errors import CdsiftError, UsageError, with_place
from cdsift.formats.inputs import text_of
from cdsift.version import __version__

EXIT_BAD_DATA = 1
EXIT_USAGE = 2


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"cdsift {__version__}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
]


def new_app(**settings: Any) -> typer.Typer:
    """A Typer application with plain help. `settings` are passed on to it."""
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


class _Command(TyperCommand):
    """Reports a bad command line as any other error, and not after lines of usage that push the cause from view."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args:
            return super().parse_args(ctx, args)  # shows the help
        try:
            self._refuse_folders_as_files(ctx, args)
            return super().parse_args(ctx, args)
        except typer.TyperException as error:
            _fail(str(self.name), f"{error.format_message()}\nSee '{ctx.command_path} --help'.", EXIT_USAGE)

    def _refuse_folders_as_files(self, ctx: Any, args: list[str]) -> None:
        """It takes the words as typed, since a Path drops the last slash."""
        typed, _, _ = self.make_parser(ctx).parse_args(list(args))
        for option in self.params:
            text = typed.get(str(option.name))
            if option.metavar == "FILE" and isinstance(text, str) and text.endswith("/"):
                _fail(
                    str(self.name),
                    with_place(f"{option.opts[0]} takes a file, not a folder", text),
                    EXIT_USAGE,
                )


def _check_values(options: dict[str, Any]) -> None:
    """Refuse what Typer lets through and no option takes: NaN, infinity, and text that no output could hold."""
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in given if isinstance(given, list | tuple) else [given]:
            if isinstance(value, float) and not math.isfinite(value):
                raise UsageError(f"{flag} must be a finite number, not {value}")
            # A file's name may hold any bytes.
            if isinstance(value, str) and value != text_of(value) and not os.path.lexists(value):
                raise UsageError(f"{flag} is not UTF-8 text: {text_of(value)}")


def _run(name: str, job: Callable[..., str], options: dict[str, Any]) -> None:
    # A scheduler's SIGTERM or a closed terminal then unwinds like any error, which removes the temporary files.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, lambda number, _frame: sys.exit(128 + number))
    try:
        _check_values(options)
        with progress.shown() if sys.stderr.isatty() else nullcontext():
            summary = job(**options)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants, and there is no other output
        raise typer.Exit from None
    except CdsiftError as error:
        _fail(name, error, EXIT_USAGE if isinstance(error, UsageError) else EXIT_BAD_DATA)
    except OSError as error:
        _fail(name, with_place(error.strerror or str(error), error.filename), EXIT_BAD_DATA)
    except MemoryError:
        _fail(name, "out of memory", EXIT_BAD_DATA)
    typer.echo(f"{name}: {summary}", err=True)


def tool(name: str, *examples: str) -> Callable[[Callable[..., str]], typer.Typer]:
    """A decorator that turns a function into the executable `name`, with `examples` in its help.

    The function's parameters are the options, and it returns the summary line.
    """

    def decorate(function: Callable[..., str]) -> typer.Typer:
        @functools.wraps(function)
        def command(version: bool, **options: Any) -> None:
            _run(name, function, options)

        signature = inspect.signature(function)
        version = inspect.Parameter(
            "version", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=Version
        )
        command.__signature__ = signature.replace(parameters=[*signature.parameters.values(), version])  # type: ignore[attr-defined]
        command.__annotations__ = {**function.__annotations__, "version": Version}

        app = new_app()
        # \b keeps Click from rewrapping the lines.
        epilog = "\b\nExample:\n" + "\n".join(f"  {example}" for example in examples)
        app.command(name, cls=_Command, epilog=epilog, no_args_is_help=True)(command)
        return app

    return decorate
