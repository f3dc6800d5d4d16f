"""Fit the frame-aware model: first the tables, then the network, and then the tie-breaker."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from cdsift.calling.codon_statistics import CodonStatistics, needs_flipping
from cdsift.calling.frames import FRAMES, RELATIVE_FRAME
from cdsift.calling.model import FrameModel
from cdsift.calling.network import Network
from cdsift.calling.network_inputs import INPUTS, network_inputs
from cdsift.calling.statistics_kernels import PAIR_ODDS
from cdsift.calling.stretches import best_stretches
from cdsift.calling.tables import Tables
from cdsift.calling.training.counting import acid_pair_counts, estimate_tables, word_counts
from cdsift.calling.training.fitting import Architecture, fit_network
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.missed_genes import without_missed_genes
from cdsift.calling.training.sampling import (
    LONGEST,
    Samples,
    draw_both_classes,
    draw_coding_reads,
    genome_shares,
)
from cdsift.core import limits, progress
from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import InputError, TooFewExamplesError
from cdsift.core.parallel import map_threads
from cdsift.datasets.fragments import seeded
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.models.interface import Training, require_model_name

_SAMPLES_A_VARIANT = 1000
"""Of each class."""
FEWEST_EXAMPLES = 2 * _SAMPLES_A_VARIANT
_TIE_BREAK_SAMPLES_A_VARIANT = 3000
_TABLE_FOLDS = 6
_VARIANTS_FOR_ROUGH_TABLES = 5
_NETWORK = Architecture(hidden_layers=(96, 32), penalty=0.05)
_TIE_BREAKER = Architecture(hidden_layers=(256, 64), penalty=0.015)
_TIE_BREAKER_EPOCH_SHARE = 0.6
_RIVAL_NATS = 3
"""A sequence is shown from each frame whose pair odds are this close to the best."""
_SHORTEST_TRUSTED = 60
"""The model's `shortest`. It has seen shorter sequences, and calls those of half this length."""


@dataclass(frozen=True)
class FrameSettings:
    """Raises UsageError if one is out of range."""

    examples: int = 400_000
    epochs: int = 5
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_within("examples", self.examples, FEWEST_EXAMPLES, limits.MAX_FRAME_EXAMPLES)
        limits.require_within("epochs", self.epochs, 1, limits.MAX_EPOCHS)
        limits.require_seed(self.seed)


class _Variant(NamedTuple):
    """One of the genomes that a real one might have been."""

    genome: int
    number: int

    @property
    def fold(self) -> int:
        return self.genome % _TABLE_FOLDS


def _labelled_inputs(samples: Samples, tables: Tables) -> tuple[Ints, Ints]:
    """The network's inputs, from each reference frame that scoring might take, and the right output for each."""
    sequences = samples.sequences()
    is_flipped = needs_flipping(sequences)
    stretches = best_stretches(sequences, is_flipped, tables)
    statistics = CodonStatistics.of(stretches, is_flipped, tables)
    odds = statistics.sums[:, PAIR_ODDS]
    is_shown = odds >= odds.max(axis=1, keepdims=True) - _RIVAL_NATS * tables.steps_per_nat
    outputs = np.full(odds.shape, FRAMES, np.int8)  # the output after the frames' is non-coding
    if samples.is_coding:
        starts = stretches.starts - sequences.starts
        ends = stretches.ends - sequences.starts
        overlaps = np.minimum(ends, samples.coding_ends) - np.maximum(starts, samples.coding_starts)
        is_shown[2 * overlaps <= stretches.lengths] = False  # the stretch has missed the CDS
        true_frames = statistics.flip_frames((samples.coding_starts - starts) % 3)
        outputs[:] = RELATIVE_FRAME[:, true_frames].T
    rows, frames = np.nonzero(is_shown)
    inputs = network_inputs(statistics, rows, frames, samples.lengths, tables.constants)
    return inputs.astype(np.int16), outputs[is_shown]


def _stacked(parts: Iterable[tuple[Ints, Ints]], classes: int) -> tuple[Ints, Ints]:
    waiting = list(parts)
    outputs = np.concatenate([np.empty(0, np.int8), *(some for _, some in waiting)])
    if not np.bincount(outputs, minlength=classes).all():
        raise TooFewExamplesError("there is too little coding or non-coding sequence to train on")
    inputs = np.empty((len(outputs), INPUTS), np.int16)
    end = len(outputs)
    while waiting:  # each part is freed once it is copied
        some_inputs, _ = waiting.pop()
        inputs[end - len(some_inputs) : end] = some_inputs
        end -= len(some_inputs)
    return inputs, outputs


def _require_both_classes(genomes: list[TrainingGenome]) -> None:
    if not genomes:
        raise InputError("there are no labelled sequences to train on")
    advice = "make the parents with gtf-to-parents' defaults"
    for genome in genomes:
        name = genome.species or "the input"
        if not len(genome.coding.letters):
            raise InputError(f"{name} has no coding segments with a phase; {advice}")
        if not len(genome.noncoding.letters):
            raise InputError(f"{name} has no non-coding segments; {advice}")


