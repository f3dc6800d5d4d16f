"""A batch of named sequences, as every sequence reader yields them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences

BATCH_BASES = 1 << 21
"""About how much a reader puts in a batch."""
_CIRCULAR = re.compile(r"circular=(true|y)|topology=circular|\scircular\s*$", re.IGNORECASE)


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

    def split(self, most: int) -> Iterator["Records"]:
        """Batches of at most `most` records."""
        for first in range(0, len(self), most):
            rows = slice(first, first + most)
            yield Records(self.headers[rows], self.sequences[rows].trimmed())
