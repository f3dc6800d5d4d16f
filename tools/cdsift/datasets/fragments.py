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
Fragment = tuple[Label, bytes]

_FEWEST_GROUPS = 20


def seeded(seed: int, *purpose: object) -> np.random.Generator:
    """A stream of its own for each purpose, so that one draw does not depend on which others are made."""
    return np.random.default_rng([seed, zlib.crc32(repr(purpose).encode())])


@dataclass
class _Layout:
    """Where one class's parent may be cut: its length, and the barriers that no fragment crosses."""

    length: int = 0
    barriers: "array[int]" = field(default_factory=lambda: array("q"))

    def add(self, letters: Bytes, contiguous: bool) -> None:
        unknown = dna.is_unknown(letters)
        if unknown.any():
            self.barriers.extend((np.stack(true_runs(unknown), axis=1).ravel() + self.length).tolist())
        self.length += len(letters)
        if contiguous:
            self.barriers.extend((self.length, self.length))

    def draw(self, length: int, count: int, random: np.random.Generator) -> Ints:
        """Sorted starts of up to `count` fragments."""
        edges = np.concatenate(([0], self.barriers, [self.length])).astype(np.int64)
        starts, sizes = edges[::2], edges[1::2] - edges[::2]
        places = np.cumsum(sizes // length)
        chosen = random.choice(places[-1], min(count, places[-1]), replace=False)
        counts = np.bincount(np.searchsorted(places, chosen, side="right"), minlength=len(sizes))
        # Within a stretch, the spare bases are shared out at random between its fragments.
        stretch, rank = expand(counts)
        slack = random.integers(0, (sizes - counts * length)[stretch], endpoint=True)
        return starts[stretch] + rank * length + slack[np.lexsort((slack, stretch))]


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
        self.starts, self.length = starts.tolist(), length
        self.pieces: list[list[_Piece]] = [[] for _ in self.starts]
        self.block = max(length, parent_length // _FEWEST_GROUPS)
        self.offset = 0

    def take(self, label: Label, letters: Bytes) -> None:
        first, self.offset = self.offset, self.offset + len(letters)
        index = bisect_right(self.starts, first - self.length)
        while len(letters) and index < len(self.starts) and self.starts[index] < self.offset:
            start = max(self.starts[index] - first, 0)
            end = min(self.starts[index] + self.length - first, len(letters))
            whole = Locus.parse(label.locus or "") or Locus(label.id, 0, len(letters), "+")
            # A user's record is its own group, unless it is so long that it must serve several folds.
            own_group = (
                label.id if len(letters) <= self.block else f"{label.id}:block{start // self.block + 1}"
            )
            phase = None if label.phase is None else (label.phase - start) % 3
            piece = _Piece(
                letters[start:end].tobytes(),
                whole.part(start, end),
                label.group or own_group,
                phase,
                label.species,
            )
            self.pieces[index].append(piece)
            index += 1


def _assemble(name: str, class_name: str, pieces: list[_Piece], flip: bool, sampling: str) -> Fragment:
    letters = b"".join(piece.letters for piece in pieces)
    loci = [piece.locus for piece in pieces]
    if flip:
        letters, loci = dna.reverse_complement(letters), [locus.flipped() for locus in reversed(loci)]
    main = max(pieces, key=lambda piece: len(piece.letters))
    phase = main.phase if len(pieces) == 1 else None
    return Label(
        name, class_name, ",".join(map(str, loci)), main.group, phase, main.species, sampling
    ), letters


def sample_fragments(
    parents: Parents,
    lengths: Sequence[int],
    count: int,
    seed: int,
    contiguous: bool,
    classes: Collection[str] | None = None,
) -> dict[tuple[str, int], list[Fragment]]:
    """Up to `count` fragments for each class and length. None holds an unknown base."""
    layouts: dict[str, _Layout] = defaultdict(_Layout)
    for label, letters in parents:
        if label.class_name and (not classes or label.class_name in classes):
            layouts[label.class_name].add(letters, contiguous)

    cutters = {
        (name, length): _Cutter(layout.draw(length, count, seeded(seed, name, length)), length, layout.length)
        for length in lengths
        for name, layout in sorted(layouts.items())
    }
    for label, letters in parents:
        if label.class_name in layouts:
            for length in lengths:
                cutters[label.class_name, length].take(label, letters)

    sampling = "contiguous" if contiguous else "joined"
    fragments = {}
    for (name, length), cutter in cutters.items():
        # Only non-coding DNA has no strand of its own.
        flips = (seeded(seed, name, length, "strand").random(len(cutter.pieces)) < 0.5) & (name == NONCODING)
        fragments[name, length] = [
            _assemble(f"{name}_{length}_{number}", name, pieces, flip, sampling)
            for number, (pieces, flip) in enumerate(zip(cutter.pieces, flips, strict=True), 1)
        ]
    return fragments
