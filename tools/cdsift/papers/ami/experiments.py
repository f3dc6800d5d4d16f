"""The experiments of Newcomb and Sayood (2021). All four are one grid with different defaults."""

from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import ClassVar

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Floats
from cdsift.core.dna import Sequences
from cdsift.core.errors import TooFewExamplesError
from cdsift.datasets.folds import Examples, evenly_thinned
from cdsift.datasets.parents import Protocol
from cdsift.datasets.sampling import DEFAULT_COUNT, DEFAULT_LENGTH, draw_fragments
from cdsift.evaluation.results import CROSS_VALIDATION, DIRECT, Key, Result, direct_results, result_of
from cdsift.models.interface import Model
from cdsift.models.workspace import Workspace, batches
from cdsift.papers.ami import glimmer
from cdsift.papers.ami.centroids import class_centroids
from cdsift.papers.ami.profiles import DEFAULT_MAX_LAG, AmiProfile, Profile
from cdsift.papers.classifiers.svm import ClassifierName, SvmSettings
from cdsift.papers.experiment import Experiment, Genome, Outcome, run_in_parallel
from cdsift.papers.feature_tables import Profiler
from cdsift.papers.feature_training import train_feature_model
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES
from cdsift.papers.labelled import as_examples


@dataclass(frozen=True)
class _Fragments:
    """One species' fragments of one length."""

    species: str
    length: int
    sequences: Sequences
    examples: Examples


@dataclass
class _Trained:
    """What was trained on one species' fragments of one length."""

    species: str
    length: int
    models: list[Model] = field(default_factory=list)
    glimmer_model: bytes | None = None


@dataclass
class _SpeciesOutcome:
    outcome: Outcome = field(default_factory=Outcome)
    fragments: list[_Fragments] = field(default_factory=list)
    trained: list[_Trained] = field(default_factory=list)
    """These two are kept only to be tried across species."""


def _glimmer_result(trained_on: str, tested: _Fragments, scores: Floats) -> Result:
    examples = tested.examples
    key = Key("glimmer", tested.length, trained_on, tested.species, examples.labels[0].sampling or "")
    evaluation = CROSS_VALIDATION if trained_on == tested.species else DIRECT
    return result_of(key, evaluation, examples.classes, scores, examples.is_positive)


