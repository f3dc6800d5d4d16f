"""Open a user's file or pipe, whatever its name or compression."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from cdsift.core import limits, progress
from cdsift.core.errors import InputError
from cdsift.formats.compression import decompressed, is_damage

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
ZEROED = "the file has zero bytes in its text; it is damaged, as by a crash or a failed copy"
BED = "a BED file"
ANNOTATION = "a GTF or GFF annotation"
_NOT_A_ROW = re.compile(rb"#|(track|browser)(?!\s+\d+\s+\d+)(\s|$)")
"""Comments and UCSC's header lines, but not the rows of a sequence that is named `track`."""


class _Spooled(os.PathLike[str]):
    """A temporary copy that goes by the name of its source in messages."""

    def __init__(self, copy: str, source: PathLike) -> None:
        self.copy = copy
        self.source = source

    def __fspath__(self) -> str:
        return self.copy

    def __str__(self) -> str:
        return str(self.source)


def _open_raw(path: PathLike) -> BinaryIO:
    if os.fspath(path) == STANDARD_STREAM:
        return os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    if Path(path).is_dir():
        raise InputError("this is a folder, not a file", path)
    return Path(path).open("rb")


def path_beside(file: PathLike, text: str) -> Path:
    """A path that `file` gives. If it is relative, it starts from that file's folder."""
    return Path(file).parent / os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)


def text_of(path: PathLike) -> str:
    """A path as text that any output can hold. Bytes of its name that are not UTF-8 become U+FFFD."""
    return os.fsencode(str(path)).decode(errors="replace")


@contextmanager
def open_input(path: PathLike) -> Iterator[BinaryIO]:
    """The bytes of a file, or of standard input for "-", decompressed. Damage raises InputError."""
    with _open_raw(path) as file, progress.reading(file, Path(text_of(path)).name) as tracked:
        try:
            with decompressed(tracked) as stream:
                yield stream
        except EOFError as error:
            raise InputError(f"the compressed file is truncated: {error}", path) from error
        except Exception as error:
            if is_damage(error):
                cause = f"the compressed file is damaged, or has other data after its end: {error}"
                raise InputError(cause, path) from error
            if isinstance(error, OSError):
                error.filename = error.filename or str(path)
            raise


def read_lines(path: PathLike, errors: str = "strict") -> Iterator[str]:
    """The lines of a UTF-8 text file, each ending in a plain line feed but perhaps the last.

    `errors` is as for `bytes.decode`. Raises InputError for other text, or for a line past the limit.
    """
    limit = limits.MAX_LINE_CHARACTERS
    with open_input(path) as stream:
        text = TextIOWrapper(stream, "utf-8-sig", errors)
        try:
            for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(
                        f"the line is longer than the limit of {limit:,} characters", path, number
                    )
                if "\0" in line and number > 1:  # on the first, the caller says what kind of file it is
                    raise InputError(ZEROED, path, number)
                yield line
        except UnicodeDecodeError as error:
            raise InputError("this is not UTF-8 text; save it as plain text in UTF-8", path) from error


def read_document(path: PathLike) -> bytes:
    """The whole of a small file, such as a model. Raises InputError for one past the limit."""
    with open_input(path) as stream:
        content = stream.read(limits.MAX_DOCUMENT_BYTES + 1)
    if len(content) > limits.MAX_DOCUMENT_BYTES:
        raise InputError(f"the file is larger than the limit of {limits.MAX_DOCUMENT_BYTES:,} bytes", path)
    return content


@contextmanager
def rereadable(path: PathLike) -> Iterator[PathLike]:
    """A path that can be read twice: the file itself, or a temporary copy of a pipe."""
    if os.fspath(path) != STANDARD_STREAM and Path(path).is_file():
        yield path
        return
    with _open_raw(path) as source, tempfile.TemporaryDirectory(prefix="cdsift-") as folder:
        copy = Path(folder) / "input"
        try:
            with copy.open("wb") as file:
                shutil.copyfileobj(source, file)
        except OSError as error:
            error.filename = f"{copy}, a copy of the piped input; TMPDIR sets where it goes"
            raise
        yield _Spooled(str(copy), path)


def describe_content(head: bytes) -> str | None:
    """What the first bytes of a file suggest, for an error message about the wrong kind of file."""
    text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    rows = [line.split(b"\t") for line in text.splitlines() if not _NOT_A_ROW.match(line)]
    fields = rows[0] if rows else []
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "UTF-16 text (save it as UTF-8)"
    if text.startswith(b"<"):
        return "an HTML or XML page, perhaps from a failed download"
    if text.startswith((b"LOCUS ", b"ID   ")):
        return "a GenBank or EMBL flat file"
    if text.startswith(b">"):
        return "a FASTA file"
    if text.startswith(b"PK\x03\x04"):
        return "a zip archive or a spreadsheet workbook"
    if text.startswith(b"##gff") or (len(fields) >= 8 and fields[3].isdigit() and fields[4].isdigit()):
        return ANNOTATION
    if len(fields) >= 3 and fields[1].isdigit() and fields[2].strip().isdigit():
        return BED
    return None


def wrong_kind(expected: str, head: bytes) -> str:
    """The cause to give when a file that starts with `head` is not what was `expected`."""
    found = describe_content(head)
    return f"expected {expected}" + (f", but this looks like {found}" if found else "")
