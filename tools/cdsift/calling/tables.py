"""How much likelier each codon is, after those before it, in coding DNA than in non-coding DNA."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling.constants import AMINO_ACID_CLASSES, GC_BINS, Constants, Inputs
from cdsift.calling.frames import PAIRS, REVERSE_PAIR
from cdsift.core.arrays import Ints
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats.model_file import Document, finite_array

AMINO_ACIDS = 21
"""Counting the stop."""
LINK_DISTANCES = (2, 3, 4)
MOTIF_CODONS = 7
MOTIFS = AMINO_ACID_CLASSES**MOTIF_CODONS
REVERSE_UNIT = 2**32
"""The pair tables hold the forward strand's odds plus this times the reverse's, so that one addition sums both.

With a table for each strand, a job on short reads takes about 8% longer.
"""

_SHAPES = {
    "by_gc": (GC_BINS, PAIRS),
    "neighbours": (PAIRS,),
    "acid_links": (len(LINK_DISTANCES), AMINO_ACIDS, AMINO_ACIDS),
    "motifs": (MOTIFS,),
}


def gc_bin_of_percent(inputs: Inputs) -> Ints:
    """Return the GC bin of each whole percentage from 0 to 100."""
    return np.searchsorted(sorted(inputs.gc_percent_edges), np.arange(101), "right")


def amino_acid_of_codon(inputs: Inputs) -> Ints:
    """Return each codon's amino acid, numbered in alphabetical order."""
    letters = GeneticCode.numbered(inputs.genetic_code).amino_acids
    return np.unique(list(letters), return_inverse=True)[1]


def class_of_codon(inputs: Inputs) -> Ints:
    """Return the class of each codon's amino acid."""
    classes = {letter: number for number, own in enumerate(inputs.amino_acid_classes) for letter in own}
    return np.array([classes[letter] for letter in GeneticCode.numbered(inputs.genetic_code).amino_acids])


def whole_numbers(values: object, bits: int, *shape: int) -> Ints:
    """Return a stored table or layer. Raises ValueError if it has another shape, or a number needs more bits."""
    array = finite_array(values, *shape)
    if np.abs(array).max(initial=0) >= 2 ** (bits - 1):
        raise ValueError("an array holds a number that is too large")
    return array.astype(np.int64)


def _for_both_strands(tables: Ints) -> Ints:
    """Tables by pairs, holding both strands' odds, with a row and a column of zeros for an unknown codon."""
    both = (tables + REVERSE_UNIT * tables[:, REVERSE_PAIR]).reshape(-1, 64, 64)
    return np.pad(both, ((0, 0), (0, 1), (0, 1))).reshape(len(tables), -1)


@dataclass(frozen=True, eq=False)
class Tables:
    """Log odds of coding, in whole steps, with the constants that say how to read them."""

    constants: Constants
    by_gc: Ints
    """By GC bins by pairs of codons: of the second codon, given the first."""
    neighbours: Ints
    """By pairs of codons: what the two say beyond each alone, in any genome."""
    acid_links: Ints
    """The same for amino acids further apart: by LINK_DISTANCES by the earlier by the later."""
    motifs: Ints
    """By the classes of MOTIF_CODONS amino acids in a row: of the last, given the others."""

    @property
    def steps_per_nat(self) -> int:
        return self.constants.units.table_steps_per_nat

    @cached_property
    def gc_bin_of_percent(self) -> Ints:
        return gc_bin_of_percent(self.constants.inputs)

    @cached_property
    def amino_acid_of_codon(self) -> Ints:
        return amino_acid_of_codon(self.constants.inputs)

    @cached_property
    def class_of_codon(self) -> Ints:
        return class_of_codon(self.constants.inputs)

    @cached_property
    def pair_odds_by_strand(self) -> Ints:
        """`by_gc`, laid out so that one pass along a sequence scores both of its strands."""
        return _for_both_strands(self.by_gc)

    @cached_property
    def links_by_strand(self) -> Ints:
        """Likewise, for codons that are 1, 2, 3 and 4 apart."""
        acids = self.amino_acid_of_codon
        distant = self.acid_links[:, acids[:, None], acids].reshape(-1, PAIRS)
        return _for_both_strands(np.vstack((self.neighbours, distant)))

    @cached_property
    def motifs_by_strand(self) -> Ints:
        """By strands by motifs. Those of the reverse strand are met backwards."""
        backwards = self.motifs.reshape((AMINO_ACID_CLASSES,) * MOTIF_CODONS).T.ravel()
        return np.array((self.motifs, backwards), np.int16)

    def to_document(self) -> Document:
        return {name: getattr(self, name) for name in _SHAPES}

    @classmethod
    def from_document(cls, constants: Constants, document: Document) -> "Tables":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""
        return cls(constants, *(whole_numbers(document[name], 16, *shape) for name, shape in _SHAPES.items()))
