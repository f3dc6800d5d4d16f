"""Loose codon constants, until their users take a GeneticCode."""

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Mask, rolling_codes
from cdsift.core.dna import Sequences

# The standard code, by codon in the order AAA, AAC, AAG, AAT, ACA, ...
AMINO_ACIDS = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"
STANDARD, MYCOPLASMA = 1, 4

_STANDARD_STOPS = (b"TAA", b"TAG", b"TGA")
_STOPS = {
    2: (b"TAA", b"TAG", b"AGA", b"AGG"),
    **dict.fromkeys((3, 4, 5, 9, 10, 13, 21, 24, 25), (b"TAA", b"TAG")),
    **dict.fromkeys((6, 27, 29, 30), (b"TGA",)),
    **dict.fromkeys((14, 33), (b"TAG",)),
    **dict.fromkeys((15, 16, 32), (b"TAA", b"TGA")),
}


def codon_code(codon: bytes) -> int:
    return sum(b"ACGT".index(base) << shift for base, shift in zip(codon, (4, 2, 0), strict=True))


ATG, GTG, TTG, TAA, TAG, TGA, TGG = map(codon_code, b"ATG GTG TTG TAA TAG TGA TGG".split())


def stop_codons(table: int) -> tuple[bytes, ...]:
    return _STOPS.get(table, _STANDARD_STOPS)


def stop_mask(table: int) -> Mask:
    """By codon."""
    return np.isin(np.arange(64), [codon_code(codon) for codon in stop_codons(table)])


def translate(stretches: Sequences, is_reverse: Mask, table: int) -> list[str]:
    """Runs of whole codons, by table 1, 4 or 11. A codon with an unknown base gives X, and a last stop nothing."""
    amino_acids = np.frombuffer(bytearray(AMINO_ACIDS.encode() + b"X"), np.uint8)
    amino_acids[TGA] = ord("W" if table == MYCOPLASMA else "*")
    proteins = np.empty(len(stretches), object)
    for rows, reverse in ((~is_reverse, False), (is_reverse, True)):
        packed = stretches[rows].packed()
        packed = packed.reverse_complement() if reverse else packed
        codes = dna.encode(packed.letters)
        codons = np.where(rolling_codes(codes == dna.UNKNOWN, 3, 0), 64, rolling_codes(codes & 3, 3, 2))[::3]
        texts = Sequences(amino_acids[codons], packed.starts // 3, packed.ends // 3).texts()
        proteins[rows] = [text.removesuffix("*") for text in texts]
    return proteins.tolist()
