"""Annotated genomes to train on, and the contigs and recoded genomes that are made from them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import CODONS, GeneticCode, codon_indices, codon_mask
from cdsift.datasets.intervals import Span
from cdsift.genes.survey import Organism

_CODON_LETTERS = np.frombuffer("".join(CODONS).encode(), np.uint8).reshape(-1, 3)
_SHORTEST_PART = 60
_DECAYING_BASES = 2000


@dataclass(frozen=True, eq=False)
class Contig:
    """A sequence and what is known of its genes."""

    letters: Bytes
    code: GeneticCode
    genes: list[Gene]
    """Sorted by start."""
    doubtful: list[Span] = field(default_factory=list)
    """Pseudogenes and the like, where a call is neither right nor wrong."""
    ribosomal_rna: list[Span] = field(default_factory=list)
    is_circular: bool = False
    organism: Organism = "prokaryote"
    has_true_starts: bool = True

    def cut(self, start: int, end: int) -> "Contig":
        """Return a part of it. An unspliced gene that is cut becomes partial, and a spliced one is lost."""
        first = bisect_left(self.genes, start - 100_000, key=lambda gene: gene.start)
        last = bisect_left(self.genes, end, key=lambda gene: gene.start)
        parts = [_cut_gene(gene, start, end) for gene in self.genes[first:last] if gene.end > start]
        genes = [gene for gene in parts if gene and gene.end - gene.start >= _SHORTEST_PART]
        doubtful = [
            (max(left, start) - start, min(right, end) - start)
            for left, right in self.doubtful
            if left < end and right > start
        ]
        return replace(
            self,
            letters=self.letters[start:end],
            genes=genes,
            doubtful=doubtful,
            ribosomal_rna=[],
            is_circular=False,
        )

    def shredded(self, shortest: int, longest: int, random: np.random.Generator) -> Iterator["Contig"]:
        """Yield all of it as contigs, with lengths that are spread evenly on a log scale."""
        start = 0
        while start + shortest <= len(self.letters):
            end = min(start + int(shortest * (longest / shortest) ** random.random()), len(self.letters))
            yield self.cut(start, end)
            start = end

    def decayed(self, share: float, random: np.random.Generator) -> "Contig":
        """Return it with this share of its length turned to pseudogenes, and with nothing known of its genes.

        A prokaryote's are riddled with deletions. A eukaryote's have CA mutated to TA, as fungi do to their
        transposons, which turns glutamines into stop codons just as code 6 does.
        """
        size = len(self.letters)
        is_decayed = (random.random(size // _DECAYING_BASES + 1) < share).repeat(_DECAYING_BASES)[:size]
        if self.organism != "eukaryote":
            return Contig(self.letters[~(is_decayed & (random.random(size) < 0.06))], self.code, [])
        mutated = np.frombuffer(self.letters.tobytes().replace(b"CA", b"TA").replace(b"TG", b"TA"), np.uint8)
        is_mutated = is_decayed & (random.random(size) < random.uniform(0.1, 0.7))
        return Contig(np.where(is_mutated, mutated, self.letters), self.code, [], organism=self.organism)

    def diluted(self, random: np.random.Generator) -> "Contig":
        """Return it with long AT-rich spacers, as fungal mitochondria have, and nothing known of its genes."""
        gc = random.uniform(0.06, 0.3)
        parts = []
        for part in np.array_split(self.letters, 12):
            size = int(len(part) * random.uniform(0.5, 7))
            parts += [
                part,
                random.choice(
                    np.frombuffer(b"ACGT", np.uint8), size, p=np.array([1 - gc, gc, gc, 1 - gc]) / 2
                ),
            ]
        return Contig(np.concatenate(parts), self.code, [], organism=self.organism)

    def recoded(self, code: GeneticCode, share: float, random: np.random.Generator) -> "Contig":
        """Return it as it would be under a code that reads more codons, which take this share of their amino acid."""
        letters = self.letters.copy()
        freed = [codon for codon in self.code.stops if codon not in code.stops]
        new_codons = np.array([CODONS.index(codon) for codon in freed])
        new_shares = random.dirichlet(np.full(len(freed), 3.0))
        is_synonym = codon_mask(self.code.codons_of(code.translate(freed[0])))
        for gene in self.genes:
            direction = 1 if gene.strand == "+" else -1
            places = np.concatenate([np.arange(*segment) for segment in gene.segments])[::direction] % len(
                letters
            )
            codons = codon_indices(np.frombuffer(gene.cds(letters), np.uint8))
            changed = np.flatnonzero(is_synonym[codons] & (random.random(len(codons)) < share))
            replacements = random.choice(new_codons, len(changed), p=new_shares)
            if codon_mask(freed)[codons[-1]]:
                changed = np.append(changed, len(codons) - 1)
                replacements = np.append(replacements, CODONS.index(code.stops[0]))
            text = _CODON_LETTERS[replacements].tobytes()
            text = text if direction > 0 else dna.reverse_complement(text)[::-1]
            letters[places[(gene.phase + 3 * changed[:, None] + np.arange(3)).ravel()]] = np.frombuffer(
                text, np.uint8
            )
        genes = [replace(gene, genetic_code=code) for gene in self.genes]
        # A change to one gene can break another that overlaps it.
        is_whole = [_is_whole(gene, letters) for gene in genes]
        broken = [(gene.start, gene.end) for gene, whole in zip(genes, is_whole, strict=True) if not whole]
        kept = [gene for gene, whole in zip(genes, is_whole, strict=True) if whole]
        return replace(self, letters=letters, code=code, genes=kept, doubtful=self.doubtful + broken)


def _is_whole(gene: Gene, letters: Bytes) -> bool:
    is_stop = gene.genetic_code.is_stop[codon_indices(np.frombuffer(gene.cds(letters), np.uint8))]
    return not is_stop[:-1].any() and bool(is_stop[-1]) == gene.has_stop


def _cut_gene(gene: Gene, start: int, end: int) -> Gene | None:
    """What is left of a gene, as whole codons."""
    if start <= gene.start and gene.end <= end:
        return replace(gene, segments=tuple((left - start, right - start) for left, right in gene.segments))
    if len(gene.segments) > 1:
        return None
    first_codon = gene.start + gene.phase if gene.strand == "+" else gene.end - gene.phase
    left = max(gene.start, start + (first_codon - start) % 3)
    right = min(gene.end, end - (end - first_codon) % 3)
    lost_left, lost_right = left > gene.start, right < gene.end
    lost_start, lost_stop = (lost_left, lost_right) if gene.strand == "+" else (lost_right, lost_left)
    return Gene(
        ((left - start, right - start),),
        gene.strand,
        gene.genetic_code,
        0 if lost_start else gene.phase,
        gene.has_start and not lost_start,
        gene.has_stop and not lost_stop,
    )


@dataclass(frozen=True, eq=False)
class Genome:
    name: str
    group: str
    """Relatives share it, and are left out of training together."""
    contigs: list[Contig]
    is_mitochondrial: bool = False
    """True also of those with the standard code, which are scanned as prokaryotes."""

    @property
    def organism(self) -> Organism:
        return self.contigs[0].organism

    @property
    def bases(self) -> int:
        return sum(len(contig.letters) for contig in self.contigs)


def sequences_of(contigs: Sequence[Contig]) -> Sequences:
    lengths = np.array([len(contig.letters) for contig in contigs])
    return Sequences.joined(np.concatenate([contig.letters for contig in contigs]), lengths)
