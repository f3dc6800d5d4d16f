"""How much likelier each codon is, after those before it, in coding DNA than in non-coding DNA."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from msgspec import structs

from cdsift.calling.constants import AMINO_ACID_LETTERS, GC_BINS, Constants, Inputs
from cdsift.calling.frames import PAIRS, REVERSE_CODON, REVERSE_PAIR
from cdsift.core.arrays import Ints
from cdsift.core.genetic_code import CODONS, UNKNOWN_CODON, GeneticCode
from cdsift.formats.model_file import Document, finite_array

AMINO_ACIDS = len(AMINO_ACID_LETTERS)
PEPTIDE_STEP = 4
REVERSE_UNIT = 2**32
"""The pair tables hold the forward strand's odds plus this times the reverse's, so that one addition sums both.

With a table for each strand, a job on short reads takes about 8% longer.
"""


def gc_bin_of_percent(inputs: Inputs) -> Ints:
    """Return the GC bin of each whole percentage from 0 to 100."""
    return np.searchsorted(sorted(inputs.gc_percent_edges), np.arange(101), "right")


def class_numbers(letters: str, classes: Iterable[str]) -> Ints:
    """Return the number of the class that each of some amino acids is in."""
    numbers = {letter: number for number, own in enumerate(classes) for letter in own}
    return np.array([numbers[letter] for letter in letters])


def amino_acid_of_codon(inputs: Inputs) -> Ints:
    """Return each codon's amino acid, numbered in alphabetical order."""
    return class_numbers(GeneticCode.numbered(inputs.genetic_code).amino_acids, AMINO_ACID_LETTERS)


def _nearest_synonyms(code: GeneticCode, usual: GeneticCode) -> Ints:
    """For each codon, the most similar one that means in the `usual` code what it means in `code`."""
    bases = np.array([list(codon) for codon in CODONS])
    differences = (bases[:, None] != bases).sum(axis=2)
    is_synonym = np.array(list(code.amino_acids))[:, None] == np.array(list(usual.amino_acids))
    return np.where(is_synonym, differences, 4).argmin(axis=1)


def whole_numbers(values: object, bits: int, *shape: int) -> Ints:
    """Return a stored table or layer. Raises ValueError if it has another shape, or a number needs more bits."""
    array = finite_array(values, *shape)
    if np.abs(array).max(initial=0) >= 2 ** (bits - 1):
        raise ValueError("an array holds a number that is too large")
    return array.astype(np.int64)


def for_both_strands(tables: Ints) -> Ints:
    """Tables by pairs, holding both strands' odds, with a row and a column of zeros for an unknown codon."""
    both = (tables + REVERSE_UNIT * tables[:, REVERSE_PAIR]).reshape(-1, 64, 64)
    return np.pad(both, ((0, 0), (0, 1), (0, 1))).reshape(len(tables), -1)


@dataclass(frozen=True, eq=False)
class Tables:
    """Log odds of coding, in whole steps, with the constants that say how to read them."""

    constants: Constants
    by_gc: Ints
    """By GC bins by pairs of codons: of the second codon, given the first."""
    peptides: tuple[Ints, ...]
    """For each of the constants' peptides, by its words: what the earlier amino acids say of the last.

    They are in steps of PEPTIDE_STEP table steps, and fit in a byte.
    """
    _recoded: "dict[int, Tables]" = field(default_factory=dict, init=False, repr=False)

    @property
    def code(self) -> GeneticCode:
        return GeneticCode.numbered(self.constants.inputs.genetic_code)

    def for_code(self, code: GeneticCode) -> "Tables":
        """Return the tables for DNA that is known to have this genetic code."""
        if code.amino_acids == self.code.amino_acids:
            return self
        if code.number not in self._recoded:
            synonyms = _nearest_synonyms(code, self.code)
            pairs = np.add.outer(len(CODONS) * synonyms, synonyms).ravel()
            constants = structs.replace(
                self.constants,
                inputs=structs.replace(self.constants.inputs, genetic_code=code.number),
                stretch_search=structs.replace(
                    self.constants.stretch_search,
                    gc_poor_genetic_code=code.number,
                    gc_rich_genetic_code=code.number,
                ),
            )
            self._recoded[code.number] = replace(self, constants=constants, by_gc=self.by_gc[:, pairs])
        return self._recoded[code.number]

    @property
    def steps_per_nat(self) -> int:
        return self.constants.units.table_steps_per_nat

    @cached_property
    def gc_bin_of_percent(self) -> Ints:
        return gc_bin_of_percent(self.constants.inputs)

    @cached_property
    def pair_odds_by_strand(self) -> Ints:
        """`by_gc`, laid out so that one pass along a sequence scores both of its strands."""
        return for_both_strands(self.by_gc)

    @cached_property
    def peptide_classes(self) -> Ints:
        """By peptide tables by strands by codons. An unknown codon is read as alanine, which fits anywhere."""
        forward = [
            class_numbers(self.code.amino_acids + "A", words.classes) for words in self.constants.peptides
        ]
        opposite = np.append(REVERSE_CODON, UNKNOWN_CODON)
        return np.array([(classes, classes[opposite]) for classes in forward], np.uint8)

    def to_document(self) -> Document:
        return {"by_gc": self.by_gc, "peptides": self.peptides}

    @classmethod
    def from_document(cls, constants: Constants, document: Document) -> "Tables":
        """Raises KeyError, TypeError or ValueError if the document is damaged."""
        peptides = tuple(
            whole_numbers(table, 8, words.words).astype(np.int8)
            for table, words in zip(document["peptides"], constants.peptides, strict=True)
        )
        return cls(constants, whole_numbers(document["by_gc"], 16, GC_BINS, PAIRS), peptides)
