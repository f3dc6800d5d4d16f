"""Learn each genome's own codon pairs and start signals, from the surest genes of its draft.

A genome is a bin of contigs. Every estimate is held near what was expected by imagined counts, so a bin with few
genes changes little, and the final network is told how many there were.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.genetic_code import CODONS, STANDARD
from cdsift.core.parallel import map_threads
from cdsift.genes.codon_tables import CODON_PAIRS, PAIRS_OF_CODONS
from cdsift.genes.model import GeneModel, GeneSettings
from cdsift.genes.unspliced import frame_kernels, start_kernels
from cdsift.genes.unspliced.draft import Draft
from cdsift.genes.unspliced.evidence import FrameCodons
from cdsift.genes.unspliced.start_kernels import (
    FIRST_PAIRING_COLUMN,
    NO_WORD,
    PENTAMER_OFFSETS,
    START_WORDS,
    TRIPLET_OFFSETS,
)

_SHORT_GENE = 300
_FOLDS = 4
"""A start is scored by the signals of the genes in the other folds, or it would vouch for itself."""
_PART_ENDS = np.array(
    [
        *np.searchsorted(TRIPLET_OFFSETS, (-18, 0, 3)),
        len(TRIPLET_OFFSETS),
        len(TRIPLET_OFFSETS) + np.searchsorted(PENTAMER_OFFSETS, -20),
        FIRST_PAIRING_COLUMN,
        START_WORDS - 1,
        START_WORDS,
    ]
)
"""Words are summed apart for: far upstream, near upstream, the start codon, downstream, promoter,
binding site, pairings and the best pairing."""


@dataclass(frozen=True)
class _Examples:
    """A draft, with the bin of each frame."""

    draft: Draft
    bins: Ints
    is_sure: Floats
    """For each frame, 1 if it is learned from."""

    @classmethod
    def of(cls, draft: Draft, sequence_bins: Ints, settings: GeneSettings) -> "_Examples":
        candidates = draft.candidates
        bins = sequence_bins[candidates.batch.layout.strand_rows[candidates.strands]]
        return cls(draft, bins, (draft.verdicts.gene_odds > settings.surest_examples).astype(np.float32))

    def tables_of(self, frames: Ints) -> Ints:
        return self.bins[frames] * _FOLDS + frames % _FOLDS

    @property
    def start_tables(self) -> Ints:
        return self.tables_of(self.draft.candidates.frame_of_start)


def _count_codon_pairs(sequence_bins: Ints, bin_count: int, examples: _Examples) -> Ints:
    """By bin: pairs in frame in the surest genes, and pairs anywhere."""
    candidates = examples.draft.candidates
    batch = candidates.batch
    layout = batch.layout
    genes = np.flatnonzero(examples.is_sure)
    starts = candidates.starts[examples.draft.verdicts.best_starts[genes]]
    counts = np.zeros((2, bin_count, CODON_PAIRS), np.int32)
    count = partial(frame_kernels.count_pairs, layout.triplets, batch.synonyms)
    count(candidates.codes[genes], starts + 3, candidates.ends[genes], 3, examples.bins[genes], counts[0])
    # Every second position is plenty, and meets each frame equally often.
    count(
        batch.strand_codes,
        layout.strand_starts,
        layout.strand_ends,
        2,
        sequence_bins[layout.strand_rows],
        counts[1],
    )
    return counts


def _codon_pair_odds(counts: Ints, settings: GeneSettings) -> Floats:
    """The log odds of each codon after the one before it, in genes against anywhere."""
    coding, anywhere = counts.reshape(2, -1, 64, 64).astype(np.float32)

    def shares(own: Floats, expected: Floats, imagined: float) -> Floats:
        return (own + imagined * expected) / (own.sum(axis=-1, keepdims=True) + imagined)

    background = shares(anywhere.sum(axis=1, keepdims=True), np.full(64, 1 / 64, np.float32), 64)
    usage = shares(coding.sum(axis=1, keepdims=True), background, settings.codon_prior)
    odds = shares(coding, usage, settings.codon_pair_prior) / shares(
        anywhere, background, settings.codon_pair_prior
    )
    return np.log(odds).reshape(-1, CODON_PAIRS)


def _own_signals(examples: _Examples, start_odds: Floats) -> Floats:
    words = examples.draft.start_words
    sums = np.empty((len(words), len(_PART_ENDS)), np.float32)
    start_kernels.sum_odds(words, examples.start_tables, start_odds, _PART_ENDS, sums)
    return sums


def _start_shares(start_odds: Floats | None, weight: float, examples: _Examples) -> Floats:
    """For each start of a sure gene, its probability of being the true one, and of being a false one."""
    candidates = examples.draft.candidates
    shares = examples.draft.verdicts.start_shares
    if start_odds is not None:
        signals = _own_signals(examples, start_odds).sum(axis=1)
        shares = candidates.shares(np.log(shares) + weight * signals)
    counted = examples.is_sure[candidates.frame_of_start] * ~candidates.is_at_edge
    return np.column_stack((shares, 1 - shares)) * counted[:, None]


def _start_odds(counts: Floats, settings: GeneSettings) -> Floats:
    """From counts by bin and fold, each word's log odds at true starts against false ones, by the other folds."""
    by_fold = np.moveaxis(counts, 2, 0).copy().reshape(2, -1, _FOLDS, NO_WORD + 1)
    true, false = np.maximum(by_fold.sum(axis=2, keepdims=True) - by_fold, 0)
    balance = (true.sum(axis=2, keepdims=True) + 1) / (false.sum(axis=2, keepdims=True) + 1)
    odds = np.log((true + settings.start_prior) / (false * balance + settings.start_prior))
    odds[..., NO_WORD] = 0
    return odds.reshape(-1, NO_WORD + 1)


