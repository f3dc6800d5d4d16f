"""The first look: every open reading frame that may be a gene, with each start that it may have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints, Mask, expand
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode
from cdsift.genes import masking
from cdsift.genes.codon_tables import GC_LEVELS, gc_levels, standard_synonyms, triplet_mask
from cdsift.genes.layout import Layout
from cdsift.genes.layout_kernels import BLOCK, EDGE
from cdsift.genes.model import GeneModel
from cdsift.genes.unspliced import frame_kernels as kernels


@dataclass(frozen=True)
class Batch:
    """Pieces of DNA, with how each is to be read."""

    layout: Layout
    codes: Sequence[GeneticCode]
    """Those that are in use."""
    strand_codes: Ints
    """For each strand of the layout, an index into `codes`."""
    block_gc: Floats
    block_tables: Bytes
    """For each block of the layout, its row in the tables of codon pairs."""

    @classmethod
    def of(cls, layout: Layout, code_numbers: Ints, is_mitochondrial: Mask, model: GeneModel) -> "Batch":
        """The arrays have a value for each piece. Ribosomal RNA and CRISPR arrays are masked in `layout`."""
        layout.mask(masking.ribosomal_rna(layout.bases, layout.offsets, model))
        layout.mask(masking.crispr_arrays(layout.bases, model))
        numbers, piece_codes = np.unique(code_numbers, return_inverse=True)
        block_gc = layout.local_gc(model.settings.gc_reach)
        block_strands = np.searchsorted(layout.strand_ends[:-1], np.arange(len(block_gc)) * BLOCK, "right")
        block_tables = (
            gc_levels(block_gc) + len(GC_LEVELS) * is_mitochondrial[layout.strand_pieces[block_strands]]
        )
        codes = [GeneticCode.numbered(number) for number in numbers.tolist()]
        return cls(layout, codes, piece_codes[layout.strand_pieces], block_gc, block_tables.astype(np.uint8))

    @cached_property
    def synonyms(self) -> Bytes:
        return np.array([standard_synonyms(code) for code in self.codes])

    @cached_property
    def roles(self) -> Bytes:
        """For each code and kind of triplet, whether it starts a frame or ends one."""
        roles = np.array(
            [
                kernels.START * triplet_mask(code.starts) + kernels.STOP * triplet_mask(code.stops)
                for code in self.codes
            ]
        )
        roles[:, EDGE:] = kernels.STOP
        return roles


@dataclass(frozen=True)
class Candidates:
    """Open reading frames and their starts. Positions are those of the batch's layout."""

    batch: Batch
    strands: Ints
    openings: Ints
    """The first codon after the stop or edge upstream."""
    ends: Ints
    """The position after the last codon that is not a stop."""
    firsts: Ints
    """Frame i has the starts from `firsts[i]` to `firsts[i + 1]`, from the furthest upstream on."""
    starts: Ints

    @cached_property
    def frame_of_start(self) -> Ints:
        return expand(np.diff(self.firsts))[0]

    @cached_property
    def has_stop(self) -> Mask:
        return self.batch.layout.triplets[self.ends] < UNKNOWN_CODON

    @cached_property
    def gene_ends(self) -> Ints:
        """With the stop codon."""
        return self.ends + 3 * self.has_stop

    @cached_property
    def is_at_edge(self) -> Mask:
        """For each start: whether it is only the first whole codon of a gene that is cut off."""
        return self.batch.layout.triplets[self.starts - 3] == EDGE

    @cached_property
    def codes(self) -> Ints:
        return self.batch.strand_codes[self.strands]

    @cached_property
    def middle_blocks(self) -> Ints:
        return (self.starts[self.firsts[:-1]] + self.ends) // (2 * BLOCK)

    def best_starts(self, scores: Floats) -> Ints:
        """Return each frame's start of the highest score."""
        highest = np.maximum.reduceat(scores, self.firsts[:-1])
        tops = np.flatnonzero(scores == highest[self.frame_of_start])
        return tops[np.searchsorted(tops, self.firsts[:-1])]

    def shares(self, scores: Floats) -> Floats:
        """Return each start's probability within its frame, from log odds."""
        odds = np.exp(scores - np.maximum.reduceat(scores, self.firsts[:-1])[self.frame_of_start])
        return odds / np.add.reduceat(odds, self.firsts[:-1])[self.frame_of_start]

    def with_starts(self, keep: Mask) -> "Candidates":
        """Return only those starts, and the frames that have any."""
        counts = np.bincount(self.frame_of_start[keep], minlength=len(self.ends))
        frames = counts > 0
        firsts = np.append(0, np.cumsum(counts[frames]))
        return Candidates(
            self.batch,
            self.strands[frames],
            self.openings[frames],
            self.ends[frames],
            firsts,
            self.starts[keep],
        )


def find_candidates(batch: Batch, model: GeneModel) -> tuple[Candidates, Floats]:
    """Return the candidates, and the score of the codons from each start on."""
    layout = batch.layout
    settings = model.settings
    # Untouched memory costs nothing, so there is room for the most that there could be.
    frames = np.empty((layout.size // (settings.shortest_partial_gene // 3), 4), np.int64)
    starts = np.empty(layout.size, np.int64)
    scores = np.empty(layout.size, np.float32)
    count = kernels.find_frames(
        layout.triplets,
        layout.strand_starts,
        layout.strand_ends,
        batch.roles,
        batch.synonyms,
        batch.strand_codes,
        model.tables["first_look"] + np.float32(settings.nats_an_open_codon),
        batch.block_tables,
        settings.shortest_gene,
        settings.shortest_partial_gene,
        settings.weakest_frame,
        settings.weakest_start,
        frames,
        starts,
        scores,
    )
    strands, openings, ends, start_ends = frames[:count].T.copy()
    firsts = np.append(0, start_ends)
    return Candidates(batch, strands, openings, ends, firsts, starts[: firsts[-1]].copy()), scores[
        : firsts[-1]
    ]
