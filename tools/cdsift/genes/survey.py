"""Tell each contig's kind of organism and genetic code, and which contigs are of one genome.

A few windows of each contig are explained in several ways: as genes of each genetic code, as mitochondrial genes, and as
exons. A network turns those accounts' scores into log odds. A contig that is too short to tell takes after the
others of its composition.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode
from cdsift.core.parallel import map_threads
from cdsift.genes import survey_kernels as kernels
from cdsift.genes.bins import REVERSE_TETRAMER, bin_contigs
from cdsift.genes.codon_tables import GC_LEVELS, gc_levels, standard_synonyms, triplet_mask
from cdsift.genes.layout import Cuts, Layout, canonical_strands
from cdsift.genes.layout_kernels import EDGE, TRIPLET_KINDS
from cdsift.genes.model import GeneModel, GeneSettings

Organism = Literal["prokaryote", "eukaryote", "mitochondrion"]
"""A prokaryote also stands for all else that has unspliced genes and no code of its own: viruses, plastids, plasmids."""


class Kind(NamedTuple):
    organism: Organism
    code_number: int


KINDS = (
    Kind("prokaryote", 11),
    Kind("prokaryote", 4),
    Kind("prokaryote", 15),
    Kind("prokaryote", 6),
    Kind("mitochondrion", 5),
    Kind("eukaryote", 1),
    Kind("eukaryote", 6),
)
"""What stop codons and codon usage tell apart. `fine_codes` then parts the codes that have the same stops."""


class _Account(NamedTuple):
    table: str
    first_row: int
    code_number: int
    ends_anywhere: bool


_ACCOUNTS = (
    *(_Account("first_look", 0, number, False) for number in (11, 4, 15, 6)),
    _Account("first_look", len(GC_LEVELS), 5, False),
    _Account("eukaryotic_pairs", 0, 1, False),
    _Account("eukaryotic_pairs", 0, 1, True),
    _Account("eukaryotic_pairs", 0, 6, True),
)
_IMPOSSIBLE = -1e6


@cache
def _account_tables(model: GeneModel) -> tuple[Floats, Floats]:
    """Each account's odds of going on, by GC level and pair of triplets; and of ending, by triplet."""
    pairs = np.empty((len(GC_LEVELS), TRIPLET_KINDS, TRIPLET_KINDS, len(_ACCOUNTS)), np.float32)
    closings = np.empty((TRIPLET_KINDS, len(_ACCOUNTS)), np.float32)
    for column, account in enumerate(_ACCOUNTS):
        code = GeneticCode.numbered(account.code_number)
        synonyms = standard_synonyms(code)
        is_end = triplet_mask(code.stops) > 0
        is_end[EDGE:] = True
        table = model.tables[account.table][account.first_row :][: len(GC_LEVELS)].reshape(-1, 64, 64)
        odds = table[:, synonyms[:, None], synonyms]
        odds[:, :, UNKNOWN_CODON] = 0
        odds[:, :, is_end] = _IMPOSSIBLE
        pairs[..., column] = odds
        elsewhere = -model.settings.survey_exon_cost if account.ends_anywhere else _IMPOSSIBLE
        closings[:, column] = np.where(is_end, 0, elsewhere)
    return pairs.reshape(len(GC_LEVELS), -1, len(_ACCOUNTS)), closings


