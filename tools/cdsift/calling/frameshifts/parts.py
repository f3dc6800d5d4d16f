"""Cut sequences into the parts through which a gene may be followed."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.codon_statistics import needs_flipping
from cdsift.core.arrays import Ints, Mask, true_runs
from cdsift.core.dna import Sequences


def middles(sequences: Sequences, size: int) -> Sequences:
    """Return at most this many bases from the middle of each, the same whichever strand is given."""
    spare = np.maximum(sequences.lengths - size, 0)
    starts = sequences.starts + (spare + needs_flipping(sequences)) // 2
    return Sequences(sequences.letters, starts, starts + sequences.lengths - spare)


@dataclass(frozen=True)
class Parts:
    sequences: Sequences
    rows: Ints
    offsets: Ints
    """Each part's sequence, and where in it the part starts."""

    def __getitem__(self, chosen: Ints | Mask) -> "Parts":
        return Parts(self.sequences[chosen], self.rows[chosen], self.offsets[chosen])

    @classmethod
    def of(cls, sequences: Sequences, shortest_gap: int, barred: Ints | None = None) -> "Parts":
        """Leave out runs of `shortest_gap` N or more, and the `barred` rows of sequence, start and end."""
        packed = sequences.packed()
        is_unknown = packed.letters == ord("N")
        spans: list[Ints] = [np.empty((0, 2), np.int64)]
        if is_unknown.any():
            # A run is cut where its sequence ends, or it would depend on the next.
            is_unknown = np.insert(is_unknown, packed.starts, False)
            runs = np.column_stack(true_runs(is_unknown))
            runs -= np.searchsorted(packed.starts + np.arange(len(packed)), runs[:, :1])
            spans.append(runs[runs[:, 1] - runs[:, 0] >= shortest_gap])
        if barred is not None:
            spans.append(barred[:, 1:] + packed.starts[barred[:, :1]])
        edges = np.append(packed.starts, len(packed.letters))
        cuts = np.vstack((*spans, np.column_stack((edges, edges))))
        cuts = cuts[np.argsort(cuts[:, 0], kind="stable")]
        starts, ends = np.maximum.accumulate(cuts[:-1, 1]), cuts[1:, 0]
        starts, ends = starts[starts < ends], ends[starts < ends]
        rows = np.searchsorted(packed.ends, starts, "right")
        return cls(Sequences(packed.letters, starts, ends), rows, starts - packed.starts[rows])
