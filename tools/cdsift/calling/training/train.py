"""Fit the frame-aware model."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from cdsift.calling.codons import READINGS, TURN_OF_READING
from cdsift.calling.evidence import INPUTS, inputs_of
from cdsift.calling.model import FrameModel
from cdsift.calling.network import Network
from cdsift.calling.splice_sites import mean_shares
from cdsift.calling.stretches import spans_to_judge
from cdsift.calling.tables import UNITS_A_NAT, Tables
from cdsift.calling.tallies import PAIR_ODDS, Tallies, reverse_comes_first
from cdsift.calling.training.counting import acid_pair_counts, word_counts
from cdsift.calling.training.examples import LONGEST, Windows, draw_coding_reads, draw_windows, shares_of
from cdsift.calling.training.fitting import fit_network
from cdsift.calling.training.genomes import Genome
from cdsift.calling.training.missed_genes import without_missed_genes
from cdsift.core import limits, progress
from cdsift.core.arrays import Floats, Ints, expand
from cdsift.core.errors import TooFewExamplesError
from cdsift.core.parallel import map_threads
from cdsift.datasets.fragments import seeded
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.models.interface import Training

_WINDOWS_A_VARIANT = 1000
_TABLE_FOLDS = 6
_VARIANTS_FOR_A_FIRST_LOOK = 5
_NETWORK_LAYERS, _NETWORK_PENALTY = (96, 32), 0.05
_REFEREE_LAYERS, _REFEREE_PENALTY = (256, 64), 0.015
_REFEREE_EPOCH_SHARE = 0.6
_RIVAL_NATS = 3
"""An example is also shown turned to each reading whose pair odds are this close to the best."""
_SHORTEST_TRUSTED = 60
"""Sequences of half this length are still called."""


@dataclass(frozen=True)
class FrameSettings:
    examples: int = 400_000
    epochs: int = 5
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_within("examples", self.examples, 2 * _WINDOWS_A_VARIANT, limits.MAX_FRAME_EXAMPLES)
        limits.require_within("epochs", self.epochs, 1, limits.MAX_EPOCHS)


def _labelled_inputs(windows: Windows, tables: Tables) -> tuple[Ints, Ints]:
    """The network's inputs, turned to each reading that scoring might try, and the right output for each."""
    sequences = windows.sequences()
    reverse_first = reverse_comes_first(sequences)
    spans = spans_to_judge(sequences, reverse_first, tables)
    tallies = Tallies.of(spans, reverse_first, tables)
    odds = tallies.sums[:, PAIR_ODDS]
    is_tried = odds >= odds.max(axis=1, keepdims=True) - _RIVAL_NATS * UNITS_A_NAT
    outputs = np.full(odds.shape, READINGS, np.int8)
    if windows.is_coding:
        starts, ends = spans.starts - sequences.starts, spans.ends - sequences.starts
        overlaps = np.minimum(ends, windows.coding_ends) - np.maximum(starts, windows.coding_starts)
        is_tried &= (2 * overlaps > ends - starts)[:, None]
        truth = tallies.as_given((windows.coding_starts - starts) % 3)
        outputs[:] = TURN_OF_READING[:, truth].T
    rows, readings = np.nonzero(is_tried)
    return inputs_of(tallies, rows, readings, windows.lengths).astype(np.int16), outputs[is_tried]


def _stacked(parts: Iterable[tuple[Ints, Ints]], classes: int) -> tuple[Ints, Ints]:
    waiting = list(parts)
    outputs = np.concatenate([np.empty(0, np.int8), *(some for _, some in waiting)])
    if not np.bincount(outputs, minlength=classes).all():
        raise TooFewExamplesError("there is too little coding or non-coding sequence to train on")
    inputs, end = np.empty((len(outputs), INPUTS), np.int16), len(outputs)
    while waiting:  # each part is freed once it is copied
        some_inputs, _ = waiting.pop()
        inputs[end - len(some_inputs) : end], end = some_inputs, end - len(some_inputs)
    return inputs, outputs


def _train_referee(
    genomes: list[Genome],
    variants: list[tuple[int, int]],
    tables: list[Tables],
    settings: FrameSettings,
    threads: int,
) -> Network:
    def draw(variant: tuple[int, int]) -> list[tuple[Ints, Ints]]:
        random = seeded(settings.seed, "referee", variant)
        drawn = draw_coding_reads(genomes[variant[0]], 3 * _WINDOWS_A_VARIANT, random)
        return [_labelled_inputs(windows, tables[variant[0] % _TABLE_FOLDS]) for windows in drawn]

    examples = _stacked(chain.from_iterable(map_threads(draw, variants, threads)), READINGS)
    return fit_network(
        *examples,
        _REFEREE_LAYERS,
        _REFEREE_PENALTY,
        math.ceil(_REFEREE_EPOCH_SHARE * settings.epochs),
        settings.seed,
    )


def train_frame_model(
    genomes: list[Genome], settings: FrameSettings, name: str | None = None, threads: int = 1
) -> FrameModel:
    acid_pairs = np.sum([acid_pair_counts(genome) for genome in genomes], axis=0)
    first_look = [
        windows
        for number, genome in enumerate(genomes * _VARIANTS_FOR_A_FIRST_LOOK)
        for windows in draw_windows(genome, _WINDOWS_A_VARIANT, seeded(settings.seed, number))
    ]
    rough = Tables.from_counts(word_counts(first_look), acid_pairs)
    genomes = [without_missed_genes(genome, rough) for genome in genomes]

    variant_counts = np.ceil(shares_of(genomes) * settings.examples / (2 * _WINDOWS_A_VARIANT)).astype(int)
    variants = list(zip(*(values.tolist() for values in expand(variant_counts)), strict=True))

    def draw(variant: tuple[int, int]) -> tuple[list[Windows], Floats]:
        some = list(draw_windows(genomes[variant[0]], _WINDOWS_A_VARIANT, seeded(settings.seed, variant)))
        return some, word_counts(some)

    counts, drawn = np.array([word_counts([])] * _TABLE_FOLDS), deque[tuple[Windows, int]]()
    for (genome, _), (some, words) in zip(
        variants, progress.track(map_threads(draw, variants, threads), "Drawing", len(variants)), strict=True
    ):
        counts[genome % _TABLE_FOLDS] += words
        drawn += [(windows, genome % _TABLE_FOLDS) for windows in some]
    # The network must learn how far to trust the tables on a species that they have not seen.
    total = counts.sum(axis=0)
    tables = [
        Tables.from_counts(total - own if len(genomes) >= _TABLE_FOLDS else total, acid_pairs)
        for own in counts
    ]

    sizes = [
        sum(len(windows.lengths) for windows, _ in drawn if windows.is_coding == side)
        for side in (True, False)
    ]
    used_up = (drawn.popleft() for _ in range(len(drawn)))
    parts = map_threads(lambda one: _labelled_inputs(one[0], tables[one[1]]), used_up, threads)
    network = fit_network(
        *_stacked(parts, READINGS + 1), _NETWORK_LAYERS, _NETWORK_PENALTY, settings.epochs, settings.seed
    )
    referee = _train_referee(genomes, variants, tables, settings, threads)

    species = tuple(sorted(genome.species for genome in genomes if genome.species))
    training = Training(
        (CODING, NONCODING), (sizes[0], sizes[1]), species, _SHORTEST_TRUSTED, LONGEST, vars(settings)
    )
    sites = mean_shares([genome.splice_sites for genome in genomes])
    return FrameModel(
        name or "frame", training, Tables.from_counts(total, acid_pairs), network, referee, sites
    )