@dataclass(frozen=True, kw_only=True)
class WithinSpecies(Experiment):
    """Cross-validation within each species, of every profile, largest lag and classifier at every length."""

    name = "within-species"
    crosses_species: ClassVar[bool] = False

    title: str = "Coding DNA by AMI profiles, within species"
    profiles: tuple[Profile, ...] = ("eaami", "eami", "ami")
    classifiers: tuple[ClassifierName, ...] = ("svm",)
    lengths: tuple[int, ...] = (DEFAULT_LENGTH,)
    max_lags: tuple[int, ...] = (DEFAULT_MAX_LAG,)
    count: int = DEFAULT_COUNT
    protocol: Protocol = "default"
    contiguous: bool = False
    glimmer: bool = False
    glimmer_count: int = 400
    """Glimmer is slow, so on other species it scores at most this many fragments a class."""

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.require_within("count", self.count, 1, limits.MAX_RECORD_BASES)
        limits.require_within("glimmer_count", self.glimmer_count, 1, limits.MAX_RECORD_BASES)
        for length, features in product(self.lengths, self.feature_sets()):
            shortest = max(features.max_lag + 1, FEWEST_KNOWN_BASES)
            limits.require_within("each length", length, shortest, limits.MAX_RECORD_BASES)

    def feature_sets(self) -> list[AmiProfile]:
        return [
            AmiProfile(profile, max_lag=lag) for profile in self.profiles for lag in sorted(self.max_lags)
        ]

    def run(self, threads: int) -> Outcome:
        if self.glimmer:
            glimmer.find_program("glimmer3")
        by_species = run_in_parallel(self._run_species, self.genomes(), threads, "Training")
        outcome = Outcome.of(one.outcome for one in by_species)
        if self.crosses_species:
            test = partial(self._test_across, [trained for one in by_species for trained in one.trained])
            test_sets = [fragments for one in by_species for fragments in one.fragments]
            for results in run_in_parallel(test, test_sets, threads, "Testing across species"):
                outcome.results += results
        return outcome

    def _run_species(self, genome: Genome) -> _SpeciesOutcome:
        parents = genome.parents(protocol=self.protocol)
        done = _SpeciesOutcome()
        for length in sorted(self.lengths):
            try:
                drawn = draw_fragments(parents, [length], self.count, self.seed, self.contiguous)
                fragments = _Fragments(genome.species, length, *as_examples(drawn.records))
                trained = self._train(genome, fragments, done.outcome)
            except TooFewExamplesError:
                done.outcome.notes.append(self.too_few_note(genome.species, length))
                continue
            if self.crosses_species:
                done.fragments.append(fragments)
                done.trained.append(trained)
        return done

    def _train(self, genome: Genome, fragments: _Fragments, outcome: Outcome) -> _Trained:
        """Train every model, and add its file and its cross-validation to `outcome`."""
        sequences = fragments.sequences
        examples = fragments.examples
        trained = _Trained(genome.species, fragments.length)
        centroids = []
        for features in self.feature_sets():
            table = Profiler([features]).table(sequences, examples.labels).as_written()
            for classifier in self.classifiers:
                result = train_feature_model(table, SvmSettings(classifier), self.plan)
                outcome.add_trained(result, genome, f"{fragments.length}bp/{result.model.name}")
                trained.models.append(result.model)
            if genome.number == 1 and features.max_lag == max(self.max_lags):
                centroids += class_centroids(table.names, table.values, table.labels)
        outcome.centroids = centroids  # those of the longest fragments stay, as they show the classes best
        if self.glimmer:
            scores = glimmer.cross_validate(sequences, examples, self.plan)
            outcome.results.append(_glimmer_result(genome.species, fragments, scores))
            if self.crosses_species:
                trained.glimmer_model = glimmer.train(sequences[examples.is_positive])
        return trained

    def _test_across(self, all_trained: list[_Trained], tested: _Fragments) -> list[Result]:
        others = [one for one in all_trained if one.length == tested.length and one.species != tested.species]
        models = [model for one in others for model in one.models]
        if not models:
            return []
        width = max(model.width for model in models)
        # Coding fragments are all on the sense strand here, as in the paper.
        by_batch = [
            [model.score_given_strand(workspace).score for model in models]
            for workspace in map(Workspace, batches(tested.sequences, width))
        ]
        results = []
        for model, scores in zip(models, np.concatenate(by_batch, axis=1), strict=True):
            results += direct_results(model.title, scores, tested.examples)
        keep = evenly_thinned(tested.examples.is_positive, self.glimmer_count)
        few = replace(tested, sequences=tested.sequences[keep], examples=tested.examples[keep])
        for one in others:
            if one.glimmer_model:
                scores = glimmer.score(few.sequences, one.glimmer_model)
                results.append(_glimmer_result(one.species, few, scores))
        return results


@dataclass(frozen=True, kw_only=True)
class LengthSweep(WithinSpecies):
    name = "length-sweep"
    title: str = "Coding DNA by AMI profiles: the effect of length"
    classifiers: tuple[ClassifierName, ...] = ("svm", "centroid")
    lengths: tuple[int, ...] = (25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000)


@dataclass(frozen=True, kw_only=True)
class LagSweep(WithinSpecies):
    name = "lag-sweep"
    title: str = "Coding DNA by AMI profiles: the effect of the largest lag"
    max_lags: tuple[int, ...] = (1, 2, 4, 8, 16, 32)


@dataclass(frozen=True, kw_only=True)
class CrossSpecies(WithinSpecies):
    name = "cross-species"
    crosses_species = True
    title: str = "Coding DNA by AMI profiles, across species"
    lengths: tuple[int, ...] = (100, 1000)
