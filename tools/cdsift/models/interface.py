"""What every model provides."""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import msgspec
import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import UsageError
from cdsift.core.gene_columns import GeneColumns
from cdsift.datasets.folds import Examples
from cdsift.formats.model_file import Document
from cdsift.models.workspace import Workspace

SCORE_DECIMALS = 4
POSITIVE, NEGATIVE, UNCERTAIN = range(3)
NO_FRAME = -1

ScoredStrand = Literal["both", "forward", "given"]
"""Where genes are wanted. "forward" counts one on the other strand against a sequence, and "given" ignores it."""
Size = Annotated[int, msgspec.Meta(ge=0, le=2**53)]


def require_model_name(name: str | None) -> None:
    """Raise UsageError if tables could not tell a model of this name from others."""
    if "@" in (name or ""):
        raise UsageError("a model's name cannot hold '@', which parts it from the species in tables")


@dataclass(frozen=True)
class Training:
    """What a model was trained on."""

    classes: tuple[str, str]
    """Positive, then negative."""
    counts: tuple[Size, Size]
    species: tuple[str, ...]
    shortest: Size
    longest: Size
    """The lengths of the examples, in bases."""
    settings: dict[str, Any]
    least_share_of_shortest: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.5
    """A sequence with fewer known bases than this share of `shortest` is not called."""

    @classmethod
    def describe(cls, examples: Examples, **settings: Any) -> "Training":
        """Return the record of training on `examples` with these settings."""
        counts = Counter(label.class_name for label in examples.labels)
        return cls(
            classes=examples.classes,
            counts=(counts[examples.classes[0]], counts[examples.classes[1]]),
            species=tuple(sorted({label.species for label in examples.labels if label.species})),
            shortest=int(examples.lengths.min()),
            longest=int(examples.lengths.max()),
            settings=settings,
        )


@dataclass(frozen=True)
class Stretches:
    """The part of each sequence that was scored. It is no CDS yet, as no genetic code has had a say."""

    starts: Ints
    ends: Ints
    """Offsets on the sequence as given, of whole codons in the likeliest frame."""
    gc_shares: Floats
    insert_starts: Ints
    insert_ends: Ints
    """Offsets of what is left without adapters and tails, such as poly-G. No CDS goes beyond them."""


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
    probability: Floats | None = None
    stretches: Stretches | None = None
    """These two come from a model that `finds_stretches`."""
    own_score: Floats | None = None
    """Where `score` may be that of a pair of reads: that of each read alone."""
    genes: GeneColumns | None = None
    """Those of the sequences that are called coding, which `calling.calls.score_batch` adds."""


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """A trained classifier of sequences. Subclasses are frozen dataclasses of plain data, listed in `registry`."""

    kind: ClassVar[str]
    finds_stretches: ClassVar[bool] = False
    """Whether its scores are calibrated log odds, and come with a probability and a CDS."""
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
        """Raise InputError if the model cannot be applied to raw sequence."""

    @abstractmethod
    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        """Score the workspace's sequences. Without `both_strands`, a gene on the reverse strand counts against."""

    def score_given_strand(self, workspace: Workspace) -> Scores:
        """Score the forward strand as if there were no other, as the papers' tables do."""
        return self.score(workspace, both_strands=False)

    @abstractmethod
    def parameters(self) -> Document:
        """Return every number that its results depend on, by name, for the model file."""

    @classmethod
    @abstractmethod
    def from_parameters(cls, name: str, training: Training, document: Document) -> "Model":
        """Return the model whose `parameters` are in `document`.

        Raises KeyError, TypeError or ValueError if they are damaged. A model that it returns must be able to score.
        """

    @classmethod
    def from_version_1(cls, document: Document) -> Document:
        """Return a document of format version 1 in the layout of version 2, with the numbers that it left unsaid."""
        return document

    @classmethod
    def from_version_2(cls, document: Document) -> Document:
        """Return a document of format version 2 in the present layout."""
        return document

    def calls(self, score: Floats, known_bases: Ints) -> Ints:
        """Return each sequence's call. One that is far shorter than any training example is UNCERTAIN."""
        is_too_short = known_bases < self.training.least_share_of_shortest * self.training.shortest
        return np.where(np.isnan(score) | is_too_short, UNCERTAIN, np.where(score > 0, POSITIVE, NEGATIVE))


def require_model(given: object) -> None:
    """Raise UsageError if a Python call was given something else, such as a file's name, for a model."""
    if not isinstance(given, Model):
        raise UsageError(
            f"expected a model, not {type(given).__name__}; "
            "open a file with load_model, or pass the `.model` of a training result"
        )
