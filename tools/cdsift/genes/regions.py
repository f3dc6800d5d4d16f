"""The regions that sliding windows find, and how a genome is cut into pieces for them."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences

_PIECE_BASES = 600_000
_MARGIN = 9000


@dataclass(frozen=True)
class Regions:
    """Sorted by sequence and start."""

    rows: Ints
    """Each one's sequence."""
    starts: Ints
    ends: Ints
    strands: Ints
    """1, -1, or 0 where the model cannot tell."""
    scores: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, keep: Mask | Ints) -> "Regions":
        return Regions(*(values[keep] for values in vars(self).values()))

    @classmethod
    def concatenated(cls, parts: "list[Regions]") -> "Regions":
        none: Any = np.empty(0, np.int64)
        return cls(
            *(np.concatenate([none, *(getattr(part, one.name) for part in parts)]) for one in fields(cls))
        )

    @classmethod
    def joined(cls, parts: "list[Regions]") -> "Regions":
        """Parts in order. A region that the edge of a piece cut in two becomes one again."""
        whole = cls.concatenated(parts)
        is_first = np.ones(len(whole), bool)
        is_first[1:] = (
            (whole.starts[1:] != whole.ends[:-1]) | (np.diff(whole.rows) != 0) | (np.diff(whole.strands) != 0)
        )
        firsts = np.flatnonzero(is_first)
        ends = np.maximum.reduceat(whole.ends, firsts)
        return replace(
            whole[firsts], ends=ends, scores=np.maximum.reduceat(whole.scores.astype(float), firsts)
        )


@dataclass(frozen=True)
class Pieces:
    """Each has a core, for which it answers, and margins that give the core its context."""

    sequences: Sequences
    rows: Ints
    offsets: Ints
    """Where each starts in its sequence."""
    core_starts: Ints
    core_ends: Ints

    def placed(self, regions: Regions) -> Regions:
        """From positions in pieces to positions in sequences, cut to the cores."""
        piece = regions.rows
        starts = np.maximum(regions.starts + self.offsets[piece], self.core_starts[piece])
        ends = np.minimum(regions.ends + self.offsets[piece], self.core_ends[piece])
        return Regions(self.rows[piece], starts, ends, regions.strands, regions.scores)[starts < ends]


def pieces_of(sequences: Sequences, step: int = 1, window: int = 0) -> Iterator[Pieces]:
    """A piece of a chromosome at a time, or many contigs. Their edges keep to the steps."""
    size, margin = (-(-bases // (3 * step)) * 3 * step for bases in (_PIECE_BASES, _MARGIN + window))
    rows, rank = expand(-(-sequences.lengths // size))
    lengths, firsts = sequences.lengths[rows], sequences.starts[rows]
    core_starts, core_ends = rank * size, np.minimum((rank + 1) * size, lengths)
    starts, ends = np.maximum(core_starts - margin, 0), np.minimum(core_ends + margin, lengths)
    for own in np.split(np.arange(len(rows)), np.flatnonzero(np.diff((firsts + core_starts) // size)) + 1):
        if len(own):
            spans = Sequences(sequences.letters, (firsts + starts)[own], (firsts + ends)[own])
            yield Pieces(spans, rows[own], starts[own], core_starts[own], core_ends[own])
