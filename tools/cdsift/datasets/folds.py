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
    """Which rows to keep, so that no class has more than `most`."""
    keep = np.zeros(len(is_positive), bool)
    for rows in (np.flatnonzero(is_positive), np.flatnonzero(~is_positive)):
        keep[rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).astype(int)]] = True
    return keep


def fold_by_name(label: Label, folds: int, seed: int) -> int:
    """Less even than `Examples.folds`, but a gene keeps its fold whatever else is drawn with it."""
    return zlib.crc32(f"{seed} {label.group}".encode()) * folds >> 32


@dataclass(frozen=True)
class FoldPlan:
    folds: int = 5
    seed: int = 1


@dataclass(frozen=True)
class Examples:
    labels: Sequence[Label]
    lengths: Ints
    classes: tuple[str, str]
    """The positive class, then the negative one. Every label is one of them."""
    source: PathLike | None = None

    @property
    def is_positive(self) -> Mask:
        return np.array([label.class_name == self.classes[0] for label in self.labels], bool)

    def __getitem__(self, keep: Mask) -> "Examples":
        labels = [self.labels[row] for row in np.flatnonzero(keep).tolist()]
        return Examples(labels, self.lengths[keep], self.classes, self.source)

    def folds(self, count: int, seed: int) -> Ints:
        """Each example's fold. A group stays in one fold, and every fold has both classes.

        The folds depend only on the groups, the classes and the seed, so all tools make the same ones.
        """
        limits.require_within("folds", count, 2, limits.MAX_FOLDS)
        keys = [
            f"{label.species or ''}\t{label.group or label.id or row}"
            for row, label in enumerate(self.labels)
        ]
        names, group = np.unique(np.array(keys, object), return_inverse=True)
        is_positive = self.is_positive
        members = [np.bincount(group[side], minlength=len(names)) > 0 for side in (is_positive, ~is_positive)]
        for name, has_class in zip(self.classes, members, strict=True):
            if (groups := int(has_class.sum())) < count:
                cause = f"the class {name!r} has {groups} groups, fewer groups than the {count} folds"
                raise TooFewExamplesError(f"{cause}; draw more or shorter fragments", self.source)

        # Groups with both classes are dealt first, and each class's own groups follow on from those.
        shuffled = np.random.default_rng(seed).permutation(len(names))
        mixed = shuffled[(members[0] & members[1])[shuffled]]
        fold_of_group = np.empty(len(names), np.int64)
        for has_class in members:
            own = shuffled[(has_class & ~(members[0] & members[1]))[shuffled]]
            dealt = np.concatenate((mixed, own))
            fold_of_group[dealt] = np.arange(len(dealt)) % count
        return fold_of_group[group]

    def checked_folds(self, given: Ints) -> Ints:
        """Folds from a table, numbered from 0."""
        names, folds = np.unique(given, return_inverse=True)
        if len(names) < 2 or len(np.unique(2 * folds + self.is_positive)) < 2 * len(names):
            raise TooFewExamplesError(
                "the fold column must have two folds or more, each with both classes", self.source
            )
        return folds
