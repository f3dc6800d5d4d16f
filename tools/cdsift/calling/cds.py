"""Place a CDS around each coding stretch. Only the user's genetic code has a say here."""

from functools import lru_cache

import numpy as np

from cdsift.calling import cds_kernels
from cdsift.calling.constants import GC_BINS
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode, codon_mask
from cdsift.models.interface import CodingSpans


@lru_cache(maxsize=8)
def _gains(tables: Tables) -> Floats:
    """By GC bins by codons by the codons after them: what the later adds to a CDS, in nats."""
    search = tables.constants.cds_search
    odds = tables.by_gc.reshape(GC_BINS, 64, 64) / tables.steps_per_nat
    gains = np.zeros((GC_BINS, UNKNOWN_CODON + 1, UNKNOWN_CODON + 1), np.float32)
    gains[:, :-1, :-1] = search.pair_odds_weight * odds + search.codon_bonus_nats
    # The tables' own stop codons are amino acids in other codes, and then say nothing either way.
    gains[:, :, GeneticCode.numbered(tables.constants.inputs.genetic_code).is_stop] = 0
    return gains


def _start_costs(tables: Tables, code: GeneticCode) -> Floats:
    """By codons, in nats. It is infinite for those that start no gene."""
    is_methionine = codon_mask(code.codons_of("M"))
    costs = np.where(is_methionine, 0, tables.constants.cds_search.other_start_cost_nats)
    return np.where(code.is_start, costs, np.inf)


def place_cds(
    sequences: Sequences,
    starts: Ints,
    ends: Ints,
    is_reverse: Mask,
    is_coding: Mask,
    gc_shares: Floats,
    tables: Tables,
    code: GeneticCode,
) -> CodingSpans:
    """Return the CDS of each sequence that `is_coding`, and the stretch of each other one as it is.

    `starts` and `ends` are offsets of a run of whole codons in each sequence. The run is cut at the code's stop
    codons, and its best part is extended to the next stop and begun at the likeliest start codon.
    """
    search = tables.constants.cds_search
    spans = CodingSpans(
        starts=starts.astype(np.int64),
        ends=ends.astype(np.int64),
        has_start=np.zeros(len(sequences), bool),
        has_stop=np.zeros(len(sequences), bool),
        doubtful_stops=np.full(len(sequences), UNKNOWN_CODON, np.uint8),
    )
    cds_kernels.place_cds(
        sequences.letters,
        sequences.starts,
        sequences.lengths,
        np.flatnonzero(is_coding),
        is_reverse,
        tables.gc_bin_of_percent[(100 * gc_shares).astype(np.int64)],
        _gains(tables),
        code.is_stop,
        _start_costs(tables, code),
        search.open_end_cost_nats,
        search.no_start_cost_nats,
        search.doubtful_stop_nats,
        tables.constants.stretch_search.longest_whole_record,
        spans.starts,
        spans.ends,
        spans.has_start,
        spans.has_stop,
        spans.doubtful_stops,
    )
    return spans
