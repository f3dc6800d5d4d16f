"""Draw non-overlapping fragments of fixed length from parent sequences.

The parents are read twice: once to learn where fragments fit, and once to cut those drawn.
"""

import zlib
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, expand, true_runs
from cdsift.formats.labelled import NONCODING, Label, Locus

Parents = Iterable[tuple[Label, Bytes]]
"""Labelled records that can be gone through twice."""
Fragment = tuple[Label, bytes]
"""A drawn record's label and letters."""

_FEWEST_GROUPS = 20


def seeded(seed: int, *purpose: object) -> np.random.Generator:
    """Return a random stream for one purpose, so that one draw does not depend on which others are made."""
    return np.random.default_rng([seed, zlib.crc32(repr(purpose).encode())])


def locus_of(parent: Label, length: int) -> Locus:
    """Return where a parent record lies in its genome. A user's own record is a sequence in itself."""
    return Locus.parse(parent.locus or "") or Locus(parent.id, 0, length, "+")


def phase_at(parent: Label, start: int) -> int | None:
    """Return the phase of a parent record from its base `start` on, or None if it has none."""
    return None if parent.phase is None else (parent.phase - start) % 3


@dataclass
class _JoinedParents:
    """One class's records end to end: their total length, and the barriers that no fragment crosses."""

    length: int = 0
    barriers: "array[int]" = field(default_factory=lambda: array("q"))
    """The start and end of each run of unknown bases, and of each join that may not be crossed."""

    def add(self, letters: Bytes, contiguous: bool) -> None:
        unknown = dna.is_unknown(letters)
        if unknown.any():
            runs = np.column_stack(true_runs(unknown)) + self.length
            self.barriers.extend(runs.ravel().tolist())
        self.length += len(letters)
        if contiguous:
            self.barriers.extend((self.length, self.length))

    def draw_starts(self, length: int, count: int, random: np.random.Generator) -> Ints:
        """Return the sorted starts of up to `count` fragments."""
        edges = np.concatenate(([0], self.barriers, [self.length])).astype(np.int64)
        stretch_starts = edges[::2]
        stretch_sizes = edges[1::2] - stretch_starts
        # Each stretch between barriers has as many places as fragments fit in it.
        places = np.cumsum(stretch_sizes // length)
        chosen = random.choice(places[-1], min(count, places[-1]), replace=False)
        counts = np.bincount(np.searchsorted(places, chosen, side="right"), minlength=len(stretch_sizes))
        # Within a stretch, the spare bases are shared out at random between its fragments.
        stretch, rank = expand(counts)
        spare_bases = stretch_sizes - counts * length
        shifts = random.integers(0, spare_bases[stretch], endpoint=True)
        rising_shifts = shifts[np.lexsort((shifts, stretch))]
        return stretch_starts[stretch] + rank * length + rising_shifts


@dataclass
class _Piece:
    """The part of a fragment that one segment gives."""

    letters: bytes
    locus: Locus
    group: str
    phase: int | None
    species: str | None


class _Cutter:
    """Collects the fragments of one class and length as the segments go by."""

    def __init__(self, starts: Ints, length: int, parent_length: int) -> None:
        self.starts = starts.tolist()
        self.length = length
        self.pieces: list[list[_Piece]] = [[] for _ in self.starts]
        self.block = max(length, parent_length // _FEWEST_GROUPS)
        self.bases_seen = 0

    def take(self, label: Label, letters: Bytes) -> None:
        """Cut from the class's next record the pieces that fragments have in it."""
        offset = self.bases_seen
        self.bases_seen += len(letters)
        index = bisect_right(self.starts, offset - self.length)
        while len(letters) and index < len(self.starts) and self.starts[index] < self.bases_seen:
            start = max(self.starts[index] - offset, 0)
            end = min(self.starts[index] + self.length - offset, len(letters))
            # A user's record is its own group, unless it is so long that it must serve several folds.
            own_group = label.id
            if len(letters) > self.block:
                own_group += f":block{start // self.block + 1}"
            piece = _Piece(
                letters=letters[start:end].tobytes(),
                locus=locus_of(label, len(letters)).part(start, end),
                group=label.group or own_group,
                phase=phase_at(label, start),
                species=label.species,
            )
            self.pieces[index].append(piece)
            index += 1


def _assemble(record_id: str, class_name: str, pieces: list[_Piece], flip: bool, sampling: str) -> Fragment:
    letters = b"".join(piece.letters for piece in pieces)
    loci = [piece.locus for piece in pieces]
    if flip:
        letters = dna.reverse_complement(letters)
        loci = [locus.flipped() for locus in reversed(loci)]
    longest = max(pieces, key=lambda piece: len(piece.letters))
    phase = longest.phase if len(pieces) == 1 else None
    locus = ",".join(map(str, loci))
    return Label(record_id, class_name, locus, longest.group, phase, longest.species, sampling), letters


def sample_fragments(
    parents: Parents,
    lengths: Sequence[int],
    count: int,
    seed: int,
    contiguous: bool,
    classes: Collection[str] | None = None,
) -> dict[tuple[str, int], list[Fragment]]:
    """Return up to `count` fragments for each class and length. None holds an unknown base.

    Unless `contiguous`, a fragment may run from one record of its class into the next.
    """
    joined: dict[str, _JoinedParents] = defaultdict(_JoinedParents)
    for label, letters in parents:
        if label.class_name and (not classes or label.class_name in classes):
            joined[label.class_name].add(letters, contiguous)

    cutters = {}
    for length in lengths:
        for class_name in sorted(joined):
            starts = joined[class_name].draw_starts(length, count, seeded(seed, class_name, length))
            cutters[class_name, length] = _Cutter(starts, length, joined[class_name].length)
    for label, letters in parents:
        if label.class_name in joined:
            for length in lengths:
                cutters[label.class_name, length].take(label, letters)

    sampling = "contiguous" if contiguous else "joined"
    fragments = {}
    for (class_name, length), cutter in cutters.items():
        flips = np.zeros(len(cutter.pieces), bool)
        if class_name == NONCODING:  # only non-coding DNA has no strand of its own
            flips = seeded(seed, class_name, length, "strand").random(len(flips)) < 0.5
        fragments[class_name, length] = [
            _assemble(f"{class_name}_{length}_{number}", class_name, pieces, flip, sampling)
            for number, (pieces, flip) in enumerate(zip(cutter.pieces, flips, strict=True), 1)
        ]
    return fragments
