"""Make assemblies like those that users bring, run the finder's own steps on them, and label what it finds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode, codon_indices
from cdsift.datasets.intervals import unwrapped
from cdsift.genes.bins import bin_contigs
from cdsift.genes.model import GeneModel
from cdsift.genes.survey_evidence import measure_contigs
from cdsift.genes.training.genomes import Contig, Genome, sequences_of
from cdsift.genes.training.networks import IGNORED, FrameExamples
from cdsift.genes.unspliced.candidates import Candidates
from cdsift.genes.unspliced.finder import Contigs

_LARGE = 400_000
"""Genomes with more bases are those of cells; the others, of viruses, plasmids and organelles."""


def _open_length(gene: Gene, contig: Contig) -> int:
    """From the gene's start to the next stop codon or the contig's end, which is as far as a finder can tell."""
    is_forward = gene.strand == "+"
    onward = (gene.start, len(contig.letters)) if is_forward else (0, gene.end)
    codons = codon_indices(np.frombuffer(replace(gene, segments=(onward,)).cds(contig.letters), np.uint8))
    stops = np.flatnonzero(contig.code.is_stop[codons])
    return 3 * int(stops[0] + 1 if len(stops) else len(codons))


@dataclass(frozen=True)
class Assembly:
    contigs: list[Contig]
    adapt: bool = True

    def as_input(self, model: GeneModel) -> Contigs:
        """Return it as the survey would hand it to the finder, but with the true codes."""
        sequences = sequences_of(self.contigs)
        codes = np.array([contig.code.number for contig in self.contigs])
        bins = bin_contigs(measure_contigs(sequences, model).tetramers, model.settings)
        return Contigs(
            sequences,
            np.array([contig.is_circular for contig in self.contigs]),
            codes,
            np.array([contig.organism == "mitochondrion" for contig in self.contigs]),
            np.unique(100 * bins + codes, return_inverse=True)[1],
        )

    @cached_property
    def _offsets(self) -> Ints:
        return np.cumsum([0, *(len(contig.letters) for contig in self.contigs)])

    @cached_property
    def _starts_by_stop(self) -> dict[tuple[int, bool, int], int]:
        """By contig, strand and 3' end: the length of the gene, or IGNORED if its start is not to be trusted."""
        genes = {}
        for row, contig in enumerate(self.contigs):
            for gene in contig.genes:
                is_forward = gene.strand == "+"
                length = gene.end - gene.start if gene.has_stop else _open_length(gene, contig)
                end = (gene.start + length if is_forward else gene.end - length) % len(contig.letters)
                genes[row, is_forward, end] = length if contig.has_true_starts else IGNORED
        return genes

    @cached_property
    def _is_doubtful(self) -> Mask:
        is_doubtful = np.zeros(self._offsets[-1], bool)
        for offset, contig in zip(self._offsets, self.contigs, strict=False):
            for start, end in unwrapped(contig.doubtful, len(contig.letters)):
                is_doubtful[offset + start : offset + end] = True
        return is_doubtful

    def labelled(
        self, given: Contigs, candidates: Candidates, inputs: Floats, words: Ints | None = None
    ) -> FrameExamples:
        """Return the candidates as examples, without those on pseudogenes."""
        frames = np.arange(len(candidates.ends))
        rows, is_forward, ends = given.places(candidates, frames, candidates.gene_ends)
        lengths = given.sequences.lengths[rows]
        keys = zip(rows.tolist(), is_forward.tolist(), (ends % lengths).tolist(), strict=True)
        true_lengths = np.array([self._starts_by_stop.get(key, 0) for key in keys])

        frame_of_start = candidates.frame_of_start
        gene_lengths = candidates.gene_ends[frame_of_start] - candidates.starts
        true = np.flatnonzero(gene_lengths == true_lengths[frame_of_start])
        true_starts = np.full(len(frames), IGNORED)
        true_starts[frame_of_start[true]] = true - candidates.firsts[frame_of_start[true]]

        middles = ends - np.where(is_forward, 1, -1) * gene_lengths[candidates.firsts[:-1]] // 2
        keep = (true_lengths != 0) | ~self._is_doubtful[self._offsets[rows] + middles % lengths]
        return FrameExamples(
            inputs[keep[frame_of_start]].astype(np.float16),
            np.diff(candidates.firsts)[keep],
            (true_lengths != 0)[keep].astype(np.int8),
            true_starts[keep],
            None if words is None else words[keep[frame_of_start]],
        )


def excerpt(genome: Genome, bases: int, random: np.random.Generator) -> Contig:
    """Return a stretch of this many bases, or a whole contig that is shorter."""
    lengths = np.array([len(contig.letters) for contig in genome.contigs])
    contig = genome.contigs[random.choice(len(lengths), p=lengths / lengths.sum())]
    if len(contig.letters) <= bases:
        return contig
    start = int(random.integers(len(contig.letters) - bases))
    return contig.cut(start, start + bases)


def recoded_at_random(contig: Contig, code_number: int, random: np.random.Generator) -> Contig:
    return contig.recoded(
        GeneticCode.numbered(code_number), random.uniform(0.35 if code_number == 4 else 0.15, 0.95), random
    )


def assemblies(genomes: Sequence[Genome], random: np.random.Generator) -> Iterator[Assembly]:
    """Yield whole genomes, recoded ones, mixtures of short contigs, and short contigs alone."""
    cells = [genome for genome in genomes if genome.bases > _LARGE]
    small = [genome for genome in genomes if genome.bases <= _LARGE]
    for genome in genomes:
        yield Assembly(genome.contigs)
    for genome in cells:
        for bases in (5000, 15_000, 40_000, 100_000):
            yield Assembly([excerpt(genome, bases, random)], adapt=random.random() < 0.8)
        if genome.contigs[0].code.number == 11:
            number = int(random.choice((4, 15, 6, 6)))
            yield Assembly([recoded_at_random(excerpt(genome, 600_000, random), number, random)])
    for species in (1, 1, 2, 3, 5, 8, 12, 20, 30, 50):
        for adapt, bases in ((True, 6_000_000), (random.random() < 0.5, 1_000_000)):
            chosen = random.permutation(len(cells))[:species]
            excerpts = [
                excerpt(cells[index], min(bases // len(chosen), 1_500_000), random) for index in chosen
            ]
            yield Assembly([part for one in excerpts for part in one.shredded(250, 12_000, random)], adapt)
    whole = [contig for genome in small for contig in genome.contigs]
    yield Assembly(whole)
    yield Assembly([part for contig in whole for part in contig.shredded(1000, 20_000, random)])
    # Small genomes are a small part of the bases, but a large part of what is scanned.
    for contig in whole:
        for shortest in (5000, 20_000):
            for part in contig.shredded(shortest, 3 * shortest, random):
                yield Assembly([part])
