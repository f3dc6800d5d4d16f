"""FASTA, read a block at a time.

pysam's reader is not used here: it skips whatever precedes the first '>', gives no line numbers, and holds
a chromosome in memory three times over.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from cdsift.core import dna, limits
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.errors import InputError
from cdsift.formats.blocks import BLOCK_BYTES, join_spans, lines_at
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import Records, id_of


@dataclass
class _Block:
    headers: list[str]
    letters: bytes
    lengths: Ints
    """Bases before the first header, which belong to an earlier block's record, then after each header."""


class _BlockParser:
    """Splits blocks that may begin and end anywhere, even inside a header."""

    def __init__(self, path: PathLike, line: int) -> None:
        self.path, self.line = path, line
        self.unfinished_header = b""
        self.at_line_start = True

    def parse(self, block: bytes) -> _Block:
        block = self.unfinished_header + block
        view = np.frombuffer(block, np.uint8)
        spaces = np.flatnonzero(view <= ord(" "))
        kinds = view[spaces]
        line_ends = spaces[(kinds == ord("\n")) | (kinds == ord("\r"))]
        line_starts = np.append(0, line_ends + 1)
        is_header = view[np.minimum(line_starts, len(view) - 1)] == ord(">")
        is_header[0] &= self.at_line_start
        end = int(line_starts[-1]) if is_header[-1] else len(block)
        header_starts, header_ends = line_starts[:-1][is_header[:-1]], line_ends[is_header[:-1]]
        if max(len(block) - end, (header_ends - header_starts).max(initial=0)) > limits.MAX_HEADER_BYTES:
            raise InputError(
                f"a header is longer than the limit of {limits.MAX_HEADER_BYTES:,} bytes", self.path
            )

        body_starts, body_ends = np.append(0, header_ends), np.append(header_starts, end)
        letters = dna.normalise(join_spans(block, body_starts, body_ends))
        if dna.NOT_DNA in letters:
            raise self._foreign_character(block, zip(body_starts.tolist(), body_ends.tolist(), strict=True))
        dropped = np.searchsorted(spaces, body_ends) - np.searchsorted(spaces, body_starts)

        self.line += int(np.count_nonzero(kinds == ord("\n")))
        self.unfinished_header = block[end:]
        self.at_line_start = bool(line_starts[-1] == end)
        return _Block(
            lines_at(block, header_starts + 1, header_ends), letters, body_ends - body_starts - dropped
        )

    def _foreign_character(self, block: bytes, bodies: Iterable[tuple[int, int]]) -> InputError:
        offsets = ((start, dna.find_foreign(block[start:stop])) for start, stop in bodies)
        position = next(start + offset for start, offset in offsets if offset >= 0)
        line = self.line + block.count(b"\n", 0, position)
        return InputError(dna.describe_foreign(block[position]), self.path, line)


class _Letters:
    """A growing array. NumPy asks for huge pages, so a chromosome loads much faster than into a bytearray."""

    def __init__(self) -> None:
        self._buffer, self._size = np.empty(0, np.uint8), 0

    def __len__(self) -> int:
        return self._size

    def extend(self, letters: memoryview) -> None:
        filled, self._size = self.filled(), self._size + len(letters)
        if self._size > len(self._buffer):
            # Untouched pages cost nothing, so room is taken generously, to save copying.
            self._buffer = np.empty(self._size + min(15 * len(filled), max(len(filled), 1 << 28)), np.uint8)
            self._buffer[: len(filled)] = filled
        self._buffer[len(filled) : self._size] = np.frombuffer(letters, np.uint8)

    def filled(self) -> Bytes:
        return self._buffer[: self._size]


class FastaReader:
    """Iterates over batches of whole records, and keeps no reference to a batch that it has handed over."""

    def __init__(self, stream: BinaryIO, head: bytes, path: PathLike, line: int = 1) -> None:
        """`head` is what has been read from `stream` already. It starts with '>', on line `line`."""
        self._stream, self._head, self._path = stream, head, path
        self._parser = _BlockParser(path, line)
        self._headers: list[str] = []
        self._letters = _Letters()

    def __iter__(self) -> Iterator[Records]:
        text = self._head + self._stream.read(BLOCK_BYTES)
        while text:
            block = self._parser.parse(text)
            if len(self._letters) + block.lengths[0] > limits.MAX_RECORD_BASES:
                name, limit = id_of(self._headers[0]), limits.MAX_RECORD_BASES
                raise InputError(f"{name} is longer than the limit of {limit:,} bases", self._path)
            if block.headers:
                yield self._close_records(block)
            else:
                self._letters.extend(memoryview(block.letters))
            # A line break ends a header that is the file's last line.
            text = self._stream.read(BLOCK_BYTES) or (b"\n" if self._parser.unfinished_header else b"")
        yield Records(
            self._headers, dna.Sequences.joined(self._letters.filled(), np.array([len(self._letters)]))
        )

    def _close_records(self, block: _Block) -> Records:
        """All that the block completes. Its last record stays open, as the next block may continue it."""
        lengths = block.lengths[:-1].copy()
        cut = int(lengths.sum())
        lengths[0] += len(self._letters)
        headers, letters = self._headers + block.headers[:-1], self._letters
        letters.extend(memoryview(block.letters)[:cut])
        self._headers, self._letters = block.headers[-1:], _Letters()
        self._letters.extend(memoryview(block.letters)[cut:])
        return Records(
            headers, dna.Sequences.joined(letters.filled(), lengths[len(lengths) - len(headers) :])
        )
