"""The tools' steps on sequences in memory. `cdsift` exports all of this; docs/python.md is the guide."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.datasets.labelled_records import Labelled
from cdsift.formats.record_columns import two_classes
from cdsift.models.interface import CrossValidation, Model
from cdsift.models.registry import bundled_model
from cdsift.models.workspace import Workspace, batch_size
from cdsift.papers.ami.profiles import AmiProfile, Profile
from cdsift.papers.feature_model import LabelledFeatures, train_feature_model
from cdsift.papers.svm import ClassifierName, SvmSettings

Texts = Iterable[str | bytes]


class Region(NamedTuple):
    """`sequences[row][start:end]`."""

    row: int
    start: int
    end: int
    strand: str
    phase: int
    """Bases before the first whole codon on that strand, or -1 where the model cannot tell."""
    score: float


def _workspaces(sequences: Sequences, width: int) -> Iterable[Workspace]:
    step = batch_size(width)
    return (
        Workspace(sequences[first : first + step].trimmed()) for first in range(0, len(sequences) or 1, step)
    )


def profiles(
    sequences: Texts,
    profile: Profile = AmiProfile.profile,
    min_lag: int = AmiProfile.min_lag,
    max_lag: int = AmiProfile.max_lag,
) -> Floats:
    """A row for each sequence, as from `profile-eami`, with NaN where it is too short."""
    features = AmiProfile(profile, min_lag, max_lag)
    return np.concatenate(
        [features.compute(one).T for one in _workspaces(Sequences.of(sequences), features.width)]
    )


def train(
    labelled: Labelled,
    profile: Profile = AmiProfile.profile,
    min_lag: int = AmiProfile.min_lag,
    max_lag: int = AmiProfile.max_lag,
    classifier: ClassifierName = SvmSettings.classifier,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
) -> CrossValidation:
    """`profile-eami` and then `svm-train`. The result has the `model` and the out-of-fold `scores`."""
    lengths = np.array([len(text) for text in labelled.sequences])
    examples = Examples(labelled.labels, lengths, two_classes(labelled.labels, None, None))
    features = profiles(labelled.sequences, profile, min_lag, max_lag)
    data = LabelledFeatures.of(AmiProfile(profile, min_lag, max_lag).columns, features, examples)
    return train_feature_model(data, SvmSettings(classifier), FoldPlan(folds, seed))


def scan(sequences: Texts, model: Model | None = None, adapt: bool = True) -> list[Region]:
    """Locate coding regions, as `coding-scan` does."""
    from cdsift.genes.scanner import Scanner, ScanSettings

    genome = Sequences.of(sequences)
    found = Scanner.prepare(model or bundled_model(), [genome], ScanSettings(adapt=adapt)).regions(genome)
    strands = np.array(["", "+", "-"])[found.strands]
    columns = found.rows, found.starts, found.ends, strands, found.phases, found.scores
    return list(map(Region, *(column.tolist() for column in columns)))
