"""What the library raises. The command line turns each into one message and an exit code."""

from os import PathLike


def with_place(cause: str, path: str | PathLike[str] | None, line: int | None = None) -> str:
    """A message that names its file and line. They come last, as Galaxy shows only a message's start."""
    if path is None:
        return cause
    place = "standard input" if str(path) == "-" else str(path)
    if line is not None:
        place += f", line {line}"
    return f"{cause} ({place})"


class CdsiftError(Exception):
    """A problem that the user can mend."""


class UsageError(CdsiftError, ValueError):
    """The options contradict each other or pass a limit."""


class InputError(CdsiftError, ValueError):
    """The data cannot be used. The message gives the cause, and then the file and line where they are known."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        super().__init__(with_place(cause, path, line))


class TooFewExamplesError(InputError):
    """The data are well formed, but too few to train on. A sweep skips that case and goes on."""
