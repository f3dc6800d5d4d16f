"""Fit the frame-aware model: first the tables, then the two networks for reads, and then the one for long records."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from msgspec import structs

from cdsift.calling.constants import CHAINS, DEFAULTS, GC_BINS, NO_PEPTIDES, SECOND_LOOK
from cdsift.calling.frames import PAIRS
from cdsift.calling.model import FrameModel
from cdsift.calling.network import Network
from cdsift.calling.networks import Networks, ReadNetworks
from cdsift.calling.tables import Tables
from cdsift.calling.training import counting
from cdsift.calling.training.examples import long_examples, read_examples
from cdsift.calling.training.fitting import Examples, Learner
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.missed_genes import without_missed_genes
from cdsift.calling.training.sampling import LONGEST, LONGEST_READ, GenomeSampler, genome_shares
from cdsift.calling.training.variation import Random
from cdsift.core import limits, progress
from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import InputError, TooFewExamplesError
from cdsift.core.parallel import map_threads
from cdsift.datasets.fragments import seeded
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.models.interface import Training, require_model_name

T = TypeVar("T")

FEWEST_EXAMPLES = 2000
_READS_A_VARIANT = 800
_LONG_RECORDS_A_VARIANT = 150
"""Both are of each class."""
_VARIANTS_A_ROUND = 150
_FEWEST_ROUNDS = 6
_ROUGH_VARIANTS_A_GENOME = 2
_MOST_VARIANTS_FOR_TABLES = 1500
_READS_A_LONG_RECORD = 45
_TRANSCRIPT_SHARE = 0.5
"""Of the long records, where there are real mRNAs and non-coding RNAs."""
_LONG_EPOCHS = 8
_TABLE_FOLDS = 6
_QUICK_LAYERS = (48, 16)
_CAREFUL_LAYERS = (192, 48)
_LONG_LAYERS = (96, 32)
_SHORTEST_TRUSTED = 60
"""The model's `shortest`. It has seen shorter sequences, and calls those of half this length."""
_WITHOUT_PEPTIDES = structs.replace(DEFAULTS, peptides=NO_PEPTIDES)


@dataclass(frozen=True)
class FrameSettings:
    """Raises UsageError if one is out of range."""

    examples: int = 400_000
    """Reads are drawn anew for each epoch."""
    epochs: int = 3
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_within("examples", self.examples, FEWEST_EXAMPLES, limits.MAX_FRAME_EXAMPLES)
        limits.require_within("epochs", self.epochs, 1, limits.MAX_EPOCHS)
        limits.require_seed(self.seed)


def _require_both_classes(genomes: list[TrainingGenome]) -> None:
    if not genomes:
        raise InputError("there are no labelled sequences to train on")
    advice = "make the parents with gtf-to-parents' defaults"
    for genome in genomes:
        name = genome.species or "the input"
        if not len(genome.coding.letters) and (not len(genome.ncrnas) or len(genomes) == 1):
            raise InputError(f"{name} has no coding segments with a phase; {advice}")
        if not len(genome.noncoding.letters):
            raise InputError(f"{name} has no non-coding segments; {advice}")


