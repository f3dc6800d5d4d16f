"""Write files whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO

from xopen import xopen

from cdsift.core.errors import UsageError
from cdsift.formats.inputs import STANDARD_STREAM, PathLike


class Outputs:
    """The files that one job writes.

    Each goes to a temporary name beside its target. All take their real names together, once the block has
    ended without error and every byte is written, so a failure leaves earlier results as they were.
    """

    def __init__(self, inputs: Iterable[PathLike | None] = ()) -> None:
        self._inputs = [Path(path) for path in inputs if path is not None]
        self._streams = ExitStack()
        self._renames: dict[Path, Path] = {}
        self._outdated: list[Path] = []
        self._uses_stdout = False

    def __enter__(self) -> "Outputs":
        return self

    def open(self, path: PathLike) -> BinaryIO:
        """A name that ends in .gz is compressed, and "-" is standard output."""
        if os.fspath(path) == STANDARD_STREAM:
            if self._uses_stdout:
                raise UsageError("only one output can go to standard output")
            self._uses_stdout = True
            return self._streams.enter_context(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
        path = Path(path)
        if path.is_dir():
            raise UsageError(f"{path} is a folder; name a file to write")
        # /dev/stdout may lead to a regular file that the shell has opened, which a rename would cut off.
        if path.exists() and (not path.is_file() or str(path).startswith(("/dev/std", "/dev/fd/"))):
            return self._streams.enter_context(path.open("ab"))
        stream = self._streams.enter_context(self._open_temporary(path))
        if path.suffix == ".gz":
            return self._streams.enter_context(xopen(stream, "wb", format="gz", threads=0))
        return stream

    def write(self, path: PathLike, content: bytes) -> None:
        with self.open(path) as stream:  # closed at once, as a job may write hundreds of files
            stream.write(content)

    def remove(self, path: Path) -> None:
        """Delete an earlier run's output that this run does not replace."""
        if path.is_file() and not self._is_input(path):
            self._outdated.append(path)

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(source.exists() and source.samefile(path) for source in self._inputs)

    def _open_temporary(self, path: Path) -> BinaryIO:
        target = path.resolve()
        if target in self._renames:
            raise UsageError(f"{path} is named as two outputs")
        if self._is_input(target):
            raise UsageError(f"{path} is both an input and an output; choose another name")
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
        try:
            stream = temporary.open("xb", buffering=1 << 20)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        self._renames[target] = temporary
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        return stream

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._streams.close()
                for target, temporary in self._renames.items():
                    temporary.replace(target)
                for path in self._outdated:
                    path.unlink()
            else:
                with suppress(OSError):  # the first error is the one worth reporting
                    self._streams.close()
        finally:
            for temporary in self._renames.values():
                temporary.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[BinaryIO]:
    with Outputs(inputs) as outputs:
        yield outputs.open(path)


def require_folder(path: Path) -> None:
    """Refuses at once what would otherwise fail only after the work is done."""
    nearest = next(folder for folder in (path.absolute(), *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is a file; name a folder to write to")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"{nearest} is not writable")
