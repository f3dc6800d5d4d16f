"""Tell each contig's kind of organism and genetic code, and which contigs are of one genome.

The coding stretches in a few windows of each contig are found with no regard for stop codons. A network then weighs
which stop codons lie within them and which at their ends, how densely they lie, and their amino acids. A contig that is
too short to tell takes after the others of its composition.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import CODONS, STANDARD, UNKNOWN_CODON
from cdsift.core.parallel import map_threads
from cdsift.genes import survey_kernels as kernels
from cdsift.genes.bins import REVERSE_TETRAMER, bin_contigs
from cdsift.genes.codon_tables import (
    GC_LEVELS,
    MITOCHONDRIAL_WORDS,
    NEUTRAL_CODON,
    gc_levels,
    standard_synonyms,
    triplet_mask,
)
from cdsift.genes.fine_codes import INVERTEBRATE
from cdsift.genes.layout import Cuts, Layout, canonical_strands
from cdsift.genes.layout_kernels import TRIPLET_KINDS
from cdsift.genes.model import GeneModel, GeneSettings

Organism = Literal["prokaryote", "eukaryote", "mitochondrion"]
"""A prokaryote also stands for all else whose genes are packed like its own: viruses, plastids and plasmids."""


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
CODE_CLASSES = np.array([0, 1, 2, 3, 4, 0, 3])
"""For each kind, its output of the network for the code."""
_IS_EUKARYOTIC = np.array([kind.organism == "eukaryote" for kind in KINDS])


_IMPOSSIBLE = -1e6
_UNITS_A_NAT = 8
_STOPS = [CODONS.index(codon) for codon in STANDARD.stops]
_RIVALS = np.array([triplet_mask(STANDARD.codons_of(acid)) for acid in "WQ"], np.float32).T
"""The codons of the amino acids that stop codons are most often reassigned to."""


@lru_cache(maxsize=1)
def _scoring(model: GeneModel) -> tuple[Ints, Bytes, Bytes]:
    """Scores by GC level and pair of triplets; each triplet's letter in a mitochondrial word; and the known words."""
    synonyms = standard_synonyms(STANDARD)
    odds = model.tables["first_look"][: len(GC_LEVELS)].reshape(-1, 64, 64)[:, synonyms[:, None], synonyms]
    odds[:, _STOPS] = odds[:, [NEUTRAL_CODON]]
    odds[:, :, UNKNOWN_CODON:] = -model.settings.survey_stop_cost / 4
    odds[:, :, _STOPS] = -model.settings.survey_stop_cost
    scores = np.rint(_UNITS_A_NAT * odds).astype(np.int8).reshape(len(GC_LEVELS), -1)
    is_known_word = np.zeros(kernels.SIEVE_SIZE, np.uint8)
    is_known_word[model.mitochondrial_words % kernels.SIEVE_SIZE] = 1
    return scores, MITOCHONDRIAL_WORDS.letters[standard_synonyms(INVERTEBRATE)], is_known_word


def _sums(counts: Floats, levels: Ints, model: GeneModel) -> Floats:
    """From pieces by places by triplets, the sums that the network's evidence is made of."""
    sure = counts[:, kernels.WITHIN_SURE]
    leanings = [
        np.einsum("pc,pc->p", sure[:, : len(CODONS)], model.tables[name][levels])
        for name in ("eukaryotic_codons", "eukaryotic_amino_acids")
    ]
    stops = counts[:, : kernels.BEFORE_GENE + 1][:, :, _STOPS].reshape(len(counts), -1)
    return np.column_stack((*leanings, counts.sum(axis=2), stops, sure @ _RIVALS))


