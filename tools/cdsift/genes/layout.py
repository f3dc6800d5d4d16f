"""Pieces of DNA laid out so that one loop reads both strands of them all.

The pieces lie in a row, with padding between them, and the reverse complement of that whole row follows it. So every
gene reads from left to right, and the base at x pairs with the one at `size - 1 - x`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.genes import layout_kernels as kernels
from cdsift.genes.layout_kernels import BLOCK

_BATCH_BASES = 400_000
_PADDING = 3 * BLOCK
"""Before the first piece and after the last. It lets a loop look past an end without a check."""


def canonical_strands(sequences: Sequences) -> Mask:
    """Return which sequences to read as their reverse complements, so that either strand gives the same result."""
    is_reversed = np.empty(len(sequences), bool)
    kernels.reverse_sorts_first(sequences.letters, sequences.starts, sequences.ends, is_reversed)
    return is_reversed


@dataclass(frozen=True)
class Cuts:
    """Where pieces come from. Positions are on each sequence's canonical strand."""

    rows: Ints
    """Each piece's sequence."""
    starts: Ints
    ends: Ints
    """On a circular sequence, a piece may start below zero and end past its length."""
    core_starts: Ints
    core_ends: Ints
    """A piece answers for the genes that end in its core. The rest of it is context."""

    def __getitem__(self, keep: Ints | Mask) -> "Cuts":
        return Cuts(*(getattr(self, field.name)[keep] for field in fields(self)))

    def batches(self) -> Iterator["Cuts"]:
        """The same pieces, in shares that fit a processor's cache and that threads can take in turn."""
        batch = np.cumsum(self.ends - self.starts + 2 * BLOCK) // _BATCH_BASES
        for pieces in np.split(np.arange(len(batch)), np.flatnonzero(np.diff(batch)) + 1):
            if len(pieces):
                yield self[pieces]


@dataclass(frozen=True)
class Layout:
    """A batch of pieces, as both their strands. Strand i is piece i's own, and strand -1 - i its opposite."""

    cuts: Cuts
    offsets: Ints
    """Where each piece starts."""
    bases: Bytes
    """The codes of the first half."""
    triplets: Bytes
    """The index of the codon that starts at each position of both halves, or UNKNOWN_CODON, EDGE or MASKED."""
    block_counts: Ints
    """For each block of the first half, its G and C, and its known bases."""

    @classmethod
    def of(cls, sequences: Sequences, is_reversed: Mask, cuts: Cuts, shortest_gap: int) -> "Layout":
        """A run of `shortest_gap` unknown bases or more is taken for a gap whose true length is not known."""
        sizes = cuts.ends - cuts.starts
        # Each piece starts a block, so that its GC content does not depend on its neighbours.
        rooms = (sizes + BLOCK - 1) // BLOCK * BLOCK + BLOCK
        offsets = _PADDING + np.cumsum(rooms) - rooms
        bases = np.empty(rooms.sum() + 2 * _PADDING, np.uint8)
        sources = sequences[cuts.rows]
        kernels.copy_bases(
            sources.letters,
            sources.starts,
            sources.ends,
            is_reversed[cuts.rows],
            cuts.starts,
            sizes,
            offsets,
            shortest_gap,
            bases,
        )
        triplets = np.empty(2 * len(bases), np.uint8)
        block_counts = np.empty((2, len(bases) // BLOCK), np.int32)
        kernels.fill_triplets(bases, triplets, block_counts)
        return cls(cuts, offsets, bases, triplets, block_counts)

    @property
    def size(self) -> int:
        return len(self.triplets)

    @cached_property
    def strand_starts(self) -> Ints:
        sizes = self.cuts.ends - self.cuts.starts
        return np.concatenate((self.offsets, (self.size - self.offsets - sizes)[::-1]))

    @cached_property
    def strand_ends(self) -> Ints:
        return self.size - self.strand_starts[::-1]

    @cached_property
    def strand_pieces(self) -> Ints:
        pieces = np.arange(len(self.offsets))
        return np.concatenate((pieces, pieces[::-1]))

    @cached_property
    def strand_rows(self) -> Ints:
        """Each strand's sequence."""
        return self.cuts.rows[self.strand_pieces]

    def local_gc(self, reach: int) -> Floats:
        """Return, for each block of both halves, the GC share of its own piece within `reach` bases."""
        blocks = np.arange(self.block_counts.shape[1])
        first_blocks = self.offsets // BLOCK
        piece = np.maximum(np.searchsorted(first_blocks, blocks, "right") - 1, 0)
        low = np.maximum(blocks - reach // BLOCK, first_blocks[piece])
        high = np.minimum(blocks + reach // BLOCK + 1, np.append(first_blocks[1:], len(blocks))[piece])
        totals = np.pad(np.cumsum(self.block_counts, axis=1), ((0, 0), (1, 0)))
        strong, known = totals[:, np.maximum(high, low)] - totals[:, low]
        shares = ((strong + 1) / (known + 2)).astype(np.float32)
        return np.concatenate((shares, shares[::-1]))

    def mask(self, spans: Ints) -> None:
        """Bar genes from these rows of start and end in the first half, on both strands."""
        for start, end in spans.tolist():
            self.triplets[start : end - 2] = kernels.MASKED
            self.triplets[self.size - end : self.size - start - 2] = kernels.MASKED
