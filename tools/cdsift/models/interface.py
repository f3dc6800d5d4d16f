"""What every model provides."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import UsageError
from cdsift.datasets.folds import Examples
from cdsift.formats.model_file import Document
from cdsift.models.workspace import Workspace

SCORE_DECIMALS = 4
POSITIVE, NEGATIVE, UNCERTAIN = 0, 1, 2
NO_FRAME = -1
_LOOKALIKE_SHARE = 0.03


def require_model_name(name: str | None) -> None:
    if "@" in (name or ""):
        raise UsageError("a model's name cannot hold '@', which parts it from the species in tables")


def probability(log_odds: Floats) -> Floats:
    """Never quite 1, as some DNA that is annotated as non-coding looks just like a gene."""
    odds = np.exp(np.minimum(log_odds, 50))
    return odds / (odds + (1 - _LOOKALIKE_SHARE) + _LOOKALIKE_SHARE * odds)


@dataclass(frozen=True)
class Training:
    """What a model was trained on."""

    classes: tuple[str, str]
    """Positive, then negative."""
    counts: tuple[int, int]
    species: tuple[str, ...]
    shortest: int
    longest: int
    settings: dict[str, Any]

    @classmethod
    def describe(cls, examples: Examples, **settings: Any) -> "Training":
        counts = Counter(label.class_name for label in examples.labels)
        return cls(
            examples.classes,
            (counts[examples.classes[0]], counts[examples.classes[1]]),
            tuple(sorted({label.species for label in examples.labels if label.species})),
            int(examples.lengths.min()),
            int(examples.lengths.max()),
            settings,
        )

    @classmethod
    def from_document(cls, document: Document) -> "Training":
        positive, negative = map(str, document["classes"])
        positives, negatives = map(int, document["counts"])
        return cls(
            (positive, negative),
            (positives, negatives),
            tuple(map(str, document["species"])),
            int(document["shortest"]),
            int(document["longest"]),
            dict(document["settings"]),
        )


@dataclass(frozen=True)
class Stretches:
    """The whole codons on which each score rests, as offsets on the sequence as given."""

    starts: Ints
    ends: Ints


@dataclass(frozen=True)
class Scores:
    """One value a sequence."""

    score: Floats
    """Above zero for the positive class, and NaN where there is no score."""
    call: Ints
    """POSITIVE, NEGATIVE or UNCERTAIN."""
    strand: Ints
    """1, -1, or 0 where the model cannot tell."""
    frame: Ints
    """Bases before the first whole codon on that strand, or NO_FRAME."""
    stretches: Stretches | None = None


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """Subclasses are frozen dataclasses of plain data, listed in `registry`."""

    kind: ClassVar[str]
    finds_stretches: ClassVar[bool] = False
    """Whether its scores come with stretches, and are calibrated log odds."""
    name: str
    training: Training

    @property
    def title(self) -> str:
        """The name with the training species, which is how score tables tell models apart."""
        species = self.training.species
        trained_on = "+".join(species) if len(species) < 3 else f"{len(species)} species"
        return f"{self.name}@{trained_on}" if species else self.name

    @property
    def call_names(self) -> list[str]:
        """Indexed by POSITIVE, NEGATIVE and UNCERTAIN."""
        return [*self.training.classes, "uncertain"]

    @property
    def width(self) -> int:
        """Roughly how many numbers scoring holds for each sequence, which sets the batch size."""
        return 16

    @property
    def score_floor(self) -> float:
        """In a scan, no window counts for less than this, so that one repeat cannot outvote the exon beside it."""
        return -np.inf

    def require_usable(self) -> None:  # noqa: B027
        """Raises InputError if the model cannot be applied to raw sequence."""

    @abstractmethod
    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores: ...

    @abstractmethod
    def parameters(self) -> Document: ...

    @classmethod
    @abstractmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "Model":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""

    @classmethod
    def from_version_1(cls, document: Document) -> Document:
        """Return a document of format version 1 in the present layout, with the numbers that it left unsaid."""
        return document

    def calls(self, score: Floats, known_bases: Ints) -> Ints:
        """A sequence with under half the bases of the shortest training example is not called."""
        is_uncertain = np.isnan(score) | (2 * known_bases < self.training.shortest)
        return np.where(is_uncertain, UNCERTAIN, np.where(score > 0, POSITIVE, NEGATIVE))


@dataclass(frozen=True)
class CrossValidation:
    """A model trained on all the examples, and each example's score from one that did not see its group."""

    model: Model
    examples: Examples
    folds: Ints
    scores: Floats
    features: dict[str, Floats] = field(default_factory=dict)
    """Further out-of-fold columns, on which another model can be stacked."""
