"""What every experiment provides, and the steps that experiments share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from cdsift.core import limits, progress
from cdsift.core.parallel import map_processes
from cdsift.datasets.folds import FoldPlan
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.parents import DEFAULT_CLASSES, GenomeParents, Protocol
from cdsift.evaluation.results import CROSS_VALIDATION, Result, direct_results
from cdsift.formats.sample_sheet import Sample, read_sample_sheet
from cdsift.models.registry import format_model
from cdsift.papers.ami.centroids import ClassCentroids
from cdsift.papers.cross_validation import LENGTH_ONLY, CrossValidation

T = TypeVar("T")
R = TypeVar("R")


def run_in_parallel(
    function: Callable[[T], R], items: Sequence[T], threads: int, description: str
) -> list[R]:
    """Return the function's result for each item, from up to `threads` processes, under a progress bar."""
    results = map_processes(function, items, max(1, min(threads, len(items))))
    return list(progress.track(results, description, len(items)))


@dataclass(frozen=True)
class Genome:
    """A row of the sample sheet, numbered from 1."""

    sample: Sample
    number: int

    @property
    def species(self) -> str:
        return self.sample.species

    @property
    def model_folder(self) -> str:
        """Where its models go, within the output folder."""
        plain_name = re.sub("[^A-Za-z0-9]+", "_", self.species)[:60]
        return f"models/{self.number:03}_{plain_name}"

    def parents(
        self, classes: Sequence[str] = DEFAULT_CLASSES, protocol: Protocol = "default"
    ) -> list[LabelledRecord]:
        """Return its labelled segments, which take about as much memory as the genome has bases."""
        return list(
            GenomeParents(self.sample.genome, self.sample.annotation, classes, self.species, protocol)
        )


@dataclass
class Outcome:
    """All that an experiment, or a part of one, has produced."""

    results: list[Result] = field(default_factory=list)
    centroids: list[ClassCentroids] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    """Further files for the output folder, such as models."""

    @classmethod
    def of(cls, parts: Iterable["Outcome"]) -> "Outcome":
        """Put parts together, in their order."""
        whole = cls()
        for part in parts:
            whole.results += part.results
            whole.centroids += part.centroids
            whole.notes += part.notes
            whole.files |= part.files
        return whole

    def add_trained(self, trained: CrossValidation, genome: Genome, file_stem: str) -> None:
        """Keep the model in the genome's folder, and the results that `roc-report` finds in its table of scores."""
        self.files[f"{genome.model_folder}/{file_stem}.json"] = format_model(trained.model)
        named_scores = [(trained.model.name, trained.scores)]
        if trained.length_only is not None:
            named_scores.append((LENGTH_ONLY, trained.length_only))
        if trained.features and len(trained.features.chains) > 1:
            columns = trained.score_columns()
            named_scores += [(chain.name, columns[chain.columns[0]]) for chain in trained.features.chains]
        for name, scores in named_scores:
            self.results += direct_results(
                f"{name}@{genome.species}", scores, trained.examples, CROSS_VALIDATION
            )


@dataclass(frozen=True, kw_only=True)
class Experiment(ABC):
    """The fields are the keys of the YAML file. Subclasses are listed in `runner`."""

    name: ClassVar[str]
    samples: Path
    title: str
    seed: int = FoldPlan.seed
    folds: int = FoldPlan.folds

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

    def too_few_note(self, species: str, length: int) -> str:
        return f"{species} at {length:,} bp was left out: too few fragments for {self.folds} folds."

    def inputs(self) -> list[Path]:
        """Return every file that it reads, for the record of the run."""
        samples = read_sample_sheet(self.samples)
        return [self.samples, *(path for sample in samples for path in (sample.genome, sample.annotation))]

    def genomes(self) -> list[Genome]:
        """Read the sample sheet."""
        return [Genome(sample, number) for number, sample in enumerate(read_sample_sheet(self.samples), 1)]

    @abstractmethod
    def run(self, threads: int) -> Outcome:
        """Do the work, on up to `threads` species at a time."""
