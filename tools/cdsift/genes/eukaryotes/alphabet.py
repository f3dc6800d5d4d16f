"""What the network reads, and what it says.

It reads one strand, as the word of six bases that starts at each position. For each base it gives the logits of what
the base lies in, and of the sites that may lie there. A site at position p is the boundary before base p.
"""

from functools import cache

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.genetic_code import CODONS, STANDARD, STOP, UNKNOWN_CODON, GeneticCode, codon_mask

UNKNOWN_WORD = len(CODONS) ** 2
WORD_COUNT = UNKNOWN_WORD + 1
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY" + STOP + "X"
AMINO_ACID_COUNT = len(AMINO_ACIDS)

# The first outputs are a softmax over these regions. CODING is the first of the three positions in a codon.
INTERGENIC = 0
CODING = 1
INTRON = 4
ANTISENSE = 5
REGION_COUNT = 6

# The kinds of site: before the start codon, before the stop codon, and at the start and the end of an intron.
START = 0
END = 1
DONOR = 2
ACCEPTOR = 3
# A gene can also enter or leave the known sequence, at a contig's end or a gap, in an exon or in an intron.
EXON_ENTRY = 4
EXON_EXIT = 5
INTRON_ENTRY = 6
INTRON_EXIT = 7
KIND_NAMES = ("start", "end", "donor", "acceptor", "exon_edge", "exon_edge", "intron_edge", "intron_edge")
EXON_SIDES = np.array([-1, 1, 1, -1, -1, 1, 0, 0])
INTRON_SIDES = np.array([0, 0, -1, 1, 0, 0, -1, 1])
"""By kind of site: -1 if it opens an exon or an intron, and 1 if it closes one."""

SITE_OUTPUTS = REGION_COUNT + np.array([[0, 0, 0], [1, 1, 1], [2, 3, 4], [5, 6, 7]])
"""The output for each kind of site and each phase, which is the number of a codon's bases that lie before it."""
OUTPUT_COUNT = int(SITE_OUTPUTS.max()) + 1

GAP = UNKNOWN_CODON + 1
"""Stands for the triplet at a position in a gap."""

STRIDE = 64
"""The network's input is a multiple of this long."""


def triplets_of(bases: Bytes) -> Bytes:
    """Return the index of the codon that starts at each of these base codes, along the last axis."""
    padded = np.full((*bases.shape[:-1], bases.shape[-1] + 2), dna.UNKNOWN, np.uint8)
    padded[..., :-2] = bases
    first = padded[..., :-2]
    second = padded[..., 1:-1]
    third = padded[..., 2:]
    triplets = (first * 16 + second * 4 + third).astype(np.uint8, copy=False)
    triplets[(first | second | third) >= dna.UNKNOWN] = UNKNOWN_CODON
    return triplets


def words_of(triplets: Bytes) -> Ints:
    """Return the index of the word that starts at each position, along the last axis."""
    words = np.full(triplets.shape, UNKNOWN_WORD, np.int32)
    first = triplets[..., :-3]
    second = triplets[..., 3:]
    is_known = (first | second) < UNKNOWN_CODON
    np.copyto(words[..., :-3], first.astype(np.int32) * len(CODONS) + second, where=is_known)
    return words


def amino_acid_indices(code: GeneticCode) -> Ints:
    """Return the place in AMINO_ACIDS of what each codon, and UNKNOWN_CODON, stands for."""
    return np.array([AMINO_ACIDS.index(letter) for letter in code.amino_acids + "X"])


@cache
def word_parts(code: GeneticCode) -> tuple[Ints, Ints]:
    """Return the two codons of every word, as two rows, and likewise its two amino acids."""
    codons = np.array(np.divmod(np.arange(WORD_COUNT), len(CODONS)))
    codons[:, UNKNOWN_WORD] = UNKNOWN_CODON
    return codons, amino_acid_indices(code)[codons]


@cache
def site_kinds(code: GeneticCode) -> Bytes:
    """Return a bit for each kind of site that may lie between two triplets: [the one before, the one after]."""
    before = np.array([*CODONS, "NNN"])[:, None]
    after = before.T
    # The rare GC donors match the rest of the consensus closely.
    is_gc_donor = np.char.endswith(before, "G") & np.isin(after, ("GCA", "GCG"))
    kinds = np.zeros((len(before), len(before)), np.uint8)
    kinds |= STANDARD.is_start.astype(np.uint8) << START
    kinds |= codon_mask(code.stops).astype(np.uint8) << END
    kinds |= (np.char.startswith(after, "GT") | is_gc_donor).astype(np.uint8) << DONOR
    kinds |= np.char.endswith(before, "AG").astype(np.uint8) << ACCEPTOR
    return kinds