def _windows(lengths: Ints, settings: GeneSettings) -> Cuts:
    """All of a short sequence, and windows spread over a long one."""
    is_long = lengths > settings.survey_windows * settings.survey_window
    rows, rank = expand(np.where(is_long, settings.survey_windows, 1))
    middles = lengths[rows] * (2 * rank + 1) // (2 * settings.survey_windows)
    starts = np.where(is_long[rows], middles - settings.survey_window // 2, 0)
    ends = np.where(is_long[rows], starts + settings.survey_window, lengths[rows])
    return Cuts(rows, starts, ends, starts, ends)


def measure_contigs(sequences: Sequences, model: GeneModel, threads: int = 1) -> tuple[Floats, Ints]:
    """Return sums over each sequence's coding stretches, and its counts of tetramers on both strands."""
    is_reversed = canonical_strands(sequences)
    pair_scores, amino_acids, is_known_word = _scoring(model)
    settings = model.settings
    nats = (settings.survey_word_score, settings.survey_likely, settings.survey_sure, settings.survey_ceiling)

    def measure(cuts: Cuts) -> tuple[Floats, Ints]:
        layout = Layout.of(sequences, is_reversed, cuts, settings.shortest_gap)
        pieces = len(cuts.rows)
        ends = layout.strand_ends[:pieces]
        levels = gc_levels(layout.local_gc(settings.gc_reach))
        codons = np.zeros((pieces, kernels.PLACES, TRIPLET_KINDS), np.int32)
        kernels.count_coding_codons(
            layout.triplets,
            layout.strand_starts,
            layout.strand_ends,
            layout.strand_pieces,
            pair_scores,
            levels,
            amino_acids,
            is_known_word,
            *(round(_UNITS_A_NAT * value) for value in nats),
            codons,
        )
        tetramers = np.zeros((pieces, len(REVERSE_TETRAMER)), np.int32)
        kernels.count_tetramers(layout.triplets, layout.offsets, ends, tetramers)
        tetramers += tetramers[:, REVERSE_TETRAMER]
        by_base = tetramers.reshape(pieces, 4, -1).sum(axis=2) + 1
        piece_levels = gc_levels(by_base[:, 1] / (by_base[:, 0] + by_base[:, 1]))
        return _sums(codons.astype(np.float32), piece_levels, model), tetramers

    windows = _windows(sequences.lengths, settings)
    sums, tetramers = map(np.vstack, zip(*map_threads(measure, windows.batches(), threads), strict=True))
    if len(windows.rows) == len(sequences):
        return sums, tetramers
    firsts = np.flatnonzero(np.diff(windows.rows, prepend=-1))
    return np.add.reduceat(sums, firsts), np.add.reduceat(tetramers, firsts, dtype=np.int32)


def survey_evidence(sums: Floats, tetramers: Ints) -> dict[str, Floats]:
    """Return what each of the survey's networks is shown of each sequence: rates, and the counts behind them.

    The one for the code sees little else than stop codons, or it would learn the few species that have each by heart.
    """
    pairs = tetramers.reshape(-1, 4, 4, 16).sum(axis=3) + 4.0
    singles = pairs.sum(axis=2)
    size = singles.sum(axis=1, keepdims=True)
    pair_biases = np.log(pairs * size[:, :, None] / (singles[:, :, None] * singles[:, None, :])).reshape(
        -1, 16
    )
    counts = sums[:, 2:]
    leanings = sums[:, :2] / (counts[:, [kernels.WITHIN_SURE]] + 100)
    rates = np.sqrt(counts / (counts[:, [kernels.WITHIN_LIKELY]] + 100))
    gc = (singles[:, 1:2] + singles[:, 2:3]) / size
    shared = (np.log(size), gc, counts[:, : kernels.WITHIN_SURE + 1] / size, rates)
    telling_pairs = pair_biases[:, [0, 6, 9, 12]]  # AA, CG, GC and TA
    return {
        "organism": np.hstack((*shared, leanings, telling_pairs), dtype=np.float32),
        "code": np.hstack((*shared, np.log1p(counts)), dtype=np.float32),
    }


def expected_shares(settings: GeneSettings) -> Floats:
    """Return the share of contigs of each of KINDS that is expected before any is seen."""
    by_organism = np.where(_IS_EUKARYOTIC, settings.eukaryote_share, 1 - settings.eukaryote_share)
    return by_organism * np.where(CODE_CLASSES == 0, 1, settings.odd_code_share)


def _log_likelihoods(sums: Floats, tetramers: Ints, lengths: Ints, model: GeneModel) -> Floats:
    """By sequence and kind."""
    settings = model.settings
    outputs = {
        name: model.networks[name].outputs(inputs)
        for name, inputs in survey_evidence(sums, tetramers).items()
    }
    # Species differ more than those of the training set show, so a short contig may not overrule its neighbours.
    most = settings.surest_organism * np.sqrt(np.minimum(lengths / settings.survey_window, 1))[:, None] + 2
    eukaryotic = most * np.tanh(np.diff(outputs["organism"]) / most)
    eukaryotic += (
        settings.long_eukaryote_odds * np.minimum(lengths / (2 * settings.survey_window), 1)[:, None]
    )
    is_nuclear = np.array([kind.organism != "mitochondrion" for kind in KINDS])
    by_organism = -np.logaddexp(0, np.where(_IS_EUKARYOTIC, -eukaryotic, eukaryotic)) * is_nuclear
    by_organism[np.ix_(lengths > settings.longest_prokaryote, ~_IS_EUKARYOTIC)] += _IMPOSSIBLE / 2
    return outputs["code"][:, CODE_CLASSES] + by_organism


def _pooled(likelihoods: Floats, lengths: Ints, bins: Ints, settings: GeneSettings) -> Floats:
    """Return each contig's probabilities, with priors from the others of its bin, and those from all the others."""
    expected = expected_shares(settings)
    weights = np.minimum(lengths / settings.bases_a_bin * 10, 10)[:, None]
    priors = expected

    def shares(others: Floats, otherwise: Floats) -> Floats:
        imagined = settings.neighbours_for_half
        return (others + imagined * otherwise) / (others.sum(axis=1, keepdims=True) + imagined)

    for _ in range(12):
        odds = likelihoods * priors
        votes = weights * odds / odds.sum(axis=1, keepdims=True)
        by_bin = np.array([np.bincount(bins, column) for column in votes.T]).T
        assembly = shares(votes.sum(axis=0) - votes, expected) + settings.foreign_share * expected
        # Contigs with few genes gather in bins of their own, so a bin alone may not decide.
        pull = settings.assembly_pull
        priors = shares(by_bin[bins] - votes, assembly) ** (1 - pull) * assembly**pull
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


def survey(
    sequences: Sequences, allowed: Mask, model: GeneModel, pool: bool = True, threads: int = 1
) -> Survey:
    """Give each sequence the likeliest of the `allowed` KINDS. Without `pool`, each is judged alone."""
    settings = model.settings
    sums, tetramers = measure_contigs(sequences, model, threads)
    outputs = _log_likelihoods(sums, tetramers, sequences.lengths, model)
    outputs[:, ~allowed] += _IMPOSSIBLE
    likelihoods = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    if not pool:
        return Survey(
            (likelihoods * expected_shares(settings)).argmax(axis=1), np.zeros(len(sequences), np.int64)
        )
    bins = bin_contigs(tetramers, settings)
    kinds = _pooled(likelihoods, sequences.lengths, bins, settings).argmax(axis=1)
    return Survey(kinds, np.unique(bins * len(KINDS) + kinds, return_inverse=True)[1])
