"""What lies around a long record's best stretch, on the stretch's own strand.

In a noisy read a gene is cut into short stretches, which a chain joins: a run of codons that may change frame, at a
cost. In a transcript, the place and length of the open reading frame tell an mRNA from a long non-coding RNA.
"""

from dataclasses import dataclass

import numpy as np

from cdsift.calling import context_kernels as kernels
from cdsift.calling.constants import GC_BINS, Chains
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD

CONTEXT_COLUMNS = 16


def _gains(tables: Tables, settings: Chains) -> Ints:
    """By GC bins by codons by the codons after them. An unknown codon costs what it does in a stretch."""
    gains = settings.pair_odds_weight * tables.by_gc + settings.codon_bonus_nats * tables.steps_per_nat
    unknown = -tables.constants.stretch_search.unknown_codon_cost_nats * tables.steps_per_nat
    padded = np.pad(gains.reshape(GC_BINS, 64, 64), ((0, 0), (0, 1), (0, 1)), constant_values=unknown)
    return np.rint(padded).astype(np.int32)


@dataclass(frozen=True)
class Context:
    chains: list[Sequences]
    """For each shift cost, each record's best chain as whole codons."""
    columns: Floats
    """By CONTEXT_COLUMNS by records: numbers of about unit size, for a network."""

    @classmethod
    def of(
        cls, records: Sequences, stretches: Sequences, is_reverse: Mask, tables: Tables, settings: Chains
    ) -> "Context":
        """Measure the surroundings of each record's stretch, on the reverse strand where `is_reverse`."""
        starts = np.maximum(records.starts, stretches.starts - settings.reach)
        ends = np.minimum(records.ends, stretches.ends + settings.reach)
        lengths = ends - starts
        costs = np.rint(np.array(settings.shift_costs_nats) * tables.steps_per_nat)
        chain_ends = np.cumsum(2 * lengths)
        chain_letters = np.empty((len(costs), 2 * lengths.sum()), np.uint8)
        chain_facts = np.empty((len(costs), len(records), kernels.CHAIN_FACTS), np.int64)
        orf_facts = np.zeros((len(records), kernels.ORF_FACTS), np.int64)
        gc_shares = np.empty(len(records))
        kernels.measure_context(
            records.letters,
            starts,
            lengths,
            is_reverse,
            tables.gc_bin_of_percent,
            _gains(tables, settings),
            costs,
            STANDARD.is_start,
            tables.code.is_stop,
            chain_ends,
            chain_letters,
            chain_facts,
            orf_facts,
            gc_shares,
        )
        orf = orf_facts.T
        orf_lengths = orf[kernels.ORF_END] - orf[kernels.ORF_START]
        stretch_starts = np.where(is_reverse, ends - stretches.ends, stretches.starts - starts)
        shared_ends = np.minimum(orf[kernels.ORF_END], stretch_starts + stretches.lengths)
        shared = np.maximum(shared_ends - np.maximum(orf[kernels.ORF_START], stretch_starts), 0)
        sizes = (
            orf_lengths,
            orf[kernels.LONGEST_OPEN_RUN],
            orf[kernels.ORF_START],
            lengths - orf[kernels.ORF_END],
            orf[kernels.EARLIER_STARTS],
            *(chain_facts[:, :, kernels.CHAIN_GAIN] / tables.steps_per_nat),
            *chain_facts[:, :, kernels.CHAIN_SHIFTS],
        )
        shares = (
            orf_lengths / lengths,
            shared / stretches.lengths,
            *(chain_facts[:, :, kernels.CHAIN_LENGTH] / lengths),
            orf[kernels.ORF_HAS_STOP],
            orf[kernels.HAS_PURINE],
        )
        columns = np.array([*np.log1p(sizes), *shares, tables.constants.inputs.gc_weight * gc_shares])
        chains = [
            Sequences(letters, chain_ends - facts[:, kernels.CHAIN_LENGTH], chain_ends)
            for letters, facts in zip(chain_letters, chain_facts, strict=True)
        ]
        return cls(chains, columns)
