"""Fit the frame-aware model."""

import warnings
from dataclasses import dataclass

import numpy as np

from cdsift import limits, progress
from cdsift.arrays import Floats, Ints, expand
from cdsift.datasets.fragments import seeded
from cdsift.errors import TooFewExamplesError
from cdsift.features.codons import TURN_OF_READING
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.models.frame.counting import acid_pair_counts, word_counts
from cdsift.models.frame.evidence import INPUTS, STEPS_A_UNIT, inputs_of
from cdsift.models.frame.examples import LONGEST, Windows, draw_windows, shares_of
from cdsift.models.frame.genomes import Genome
from cdsift.models.frame.missed_genes import without_missed_genes
from cdsift.models.frame.model import FrameModel
from cdsift.models.frame.network import OUTPUTS, Network
from cdsift.models.frame.splice_sites import mean_shares
from cdsift.models.frame.stretches import spans_to_judge
from cdsift.models.frame.tables import UNITS_A_NAT, Tables
from cdsift.models.frame.tallies import PAIR_ODDS, Tallies, reverse_comes_first
from cdsift.models.interface import Training
from cdsift.parallel import map_threads

_WINDOWS_A_VARIANT = 1000
_TABLE_FOLDS = 6
_VARIANTS_FOR_A_FIRST_LOOK = 5
_HIDDEN_LAYERS = (96, 32)
_RIVAL_NATS = 3
"""An example is also shown turned to each reading whose pair odds are this close to the best."""
_ROWS_A_ROUND = 200_000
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
    outputs = np.full(odds.shape, OUTPUTS - 1, np.int8)
    if windows.is_coding:
        starts, ends = spans.starts - sequences.starts, spans.ends - sequences.starts
        overlaps = np.minimum(ends, windows.coding_ends) - np.maximum(starts, windows.coding_starts)
        is_tried &= (2 * overlaps > ends - starts)[:, None]
        truth = tallies.as_given((windows.coding_starts - starts) % 3)
        outputs[:] = TURN_OF_READING[:, truth].T
    rows, readings = np.nonzero(is_tried)
    return inputs_of(tallies, rows, readings, windows.lengths).astype(np.int16), outputs[is_tried]


def _fit_network(inputs: Ints, outputs: Ints, settings: FrameSettings) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    sample = inputs[:: 1 + len(inputs) // 30_000] / np.float64(STEPS_A_UNIT)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    random = np.random.RandomState(settings.seed)
    classifier = MLPClassifier(
        _HIDDEN_LAYERS,
        alpha=0.05,
        batch_size=min(512, len(inputs)),
        max_iter=1,
        shuffle=False,
        warm_start=True,
        random_state=random,
    )
    # A part at a time, to lower the learning rate as it goes, and to hold little in floating point.
    parts = -(-len(inputs) // _ROWS_A_ROUND)
    rounds = (
        rows
        for _ in range(settings.epochs)
        for rows in np.array_split(random.permutation(len(inputs)), parts)
    )
    total, buffer = parts * settings.epochs, np.empty((_ROWS_A_ROUND, INPUTS), np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for done, rows in enumerate(progress.track(rounds, "Training", total)):
            part = buffer[: len(rows)]
            part[:] = inputs.take(rows, axis=0)
            part -= (mean * STEPS_A_UNIT).astype(np.float32)
            part /= (spread * STEPS_A_UNIT).astype(np.float32)
            rate = 0.004 * (1 - (done + 0.7) / total) ** 1.5
            classifier.set_params(learning_rate_init=rate).fit(part, outputs[rows])
    weights, biases = list(classifier.coefs_), list(classifier.intercepts_)
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network.rounded(weights, biases)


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

    counts, drawn = np.array([word_counts([])] * _TABLE_FOLDS), []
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
    labelled = list(map_threads(lambda one: _labelled_inputs(one[0], tables[one[1]]), drawn, threads))
    del drawn
    outputs = np.concatenate([np.empty(0, np.int8), *(some for _, some in labelled)])
    inputs, end = np.empty((len(outputs), INPUTS), np.int16), len(outputs)
    while labelled:  # each part is freed once it is copied
        some_inputs, _ = labelled.pop()
        inputs[end - len(some_inputs) : end], end = some_inputs, end - len(some_inputs)
    seen = np.bincount(outputs, minlength=OUTPUTS)
    if not seen.all():
        raise TooFewExamplesError("there is too little coding or non-coding sequence to train on")

    species = tuple(sorted(genome.species for genome in genomes if genome.species))
    training = Training(
        (CODING, NONCODING), (sizes[0], sizes[1]), species, _SHORTEST_TRUSTED, LONGEST, vars(settings)
    )
    network = _fit_network(inputs, outputs, settings)
    sites = mean_shares([genome.splice_sites for genome in genomes])
    return FrameModel(name or "frame", training, Tables.from_counts(total, acid_pairs), network, sites)
