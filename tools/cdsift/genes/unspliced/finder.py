"""Find unspliced genes, from sequences whose genetic codes and bins are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core import progress
from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.core.parallel import map_threads
from cdsift.genes.layout import Cuts, Layout, canonical_strands
from cdsift.genes.model import GeneModel
from cdsift.genes.unspliced import evidence
from cdsift.genes.unspliced.candidates import Batch, Candidates, find_candidates
from cdsift.genes.unspliced.draft import Draft, Verdicts, make_draft
from cdsift.genes.unspliced.fitting import GenomeFit
from cdsift.genes.unspliced.margins import with_margins

_CORE_BASES = 350_000


@dataclass(frozen=True)
class Contigs:
    """Sequences, each with how it is to be read."""

    sequences: Sequences
    is_circular: Mask
    code_numbers: Ints
    is_mitochondrial: Mask
    bins: Ints
    """Those of one bin are taken for one genome."""

    @cached_property
    def is_reversed(self) -> Mask:
        return canonical_strands(self.sequences)

    def cuts(self) -> Cuts:
        """Return the pieces in which they are scanned."""
        lengths = self.sequences.lengths
        counts = -(-lengths // _CORE_BASES)
        rows, rank = expand(counts)
        starts = lengths[rows] * rank // counts[rows]
        ends = lengths[rows] * (rank + 1) // counts[rows]
        cores = Cuts(rows, starts, ends, starts, ends)
        return with_margins(cores, self.sequences, self.is_reversed, self.is_circular, self.code_numbers)

    def first_look(self, cuts: Cuts, model: GeneModel) -> tuple[Candidates, Floats]:
        layout = Layout.of(self.sequences, self.is_reversed, cuts, model.settings.shortest_gap)
        batch = Batch.of(layout, self.code_numbers[cuts.rows], self.is_mitochondrial[cuts.rows], model)
        return find_candidates(batch, model)

    def drafts(self, model: GeneModel, threads: int) -> list[Draft]:
        batches = list(self.cuts().batches())
        drafts = map_threads(lambda cuts: make_draft(*self.first_look(cuts, model), model), batches, threads)
        return [draft for draft in progress.track(drafts, "Finding genes", len(batches)) if draft]

    def places(self, candidates: Candidates, frames: Ints, positions: Ints) -> tuple[Ints, Mask, Ints]:
        """Turn a position between bases, in each of some frames, into one on the sequence as it was given.

        Return each one's sequence, whether it is on the forward strand, and the position.
        """
        layout = candidates.batch.layout
        pieces = layout.strand_pieces[candidates.strands[frames]]
        rows = layout.cuts.rows[pieces]
        in_first_half = positions < layout.size // 2
        in_piece = np.where(in_first_half, positions, layout.size - positions) - layout.offsets[pieces]
        canonical = in_piece + layout.cuts.starts[pieces]
        is_reversed = self.is_reversed[rows]
        given = np.where(is_reversed, self.sequences.lengths[rows] - canonical, canonical)
        return rows, in_first_half != is_reversed, given


def final_evidence(draft: Draft, fit: GenomeFit, model: GeneModel) -> Floats:
    """Return all that the final network is shown of each start."""
    candidates = draft.candidates
    verdicts = draft.verdicts
    odds = np.arcsinh(verdicts.gene_odds)
    genes = evidence.choose_neighbours(
        candidates, verdicts.best_starts, verdicts.gene_odds, model.settings.weakest_neighbour, model
    )
    neighbours = evidence.neighbour_evidence(
        candidates, genes, candidates.starts[verdicts.best_starts[genes]], odds[genes]
    )
    drafted = (np.log(verdicts.start_shares), odds[candidates.frame_of_start])
    return np.column_stack((draft.evidence, neighbours, draft.signals, fit.evidence(draft, model), *drafted))


def _ends_in_core(candidates: Candidates) -> Mask:
    layout = candidates.batch.layout
    pieces = layout.strand_pieces[candidates.strands]
    last_bases = np.minimum(candidates.gene_ends - 1, layout.size - candidates.gene_ends)
    canonical = last_bases - layout.offsets[pieces] + layout.cuts.starts[pieces]
    return (layout.cuts.core_starts[pieces] <= canonical) & (canonical < layout.cuts.core_ends[pieces])


def _genes_of(
    contigs: Contigs, candidates: Candidates, verdicts: Verdicts, weakest: float
) -> Iterator[tuple[int, Gene]]:
    frames = np.flatnonzero((verdicts.gene_odds > weakest) & _ends_in_core(candidates))
    starts = verdicts.best_starts[frames]
    rows, is_forward, five_prime = contigs.places(candidates, frames, candidates.starts[starts])
    _, _, three_prime = contigs.places(candidates, frames, candidates.gene_ends[frames])
    lengths = contigs.sequences.lengths[rows]
    sizes = np.abs(three_prime - five_prime)
    lefts = np.minimum(five_prime, three_prime) % lengths  # a gene across the origin starts before it
    columns = (
        rows,
        lefts,
        lefts + sizes,
        is_forward,
        candidates.codes[frames],
        ~candidates.is_at_edge[starts],
        candidates.has_stop[frames],
        verdicts.gene_odds[frames].astype(float).round(2),
    )
    codes: list[GeneticCode] = list(candidates.batch.codes)
    for row, left, right, forward, code, has_start, has_stop, score in zip(
        *(column[sizes <= lengths].tolist() for column in columns), strict=True
    ):
        yield row, Gene(((left, right),), "+" if forward else "-", codes[code], 0, has_start, has_stop, score)


def find_unspliced_genes(
    contigs: Contigs, model: GeneModel, adapt: bool = True, threads: int = 1
) -> list[list[Gene]]:
    """Return each sequence's genes, from left to right. Without `adapt`, no sequence's depend on another."""
    genes: list[list[Gene]] = [[] for _ in range(len(contigs.sequences))]
    drafts = contigs.drafts(model, threads)
    if not drafts:
        return genes
    fit = GenomeFit.learn(drafts if adapt else [], contigs.bins, model, threads)

    def judge(draft: Draft) -> Verdicts:
        return Verdicts.of(
            draft.candidates, model.networks["final"].outputs(final_evidence(draft, fit, model))
        )

    for draft, verdicts in zip(drafts, map_threads(judge, drafts, threads), strict=True):
        for row, gene in _genes_of(contigs, draft.candidates, verdicts, model.settings.weakest_gene):
            genes[row].append(gene)
    for own in genes:
        own.sort(key=lambda gene: gene.segments)
    return genes
