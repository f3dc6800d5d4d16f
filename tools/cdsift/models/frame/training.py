"""Fit the frame-aware model."""

import warnings
from dataclasses import dataclass

import numpy as np

from cdsift import dna, limits, progress
from cdsift.arrays import Floats, Ints, expand, rolling_codes
from cdsift.datasets.fragments import seeded
from cdsift.errors import TooFewExamplesError
from cdsift.features.codons import PAIRS, READINGS_SEEN_FROM, REVERSE_PAIR
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.models.frame import evidence as columns
from cdsift.models.frame.evidence import LONGEST_WHOLE, STEPS_A_UNIT, Evidence, reverse_comes_first
from cdsift.models.frame.examples import LONGEST, Windows, draw_windows, shares_of
from cdsift.models.frame.genomes import Genome
from cdsift.models.frame.missed_genes import without_missed_genes
from cdsift.models.frame.model import FrameModel
from cdsift.models.frame.network import OUTPUTS, Network
from cdsift.models.frame.splice_sites import mean_shares
from cdsift.models.frame.stretches import spans_to_judge
from cdsift.models.frame.tables import BIN_OF_GC_PERCENT, GC_BINS, PairTables, distant_pair_counts
from cdsift.models.interface import Training
from cdsift.parallel import map_threads

_WINDOWS_A_VARIANT = 1000
_TABLE_FOLDS = 6
_VARIANTS_FOR_A_FIRST_LOOK = 5
_HIDDEN_LAYERS = (64, 32)
_SHORTEST_TRUSTED = 60
"""Sequences of half this length are still called."""


@dataclass(frozen=True)
class FrameSettings:
    examples: int = 400_000
    epochs: int = 8
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_within("examples", self.examples, 2 * _WINDOWS_A_VARIANT, limits.MAX_FRAME_EXAMPLES)
        limits.require_within("epochs", self.epochs, 1, limits.MAX_EPOCHS)


