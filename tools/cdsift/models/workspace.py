"""What a feature family provides, and the workspace in which families share their work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD, GeneticCode
from cdsift.models.bit_planes import BitPlanes

T = TypeVar("T")


_NUMBERS_A_BATCH = 1_000_000


def batch_size(width: int) -> int:
    """How many sequences to take at once, if each needs `width` numbers."""
    return max(1, _NUMBERS_A_BATCH // width)


class Workspace:
    """A batch of sequences, and all that has been computed from it, so that many models pay for it once."""

    def __init__(self, sequences: Sequences, genetic_code: GeneticCode = STANDARD) -> None:
        self.sequences = sequences
        self.genetic_code = genetic_code
        """As the user states it. One that was inferred never changes a score."""
        self._results: dict[Hashable, Any] = {}

    def shared(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return what `compute` gives, calling it only the first time that `key` is asked for."""
        if key not in self._results:
            self._results[key] = compute()
        return self._results[key]

    @cached_property
    def planes(self) -> BitPlanes:
        """The sequences as bits, for counting."""
        return BitPlanes(self.sequences)

    @cached_property
    def known_bases(self) -> Ints:
        """How many of each sequence's letters are A, C, G or T."""
        return self.planes.base_counts.sum(axis=0)


def batches(sequences: Sequences, width: int) -> Iterator[Sequences]:
    """Yield the sequences in batches of `batch_size`. With no sequences there is one batch, which is empty."""
    step = batch_size(width)
    for first in range(0, len(sequences) or 1, step):
        yield sequences[first : first + step].trimmed()


class FeatureSet(ABC):
    """A family of features with its settings. Subclasses are frozen dataclasses, listed in `registry`.

    Column names carry the settings, so a table or a model needs nothing else to say how it was made.
    """

    @property
    @abstractmethod
    def name(self) -> str:
        """Short, for naming models."""

    @property
    @abstractmethod
    def columns(self) -> list[str]:
        """The name of each feature."""

    @classmethod
    @abstractmethod
    def covering(cls, columns: Sequence[str]) -> "list[FeatureSet]":
        """The sets that compute those of `columns` that belong to this family."""

    @abstractmethod
    def compute(self, workspace: Workspace) -> Floats:
        """Columns by sequences, with NaN where a sequence is too short."""

    @abstractmethod
    def mirrors(self) -> list[str]:
        """For each column, the column that holds its value on the reverse complement, after "-" if negated."""

    @property
    def width(self) -> int:
        """Roughly how many numbers the computation holds for each sequence, which sets the batch size."""
        return len(self.columns)
