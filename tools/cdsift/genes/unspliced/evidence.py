"""What the networks are shown of each start and the gene that it would begin: matrices with a row a start."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints
from cdsift.core.genetic_code import BACTERIAL, CODONS, STANDARD, GeneticCode
from cdsift.genes.codon_tables import (
    GC_LEVELS,
    PAIRS_OF_CODONS,
    PROTEIN_ALPHABETS,
    SINGLE_CODONS,
    Alphabet,
    triplet_mask,
)
from cdsift.genes.layout_kernels import EDGE
from cdsift.genes.model import GeneModel
from cdsift.genes.unspliced import frame_kernels, start_kernels
from cdsift.genes.unspliced.candidates import Candidates
from cdsift.genes.unspliced.frame_kernels import FLANK, WORD_MEASURES

_IS_STRONG = np.array([[base in "CG" for base in codon] for codon in CODONS])
_GC_CONTENT = _IS_STRONG.sum(axis=1) - 3 * GC_LEVELS[:, None]
"""By GC level and codon: its G and C beyond those expected."""
_THIRD_BASE_GC = (_IS_STRONG[:, 2] - _IS_STRONG[:, :2].mean(axis=1))[None]
_START_KINDS = np.array([triplet_mask((codon,)) for codon in BACTERIAL.starts], np.float32)
_STOP_KINDS = np.array([triplet_mask((codon,)) for codon in STANDARD.stops], np.float32)


@dataclass(frozen=True)
class FrameCodons:
    """The frames' codons end to end, each from FLANK codons before its first start."""

    candidates: Candidates
    codons: Bytes
    offsets: Ints
    start_codons: Ints

    @classmethod
    def of(cls, candidates: Candidates) -> "FrameCodons":
        batch = candidates.batch
        origins = candidates.starts[candidates.firsts[:-1]] - 3 * FLANK
        offsets = np.append(0, np.cumsum((candidates.ends - origins) // 3))
        codons = np.empty(offsets[-1], np.uint8)
        frame_kernels.copy_codons(
            batch.layout.triplets, batch.synonyms, candidates.codes, origins, offsets, codons
        )
        return cls(candidates, codons, offsets, (candidates.starts - origins[candidates.frame_of_start]) // 3)

    def scores(self, tables: list[tuple[Alphabet, Floats, Ints]]) -> Floats:
        """Return WORD_MEASURES for each alphabet, its table of odds, and the row of that table for each frame."""
        out = np.empty((len(self.start_codons), WORD_MEASURES * len(tables)), np.float32)
        for number, (alphabet, odds, rows) in enumerate(tables):
            frame_kernels.score_words(
                self.codons,
                self.offsets,
                self.candidates.firsts,
                self.start_codons,
                alphabet.letters,
                alphabet.bits,
                odds,
                rows,
                WORD_MEASURES * number,
                out,
            )
        return out


def coding_evidence(candidates: Candidates, model: GeneModel) -> Floats:
    """How like a gene's the codons and amino acids are, by the tables that hold for any genome."""
    by_gc = candidates.batch.block_tables[candidates.middle_blocks]
    only_row = np.zeros(len(by_gc), np.int64)
    return FrameCodons.of(candidates).scores(
        [
            (PAIRS_OF_CODONS, model.tables["against_spacers"], by_gc),
            (PAIRS_OF_CODONS, model.tables["against_wrong_frames"], by_gc),
            *((alphabet, model.tables[name], only_row) for name, alphabet in PROTEIN_ALPHABETS.items()),
            (SINGLE_CODONS, _GC_CONTENT, by_gc % len(GC_LEVELS)),
            (SINGLE_CODONS, _THIRD_BASE_GC, only_row),
        ]
    )


def _stop_chances(code: GeneticCode) -> Floats:
    """By GC level, the chance that a random codon is a stop."""
    chances = np.where(_IS_STRONG, GC_LEVELS[:, None, None], 1 - GC_LEVELS[:, None, None]).prod(axis=2) / 8
    return chances @ triplet_mask(code.stops)[: len(CODONS)]


def shape_evidence(candidates: Candidates) -> Floats:
    """Lengths, the codons at either end, and the kind of DNA around."""
    batch = candidates.batch
    layout = batch.layout
    frame = candidates.frame_of_start
    starts = candidates.starts
    tables = batch.block_tables[candidates.middle_blocks]
    stop_chances = np.array([_stop_chances(code) for code in batch.codes])[
        candidates.codes, tables % len(GC_LEVELS)
    ]
    start_counts = np.array([len(code.starts) for code in batch.codes])[candidates.codes]
    start_kinds = _START_KINDS[:, layout.triplets[starts]] * ~candidates.is_at_edge
    codons = ((candidates.ends[frame] - starts) // 3).astype(np.float32)
    unused_codons = ((starts - candidates.openings[frame]) // 3).astype(np.float32)
    first_start = candidates.firsts[frame]
    atgs_so_far = np.cumsum(start_kinds[0]) - start_kinds[0]
    by_frame = np.array(
        [
            *_STOP_KINDS[:, layout.triplets[candidates.ends]],
            candidates.has_stop,
            layout.triplets[candidates.openings - 3] == EDGE,
            batch.block_gc[candidates.middle_blocks],
            stop_chances,
            start_counts == 1,
            tables >= len(GC_LEVELS),
            np.log(np.minimum(layout.strand_ends - layout.strand_starts, 50_000)[candidates.strands]),
        ],
        np.float32,
    )
    by_start = [
        *start_kinds,
        candidates.is_at_edge,
        np.log(codons),
        np.sqrt(codons * stop_chances[frame]),
        np.log1p(unused_codons),
        np.sqrt(unused_codons * stop_chances[frame]),
        np.log1p(starts - starts[first_start], dtype=np.float32),
        np.minimum(np.arange(len(starts)) - first_start, 5),
        np.minimum(atgs_so_far - atgs_so_far[first_start], 3),
        np.minimum(starts - layout.strand_starts[candidates.strands[frame]], 60),
    ]
    return np.hstack((by_frame.T[frame], np.array(by_start, np.float32).T))


def start_words(candidates: Candidates, model: GeneModel) -> Ints:
    words = np.empty((len(candidates.starts), start_kernels.START_WORDS), np.uint16)
    start_kernels.list_start_words(
        candidates.batch.layout.triplets, candidates.starts, model.ribosome_pairings, words
    )
    return words


def signal_evidence(words: Ints, model: GeneModel) -> Floats:
    """What the words around a start say in any genome, such as that they hold a ribosome binding site."""
    weights = model.tables["start_words"]
    out = np.empty((len(words), weights.shape[1]), np.float32)
    start_kernels.sum_weights(words, weights, out)
    return out


def choose_neighbours(
    candidates: Candidates, best_starts: Ints, scores: Floats, weakest: float, model: GeneModel
) -> Ints:
    """Return the frames that stand for the genes so far: the best ones that hardly overlap. `scores` are by frame."""
    frames = np.flatnonzero(scores > weakest)
    frames = frames[np.argsort(-scores[frames], kind="stable")]
    is_kept = np.empty(len(frames), bool)
    start_kernels.choose_apart(
        candidates.starts[best_starts[frames]],
        candidates.gene_ends[frames],
        candidates.batch.layout.size,
        model.settings.longest_neighbour_overlap,
        is_kept,
    )
    return frames[is_kept]


def neighbour_evidence(candidates: Candidates, frames: Ints, starts: Ints, scores: Floats) -> Floats:
    """How each gene would lie among those of the given frames, with their start positions and scores."""
    layout = candidates.batch.layout
    ends = candidates.gene_ends[frames]
    genes = np.vstack(
        (
            np.column_stack((starts, ends, frames)),
            np.column_stack((layout.size - ends, layout.size - starts, np.full(len(frames), -1))),
        )
    )
    order = np.argsort(genes[:, 0], kind="stable")
    strand_genes = np.searchsorted(genes[order, 0], np.append(layout.strand_starts, layout.size))
    out = np.empty((len(candidates.starts), start_kernels.NEIGHBOUR_MEASURES), np.float32)
    start_kernels.describe_neighbours(
        candidates.firsts,
        candidates.starts,
        candidates.gene_ends,
        candidates.strands,
        strand_genes,
        genes[order],
        np.tile(scores, 2)[order],
        0,
        out,
    )
    return out