def _habit_totals(bin_count: int, examples: _Examples) -> Floats:
    """By bin, sums over the surest genes: of 1, of their lengths, and of the habits whose means are wanted."""
    draft = examples.draft
    candidates = draft.candidates
    starts = draft.verdicts.best_starts
    lengths = candidates.ends - candidates.starts[starts]
    is_atg = candidates.batch.layout.triplets[candidates.starts[starts]] == CODONS.index(STANDARD.starts[0])
    is_whole = examples.is_sure * ~candidates.is_at_edge[starts]
    habits = np.column_stack((lengths < _SHORT_GENE, is_atg - 0.8, draft.signals[starts]))
    values = np.column_stack((is_whole, examples.is_sure * lengths, is_whole[:, None] * habits))
    return np.array([np.bincount(examples.bins, column, bin_count) for column in values.T], float).T


@dataclass(frozen=True)
class GenomeFit:
    """What was learned of each bin."""

    sequence_bins: Ints
    pair_odds: Floats
    start_odds: Floats
    habits: Floats
    """How many genes it has, how densely they lie, how many are short or start with ATG, and their mean signals."""

    @classmethod
    def learn(
        cls, drafts: Sequence[Draft], sequence_bins: Ints, model: GeneModel, threads: int
    ) -> "GenomeFit":
        """With no drafts, the fit says nothing, and the final network falls back on what all genomes share."""
        settings = model.settings
        bin_count = int(sequence_bins.max()) + 1
        batches = [_Examples.of(draft, sequence_bins, settings) for draft in drafts]
        pair_counts = sum(
            map_threads(partial(_count_codon_pairs, sequence_bins, bin_count), batches, threads),
            np.zeros((2, bin_count, CODON_PAIRS), np.int32),
        )
        surely_false = np.zeros((bin_count * _FOLDS, NO_WORD + 1, 2), np.float32)
        for examples in batches:
            frames = examples.draft.false_frames
            shares = np.outer(examples.is_sure[frames], (0, 1))
            start_kernels.count_words(
                examples.draft.false_words, examples.tables_of(frames), shares, surely_false
            )
        start_odds = None
        for _ in range(settings.start_rounds):
            counts = surely_false.copy()
            weighed = map_threads(
                partial(_start_shares, start_odds, settings.start_signal_weight), batches, threads
            )
            for examples, shares in zip(batches, weighed, strict=True):
                start_kernels.count_words(examples.draft.start_words, examples.start_tables, shares, counts)
            start_odds = _start_odds(counts, settings)
        assert start_odds is not None

        totals = sum(
            (_habit_totals(bin_count, examples) for examples in batches),
            np.zeros((bin_count, 4 + model.tables["start_words"].shape[1])),
        )
        genes, coding_bases, signals = totals[:, :1], totals[:, 1:2], totals[:, 2:]
        bases = pair_counts[1].sum(axis=1, keepdims=True)
        habits = np.hstack(
            (np.log1p(np.minimum(genes, 3000)), coding_bases / (bases + 1000), signals / (genes + 3))
        )
        return cls(
            sequence_bins, _codon_pair_odds(pair_counts, settings), start_odds, habits.astype(np.float32)
        )

    def evidence(self, draft: Draft, model: GeneModel) -> Floats:
        """Return what the fit says of each start of a draft."""
        examples = _Examples.of(draft, self.sequence_bins, model.settings)
        candidates = draft.candidates
        signals = _own_signals(examples, self.start_odds)
        total = signals.sum(axis=1)
        behind_best = total - total[candidates.best_starts(total)][candidates.frame_of_start]
        codons = FrameCodons.of(candidates).scores([(PAIRS_OF_CODONS, self.pair_odds, examples.bins)])
        return np.column_stack(
            (codons, signals, behind_best, self.habits[examples.bins[candidates.frame_of_start]])
        )
