"""Sequences with their errors corrected, and the way back to positions on them as they were given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling.frameshifts.decoder import Paths
from cdsift.core.arrays import Ints, expand
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import Blocks


@dataclass(frozen=True)
class Corrected:
    """Some of a batch's sequences. Each is its segments, joined: see `Gene.corrections`."""

    rows: Ints
    """Which of the batch they are, in order."""
    given: Sequences
    owners: Ints
    joins: Ints
    """For each correction in order: which of `given` it is on; and the end of one segment and the start of the next."""

    @classmethod
    def of(cls, batch: Sequences, rows: Ints, paths: Sequence[Paths]) -> "Corrected":
        """Make the corrections of `paths`, which lie on these sorted rows of the batch, and share no bases."""
        join_rows = np.concatenate([np.empty(0, np.int64), *(one.join_rows for one in paths)])
        joins = np.vstack([np.empty((0, 2), np.int64), *(one.joins for one in paths)])
        order = np.lexsort((joins[:, 0], join_rows))
        return cls(rows, batch[rows], np.searchsorted(rows, join_rows[order]), joins[order])

    @cached_property
    def sequences(self) -> Sequences:
        """In the order of `rows`, and on the strands given."""
        packed = self.given.packed()
        ends, starts = (self.joins + packed.starts[self.owners, None]).T
        is_kept = np.ones(len(packed.letters), bool)
        joins, ranks = expand(starts - ends)
        is_kept[ends[joins] + ranks] = False
        lost = np.bincount(self.owners[joins], minlength=len(packed))
        return Sequences.joined(packed.letters[is_kept], packed.lengths - lost)

    @property
    def blocks(self) -> Blocks:
        """The spans of `given` that `sequences` are made of."""
        return self.blocks_of_laps(1)

    def blocks_of_laps(self, laps: int) -> Blocks:
        """Return `blocks` as if each sequence were written out this many times, as for genes across an origin."""
        lengths = self.given.lengths
        owners = np.tile(self.owners, laps)
        order = np.argsort(owners, kind="stable")
        joins = np.vstack([self.joins + lap * lengths[self.owners, None] for lap in range(laps)])[order]
        counts = np.bincount(owners, minlength=len(lengths))
        lasts = np.cumsum(counts)
        starts = np.insert(joins[:, 1], lasts - counts, 0)
        return Blocks(counts + 1, starts, np.insert(joins[:, 0], lasts, laps * lengths))
