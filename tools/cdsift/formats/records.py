"""A batch of named sequences, as every sequence reader yields them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from cdsift.core.arrays import Bytes, Mask
from cdsift.core.dna import Sequences

BATCH_BASES = 1 << 23
"""About how much a batch holds."""
BLOCK_BYTES = 1 << 18
"""How much of a file is parsed at once: little enough to stay in the processor's cache."""
_CIRCULAR = re.compile(r"circular=(true|y)|top(ology)?=circular|\scircular\s*$", re.IGNORECASE)


def says_circular(header: str) -> bool:
    """Whether a FASTA header marks its sequence as circular, as NCBI's submissions and assemblers do."""
    return bool(_CIRCULAR.search(header))


def id_of(header: str) -> str:
    """The header's first word, or "" if it has none."""
    words = header.split(None, 1)
    return words[0] if words else ""


class RecordFormat(NamedTuple):
    name: Literal["FASTA", "FASTQ", "BAM"]
    bam_header: Any = None


@dataclass(frozen=True)
class Records:
    headers: list[str]
    """Without the leading '>' or '@'."""
    sequences: Sequences
    originals: list[Any] | None = None
    """If they were asked for: each record as the file had it, which is its text, or for BAM pysam's read."""
    is_second_mate: Mask | None = None
    """If pairs were looked for: which records are the mates of those before them."""

    @property
    def ids(self) -> list[str]:
        return [id_of(header) for header in self.headers]

    def __len__(self) -> int:
        return len(self.headers)

    def __iter__(self) -> Iterator[tuple[str, Bytes]]:
        """Each record's header and letters."""
        return zip(self.headers, self.sequences, strict=True)

    def __getitem__(self, rows: slice) -> "Records":
        return Records(
            self.headers[rows],
            self.sequences[rows].trimmed(),
            None if self.originals is None else self.originals[rows],
            None if self.is_second_mate is None else self.is_second_mate[rows],
        )

    def split(self, most: int) -> Iterator["Records"]:
        """Batches of at most `most` records, or one more where that keeps a pair together."""
        first = 0
        while first < len(self):
            end = first + most
            if self.is_second_mate is not None and end < len(self):
                end += int(self.is_second_mate[end])
            yield self[first:end]
            first = end


def joined(parts: list[Records]) -> Records:
    """Return them as one batch. It empties `parts`, so that their memory is free once they are copied."""
    if len(parts) == 1:
        return parts.pop()
    headers = [header for part in parts for header in part.headers]
    originals = (
        None if parts[0].originals is None else [one for part in parts for one in part.originals or ()]
    )
    pieces = [part.sequences.packed() for part in parts]
    parts.clear()
    lengths = np.concatenate([piece.lengths for piece in pieces])
    ends = np.cumsum(lengths)
    cases = [piece.is_lower for piece in pieces if piece.is_lower is not None]
    letters = np.concatenate([piece.letters for piece in pieces])
    sequences = Sequences(letters, ends - lengths, ends, np.concatenate(cases) if cases else None)
    return Records(headers, sequences, originals)


def peeked(batches: Iterator[Records]) -> tuple[Records | None, Iterator[Records]]:
    """Return the first batch, and all of them."""
    first = next(batches, None)
    # It may be a chromosome. Unlike a list, its iterator lets go of it before the next is read.
    return first, chain(iter([] if first is None else [first]), batches)


def in_batches(blocks: Iterable[Records]) -> Iterator[Records]:
    """The records of a reader's blocks, about BATCH_BASES at a time. None is kept once it is handed over."""
    parts: list[Records] = []
    total = 0
    for block in filter(len, blocks):
        size = len(block.sequences.letters) + len("\n".join(block.headers))
        if parts and total + size > BATCH_BASES:
            yield joined(parts)
            total = 0
        parts.append(block)
        del block
        total += size
        if total > BATCH_BASES:  # a chromosome, which must not wait in memory while the next is read
            yield joined(parts)
            total = 0
    if parts:
        yield joined(parts)