def _rough_tables(genomes: list[TrainingGenome], acid_pairs: Floats, seed: int) -> Tables:
    drawn: list[Samples] = []
    for number, genome in enumerate(genomes * _VARIANTS_FOR_ROUGH_TABLES):
        drawn += draw_both_classes(genome, _SAMPLES_A_VARIANT, seeded(seed, number))
    return estimate_tables(word_counts(drawn), acid_pairs)


def _plan_variants(genomes: list[TrainingGenome], examples: int) -> list[_Variant]:
    counts = np.ceil(genome_shares(genomes) * examples / (2 * _SAMPLES_A_VARIANT)).astype(int)
    return [_Variant(genome, number) for genome, count in enumerate(counts) for number in range(count)]


def _draw_variants(
    genomes: list[TrainingGenome], variants: list[_Variant], seed: int, threads: int
) -> tuple[deque[tuple[Samples, int]], Floats]:
    """All the samples, each with its fold; and each fold's word counts."""

    def draw(variant: _Variant) -> tuple[list[Samples], Floats]:
        random = seeded(seed, tuple(variant))
        some = list(draw_both_classes(genomes[variant.genome], _SAMPLES_A_VARIANT, random))
        return some, word_counts(some)

    drawn: deque[tuple[Samples, int]] = deque()
    words_by_fold = np.array([word_counts([]) for _ in range(_TABLE_FOLDS)])
    results = progress.track(map_threads(draw, variants, threads), "Drawing", len(variants))
    for variant, (some, words) in zip(variants, results, strict=True):
        words_by_fold[variant.fold] += words
        drawn += [(samples, variant.fold) for samples in some]
    return drawn, words_by_fold


def _train_network(
    drawn: deque[tuple[Samples, int]], tables_by_fold: list[Tables], settings: FrameSettings, threads: int
) -> Network:
    """Empties `drawn` as it goes, to save memory."""

    def describe(item: tuple[Samples, int]) -> tuple[Ints, Ints]:
        samples, fold = item
        return _labelled_inputs(samples, tables_by_fold[fold])

    items = (drawn.popleft() for _ in range(len(drawn)))
    inputs, outputs = _stacked(map_threads(describe, items, threads), FRAMES + 1)
    return fit_network(inputs, outputs, _NETWORK, settings.epochs, settings.seed)


def _train_tie_breaker(
    genomes: list[TrainingGenome],
    variants: list[_Variant],
    tables_by_fold: list[Tables],
    settings: FrameSettings,
    threads: int,
) -> Network:
    def draw(variant: _Variant) -> list[tuple[Ints, Ints]]:
        # The word is part of the seed, so another would change every trained model.
        random = seeded(settings.seed, "referee", tuple(variant))
        drawn = draw_coding_reads(genomes[variant.genome], _TIE_BREAK_SAMPLES_A_VARIANT, random)
        return [_labelled_inputs(samples, tables_by_fold[variant.fold]) for samples in drawn]

    inputs, outputs = _stacked(chain.from_iterable(map_threads(draw, variants, threads)), FRAMES)
    epochs = math.ceil(_TIE_BREAKER_EPOCH_SHARE * settings.epochs)
    return fit_network(inputs, outputs, _TIE_BREAKER, epochs, settings.seed)


def train_frame_model(
    genomes: list[TrainingGenome], settings: FrameSettings, name: str | None = None, threads: int = 1
) -> FrameModel:
    """Return a model trained on the result of `collect_genomes`. It is the same with any number of threads.

    Raises InputError if a genome lacks a class, or there is too little of one.
    """
    require_model_name(name)
    _require_both_classes(genomes)
    acid_pairs = np.sum([acid_pair_counts(genome) for genome in genomes], axis=0)
    rough_tables = _rough_tables(genomes, acid_pairs, settings.seed)
    genomes = [without_missed_genes(genome, rough_tables) for genome in genomes]

    variants = _plan_variants(genomes, settings.examples)
    drawn, words_by_fold = _draw_variants(genomes, variants, settings.seed, threads)
    all_words = words_by_fold.sum(axis=0)
    tables = estimate_tables(all_words, acid_pairs)
    if len(genomes) >= _TABLE_FOLDS:
        # The network must learn how far to trust the tables on a species that they have not seen.
        tables_by_fold = [estimate_tables(all_words - words, acid_pairs) for words in words_by_fold]
    else:
        tables_by_fold = [tables] * _TABLE_FOLDS

    training = Training(
        classes=(CODING, NONCODING),
        counts=(
            sum(len(samples.lengths) for samples, _ in drawn if samples.is_coding),
            sum(len(samples.lengths) for samples, _ in drawn if not samples.is_coding),
        ),
        species=tuple(sorted(genome.species for genome in genomes if genome.species)),
        shortest=_SHORTEST_TRUSTED,
        longest=LONGEST,
        settings=asdict(settings),
    )
    network = _train_network(drawn, tables_by_fold, settings, threads)
    tie_breaker = _train_tie_breaker(genomes, variants, tables_by_fold, settings, threads)
    return FrameModel(name or "frame", training, tables, network, tie_breaker)
