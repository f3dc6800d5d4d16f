"""What every experiment provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from cdsift.core import limits, progress
from cdsift.core.parallel import map_processes
from cdsift.datasets.folds import FoldPlan
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.parents import DEFAULT_CLASSES, Protocol, write_parents
from cdsift.evaluation.results import Result
from cdsift.formats.sample_sheet import Sample, read_sample_sheet
from cdsift.papers.ami.centroids import ClassCentroids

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


@dataclass(frozen=True)
class Specimen:
    """A row of the sample sheet, with a folder of its own on the bench."""

    sample: Sample
    number: int
    folder: Path

    @property
    def species(self) -> str:
        return self.sample.species

    def parents(
        self, classes: Sequence[str] = DEFAULT_CLASSES, protocol: Protocol = "default"
    ) -> LabelledFiles:
        path = self.folder / f"parents.{'.'.join(classes)}.fa"
        if not path.exists():
            write_parents(self.sample.genome, self.sample.annotation, path, classes, self.species, protocol)
        return LabelledFiles([(path, None)])

    def discard_parents(self) -> None:
        """They are as large as the genome."""
        for path in self.folder.glob("parents.*.fa"):
            path.unlink()


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    centroids: list[ClassCentroids] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """Further files for the output folder, such as models."""

    @classmethod
    def of(cls, parts: Iterable["Outcome"]) -> "Outcome":
        whole = cls()
        for part in parts:
            whole.results += part.results
            whole.centroids += part.centroids
            whole.notes += part.notes
            whole.files |= part.files
        return whole

    def keep(self, specimen: Specimen, model: Path) -> None:
        self.files[f"models/{model.relative_to(specimen.folder.parent).as_posix()}"] = model.read_bytes()


@dataclass(frozen=True, kw_only=True)
class Experiment(ABC):
    """The fields are the keys of the YAML file. Subclasses are listed in `runner`."""

    name: ClassVar[str]
    samples: Path
    title: str
    seed: int = 1
    folds: int = 5

    def __post_init__(self) -> None:
        limits.require_within("seed", self.seed, 0, limits.MAX_SEED)
        limits.require_within("folds", self.folds, 2, limits.MAX_FOLDS)

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting under its key in the YAML file, with the defaults filled in."""
        return {"experiment": self.name, **asdict(self)}

    @property
    def plan(self) -> FoldPlan:
        return FoldPlan(self.folds, self.seed)

    def too_few(self, species: str, length: int) -> str:
        return f"{species} at {length:,} bp was left out: too few fragments for {self.folds} folds."

    def inputs(self) -> list[Path]:
        """Every file that it reads, for the record of the run."""
        samples = read_sample_sheet(self.samples)
        return [self.samples, *(path for sample in samples for path in (sample.genome, sample.annotation))]

    def specimens(self, bench: Bench) -> list[Specimen]:
        return [
            Specimen(
                sample,
                number,
                bench.folder / f"{number:03}_{re.sub('[^A-Za-z0-9]+', '_', sample.species)[:60]}",
            )
            for number, sample in enumerate(read_sample_sheet(self.samples), 1)
        ]

    @abstractmethod
    def run(self, bench: Bench) -> Outcome: ...
