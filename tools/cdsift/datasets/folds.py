"""Labelled examples of two classes, and their division into folds."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Ints, Mask
from cdsift.core.errors import TooFewExamplesError
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label


def evenly_thinned(is_positive: Mask, most: int) -> Mask:
    """Return which rows to keep, evenly spread, so that no class has more than `most`."""
    keep = np.zeros(len(is_positive), bool)
    for rows in (np.flatnonzero(is_positive), np.flatnonzero(~is_positive)):
        spread = np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)
        keep[rows[spread]] = True
    return keep


def fold_by_name(label: Label, folds: int, seed: int) -> int:
    """Return a record's fold from its group's name alone.

    This is less even than `Examples.folds`, but a gene keeps its fold whatever else is drawn with it.
    """
    checksum = zlib.crc32(f"{seed} {label.group}".encode())
    return checksum * folds // 2**32


@dataclass(frozen=True)
class FoldPlan:
    """How examples are divided for cross-validation."""

    folds: int = 5
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_seed(self.seed)


@dataclass(frozen=True)
class Examples:
    """The labels and lengths of the sequences that a model is trained on."""

    labels: Sequence[Label]
    lengths: Ints
    classes: tuple[str, str]
    """The positive class, then the negative one. Every label is one of them."""
    source: PathLike | None = None
    """The file that messages name."""

    @property
    def is_positive(self) -> Mask:
        return np.array([label.class_name == self.classes[0] for label in self.labels], bool)

    def __getitem__(self, keep: Mask) -> "Examples":
        labels = [self.labels[row] for row in np.flatnonzero(keep).tolist()]
        return Examples(labels, self.lengths[keep], self.classes, self.source)

    def folds(self, count: int, seed: int) -> Ints:
        """Return each example's fold. A group stays in one fold, and every fold has both classes.

        The folds depend only on the groups, the classes and the seed, so all tools make the same ones.
        Raises TooFewExamplesError if a class has fewer groups than `count`.
        """
        limits.require_within("folds", count, 2, limits.MAX_FOLDS)
        keys = [
            f"{label.species or ''}\t{label.group or label.id or row}"
            for row, label in enumerate(self.labels)
        ]
        names, group = np.unique(np.array(keys, object), return_inverse=True)
        is_positive = self.is_positive
        has_positive = np.bincount(group[is_positive], minlength=len(names)) > 0
        has_negative = np.bincount(group[~is_positive], minlength=len(names)) > 0
        for name, has_class in zip(self.classes, (has_positive, has_negative), strict=True):
            if (groups := int(has_class.sum())) < count:
                cause = f"the class {name!r} has {groups} groups, fewer groups than the {count} folds"
                raise TooFewExamplesError(f"{cause}; draw more or shorter fragments", self.source)

        # Groups with both classes are dealt first, and each class's own groups follow on from those.
        shuffled = np.random.default_rng(seed).permutation(len(names))
        has_both = has_positive & has_negative
        mixed = shuffled[has_both[shuffled]]
        fold_of_group = np.empty(len(names), np.int64)
        for has_only_one in (has_positive & ~has_both, has_negative & ~has_both):
            dealt = np.concatenate((mixed, shuffled[has_only_one[shuffled]]))
            fold_of_group[dealt] = np.arange(len(dealt)) % count
        return fold_of_group[group]

    def checked_folds(self, given: Ints) -> Ints:
        """Return a table's folds, numbered from 0. Raises TooFewExamplesError if they cannot be used."""
        names, folds = np.unique(given, return_inverse=True)
        is_positive = self.is_positive
        folds_with_both = np.intersect1d(folds[is_positive], folds[~is_positive])
        if len(names) < 2 or len(folds_with_both) < len(names):
            raise TooFewExamplesError(
                "the fold column must have two folds or more, each with both classes", self.source
            )
        return folds
