"""What starts a gene, what stops it, and what each codon means, by NCBI translation table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np
from Bio.Data import CodonTable

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError

CODONS = tuple("".join(bases) for bases in product(dna.BASES, repeat=3))
"""A codon's index is its place here: AAA is 0, AAC is 1, and so on."""
UNKNOWN_CODON = len(CODONS)
"""The index of any codon that holds an unknown base."""
STOP = "*"
TABLE_NUMBERS = tuple(CodonTable.unambiguous_dna_by_id)

# NCBI lists every codon that was ever seen to start a gene. In these tables, all but the ones here are too rare
# to look for. Table 15 takes the bacterial starts, as the genomes that use it are phages.
_BACTERIAL_STARTS = ("ATG", "GTG", "TTG")
_USUAL_STARTS = {1: ("ATG",), 12: ("ATG",), 26: ("ATG",)} | dict.fromkeys((4, 11, 15, 32), _BACTERIAL_STARTS)


def codon_mask(codons: Iterable[str]) -> Mask:
    """Return, for each codon index and for UNKNOWN_CODON, whether it is one of `codons`."""
    return np.append(np.isin(CODONS, list(codons)), False)


def codon_indices(letters: Bytes) -> Bytes:
    """Return the index of each whole codon of upper-case DNA, read from its first base."""
    bases = dna.encode(letters[: len(letters) // 3 * 3])
    first, second, third = bases[0::3], bases[1::3], bases[2::3]
    indices = first << 4 | second << 2 | third
    indices[(first | second | third) >= dna.UNKNOWN] = UNKNOWN_CODON
    return indices.astype(np.uint8, copy=False)


@dataclass(frozen=True, repr=False)
class GeneticCode:
    """One of NCBI's translation tables. Get it with `GeneticCode.numbered`."""

    number: int
    name: str
    amino_acids: str
    """The letter of each of CODONS, with STOP for a stop codon."""
    starts: tuple[str, ...]
    """The codons at which a gene is looked for."""
    stops: tuple[str, ...]
    """The codons that can end a gene. In tables 27, 28 and 31, some also stand for an amino acid inside one."""

    @staticmethod
    def numbered(number: "int | str | GeneticCode") -> "GeneticCode":
        """Return NCBI's table of this number, such as 1 (standard) or 11 (bacterial).

        Raises UsageError if there is no such table.
        """
        if isinstance(number, GeneticCode):
            return number
        if str(number) not in map(str, TABLE_NUMBERS):
            known = ", ".join(map(str, TABLE_NUMBERS))
            raise UsageError(f"there is no genetic code {str(number)[:20]}; NCBI's tables are {known}")
        return _table(int(number))

    def __repr__(self) -> str:
        return f"GeneticCode.numbered({self.number})"

    @cached_property
    def is_start(self) -> Mask:
        """By codon index: whether it is one of `starts`."""
        return codon_mask(self.starts)

    @cached_property
    def is_stop(self) -> Mask:
        """By codon index: whether no gene can read through it."""
        return codon_mask(self.codons_of(STOP))

    @cached_property
    def standard_synonyms(self) -> Ints:
        """By codon index: the most similar codon that means the same in the standard code, which is mostly itself."""

        def nearest(codon: str, meaning: str) -> str:
            return max(STANDARD.codons_of(meaning), key=lambda other: sum(map(str.__eq__, codon, other)))

        return np.array([CODONS.index(nearest(*own)) for own in zip(CODONS, self.amino_acids, strict=True)])

    def codons_of(self, amino_acid: str) -> tuple[str, ...]:
        """Return the codons that stand for an amino acid, given as its letter."""
        return tuple(codon for codon, own in zip(CODONS, self.amino_acids, strict=True) if own == amino_acid)

    def translate_all(self, sequences: Sequences) -> list[str]:
        """Translate many sequences at once. Each must be a whole number of codons long."""
        packed = sequences.packed()
        letters = np.frombuffer(f"{self.amino_acids}X".encode(), np.uint8)[codon_indices(packed.letters)]
        return Sequences(letters, packed.starts // 3, packed.ends // 3).texts()

    def translate(self, sequence: str | bytes) -> str:
        """Translate DNA or RNA codon by codon from its first base, as it stands.

        A stop codon gives `*`, and one with an unknown base X. Bases after the last whole codon are ignored.
        Raises InputError if the sequence holds anything but nucleotides.
        """
        (letters,) = Sequences.of([sequence])
        whole_codons = letters[: len(letters) // 3 * 3]
        return self.translate_all(Sequences.joined(whole_codons, np.array([len(whole_codons)])))[0]


@cache
def _table(number: int) -> GeneticCode:
    table = CodonTable.unambiguous_dna_by_id[number]
    amino_acids = "".join(table.forward_table.get(codon, STOP) for codon in CODONS)
    starts = _USUAL_STARTS.get(number, tuple(table.start_codons))
    return GeneticCode(number, table.names[0], amino_acids, starts, tuple(table.stop_codons))


STANDARD = _table(1)
BACTERIAL = _table(11)
