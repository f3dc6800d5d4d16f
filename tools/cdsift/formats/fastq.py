"""FASTQ, read a block at a time by dnaio.

dnaio takes only ASCII records of four lines, which is nearly all FASTQ. A block that it refuses is read line by
line, which allows wrapped and blank lines and UTF-8 names, and otherwise names the line at fault.
"""

import io
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import BinaryIO, NamedTuple

import dnaio
import numpy as np

from cdsift.core import dna, limits
from cdsift.core.errors import InputError
from cdsift.formats.inputs import ZEROED, PathLike
from cdsift.formats.records import BLOCK_BYTES, Records

_LINES_PER_RECORD = 4
_DAMAGED = "the FASTQ file is damaged or truncated"


class _Parsed(NamedTuple):
    """The whole records that a block starts with, and the bytes and lines that they take."""

    records: Records
    size: int
    lines: int


def _parse_with_dnaio(block: bytes, keep_originals: bool) -> _Parsed | None:
    """None unless the block starts with plain, sound records."""
    is_break = np.frombuffer(block, np.uint8) == ord("\n")
    breaks = int(np.count_nonzero(is_break))
    reads, spare_lines = divmod(breaks, _LINES_PER_RECORD)
    last_break = block.rfind(b"\n")
    for _ in range(spare_lines):
        last_break = block.rfind(b"\n", 0, last_break)

    headers = []
    texts = []
    try:
        for read in islice(dnaio.FastqReader(io.BytesIO(block)), reads):
            headers.append(read.name)
            texts.append(read.sequence)
    except dnaio.FastqFormatError:
        return None
    letters = dna.normalise("".join(texts).encode())
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    if not headers or dna.NOT_DNA in letters or len(letters) != lengths.sum():
        return None
    originals = None
    if keep_originals:
        ends = (np.flatnonzero(is_break)[_LINES_PER_RECORD - 1 :: _LINES_PER_RECORD] + 1).tolist()
        originals = [block[start:end] for start, end in pairwise([0, *ends])]
    records = Records(headers, dna.Sequences.joined(letters, lengths), originals)
    return _Parsed(records, last_break + 1, breaks - spare_lines)


class _LineParser:
    """Reads the records of one block, in any layout."""

    def __init__(self, block: bytes, path: PathLike, first_line: int) -> None:
        self._block = block
        self._stream = io.BytesIO(block)
        self._path = path
        self._first_line = first_line
        self._lines_read = 0

    def parse(self, is_last: bool, keep_originals: bool) -> _Parsed:
        headers = []
        texts = []
        originals = []
        size = 0
        lines = 0
        header = b""
        try:
            while True:
                header = self._next_line()
                if not header.startswith(b"@"):
                    raise self._error(f"a read's first line does not start with '@'; {_DAMAGED}")
                texts.append(self._read_sequence())
                headers.append(header[1:].decode(errors="replace"))
                originals.append(self._block[size : self._stream.tell()].lstrip())
                size = self._stream.tell()
                lines = self._lines_read
                header = b""
        except EOFError:
            if is_last and header:
                raise self._error("the last read is incomplete; the FASTQ file is truncated") from None
        if not header:  # only blank lines have come since the last record
            size = self._block.rfind(b"\n") + 1
            lines = self._lines_read
        return _Parsed(
            Records(headers, dna.Sequences.of(texts), originals if keep_originals else None), size, lines
        )

    def _read_sequence(self) -> bytes:
        """The bases after a header. Their qualities are checked and passed over."""
        parts = []
        while not (line := self._next_line()).startswith(b"+"):
            if (position := dna.find_foreign(line)) >= 0:
                raise self._error(f"{chr(line[position])!a} is not a DNA letter; {_DAMAGED}")
            parts.append(line)
        sequence = b"".join(parts)
        # With more lines of qualities than of bases, the next read could pass for a lost line of qualities.
        qualities = 0
        for _ in parts:
            if qualities < len(sequence):
                qualities += len(self._next_line())
        if qualities != len(sequence):
            raise self._error(f"a read has {len(sequence):,} bases but {qualities:,} qualities; {_DAMAGED}")
        return sequence

    def _next_line(self) -> bytes:
        """The next line that is not blank. Raises EOFError if the block has no more whole lines."""
        while (line := self._stream.readline()).endswith(b"\n"):
            self._lines_read += 1
            if line := line.strip():
                return line
        raise EOFError

    def _error(self, cause: str) -> InputError:
        return InputError(cause, self._path, self._first_line + self._lines_read - 1)


def read_fastq(
    stream: BinaryIO, head: bytes, path: PathLike, line: int, keep_originals: bool
) -> Iterator[Records]:
    """The reads of each block, which may be none. Raises InputError, with the line, for any damage.

    `head` is what has been read from `stream` already. It starts with '@', on line `line`.
    """
    if b"\n" not in head.rstrip() and b"\r" in head.rstrip():
        raise InputError("the lines end in carriage returns alone; convert them with `tr '\\r' '\\n'`", path)
    block = head
    is_last = False
    while not is_last:
        # Blocks double while a long read is unfinished, so that it is not parsed over and over.
        carried = len(block)
        block += stream.read(max(BLOCK_BYTES, carried))
        is_last = len(block) == carried
        line_start = block.rfind(b"\n", 0, carried) + 1
        line_end = block.find(b"\n", carried)
        if (len(block) if line_end < 0 else line_end) - line_start > limits.MAX_FASTQ_LINE_BYTES:
            raise InputError(
                f"a line is longer than the limit of {limits.MAX_FASTQ_LINE_BYTES:,} bytes", path
            )
        if is_last and not block.endswith(b"\n"):
            block += b"\n"
        if (zero := block.find(0)) >= 0:
            raise InputError(ZEROED, path, line + block.count(b"\n", 0, zero))
        parsed = None if is_last else _parse_with_dnaio(block, keep_originals)
        parsed = parsed or _LineParser(block, path, line).parse(is_last, keep_originals)
        yield parsed.records
        block = block[parsed.size :]
        line += parsed.lines
