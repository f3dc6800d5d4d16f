"""How much likelier each codon is after another in coding DNA than in non-coding DNA."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.arrays import Floats, Ints
from cdsift.features.codons import PAIRS, REVERSE_PAIR
from cdsift.formats.model_file import Document, finite_array
from cdsift.genetic_code import AMINO_ACIDS, TAA, TAG, TGA

GC_BINS, DISTANCES = 8, 4
BIN_OF_GC_PERCENT = np.searchsorted(np.linspace(29, 71, GC_BINS - 1), np.arange(101) + 0.5)
CODE_4_BINS = 3
"""Genomes that read TGA as tryptophan are poor in GC, and fall in this many bins."""
UNITS_A_NAT = 64
"""Tables hold whole numbers, so that sums are exact and the two strands of a sequence agree to the last digit."""

_PRIOR_COUNTS = 200
_DEPENDENCE_GAIN = 2


def next_codon_shares(counts: Floats, codon_prior: Floats, prior_counts: float = _PRIOR_COUNTS) -> Floats:
    """From counts of pairs, each codon's share after each other one. Thin rows lean on single codons' shares."""
    singles = counts.sum(axis=-2, keepdims=True) + prior_counts * codon_prior
    singles /= singles.sum(axis=-1, keepdims=True)
    return (counts + prior_counts * singles) / (counts.sum(axis=-1, keepdims=True) + prior_counts)


def _independent(pairs: Floats) -> Floats:
    """The counts expected if the two codons had nothing to do with each other."""
    firsts, seconds = pairs.sum(axis=-1, keepdims=True), pairs.sum(axis=-2, keepdims=True)
    return firsts * seconds / np.maximum(firsts.sum(axis=-2, keepdims=True), 1)


def distant_pair_counts(codons: Ints) -> Floats:
    """Pairs of codons 2, 3 and 4 apart, and then far apart, where only a protein's composition links them."""

    def count(distance: int) -> Floats:
        return np.bincount(codons[:-distance] * 64 + codons[distance:], minlength=PAIRS).astype(float)

    return np.array(
        [*map(count, range(2, DISTANCES + 1)), np.mean([count(far) for far in (13, 16, 19, 23)], axis=0)]
    )


@dataclass(frozen=True, eq=False)
class PairTables:
    by_gc: Ints
    """GC bins by pairs: log odds."""
    dependence: Ints
    """Distances by pairs: what two codons say beyond each alone, in any genome. Helices and sheets show here."""

    @classmethod
    def from_counts(cls, counts: Floats, distant: Floats) -> "PairTables":
        """`counts` is coding and non-coding, by GC bins, by neighbouring pairs."""
        counts = counts.reshape(2, GC_BINS, 64, 64)
        pooled = counts.sum(axis=(1, 2), keepdims=True) + 0.1
        coding, noncoding = next_codon_shares(counts, pooled / pooled.sum(axis=3, keepdims=True))
        neighbours = np.log((counts.sum(axis=1) + 30) / (_independent(counts).sum(axis=1) + 30))
        # Further apart, only the amino acids matter.
        synonymous = np.equal.outer(list(AMINO_ACIDS), list(AMINO_ACIDS))
        *near, far = np.log(synonymous @ distant.reshape(-1, 64, 64) @ synonymous + 200)
        dependence = _DEPENDENCE_GAIN * np.array(
            [neighbours[0] - neighbours[1], *(2 * (one - far) for one in near)]
        )
        tables = np.log(coding / noncoding), dependence
        return cls(*(np.rint(table * UNITS_A_NAT).astype(np.int64).reshape(-1, PAIRS) for table in tables))

    @cached_property
    def both_strands(self) -> tuple[Ints, Ints]:
        """The two tables, with the reverse complement's score in the upper half of each number."""
        by_gc, dependence = (
            table + (table[:, REVERSE_PAIR] << 32) for table in (self.by_gc, self.dependence)
        )
        return np.ascontiguousarray(by_gc), np.ascontiguousarray(dependence)

    @cached_property
    def stretch_gains(self) -> Ints:
        """For finding stretches, where an unbroken reading frame counts for more than how typical its codons are."""
        gains = (self.by_gc / 2 + 0.08 * UNITS_A_NAT).reshape(GC_BINS, 64, 64)
        gains[:, :, [TAA, TAG]] = gains[CODE_4_BINS:, :, TGA] = -20 * UNITS_A_NAT
        return gains.astype(np.int64).reshape(GC_BINS, PAIRS)

    @classmethod
    def from_document(cls, document: Document) -> "PairTables":
        tables = (
            finite_array(document["by_gc"], GC_BINS, PAIRS),
            finite_array(document["dependence"], DISTANCES, PAIRS),
        )
        return cls(*(table.astype(np.int64) for table in tables))