def _windows(lengths: Ints, settings: GeneSettings) -> Cuts:
    """All of a short sequence, and windows spread over a long one."""
    is_long = lengths > settings.survey_windows * settings.survey_window
    rows, rank = expand(np.where(is_long, settings.survey_windows, 1))
    middles = lengths[rows] * (2 * rank + 1) // (2 * settings.survey_windows)
    starts = np.where(is_long[rows], middles - settings.survey_window // 2, 0)
    ends = np.where(is_long[rows], starts + settings.survey_window, lengths[rows])
    return Cuts(rows, starts, ends, starts, ends)


def measure_contigs(sequences: Sequences, model: GeneModel, threads: int = 1) -> tuple[Floats, Ints]:
    """Return each sequence's score by each account, and its counts of tetramers on both strands."""
    is_reversed = canonical_strands(sequences)
    pairs, closings = _account_tables(model)
    settings = model.settings

    def measure(cuts: Cuts) -> tuple[Floats, Ints]:
        layout = Layout.of(sequences, is_reversed, cuts, settings.shortest_gap)
        totals = np.empty((len(layout.strand_starts), len(_ACCOUNTS)), np.float32)
        kernels.score_accounts(
            layout.triplets,
            layout.strand_starts,
            layout.strand_ends,
            pairs,
            gc_levels(layout.local_gc(settings.gc_reach)),
            closings,
            settings.survey_opening_cost,
            totals,
        )
        pieces = len(cuts.rows)
        counts = np.zeros((pieces, len(REVERSE_TETRAMER)), np.int32)
        kernels.count_tetramers(layout.triplets, layout.offsets, layout.strand_ends[:pieces], counts)
        return (totals + totals[::-1])[:pieces], counts + counts[:, REVERSE_TETRAMER]

    windows = _windows(sequences.lengths, settings)
    totals, counts = zip(*map_threads(measure, windows.batches(), threads), strict=True)
    firsts = np.flatnonzero(np.diff(windows.rows, prepend=-1))
    return np.add.reduceat(np.vstack(totals), firsts), np.add.reduceat(np.vstack(counts), firsts, dtype=np.int32)


def survey_evidence(totals: Floats, tetramers: Ints) -> Floats:
    """Return what the survey's network is shown of each sequence."""
    pairs = tetramers.reshape(-1, 4, 4, 16).sum(axis=3) + 4.0
    singles = pairs.sum(axis=2)
    size = singles.sum(axis=1, keepdims=True)
    pair_biases = np.log(pairs * size[:, :, None] / (singles[:, :, None] * singles[:, None, :])).reshape(-1, 16)
    gains = totals[:, 1:] - totals[:, :1]
    best = totals.max(axis=1, keepdims=True)
    return np.hstack(
        (
            np.log(size),
            (singles[:, 1:2] + singles[:, 2:3]) / size,
            pair_biases[:, [0, 1, 2, 3, 4, 5, 6, 8, 9, 12]],  # the others are these on the opposite strand
            np.sqrt(totals / size),
            np.arcsinh(gains / 4),
            gains / (best + 20),
            (totals[:, -3:-1] - totals[:, -2:]) / (best + 20),
        ),
        dtype=np.float32,
    )


def expected_shares(settings: GeneSettings) -> Floats:
    """Return the share of contigs of each of KINDS that is expected before any is seen."""
    usual = {Kind("prokaryote", 11): 1 - settings.eukaryote_share, Kind("eukaryote", 1): settings.eukaryote_share}
    return np.array([usual.get(kind, settings.odd_code_share) for kind in KINDS])


def _pooled(likelihoods: Floats, lengths: Ints, bins: Ints, settings: GeneSettings) -> Floats:
    """Return each contig's probabilities, with priors from the others of its bin, and those from all the others."""
    expected = expected_shares(settings)
    weights = np.minimum(lengths / settings.bases_a_bin * 10, 10)[:, None]
    priors = expected

    def shares(others: Floats, otherwise: Floats) -> Floats:
        imagined = settings.neighbours_for_half
        return (others + imagined * otherwise) / (others.sum(axis=1, keepdims=True) + imagined)

    for _ in range(12):
        odds = likelihoods * np.maximum(priors, settings.odd_code_share)
        votes = weights * odds / odds.sum(axis=1, keepdims=True)
        by_bin = np.array([np.bincount(bins, column) for column in votes.T]).T
        priors = shares(by_bin[bins] - votes, shares(votes.sum(axis=0) - votes, expected))
    return odds


@dataclass(frozen=True)
class Survey:
    """A value for each sequence."""

    kinds: Ints
    """Indices into KINDS."""
    bins: Ints

    def is_organism(self, organism: Organism) -> Mask:
        return np.array([kind.organism == organism for kind in KINDS])[self.kinds]

    @property
    def code_numbers(self) -> Ints:
        return np.array([kind.code_number for kind in KINDS])[self.kinds]


def survey(sequences: Sequences, allowed: Mask, model: GeneModel, pool: bool = True, threads: int = 1) -> Survey:
    """Give each sequence the likeliest of the `allowed` KINDS. Without `pool`, each is judged alone."""
    settings = model.settings
    totals, tetramers = measure_contigs(sequences, model, threads)
    outputs = model.networks["survey"].outputs(survey_evidence(totals, tetramers)).astype(float)
    is_eukaryotic = np.array([kind.organism == "eukaryote" for kind in KINDS])
    outputs[np.ix_(sequences.lengths > settings.longest_prokaryote, ~is_eukaryotic)] += _IMPOSSIBLE / 2
    outputs[:, ~allowed] += _IMPOSSIBLE
    likelihoods = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    if not pool:
        return Survey((likelihoods * expected_shares(settings)).argmax(axis=1), np.zeros(len(sequences), np.int64))
    bins = bin_contigs(tetramers, settings)
    kinds = _pooled(likelihoods, sequences.lengths, bins, settings).argmax(axis=1)
    return Survey(kinds, np.unique(bins * len(KINDS) + kinds, return_inverse=True)[1])
