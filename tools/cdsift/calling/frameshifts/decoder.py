"""Weigh the paths of genes through sequences with errors, and choose the best."""

from dataclasses import dataclass, replace

import numpy as np

from cdsift.calling.codon_statistics import needs_flipping
from cdsift.calling.frameshifts import decoder_kernels as kernels
from cdsift.calling.frameshifts import path_kernels
from cdsift.calling.frameshifts.model import GC_LEVELS, PathWeights
from cdsift.calling.frameshifts.weights import ErrorRates, GeneGrammar, step_weights
from cdsift.core.arrays import Bytes, Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences

_CORE_BASES = 12_000
_CONTEXT_BASES = 600
"""A long sequence is weighed in pieces that fit a processor's cache, each with this much more on either side."""
_NO_COUNTS = np.empty((0, 0), np.float32)
_LEVEL_OF_PERCENT = np.abs(np.arange(101)[:, None] / 100 - GC_LEVELS).argmin(axis=1)


@dataclass(frozen=True)
class Paths:
    """Genes, by sequence and from left to right, with positions on the sequences as they were given."""

    rows: Ints
    starts: Ints
    ends: Ints
    is_reverse: Mask
    has_start: Mask
    has_stop: Mask
    frame_chances: Floats
    """The mean, over each gene's codons, of the chance that it is one."""
    join_counts: Ints
    joins: Ints
    """A row for each correction of each gene in turn: the end of one segment, and the start of the next."""

    def placed(self, rows: Ints, offsets: Ints) -> "Paths":
        """Return them on whole sequences, when they were found on parts: of these rows, and from these offsets."""
        shifts = offsets[self.rows]
        return replace(
            self,
            rows=rows[self.rows],
            starts=self.starts + shifts,
            ends=self.ends + shifts,
            joins=self.joins + shifts.repeat(self.join_counts)[:, None],
        )

    @property
    def join_rows(self) -> Ints:
        return self.rows.repeat(self.join_counts)


@dataclass(frozen=True)
class Words:
    """Sequences as the decoder reads them: from their canonical strands, so that either strand gives the same."""

    words: Ints
    offsets: Ints
    lengths: Ints
    is_flipped: Mask

    @classmethod
    def of(cls, sequences: Sequences, grammar: GeneGrammar) -> "Words":
        """They suit any grammar with the same layout."""
        lengths = sequences.lengths
        offsets = np.cumsum(lengths + kernels.MARGIN) - lengths
        words = np.zeros((2, lengths.sum() + (len(lengths) + 1) * kernels.MARGIN), np.uint16)
        is_flipped = needs_flipping(sequences)
        reach = grammar.layout.gc_reach
        kernels.fill_words(
            sequences.letters, sequences.starts, lengths, is_flipped, offsets, _LEVEL_OF_PERCENT, reach, words
        )
        return cls(words, offsets, lengths, is_flipped)

    def __getitem__(self, rows: Ints | Mask | slice) -> "Words":
        return Words(self.words, self.offsets[rows], self.lengths[rows], self.is_flipped[rows])

    def _weigh(self, grammar: GeneGrammar, errors: ErrorRates, chances: Bytes, counts: Floats) -> Floats:
        piece_counts = np.maximum(-(-self.lengths // _CORE_BASES), 1)
        rows, rank = expand(piece_counts)
        lengths = self.lengths[rows]
        starts = lengths * rank // piece_counts[rows]
        ends = lengths * (rank + 1) // piece_counts[rows]
        context = _CONTEXT_BASES if chances.size else 0
        outer = np.maximum(starts - context, 0), np.minimum(ends + context, lengths)
        pieces = np.column_stack((self.offsets[rows], lengths, *outer, starts, ends))
        likelihoods = np.empty(len(rows))
        if len(rows):
            kernels.weigh_paths(
                self.words, pieces, *step_weights(grammar, errors), likelihoods, chances, counts
            )
        return np.bincount(rows, likelihoods, len(self.lengths)).astype(float)

    def _blank_chances(self) -> Bytes:
        return np.zeros((2, kernels.CHANCES * self.words.shape[1]), np.uint8)

    def likelihoods(self, grammar: GeneGrammar, errors: ErrorRates) -> Floats:
        """Return each sequence's log odds, over all paths, against being non-coding throughout."""
        return self._weigh(grammar, errors, np.empty((0, 0), np.uint8), _NO_COUNTS)

    def expected_counts(self, grammar: GeneGrammar, errors: ErrorRates) -> Floats:
        """Return how often each word is expected to end each kind of step. The rows are the kernels' COUNTS."""
        counts = np.zeros((len(grammar.odds), kernels.COUNTS), np.float32)
        self._weigh(grammar, errors, self._blank_chances(), counts)
        return counts.T.copy()

    def best_paths(self, grammar: GeneGrammar, errors: ErrorRates, weights: PathWeights) -> Paths:
        """Return the genes. None holds a stop codon once it is corrected."""
        chances = self._blank_chances()
        self._weigh(grammar, errors, chances, _NO_COUNTS)
        size = self.words.shape[1]
        # Coupled genes overlap, and a join has a whole codon before it. Memory that is never written costs nothing.
        genes = np.empty((2 * size // weights.shortest_gene + 1, path_kernels.GENE_COLUMNS), np.int64)
        joins = np.empty((size // 5 + 1, 2), np.int64)
        totals = np.empty(2, np.int64)
        whole_weights = np.rint(
            [
                4 * weights.gap,
                4 * weights.coding,
                255 * weights.correction,
                weights.sure_end,
                255 * weights.any_end,
            ]
        )
        path_kernels.trace_genes(
            self.words,
            self.offsets,
            self.lengths,
            chances,
            grammar.odds,
            grammar.code.is_start,
            grammar.code.is_stop,
            whole_weights,
            weights.shortest_gene,
            weights.shares_bases,
            genes,
            joins,
            totals,
        )
        return self._as_given(genes[: totals[0]], joins, grammar)

    def _as_given(self, genes: Ints, joins: Ints, grammar: GeneGrammar) -> Paths:
        """The kernel wrote them from right to left, which is from left to right on a flipped sequence."""
        rows = genes[:, path_kernels.ROW]
        ranks = np.arange(len(rows))
        genes = genes[np.lexsort((np.where(self.is_flipped[rows], ranks, -ranks), rows))]
        rows, lefts, rights, strands, first_joins, last_joins, chance_sums = genes.T
        lengths = self.lengths[rows]
        is_flipped = self.is_flipped[rows]
        five_prime = self.offsets[rows] + np.where(strands, lengths - rights, lefts)
        first_codons = self.words[strands, five_prime + 3] % 64
        last_codons = self.words[strands, five_prime + rights - lefts] % 64

        owners, rank = expand(last_joins - first_joins)
        is_mirrored = is_flipped[owners]
        own = joins[np.where(is_mirrored, first_joins[owners] + rank, last_joins[owners] - 1 - rank)]
        return Paths(
            rows=rows,
            starts=np.where(is_flipped, lengths - rights, lefts),
            ends=np.where(is_flipped, lengths - lefts, rights),
            is_reverse=strands != is_flipped,
            has_start=grammar.code.is_start[first_codons],
            has_stop=grammar.code.is_stop[last_codons],
            frame_chances=np.minimum(chance_sums / 85 / (rights - lefts - 3), 1),
            join_counts=last_joins - first_joins,
            joins=np.where(is_mirrored[:, None], lengths[owners, None] - own[:, ::-1], own),
        )
