"""What the survey measures of a contig: its coding stretches, found with no regard for stop codons."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints, expand
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import CODONS, STANDARD, UNKNOWN_CODON
from cdsift.core.parallel import map_threads
from cdsift.genes import survey_kernels as kernels
from cdsift.genes.bins import REVERSE_TETRAMER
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

_UNITS_A_NAT = 8
_STOPS = [CODONS.index(codon) for codon in STANDARD.stops]
_TELLING_PAIRS = [0, 6, 9, 12]
"""AA, CG, GC and TA, which eukaryotes seek or avoid."""
_USUAL_START = CODONS.index(STANDARD.starts[0])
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


@dataclass(frozen=True)
class Measures:
    """Counts and sums, with a row for each piece or sequence."""

    tetramers: Ints
    """On both strands."""
    simple_repeats: Ints
    places: Floats
    """Codons, by PLACES."""
    stops: Floats
    """Each of the standard stop codons, by the PLACES up to COUPLED."""
    rivals: Floats
    """Codons of tryptophan and of glutamine, within sure stretches."""
    usual_starts: Floats
    leanings: Floats
    """The log odds that those stretches' codons, and their amino acids, are a eukaryote's."""

    @classmethod
    def of(cls, codons: Floats, tetramers: Ints, simple_repeats: Ints, model: GeneModel) -> "Measures":
        """`codons` is by piece, place and triplet."""
        by_base = tetramers.reshape(len(tetramers), 4, -1).sum(axis=2) + 1
        levels = gc_levels(by_base[:, 1] / (by_base[:, 0] + by_base[:, 1]))
        sure = codons[:, kernels.WITHIN_SURE]
        leanings = [
            np.einsum("pc,pc->p", sure[:, : len(CODONS)], model.tables[name][levels])
            for name in ("eukaryotic_codons", "eukaryotic_amino_acids")
        ]
        return cls(
            tetramers,
            simple_repeats[:, None],
            codons.sum(axis=2),
            codons[:, : kernels.COUPLED + 1, _STOPS].reshape(len(codons), -1),
            sure @ _RIVALS,
            codons[:, kernels.AT_START, [_USUAL_START]],
            np.column_stack(leanings),
        )

    @classmethod
    def summed(cls, parts: Iterable["Measures"], rows: Ints) -> "Measures":
        """From batches of pieces, each of the sequence in `rows`, to sequences."""
        columns = [np.vstack(column) for column in zip(*(vars(part).values() for part in parts), strict=True)]
        firsts = np.flatnonzero(np.diff(rows, prepend=-1))
        if len(firsts) == len(rows):
            return cls(*columns)
        return cls(*(np.add.reduceat(column, firsts, dtype=column.dtype) for column in columns))


def _windows(lengths: Ints, settings: GeneSettings) -> Cuts:
    """All of a short sequence, and windows spread over a long one."""
    is_long = lengths > settings.survey_windows * settings.survey_window
    rows, rank = expand(np.where(is_long, settings.survey_windows, 1))
    middles = lengths[rows] * (2 * rank + 1) // (2 * settings.survey_windows)
    starts = np.where(is_long[rows], middles - settings.survey_window // 2, 0)
    ends = np.where(is_long[rows], starts + settings.survey_window, lengths[rows])
    return Cuts(rows, starts, ends, starts, ends)


def measure_contigs(sequences: Sequences, model: GeneModel, threads: int = 1) -> Measures:
    """Find each sequence's coding stretches, and count what the networks need."""
    is_reversed = canonical_strands(sequences)
    pair_scores, amino_acids, is_known_word = _scoring(model)
    settings = model.settings
    nats = (settings.survey_word_score, settings.survey_likely, settings.survey_sure, settings.survey_ceiling)
    word_score, *thresholds = (round(_UNITS_A_NAT * value) for value in nats)

    def measure(cuts: Cuts) -> Measures:
        layout = Layout.of(sequences, is_reversed, cuts, settings.shortest_gap)
        pieces = len(cuts.rows)
        ends = layout.strand_ends[:pieces]
        levels = gc_levels(layout.local_gc(settings.gc_reach))
        codons = np.zeros((pieces, kernels.PLACES, TRIPLET_KINDS), np.int32)
        scores = np.empty(layout.size, np.int8)
        is_in_word = np.empty(layout.size, np.uint8)
        is_best = np.empty(layout.size, bool)
        kernels.score_triplets(
            layout.triplets,
            pair_scores,
            levels,
            amino_acids,
            is_known_word,
            word_score,
            scores,
            is_in_word,
            is_best,
        )
        kernels.count_coding_codons(
            layout.triplets,
            layout.strand_starts,
            layout.strand_ends,
            layout.strand_pieces,
            scores,
            is_in_word,
            is_best,
            model.ribosome_pairings,
            *thresholds,
            codons,
        )
        tetramers = np.zeros((pieces, len(REVERSE_TETRAMER)), np.int32)
        repeats = np.empty(pieces, np.int32)
        kernels.count_tetramers(layout.triplets, layout.offsets, ends, tetramers, repeats)
        tetramers += tetramers[:, REVERSE_TETRAMER]
        return Measures.of(codons.astype(np.float32), tetramers, repeats, model)

    windows = _windows(sequences.lengths, settings)
    return Measures.summed(map_threads(measure, windows.batches(), threads), windows.rows)


def survey_evidence(measures: Measures) -> dict[str, Floats]:
    """Return what each of the survey's networks is shown of each sequence: rates, and the counts behind them.

    The one for the code sees little else than stop codons, or it would learn the few species that have each by heart.
    """
    pairs = measures.tetramers.reshape(-1, 4, 4, 16).sum(axis=3) + 4.0
    singles = pairs.sum(axis=2)
    size = singles.sum(axis=1, keepdims=True)
    gc = (singles[:, [1]] + singles[:, [2]]) / size
    places = measures.places
    coding = places[:, [kernels.WITHIN_LIKELY]] + 100
    for_codes = np.hstack((places[:, : kernels.OPENING + 1], measures.stops, measures.rivals))
    shared = (np.log(size), gc, places[:, : kernels.WITHIN_SURE + 1] / size, np.sqrt(for_codes / coding))

    pair_biases = np.log(pairs * size[:, :, None] / (singles[:, :, None] * singles[:, None, :]))
    starts = places[:, [kernels.AT_START]] + 3
    for_organisms = (
        pair_biases.reshape(-1, 16)[:, _TELLING_PAIRS],
        measures.leanings / (places[:, [kernels.WITHIN_SURE]] + 100),
        np.sqrt(starts / coding),
        (places[:, [kernels.AFTER_BINDING_SITE]] + 0.3) / starts,
        (measures.usual_starts + 1) / starts,
        np.log((measures.simple_repeats + 1) / (size + 20_000)),
    )
    return {
        "organism": np.hstack((*shared, *for_organisms), dtype=np.float32),
        "code": np.hstack((*shared, np.log1p(for_codes)), dtype=np.float32),
    }
