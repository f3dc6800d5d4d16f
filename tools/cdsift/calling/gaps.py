"""The two kinds of gap: an alignment's, which holds no base, and a run of N, which holds an unknown number."""

import numpy as np

from cdsift.calling import gap_kernels
from cdsift.core.arrays import Ints, expand, true_runs
from cdsift.core.dna import GAP, Sequences
from cdsift.core.gene_columns import Blocks


def without_gaps(sequences: Sequences) -> tuple[Sequences, Blocks | None]:
    """Return the sequences with no alignment gaps, and where their bases were; or as they are, and None."""
    if not (sequences.letters == GAP).any():
        return sequences, None
    packed = sequences.packed()
    is_base = packed.letters != GAP
    # Each sequence also gets an empty block at its start, so that none lacks a block or shares one.
    run_starts, run_ends = true_runs(is_base)
    starts = np.union1d(run_starts, packed.starts[packed.lengths > 0])
    starts = starts[is_base[starts]]
    rows = np.searchsorted(packed.ends, starts, "right")
    ends = np.minimum(run_ends[np.searchsorted(run_ends, starts, "right")], packed.ends[rows])
    lengths = np.bincount(rows, ends - starts, len(packed)).astype(np.int64)
    counts = np.bincount(rows, minlength=len(packed)) + 1
    is_filled = expand(counts)[1] > 0
    edges = np.zeros((2, len(is_filled)), np.int64)
    edges[:, is_filled] = np.array([starts, ends]) - packed.starts[rows]
    return Sequences.joined(packed.letters[is_base], lengths), Blocks(counts, *edges)


def between_unknown_runs(sequences: Sequences, shortest_run: int) -> tuple[Ints, Sequences]:
    """Return the pieces that are left when such runs of N are cut out, after the row of each."""
    most = len(sequences) + sequences.lengths.sum() // shortest_run
    rows, starts, ends = np.empty((3, most), np.int64)
    count = gap_kernels.list_pieces(
        sequences.letters, sequences.starts, sequences.ends, shortest_run, rows, starts, ends
    )
    return rows[:count], Sequences(sequences.letters, starts[:count], ends[:count])
