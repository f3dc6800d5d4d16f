"""What every experiment provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeVar

from cdsift import limits, progress
from cdsift.evaluation.centroids import ClassCentroids
from cdsift.evaluation.results import Result
from cdsift.parallel import map_processes

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Bench:
    """Where an experiment does its work."""

    folder: Path
    """Temporary."""
    threads: int

    def map(self, function: Callable[[T], R], items: Sequence[T], description: str) -> list[R]:
        results = map_processes(function, items, max(1, min(self.threads, len(items))))
        return list(progress.track(results, description, len(items)))


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    centroids: list[ClassCentroids] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """Further files for the output folder, such as models."""

    def add(self, other: "Outcome") -> None:
        self.results += other.results
        self.centroids += other.centroids
        self.notes += other.notes
        self.files |= other.files


@dataclass(frozen=True, kw_only=True)
class Experiment(ABC):
    """The fields are the keys of the YAML file. Subclasses are listed in `runner`."""

    name: ClassVar[str]
    title: str
    seed: int = 1
    folds: int = 5

    def __post_init__(self) -> None:
        limits.require_within("seed", self.seed, 0, limits.MAX_SEED)
        limits.require_within("folds", self.folds, 2, limits.MAX_FOLDS)

    @abstractmethod
    def inputs(self) -> list[Path]:
        """Every file that it reads, for the record of the run."""

    @abstractmethod
    def run(self, bench: Bench) -> Outcome: ...
