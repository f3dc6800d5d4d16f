"""Write files whole or not at all, and never over an input."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any, BinaryIO, TypeVar

from xopen import xopen

from cdsift.core.errors import UsageError, with_place
from cdsift.formats.inputs import STANDARD_STREAM, PathLike

Self = TypeVar("Self", bound="Outputs")
FileId = tuple[int, int]
"""A file's device and inode, which are the same by whatever name, link or redirection it is reached."""

COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst", ".zstd": "zst"}
_OTHER_COMPRESSIONS = (".7z", ".bgz", ".br", ".lz", ".lz4", ".lzma", ".zip")
_DESCRIPTOR_PATHS = ("/dev/std", "/dev/fd/", "/proc/self/fd/")
_BUFFER_BYTES = 1 << 20


def _file_id(file: PathLike | int) -> FileId | None:
    """None if there is no such file, or if it is a device, which any number of streams may share."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except FileNotFoundError:
        return None
    if stat.S_ISREG(status.st_mode) or stat.S_ISFIFO(status.st_mode):
        return status.st_dev, status.st_ino
    return None


class _Destination(io.FileIO):
    """A file or pipe whose errors bear the name that the user gave it."""

    def __init__(self, file: Path | int, mode: str, name: str, on_closed_pipe: Callable[[], None]) -> None:
        self._shown_name = name
        self._on_closed_pipe = on_closed_pipe
        self.has_reader = True
        with self._named_errors():
            super().__init__(file, mode)

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            error.filename = self._shown_name
            raise

    def write(self, content: Any) -> int:
        if self.has_reader:
            try:
                with self._named_errors():
                    return super().write(content)
            except BrokenPipeError:
                self.has_reader = False
                self._on_closed_pipe()
        return memoryview(content).nbytes

    def close(self) -> None:
        with self._named_errors():  # a network file system may report a full disk only now
            super().close()


class Outputs:
    """The files that one job writes, as a context manager.

    Each goes to a temporary name beside its target. All take their real names together, once the block has
    ended without error and every byte is written, so a failure leaves earlier results as they were.

    Open every output before writing to any. If the reader of a pipe, such as `head`, then leaves, the job goes
    on for the sake of the others; BrokenPipeError is raised only when no output is left.
    """

    def __init__(self, inputs: Iterable[PathLike | None] = ()) -> None:
        """`inputs` are the files that the job reads, which no output may replace. None stands for no file."""
        self._inputs: set[FileId] = set()
        self._names: dict[FileId | Path | str, str] = {}
        """Each output's name, under everything that identifies it."""
        self._destinations: list[_Destination] = []
        self._streams = ExitStack()
        self._temporaries: dict[Path, Path] = {}
        self.add_inputs(inputs)

    def __enter__(self: Self) -> Self:
        return self

    def add_inputs(self, paths: Iterable[PathLike | None]) -> None:
        """Declare inputs that the job has found since it began. Raises UsageError if one is an output."""
        for path in paths:
            if path is None:
                continue
            file = sys.stdin.fileno() if os.fspath(path) == STANDARD_STREAM else path
            if file_id := _file_id(file):
                self._inputs.add(file_id)
        self._refuse_inputs_as_outputs()

    def open(self, path: PathLike) -> BinaryIO:
        """A stream for one output. "-" is standard output; .gz, .bz2, .xz and .zst files are compressed.

        Raises UsageError if the path is a folder, an input or another output.
        """
        suffix = Path(path).suffix.lower()
        if suffix in _OTHER_COMPRESSIONS:
            raise UsageError(with_place(f"{suffix} cannot be written; use .gz, .bz2, .xz or .zst", path))
        stream = self._open_plain(path)
        if suffix in COMPRESSIONS:
            return self._streams.enter_context(xopen(stream, "wb", format=COMPRESSIONS[suffix], threads=0))
        return stream

    def write(self, path: PathLike, content: bytes) -> None:
        """Write a whole output, as `open` would."""
        # Closed at once, as a job may write hundreds of files. It may have more to write after a closed pipe.
        with suppress(BrokenPipeError), self.open(path) as stream:
            stream.write(content)

    def copy(self, source: Path, path: PathLike) -> None:
        """Write a small file's bytes as they are, whatever the name."""
        with self._open_plain(path) as stream:
            stream.write(source.read_bytes())

    def _is_input(self, path: Path) -> bool:
        return _file_id(path) in self._inputs

    def _refuse_inputs_as_outputs(self) -> None:
        for file_id in self._inputs & self._names.keys():
            cause = "a file is both an input and an output; choose another name"
            raise UsageError(with_place(cause, self._names[file_id]))

    def _claim(self, name: str, *identities: FileId | Path | str | None) -> None:
        for identity in filter(None, identities):
            if identity in self._names:
                raise UsageError(with_place("two outputs would go to one place", name))
            self._names[identity] = name
        self._refuse_inputs_as_outputs()

    def _open_plain(self, path: PathLike) -> BinaryIO:
        name = os.fspath(path)
        if name == STANDARD_STREAM:
            self._claim("standard output", STANDARD_STREAM, _file_id(sys.stdout.fileno()))
            return self._open_destination(os.dup(sys.stdout.fileno()), "w", "standard output")
        path = Path(path)
        if path.is_dir() or name.endswith("/"):
            raise UsageError(with_place("the output is a folder; name a file to write", name))
        # /dev/stdout may lead to a regular file that the shell has opened, which a rename would cut off.
        if path.exists() and (not path.is_file() or name.startswith(_DESCRIPTOR_PATHS)):
            self._claim(name, _file_id(path))
            return self._open_destination(path, "a", name)

        target = Path(os.path.realpath(path))
        self._claim(name, target, _file_id(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Cut by bytes, which is how file systems limit a name.
        short_name = os.fsdecode(os.fsencode(target.name)[:100])
        temporary = target.with_name(f".{short_name}.{os.urandom(4).hex()}.part")
        self._temporaries[target] = temporary
        stream = self._open_destination(temporary, "x", name)
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        return stream

    def _open_destination(self, file: Path | int, mode: str, name: str) -> BinaryIO:
        destination = _Destination(file, mode, name, self._stop_if_unread)
        self._destinations.append(destination)
        return self._streams.enter_context(io.BufferedWriter(destination, _BUFFER_BYTES))

    def _stop_if_unread(self) -> None:
        if not any(destination.has_reader for destination in self._destinations):
            raise BrokenPipeError

    def _commit(self) -> None:
        """Every byte is written, and the streams are closed."""
        for target, temporary in self._temporaries.items():
            temporary.replace(target)

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        try:
            if error is None:
                self._streams.close()
                self._commit()
            else:
                with suppress(OSError):  # the first error is the one worth reporting
                    self._streams.close()
        finally:
            for temporary in self._temporaries.values():
                with suppress(OSError):  # it was renamed, or never made
                    temporary.unlink()


@contextmanager
def open_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> Iterator[BinaryIO]:
    """The stream of a job's only output. See `Outputs`."""
    with Outputs(inputs) as outputs:
        yield outputs.open(path)


def require_folder(path: Path) -> None:
    """Raise UsageError or OSError now if the folder could not be written once the work is done."""
    for folder in (path.absolute(), *path.absolute().parents):
        try:
            status = folder.stat()
        except (FileNotFoundError, NotADirectoryError):
            continue
        if not stat.S_ISDIR(status.st_mode):
            raise UsageError(with_place("the output is a file; name a folder to write to", folder))
        if not os.access(folder, os.W_OK):
            raise UsageError(with_place("the folder is not writable", folder))
        return
