"""What the library raises. The command line turns each into one message and an exit code."""

from os import PathLike


class CdsiftError(Exception):
    """A problem that the user can mend."""


class UsageError(CdsiftError, ValueError):
    """The options contradict each other or pass a limit."""


class InputError(CdsiftError, ValueError):
    """The data cannot be used. The message starts with the file and line, where they are known."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        where = "standard input" if str(path) == "-" else str(path)
        if line is not None:
            where += f", line {line}"
        super().__init__(cause if path is None else f"{where}: {cause}")


class TooFewExamplesError(InputError):
    """The data are well formed, but too few to train on. A sweep skips that case and goes on."""
