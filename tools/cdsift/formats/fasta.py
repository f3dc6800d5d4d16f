"""FASTA, read a block at a time.

pysam's reader skips whatever precedes the first '>'. Neither it nor dnaio's can name the line of a bad letter,
and both hold a chromosome in memory several times over.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from cdsift.core import dna, limits
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.errors import InputError
from cdsift.formats.inputs import ZEROED, PathLike
from cdsift.formats.records import BLOCK_BYTES, Records, id_of

_MOST_SPARE_BYTES = 1 << 28
"""Past this size, a record's room only doubles."""


@dataclass
class _Block:
    headers: list[str]
    letters: bytes
    lengths: Ints
    """Bases before the first header, which belong to an earlier block's record, then after each header."""
    texts: list[bytes]
    """The same parts as the file has them, each with its header line. Empty unless they are to be kept."""


def _slices(block: bytes, starts: Ints, ends: Ints) -> list[bytes]:
    return [block[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


class _BlockParser:
    """Splits blocks that may begin and end anywhere, even inside a header."""

    def __init__(self, path: PathLike, line: int, keep_case: bool, keep_texts: bool) -> None:
        self._keep_case = keep_case
        self._keep_texts = keep_texts
        self._path = path
        self._line = line
        self._at_line_start = True
        self.unfinished_header = b""

    def parse(self, block: bytes) -> _Block:
        block = self.unfinished_header + block
        if (zero := block.find(0)) >= 0:
            raise self._error(ZEROED, block, zero)
        view = np.frombuffer(block, np.uint8)
        spaces = np.flatnonzero(view <= ord(" "))
        is_line_feed = view[spaces] == ord("\n")
        line_ends = spaces[is_line_feed | (view[spaces] == ord("\r"))]
        line_starts = np.append(0, line_ends + 1)
        is_header = view[np.minimum(line_starts, len(view) - 1)] == ord(">")
        is_header[0] &= self._at_line_start

        # The last line has no end in this block. If it is a header, it waits for the next.
        end = int(line_starts[-1]) if is_header[-1] else len(block)
        header_starts = line_starts[:-1][is_header[:-1]]
        header_ends = line_ends[is_header[:-1]]
        if max(len(block) - end, (header_ends - header_starts).max(initial=0)) > limits.MAX_HEADER_BYTES:
            cause = f"a header is longer than the limit of {limits.MAX_HEADER_BYTES:,} bytes"
            raise InputError(cause, self._path)
        headers = [text.decode(errors="replace") for text in _slices(block, header_starts + 1, header_ends)]

        body_starts = np.append(0, header_ends)
        body_ends = np.append(header_starts, end)
        bodies = _slices(block, body_starts, body_ends)
        letters = dna.normalise(b"".join(bodies), self._keep_case)
        if dna.NOT_DNA in letters:
            for start, body in zip(body_starts.tolist(), bodies, strict=True):
                if (offset := dna.find_foreign(body)) >= 0:
                    raise self._error(dna.describe_foreign(body[offset]), block, start + offset)
        spaces_in_bodies = np.searchsorted(spaces, body_ends) - np.searchsorted(spaces, body_starts)

        self._line += int(np.count_nonzero(is_line_feed))
        self._at_line_start = bool(line_starts[-1] == end)
        self.unfinished_header = block[end:]
        texts = _slices(block, np.append(0, header_starts), body_ends) if self._keep_texts else []
        return _Block(headers, letters, body_ends - body_starts - spaces_in_bodies, texts)

    def _error(self, cause: str, block: bytes, position: int) -> InputError:
        return InputError(cause, self._path, self._line + block.count(b"\n", 0, position))


class _Letters:
    """A growing array. NumPy asks for huge pages, so a genome loads a tenth faster than into a bytearray."""

    def __init__(self) -> None:
        self._buffer = np.empty(0, np.uint8)
        self.filled: Bytes = self._buffer

    def extend(self, letters: bytes | memoryview) -> None:
        before = len(self.filled)
        size = before + len(letters)
        if size > len(self._buffer):
            # Untouched pages cost nothing, so room is taken generously, to save copying.
            self._buffer = np.empty(size + min(15 * before, max(before, _MOST_SPARE_BYTES)), np.uint8)
            self._buffer[:before] = self.filled
        self._buffer[before:size] = np.frombuffer(letters, np.uint8)
        self.filled = self._buffer[:size]


class FastaReader:
    """Iterates over the records that each block completes, and keeps no reference to those it has handed over."""

    def __init__(
        self, stream: BinaryIO, head: bytes, path: PathLike, line: int, keep_case: bool, keep_originals: bool
    ) -> None:
        """`head` is what has been read from `stream` already. It starts with '>', on line `line`."""
        self._stream = stream
        self._head = head
        self._path = path
        self._keep_case = keep_case
        self._parser = _BlockParser(path, line, keep_case, keep_originals)
        self._keep_originals = keep_originals
        # The record that the next block may continue. There is none before the first header.
        self._open_headers: list[str] = []
        self._open_letters = _Letters()
        self._open_texts: list[bytes] = []

    def __iter__(self) -> Iterator[Records]:
        text = self._head + self._stream.read(BLOCK_BYTES)
        while text:
            block = self._parser.parse(text)
            if len(self._open_letters.filled) + block.lengths[0] > limits.MAX_RECORD_BASES:
                name = id_of(self._open_headers[0])
                cause = f"{name} is longer than the limit of {limits.MAX_RECORD_BASES:,} bases"
                raise InputError(cause, self._path)
            if block.headers:
                yield self._close_records(block)
            else:
                self._open_letters.extend(block.letters)
                self._open_texts += block.texts
            text = self._stream.read(BLOCK_BYTES)
            if not text and self._parser.unfinished_header:
                text = b"\n"  # to end a header that is the file's last line
        # An empty block with one more header ends the last record.
        last_break = b"" if b"".join(self._open_texts[-2:]).endswith((b"\n", b"\r")) else b"\n"
        yield self._close_records(_Block([""], b"", np.zeros(2, np.int64), [last_break, b""]))

    def _close_records(self, block: _Block) -> Records:
        """All that the block completes. Its last record stays open."""
        lengths = block.lengths[:-1].copy()
        cut = int(lengths.sum())
        lengths[0] += len(self._open_letters.filled)
        if not self._open_headers:
            lengths = lengths[1:]
        originals = None
        if self._keep_originals:
            originals = [b"".join(self._open_texts + block.texts[:1])] * len(
                self._open_headers
            ) + block.texts[1:-1]
            self._open_texts = block.texts[-1:]
        headers = self._open_headers + block.headers[:-1]
        self._open_letters.extend(memoryview(block.letters)[:cut])
        letters = self._open_letters.filled
        self._open_headers = block.headers[-1:]
        self._open_letters = _Letters()
        self._open_letters.extend(block.letters[cut:])
        return Records(headers, dna.Sequences.joined(letters, lengths, self._keep_case), originals)
