"""A batch of named sequences, as every sequence reader yields them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Bytes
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


@dataclass(frozen=True)
class Records:
    headers: list[str]
    """Without the leading '>' or '@'."""
    sequences: Sequences

    @property
    def ids(self) -> list[str]:
        return [id_of(header) for header in self.headers]

    def __len__(self) -> int:
        return len(self.headers)

    def __iter__(self) -> Iterator[tuple[str, Bytes]]:
        """Each record's header and letters."""
        return zip(self.headers, self.sequences, strict=True)

    def __getitem__(self, rows: slice) -> "Records":
        return Records(self.headers[rows], self.sequences[rows].trimmed())

    def split(self, most: int) -> Iterator["Records"]:
        """Batches of at most `most` records."""
        for first in range(0, len(self), most):
            yield self[first : first + most]


def _joined(parts: list[Records]) -> Records:
    """Empties `parts`, whose sequences must lie end to end."""
    if len(parts) == 1:
        return parts.pop()
    headers = [header for part in parts for header in part.headers]
    letters = np.concatenate([part.sequences.letters for part in parts])
    lengths = np.concatenate([part.sequences.lengths for part in parts])
    cases = [part.sequences.is_lower for part in parts if part.sequences.is_lower is not None]
    parts.clear()
    ends = np.cumsum(lengths)
    return Records(
        headers, Sequences(letters, ends - lengths, ends, np.concatenate(cases) if cases else None)
    )


def in_batches(blocks: Iterable[Records]) -> Iterator[Records]:
    """The records of a reader's blocks, about BATCH_BASES at a time. None is kept once it is handed over."""
    parts: list[Records] = []
    total = 0
    for block in filter(len, blocks):
        size = len(block.sequences.letters) + len("\n".join(block.headers))
        if parts and total + size > BATCH_BASES:
            yield _joined(parts)
            total = 0
        parts.append(block)
        del block
        total += size
        if total > BATCH_BASES:  # a chromosome, which must not wait in memory while the next is read
            yield _joined(parts)
            total = 0
    if parts:
        yield _joined(parts)