def _pair_counts(windows: Windows) -> Floats:
    """Classes by GC bins by pairs: in frame for coding windows, and in every reading for the others."""
    codes, rows = windows.codes, np.flatnonzero(windows.lengths <= LONGEST_WHOLE)
    starts = np.cumsum(windows.lengths) - windows.lengths
    strong = np.add.reduceat((codes == 1) | (codes == 2), starts, dtype=np.int64)
    step = 3 if windows.is_coding else 1
    row, rank = expand((windows.lengths - windows.coding_starts - 6)[rows] // step + 1)
    places = (starts + windows.coding_starts)[rows][row] + step * rank
    index = (
        BIN_OF_GC_PERCENT[100 * strong // windows.lengths][rows][row] * PAIRS
        + rolling_codes(codes & 3, 6, 2)[places]
    )
    is_known = rolling_codes(codes == dna.UNKNOWN, 6, 0)[places] == 0
    found = np.bincount(index[is_known], minlength=GC_BINS * PAIRS).reshape(GC_BINS, PAIRS) * float(
        windows.is_real
    )
    return np.array((found, 0 * found) if windows.is_coding else (0 * found, found + found[:, REVERSE_PAIR]))


def _some_codons(genome: Genome) -> Ints:
    codes = dna.encode(genome.coding.letters[:1_500_000])
    return rolling_codes(codes & 3, 3, 2)[::3].astype(np.int64)


def _labelled_inputs(windows: Windows, tables: PairTables) -> tuple[Floats, Ints]:
    """The network's inputs, just as scoring would make them, and the right output for each."""
    sequences = windows.sequences()
    reverse_first = reverse_comes_first(sequences)
    spans = spans_to_judge(sequences, reverse_first, tables)
    evidence = Evidence.of(spans, windows.lengths, reverse_first, tables)
    if windows.is_coding:
        starts, ends = spans.starts - sequences.starts, spans.ends - sequences.starts
        keep = (
            2 * (np.minimum(ends, windows.coding_ends) - np.maximum(starts, windows.coding_starts))
            > ends - starts
        )
        truth = ((windows.coding_starts - starts) % 3 == READINGS_SEEN_FROM[evidence.readings].T).argmax(
            axis=0
        )
        return evidence.inputs[keep], truth[keep]
    return evidence.inputs, np.full(len(spans), OUTPUTS - 1)


def _fit_network(inputs: Floats, outputs: Ints, settings: FrameSettings) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    sample = inputs[:: 1 + len(inputs) // 100_000] / np.float64(STEPS_A_UNIT)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + 0.1
    inputs -= (mean * STEPS_A_UNIT).astype(np.float32)
    inputs /= (spread * STEPS_A_UNIT).astype(np.float32)
    random = np.random.RandomState(settings.seed)
    classifier = MLPClassifier(
        _HIDDEN_LAYERS,
        alpha=0.05,
        batch_size=min(512, len(inputs)),
        max_iter=1,
        warm_start=True,
        random_state=random,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # An epoch at a time, to lower the learning rate as it goes.
        for epoch in progress.track(range(settings.epochs), "Training", settings.epochs):
            rate = 0.004 * (1 - (epoch + 0.7) / settings.epochs) ** 1.5
            classifier.set_params(learning_rate_init=rate).fit(inputs, outputs)
    weights, biases = list(classifier.coefs_), list(classifier.intercepts_)
    weights[0] = weights[0] / spread[:, None]
    biases[0] = biases[0] - mean @ weights[0]
    return Network.rounded(weights, biases)


def train_frame_model(
    genomes: list[Genome], settings: FrameSettings, name: str | None = None, threads: int = 1
) -> FrameModel:
    distant = np.sum([distant_pair_counts(_some_codons(genome)) for genome in genomes], axis=0)
    first_look = [
        windows
        for number, genome in enumerate(genomes * _VARIANTS_FOR_A_FIRST_LOOK)
        for windows in draw_windows(genome, _WINDOWS_A_VARIANT, seeded(settings.seed, number))
    ]
    rough = PairTables.from_counts(sum(map(_pair_counts, first_look), np.zeros((2, GC_BINS, PAIRS))), distant)
    genomes = [without_missed_genes(genome, rough) for genome in genomes]

    variant_counts = np.ceil(shares_of(genomes) * settings.examples / (2 * _WINDOWS_A_VARIANT)).astype(int)
    variants = list(zip(*(values.tolist() for values in expand(variant_counts)), strict=True))

    def draw(variant: tuple[int, int]) -> list[Windows]:
        return list(draw_windows(genomes[variant[0]], _WINDOWS_A_VARIANT, seeded(settings.seed, variant)))

    counts, drawn = np.zeros((_TABLE_FOLDS, 2, GC_BINS, PAIRS)), []
    for (genome, _), some in zip(
        variants, progress.track(map_threads(draw, variants, threads), "Drawing", len(variants)), strict=True
    ):
        counts[genome % _TABLE_FOLDS] += sum(map(_pair_counts, some))
        drawn += [(windows, genome % _TABLE_FOLDS) for windows in some]
    # The network must learn how far to trust the tables on a species that they have not seen.
    total = counts.sum(axis=0)
    tables = [
        PairTables.from_counts(total - own if len(genomes) >= _TABLE_FOLDS else total, distant)
        for own in counts
    ]

    inputs = np.empty((sum(len(windows.lengths) for windows, _ in drawn), columns.INPUTS), np.float32)
    outputs, filled = np.empty(len(inputs), np.int64), 0
    for some_inputs, some_outputs in map_threads(
        lambda one: _labelled_inputs(one[0], tables[one[1]]), drawn, threads
    ):
        rows = slice(filled, filled := filled + len(some_outputs))
        inputs[rows], outputs[rows] = some_inputs, some_outputs
    del drawn
    seen = np.bincount(outputs[:filled], minlength=OUTPUTS)
    if not seen.all():
        raise TooFewExamplesError("there is too little coding or non-coding sequence to train on")

    species = tuple(sorted(genome.species for genome in genomes if genome.species))
    sizes = int(seen[:-1].sum()), int(seen[-1])
    training = Training((CODING, NONCODING), sizes, species, _SHORTEST_TRUSTED, LONGEST, vars(settings))
    network = _fit_network(inputs[:filled], outputs[:filled], settings)
    sites = mean_shares([genome.splice_sites for genome in genomes])
    return FrameModel(name or "frame", training, PairTables.from_counts(total, distant), network, sites)
