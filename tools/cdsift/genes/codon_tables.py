"""The words of codons and amino acids by which an open reading frame is judged.

Tables are made for the standard code. Under another, each codon is first replaced by its standard synonym.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.genetic_code import CODONS, STANDARD, STOP, GeneticCode, codon_mask
from cdsift.genes.layout_kernels import TRIPLET_KINDS

GC_LEVELS = np.linspace(0.2, 0.75, 12)
"""Tables of codon pairs have a row for each of these, and then as many again for mitochondria."""
CODON_BITS = 6
CODON_PAIRS = 1 << 2 * CODON_BITS
NEUTRAL_CODON = CODONS.index("ACT")
"""Is read in place of a codon with an unknown base. It is about as common in genes as outside them."""


def gc_levels(gc: Floats) -> Ints:
    """Return the index of the nearest of GC_LEVELS to each GC share."""
    return np.searchsorted((GC_LEVELS[1:] + GC_LEVELS[:-1]) / 2, gc)


@cache
def standard_synonyms(code: GeneticCode) -> Bytes:
    """Return, for each kind of triplet, the most alike codon that has its meaning in the standard code."""

    def synonym(codon: str, amino_acid: str) -> int:
        def differences(other: str) -> int:
            return sum(ours != theirs for ours, theirs in zip(codon, other, strict=True))

        return CODONS.index(min(STANDARD.codons_of(amino_acid), key=differences))

    synonyms = list(map(synonym, CODONS, code.amino_acids))
    return np.array(synonyms + [NEUTRAL_CODON] * (TRIPLET_KINDS - len(CODONS)), np.uint8)


def triplet_mask(codons: tuple[str, ...]) -> Bytes:
    """Return, for each kind of triplet, 1 if it is one of `codons`."""
    return np.append(codon_mask(codons)[: len(CODONS)], np.zeros(TRIPLET_KINDS - len(CODONS))).astype(
        np.uint8
    )


@dataclass(frozen=True, eq=False)
class Alphabet:
    """Turns each standard codon into a letter, and a run of letters into the index of a word."""

    letters: Bytes
    bits: int
    word_length: int

    @classmethod
    def of_groups(cls, groups: str, word_length: int) -> "Alphabet":
        """From groups of amino acids with spaces between them. A stop codon goes with the first group."""
        members = groups.split()
        letter_of = {acid: letter for letter, group in enumerate(members) for acid in group} | {STOP: 0}
        letters = np.array([letter_of[acid] for acid in STANDARD.amino_acids], np.uint8)
        return cls(letters, (len(members) - 1).bit_length(), word_length)

    @property
    def size(self) -> int:
        """How many words there are."""
        return 1 << self.bits * self.word_length


_EACH_AMINO_ACID = " ".join("WACDEFGHIKLMNPQRSTVY")
SINGLE_CODONS = Alphabet(np.arange(len(CODONS), dtype=np.uint8), CODON_BITS, 1)
PAIRS_OF_CODONS = Alphabet(SINGLE_CODONS.letters, CODON_BITS, 2)
MITOCHONDRIAL_WORDS = Alphabet.of_groups(_EACH_AMINO_ACID, 5)
PROTEIN_ALPHABETS = {
    "amino_acid_words": Alphabet.of_groups("FWY A C DE G H IV K LM N P Q R S T", 4),
    "side_chain_words": Alphabet.of_groups("FWYC ILVM A G P ST DEN KRQH", 5),
    "fold_words": Alphabet.of_groups("ILVMFYWC ASTH KRQDEN GP", 8),
}
"""Ever coarser letters in ever longer words: motifs, then the rhythm of helices and sheets."""
