"""Annotated sequence as what the network should say of each base."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints, Mask
from cdsift.core.gene import Gene
from cdsift.datasets.annotated_genes import AnnotatedGene, AnnotatedSequence
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes.alphabet import SITE_OUTPUTS
from cdsift.genes.eukaryotes.training.species import coding_length

NO_SITE = 0
IGNORED = 255
_DOUBTFUL_FLANK = 300
_SHORTEST_INTRON = 15


@dataclass(frozen=True, eq=False)
class LabelledStrand:
    """Three arrays of one length. Where the annotation is in doubt, a label is IGNORED."""

    bases: Bytes
    regions: Bytes
    sites: Bytes
    """The output that should fire at each position, or NO_SITE."""

    @classmethod
    def joined(cls, strands: Sequence["LabelledStrand"]) -> "LabelledStrand":
        return cls(
            np.concatenate([strand.bases for strand in strands]),
            np.concatenate([strand.regions for strand in strands]),
            np.concatenate([strand.sites for strand in strands]),
        )

    @classmethod
    def noncoding(cls, bases: Bytes) -> "LabelledStrand":
        return cls(bases, np.full_like(bases, alphabet.INTERGENIC), np.full_like(bases, NO_SITE))

    def __len__(self) -> int:
        return len(self.bases)

    def __getitem__(self, keep: slice | Mask) -> "LabelledStrand":
        return LabelledStrand(self.bases[keep].copy(), self.regions[keep].copy(), self.sites[keep].copy())

    @cached_property
    def site_positions(self) -> Ints:
        return np.flatnonzero((self.sites != NO_SITE) & (self.sites != IGNORED))


def opposite(bases: Bytes) -> Bytes:
    """Return the base codes of the other strand."""
    return np.where(bases == dna.UNKNOWN, bases, 3 - bases)[::-1]


def both_strands(sequence: AnnotatedSequence) -> list[LabelledStrand]:
    """Return the labels of a sequence, and of its reverse complement."""
    size = len(sequence.letters)
    bases = dna.encode(sequence.letters)
    doubtful = sequence.pseudogenes + sequence.other_coding
    return [
        _label(bases, sequence.genes, doubtful),
        _label(
            opposite(bases),
            [gene_on_opposite_strand(gene, size) for gene in sequence.genes],
            [(size - end, size - start) for start, end in doubtful],
        ),
    ]


def gene_on_opposite_strand(gene: AnnotatedGene, size: int) -> AnnotatedGene:
    return AnnotatedGene(
        tuple((size - end, size - start) for start, end in reversed(gene.segments)),
        "-" if gene.strand == "+" else "+",
        gene.genetic_code,
        gene.phase,
        gene.has_start,
        gene.has_stop,
        gene_id=gene.gene_id,
        translates=gene.translates,
    )


def _sites(gene: Gene) -> Iterable[tuple[int, int]]:
    """The position and the output of each site of a gene on the forward strand."""
    yield gene.start, SITE_OUTPUTS[alphabet.START, 0]
    yield gene.end - 3, SITE_OUTPUTS[alphabet.END, 0]
    coding_bases = 0
    for (start, donor), (acceptor, _) in pairwise(gene.segments):
        coding_bases += donor - start
        yield donor, SITE_OUTPUTS[alphabet.DONOR, coding_bases % 3]
        yield acceptor, SITE_OUTPUTS[alphabet.ACCEPTOR, coding_bases % 3]


def _is_sound(gene: AnnotatedGene, bases: Bytes) -> bool:
    if not (gene.translates and gene.has_start and gene.has_stop):
        return False
    return all(
        acceptor - donor >= _SHORTEST_INTRON and _splice_bases(bases, donor, acceptor) in ("GTAG", "GCAG")
        for (_, donor), (acceptor, _) in pairwise(gene.segments)
    )


def _splice_bases(bases: Bytes, donor: int, acceptor: int) -> str:
    return "".join((dna.BASES + "N")[bases[at]] for at in (donor, donor + 1, acceptor - 2, acceptor - 1))


def _label(bases: Bytes, genes: list[AnnotatedGene], doubtful: list[tuple[int, int]]) -> LabelledStrand:
    """The longest isoform gives the labels. What only other isoforms or broken genes hold is ignored."""
    strand = LabelledStrand.noncoding(bases)
    regions = strand.regions
    sites = strand.sites
    forward = sorted((gene for gene in genes if gene.strand == "+"), key=coding_length, reverse=True)
    sound = [gene for gene in forward if _is_sound(gene, bases)]
    broken = [gene for gene in forward if not _is_sound(gene, bases)]
    for gene in sound:
        regions[gene.start : gene.end] = alphabet.INTRON
    for gene in genes:
        for start, end in gene.segments:
            regions[start:end] = IGNORED if gene.strand == "+" else alphabet.ANTISENSE
    flanked = [(max(gene.start - _DOUBTFUL_FLANK, 0), gene.end + _DOUBTFUL_FLANK) for gene in broken]
    for start, end in doubtful + flanked:
        regions[start:end] = IGNORED
        sites[start:end] = IGNORED

    is_taken = np.zeros(len(bases), bool)
    for gene in sound:
        is_main = not any(is_taken[start:end].any() for start, end in gene.segments)
        for position, output in _sites(gene):
            if is_main or sites[position] == NO_SITE:
                sites[position] = output if is_main else IGNORED
        if is_main:
            positions = np.concatenate([np.arange(start, end) for start, end in gene.segments])
            is_taken[positions] = True
            regions[positions] = alphabet.CODING + np.arange(len(positions)) % 3
    regions[bases == dna.UNKNOWN] = IGNORED
    return strand
