"""Open a user's file or pipe, whatever its name or compression."""

import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BufferedReader, TextIOWrapper
from lzma import LZMAError
from pathlib import Path
from typing import BinaryIO, cast

from xopen import xopen

from cdsift.core import limits, progress
from cdsift.core.errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
BED = "a BED file"
ANNOTATION = "a GTF or GFF annotation"


class _Spooled(os.PathLike[str]):
    """A temporary copy that goes by the name of its source in messages."""

    def __init__(self, copy: str, source: PathLike) -> None:
        self.copy, self.source = copy, source

    def __fspath__(self) -> str:
        return self.copy

    def __str__(self) -> str:
        return str(self.source)


def _open_raw(path: PathLike) -> BinaryIO:
    # By descriptor, so that xopen sees no file name and goes by the content alone.
    if os.fspath(path) == STANDARD_STREAM:
        return os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    if Path(path).is_dir():
        raise InputError("this is a folder, not a file", path)
    return os.fdopen(os.open(path, os.O_RDONLY), "rb")


@contextmanager
def open_input(path: PathLike) -> Iterator[BufferedReader]:
    """The file's bytes, decompressed."""
    with ExitStack() as stack:
        raw = stack.enter_context(_open_raw(path))
        raw = stack.enter_context(progress.reading(raw, Path(str(path)).name))
        try:
            yield cast(BufferedReader, stack.enter_context(xopen(raw, "rb", threads=0)))
        except EOFError as error:
            raise InputError("the compressed file is truncated; download or copy it again", path) from error
        except Exception as error:
            if not _is_decompression_error(error):
                raise
            raise InputError(f"the compressed file is damaged ({error})", path) from error


def _is_decompression_error(error: Exception) -> bool:
    # Each codec has its own exception; gzip and bzip2 raise an OSError that no system call stands behind.
    return (
        isinstance(error, zlib.error | LZMAError)
        or type(error).__name__ in ("IsalError", "ZstdError", "error")
        or (isinstance(error, OSError) and error.errno is None)
    )


def read_lines(path: PathLike, errors: str = "strict") -> Iterator[str]:
    """The lines of a UTF-8 text file, each ending in a plain line feed but perhaps the last."""
    limit = limits.MAX_LINE_CHARACTERS
    with open_input(path) as stream:
        text = TextIOWrapper(stream, "utf-8-sig", errors)
        try:
            for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(
                        f"the line is longer than the limit of {limit:,} characters", path, number
                    )
                yield line
        except UnicodeDecodeError as error:
            raise InputError("this is not UTF-8 text; save it as plain text in UTF-8", path) from error


def read_document(path: PathLike) -> bytes:
    """The whole of a small file, such as a model."""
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
    with _open_raw(path) as source, tempfile.NamedTemporaryFile(prefix="cdsift-") as copy:
        shutil.copyfileobj(source, copy)
        copy.flush()
        yield _Spooled(copy.name, path)


def describe_content(head: bytes) -> str | None:
    """What the first bytes of a file suggest, for an error message about the wrong kind of file."""
    text = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    rows = [
        line.split(b"\t") for line in text.splitlines() if not line.startswith((b"#", b"track", b"browser"))
    ]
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
    found = describe_content(head)
    return f"expected {expected}" + (f", but this looks like {found}" if found else "")
