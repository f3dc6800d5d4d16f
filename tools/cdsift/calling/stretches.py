"""Find the part of each long record that the network is to score."""

from functools import lru_cache

import numpy as np

from cdsift.calling import stretch_kernels
from cdsift.calling.constants import GC_BINS
from cdsift.calling.frames import PAIRS
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode
from cdsift.models.interface import ScoredStrand


@lru_cache(maxsize=8)
def _gains(tables: Tables) -> Ints:
    """By GC bins by pairs of codons: what the second adds to a stretch."""
    search = tables.constants.stretch_search
    gains = search.pair_odds_weight * tables.by_gc + search.codon_bonus_nats * tables.steps_per_nat
    gains = gains.reshape(GC_BINS, 64, 64)
    for gc_bin in range(GC_BINS):
        code = search.gc_poor_genetic_code if gc_bin < search.gc_poor_bins else search.gc_rich_genetic_code
        stops = np.flatnonzero(GeneticCode.numbered(code).is_stop)
        gains[gc_bin, :, stops] = -search.stop_cost_nats * tables.steps_per_nat
    return gains.astype(np.int32).reshape(GC_BINS, PAIRS)


def best_stretches(
    sequences: Sequences, is_flipped: Mask, tables: Tables, strand: ScoredStrand = "both"
) -> Sequences:
    """Return each short sequence whole, and of each long one the run of codons that looks most like a gene.

    `is_flipped` is from `needs_flipping`. A gene casts a shadow on its other strand that looks coding too, so for
    "forward" a better run that lies opposite the forward one is returned in its place.
    """
    search = tables.constants.stretch_search
    long_rows = np.flatnonzero(sequences.lengths > search.longest_whole_record)
    if not len(long_rows):
        return sequences
    starts = sequences.starts.astype(np.int64)
    ends = sequences.ends.astype(np.int64)
    stretch_kernels.narrow_to_best_runs(
        sequences.letters,
        long_rows,
        is_flipped,
        strand != "given",
        strand == "forward",
        _gains(tables),
        tables.gc_bin_of_percent,
        search.gc_block,
        round(search.unknown_codon_cost_nats * tables.steps_per_nat),
        search.shortest,
        search.longest,
        starts,
        ends,
    )
    return Sequences(sequences.letters, starts, ends)
