"""A batch of named sequences, as every sequence reader yields them."""

from collections.abc import Iterator
from dataclasses import dataclass

from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences


def id_of(header: str) -> str:
    return header.split(None, 1)[0] if header.strip() else ""


@dataclass(frozen=True)
class Records:
    headers: list[str]
    sequences: Sequences

    @property
    def ids(self) -> list[str]:
        joined = "".join(self.headers)
        if " " not in joined and joined.isprintable():  # each header is its id, as is common for reads
            return self.headers
        return [(header.split(None, 1) or ("",))[0] for header in self.headers]

    def __len__(self) -> int:
        return len(self.headers)

    def __iter__(self) -> Iterator[tuple[str, Bytes]]:
        return zip(self.headers, self.sequences, strict=True)

    def split(self, most: int) -> Iterator["Records"]:
        """Batches of at most `most` records."""
        for first in range(0, len(self), most):
            rows = slice(first, first + most)
            yield Records(self.headers[rows], self.sequences[rows].trimmed())
