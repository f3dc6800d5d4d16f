"""How much likelier each codon is after those before it in coding DNA than in non-coding DNA."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling.codons import PAIRS, REVERSE_PAIR
from cdsift.core.arrays import Floats, Ints
from cdsift.core.old_codons import AMINO_ACIDS, TAA, TAG, TGA
from cdsift.formats.model_file import Document, finite_array

GC_BINS = 8
DISTANCES = (2, 3, 4)
BIN_OF_GC_PERCENT = np.searchsorted(np.linspace(29, 71, GC_BINS - 1), np.arange(101) + 0.5)
CODE_4_BINS = 3
"""Genomes that read TGA as tryptophan are poor in GC, and fall in this many bins."""
UNITS_A_NAT = 64
"""Tables hold whole numbers, so that sums are exact."""
NO_CODON = 64
"""Stands for a codon with an unknown base, or past a sequence's end."""

_ACID_LETTERS = sorted(set(AMINO_ACIDS))
ACIDS = len(_ACID_LETTERS)
"""Amino acids, with the stop."""
ACID_OF_CODON = np.array([*map(_ACID_LETTERS.index, AMINO_ACIDS)], np.uint8)
_KINDS = ("ASTH", "ILVMFYWC*", "KRQDEN", "GP")
"""Small, hydrophobic, polar and helix-breaking. Helices, sheets and turns show in their order."""
KIND_OF_CODON = np.array([[acid in kind for kind in _KINDS].index(True) for acid in AMINO_ACIDS])
MOTIF_CODONS = 7
MOTIFS = len(_KINDS) ** MOTIF_CODONS

_PRIOR_COUNTS = 200


def next_codon_shares(counts: Floats, codon_prior: Floats, prior_counts: float = _PRIOR_COUNTS) -> Floats:
    """From counts of pairs, each codon's share after each other one. Thin rows lean on single codons' shares."""
    singles = counts.sum(axis=-2, keepdims=True) + prior_counts * codon_prior
    singles /= singles.sum(axis=-1, keepdims=True)
    return (counts + prior_counts * singles) / (counts.sum(axis=-1, keepdims=True) + prior_counts)


def _independent(pairs: Floats) -> Floats:
    """The counts expected if the two codons had nothing to do with each other."""
    firsts, seconds = pairs.sum(axis=-1, keepdims=True), pairs.sum(axis=-2, keepdims=True)
    return firsts * seconds / np.maximum(firsts.sum(axis=-2, keepdims=True), 1)


def _motif_odds(counts: Floats) -> Floats:
    """Of a motif's last kind, given the others. Rare motifs lean on their shorter endings."""
    shares = np.full((2, 1, len(_KINDS)), 1 / len(_KINDS))
    for earlier in range(MOTIF_CODONS):
        endings = counts.reshape(2, -1, len(_KINDS) ** earlier, len(_KINDS)).sum(axis=1)
        prior = _PRIOR_COUNTS * np.tile(shares, (1, endings.shape[1] // shares.shape[1], 1))
        shares = (endings + prior) / (endings + prior).sum(axis=2, keepdims=True)
    return np.log(shares[0] / shares[1]).ravel()


@dataclass(frozen=True, eq=False)
class Tables:
    by_gc: Ints
    """GC bins by pairs of codons: log odds."""
    neighbours: Ints
    """By pairs of codons: what the two say beyond each alone, in any genome."""
    acid_links: Ints
    """The same for amino acids further apart: DISTANCES by the earlier by the later."""
    motifs: Ints
    """Log odds, by the kinds of MOTIF_CODONS amino acids in a row."""

    @classmethod
    def from_counts(cls, counts: Floats, acid_pairs: Floats) -> "Tables":
        """`counts` is coding and non-coding, by each GC bin's pairs of codons and then the motifs."""
        pairs = counts[:, :-MOTIFS].reshape(2, GC_BINS, 64, 64)
        pooled = pairs.sum(axis=(1, 2), keepdims=True) + 0.1
        coding, noncoding = next_codon_shares(pairs, pooled / pooled.sum(axis=3, keepdims=True))
        neighbours = np.log((pairs.sum(axis=1) + 30) / (_independent(pairs).sum(axis=1) + 30))
        near, far = np.split(np.log(acid_pairs + 200), [-1])
        tables = (
            np.log(coding / noncoding).reshape(GC_BINS, PAIRS),
            # Links are weak, so they are stretched to survive the rounding.
            2 * (neighbours[0] - neighbours[1]).ravel(),
            4 * (near - far),
            _motif_odds(counts[:, -MOTIFS:]),
        )
        return cls(*(np.rint(table * UNITS_A_NAT).astype(np.int64) for table in tables))

    @cached_property
    def for_tallies(self) -> tuple[Ints, Ints, Ints]:
        """Laid out for one pass along a sequence to score both of its strands.

        The reverse strand's score is in the upper half of each number, and its motifs are met backwards.
        Pairs have a row and a column of zeros for NO_CODON.
        """

        def for_both_strands(table: Ints) -> Ints:
            both = (table + (table[:, REVERSE_PAIR] << 32)).reshape(-1, 64, 64)
            return np.pad(both, ((0, 0), (0, 1), (0, 1))).reshape(len(table), -1)

        acid_links = self.acid_links[:, ACID_OF_CODON[:, None], ACID_OF_CODON].reshape(-1, PAIRS)
        links = for_both_strands(np.vstack((self.neighbours, acid_links)))
        backwards = self.motifs.reshape((len(_KINDS),) * MOTIF_CODONS).T.ravel()
        return for_both_strands(self.by_gc), links, np.array((self.motifs, backwards << 32))

    @cached_property
    def stretch_gains(self) -> Ints:
        """For finding stretches, where an unbroken reading frame counts for more than how typical its codons are."""
        gains = (self.by_gc / 2 + 0.08 * UNITS_A_NAT).reshape(GC_BINS, 64, 64)
        gains[:, :, [TAA, TAG]] = gains[CODE_4_BINS:, :, TGA] = -20 * UNITS_A_NAT
        return gains.astype(np.int64).reshape(GC_BINS, PAIRS)

    @classmethod
    def from_document(cls, document: Document) -> "Tables":
        shapes = {
            "by_gc": (GC_BINS, PAIRS),
            "neighbours": (PAIRS,),
            "acid_links": (len(DISTANCES), ACIDS, ACIDS),
            "motifs": (MOTIFS,),
        }
        return cls(*(finite_array(document[name], *shape).astype(np.int64) for name, shape in shapes.items()))