class _Trainer:
    """The steps of training. Each variant has a random stream of its own, so threads change nothing."""

    def __init__(self, genomes: list[TrainingGenome], settings: FrameSettings, threads: int) -> None:
        self._settings = settings
        self._threads = threads
        self._samplers = [GenomeSampler(genome, genome.noncoding) for genome in genomes]
        self._shares = genome_shares(genomes)
        self._drop_small_genomes()
        genera = sorted({genome.genus for genome in genomes})
        self._has_folds = len(genera) >= _TABLE_FOLDS
        self._folds = [genera.index(genome.genus) % _TABLE_FOLDS for genome in genomes]
        self.variants = math.ceil(settings.examples * settings.epochs / (2 * _READS_A_VARIANT))

    def _map_variants(
        self, job: Callable[[int, Random], T], count: int, shares: Floats, *purpose: object
    ) -> Iterator[T]:
        """Runs `job` on `count` variants, each given as its genome's number and its random stream."""
        lots = (np.arange(count) + seeded(self._settings.seed, *purpose).random()) / count
        genomes = np.searchsorted(np.cumsum(shares), lots * shares.sum(), "right").tolist()

        def run(number: int) -> T:
            return job(genomes[number], seeded(self._settings.seed, *purpose, number))

        return map_threads(run, range(count), self._threads)

    def _pairs_by_fold(self, variants: int, purpose: str) -> Floats:
        def count(genome: int, random: Random) -> tuple[int, Ints | int]:
            samples = self._samplers[genome].reads(_READS_A_VARIANT, random)
            is_usual = samples.stated_code.number == DEFAULTS.inputs.genetic_code
            return self._folds[genome], counting.pair_counts(samples) if is_usual else 0

        pairs = np.zeros((_TABLE_FOLDS, 2, GC_BINS, PAIRS))
        for fold, counts in self._map_variants(count, variants, self._shares, purpose):
            pairs[fold] += counts
        return pairs

    def cut_missed_genes(self) -> None:
        pairs = self._pairs_by_fold(_ROUGH_VARIANTS_A_GENOME * len(self._samplers) + _TABLE_FOLDS, "rough")
        tables = counting.estimate_tables(_WITHOUT_PEPTIDES, pairs.sum(axis=0), np.ones((2, 2)))
        for number, sampler in enumerate(self._samplers):
            noncoding = without_missed_genes(sampler.genome.noncoding, tables)
            self._samplers[number] = GenomeSampler(sampler.genome, noncoding)
        self._drop_small_genomes()

    def _drop_small_genomes(self) -> None:
        """Raises TooFewExamplesError if no genome has enough of both classes. Those without are not drawn from."""
        self._shares = self._shares * [sampler.longest > 2 * LONGEST_READ for sampler in self._samplers]
        if not self._shares.any():
            raise TooFewExamplesError("there is too little coding or non-coding sequence to train on")

    def estimate_tables(self, proteins: Sequence[str]) -> tuple[Tables, list[Tables]]:
        """Returns the model's tables, and those that each genome is shown with.

        The networks must learn how far to trust the tables on a genus that they have not seen. With few genera
        that cannot be arranged, and peptides are left out, as their tables would know each gene by heart.
        """
        constants = DEFAULTS if self._has_folds else _WITHOUT_PEPTIDES
        pairs = self._pairs_by_fold(min(self.variants, _MOST_VARIANTS_FOR_TABLES) + _TABLE_FOLDS, "tables")
        shared = counting.protein_peptide_counts(proteins, constants.peptides)
        peptides = np.zeros((_TABLE_FOLDS, *shared.shape))
        for fold, sampler, share in zip(self._folds, self._samplers, self._shares, strict=True):
            if share:
                peptides[fold] += counting.genome_peptide_counts(sampler.genome, constants.peptides)

        def without(fold: int | None) -> Tables:
            kept = np.arange(_TABLE_FOLDS) != fold
            all_peptides = shared + peptides[kept].sum(axis=0)
            return counting.estimate_tables(constants, pairs[kept].sum(axis=0), all_peptides)

        tables = without(None)
        by_fold = [without(fold) if self._has_folds else tables for fold in range(_TABLE_FOLDS)]
        return tables, [by_fold[fold] for fold in self._folds]

    def train_for_reads(self, tables: list[Tables]) -> ReadNetworks:
        def draw(quick: Network | None, genome: int, random: Random) -> list[Examples]:
            return read_examples(
                self._samplers[genome].reads(_READS_A_VARIANT, random), tables[genome], quick
            )

        quick = Learner(_QUICK_LAYERS, self._settings.seed)
        careful = Learner(_CAREFUL_LAYERS, self._settings.seed)
        rounds = max(math.ceil(self.variants / _VARIANTS_A_ROUND), _FEWEST_ROUNDS)
        for number in progress.track(range(rounds), "Training on reads", rounds):
            job = partial(draw, quick.network() if number else None)
            drawn = list(
                self._map_variants(job, math.ceil(self.variants / rounds), self._shares, "reads", number)
            )
            for learner, parts in zip((quick, careful), zip(*drawn, strict=True), strict=False):
                learner.learn(parts, (number + 0.5) / rounds)
        return ReadNetworks(quick.network(), careful.network(), SECOND_LOOK)

    def _draw_long(self, tables: list[Tables], networks: ReadNetworks) -> Iterator[Examples]:
        def draw_records(genome: int, random: Random) -> Examples:
            samples = self._samplers[genome].long_records(_LONG_RECORDS_A_VARIANT, random)
            return long_examples(samples, tables[genome], networks)

        def draw_transcripts(is_coding: bool, genome: int, random: Random) -> Examples:
            samples = self._samplers[genome].transcripts(2 * _LONG_RECORDS_A_VARIANT, is_coding, random)
            return long_examples(samples, tables[genome], networks)

        variants = (
            self.variants * _READS_A_VARIANT // (_READS_A_LONG_RECORD * _LONG_RECORDS_A_VARIANT)
            + _TABLE_FOLDS
        )
        transcripts = np.array([(len(one.genome.ncrnas), len(one.genome.mrnas)) for one in self._samplers]).T
        of_each_class = int(variants * _TRANSCRIPT_SHARE / 2) if transcripts.any(axis=1).all() else 0
        yield from self._map_variants(draw_records, variants - 2 * of_each_class, self._shares, "long")
        for is_coding, counts in zip((False, True), transcripts, strict=True):
            job = partial(draw_transcripts, is_coding)
            yield from self._map_variants(job, of_each_class, np.sqrt(counts), "transcripts", is_coding)

    def train_for_long_records(self, tables: list[Tables], networks: ReadNetworks) -> Network:
        drawn = list(self._draw_long(tables, networks))
        learner = Learner(_LONG_LAYERS, self._settings.seed)
        for epoch in progress.track(range(_LONG_EPOCHS), "Training on long records", _LONG_EPOCHS):
            learner.learn(drawn, (epoch + 0.5) / _LONG_EPOCHS)
        return learner.network()


def train_frame_model(
    genomes: list[TrainingGenome],
    settings: FrameSettings,
    name: str | None = None,
    threads: int = 1,
    proteins: Iterable[str] = (),
) -> FrameModel:
    """Return a model trained on the result of `collect_genomes`. It is the same with any number of threads.

    `proteins` add to the tables of peptides. Raises InputError if a genome lacks a class, or there is too little
    of one.
    """
    require_model_name(name)
    _require_both_classes(genomes)
    trainer = _Trainer(genomes, settings, threads)
    trainer.cut_missed_genes()
    tables, tables_by_genome = trainer.estimate_tables(list(proteins))
    for_reads = trainer.train_for_reads(tables_by_genome)
    networks = Networks(for_reads, trainer.train_for_long_records(tables_by_genome, for_reads), CHAINS)
    reads = trainer.variants * _READS_A_VARIANT
    training = Training(
        classes=(CODING, NONCODING),
        counts=(reads, reads),
        species=tuple(sorted(genome.species for genome in genomes if genome.species)),
        shortest=_SHORTEST_TRUSTED,
        longest=LONGEST,
        settings=asdict(settings),
    )
    return FrameModel(name or "frame", training, tables, networks)
