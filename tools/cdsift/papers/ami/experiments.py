"""The experiments of Newcomb and Sayood (2021). All four are one grid with different defaults."""

from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import ClassVar

from cdsift.calling.scoring import write_scores
from cdsift.core import limits
from cdsift.core.arrays import Floats
from cdsift.core.errors import TooFewExamplesError
from cdsift.datasets.folds import Examples, evenly_thinned
from cdsift.datasets.fragment_files import DEFAULT_COUNT, write_fragments
from cdsift.datasets.labelled_sequences import read_labelled
from cdsift.datasets.parents import Protocol
from cdsift.evaluation.results import CROSS_VALIDATION, DIRECT, Key, Result, read_results, result_of
from cdsift.papers.ami import glimmer
from cdsift.papers.ami.centroids import read_centroids
from cdsift.papers.ami.profiles import DEFAULT_MAX_LAG, AmiProfile, Profile
from cdsift.papers.experiment import Bench, Experiment, Outcome, Specimen
from cdsift.papers.profile_tables import write_profiles
from cdsift.papers.svm import ClassifierName, SvmSettings
from cdsift.papers.training import TrainingJob, write_feature_model


@dataclass
class _Case:
    """One species at one fragment length, and what was trained on it."""

    species: str
    length: int
    folder: Path
    models: list[Path] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def fragments(self) -> Path:
        return self.folder / "fragments.fa"

    @property
    def glimmer_model(self) -> Path:
        return self.folder / "glimmer.icm"


@dataclass(frozen=True, kw_only=True)
class WithinSpecies(Experiment):
    name = "within-species"
    crosses_species: ClassVar[bool] = False

    title: str = "Coding DNA by AMI profiles, within species"
    profiles: tuple[Profile, ...] = ("eaami", "eami", "ami")
    classifiers: tuple[ClassifierName, ...] = ("svm",)
    lengths: tuple[int, ...] = (100,)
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
            limits.require_within("each length", length, features.max_lag + 1, limits.MAX_RECORD_BASES)

    def feature_sets(self) -> list[AmiProfile]:
        return [
            AmiProfile(profile, max_lag=lag) for profile in self.profiles for lag in sorted(self.max_lags)
        ]

    def run(self, bench: Bench) -> Outcome:
        if self.glimmer:
            glimmer.find_program("glimmer3")
        cases = [
            case for own in bench.map(self._train_species, self.specimens(bench), "Training") for case in own
        ]
        outcome = Outcome.of(case.outcome for case in cases)
        if self.crosses_species:
            trained = [
                _Case(case.species, case.length, case.folder, case.models) for case in cases if case.models
            ]
            for results in bench.map(partial(self._test_across, trained), trained, "Testing across species"):
                outcome.results += results
        return outcome

    def _train_species(self, specimen: Specimen) -> list[_Case]:
        source = specimen.parents(protocol=self.protocol)
        cases = [_Case(specimen.species, length, specimen.folder / f"{length}bp") for length in self.lengths]
        for case in cases:
            try:
                write_fragments(source, case.fragments, [case.length], self.count, self.seed, self.contiguous)
                self._train(case, specimen)
            except TooFewExamplesError:
                case.outcome.notes.append(self.too_few(case.species, case.length))
        specimen.discard_parents()
        if with_centroids := [case for case in cases if case.outcome.centroids]:
            for case in sorted(with_centroids, key=lambda case: case.length)[:-1]:
                case.outcome.centroids.clear()  # the longest fragments show the classes best
        return cases

    def _train(self, case: _Case, specimen: Specimen) -> None:
        table, scores = case.folder / "profiles.tsv", case.folder / "cv.tsv"
        for features in self.feature_sets():
            write_profiles(case.fragments, table, [features])
            for classifier in self.classifiers:
                model = case.folder / f"{features.name}-{classifier}.json"
                write_feature_model([table], SvmSettings(classifier), TrainingJob(model, scores, self.plan))
                case.models.append(model)
                case.outcome.results += read_results(scores)
                case.outcome.keep(specimen, model)
            if specimen.number == 1 and features.max_lag == max(self.max_lags):
                case.outcome.centroids += read_centroids(table)
        table.unlink()
        if self.glimmer:
            sequences, examples = read_labelled(case.fragments)
            folded = glimmer.cross_validate(sequences, examples, self.folds, self.seed, case.glimmer_model)
            case.outcome.results.append(_glimmer_result(case, case, examples, folded))
            if self.crosses_species:
                glimmer.train(sequences, examples.is_positive, case.glimmer_model)

    def _test_across(self, cases: list[_Case], tested: _Case) -> list[Result]:
        others = [case for case in cases if case.length == tested.length and case.species != tested.species]
        if not others:
            return []
        scores = tested.folder / "scores.tsv"
        # Coding fragments are all on the sense strand here, as in the paper.
        models = [model for case in others for model in case.models]
        write_scores(tested.fragments, scores, models, strand="forward", scores_only=True)
        results = read_results(scores)
        scores.unlink()
        if self.glimmer:
            sequences, examples = read_labelled(tested.fragments)
            keep = evenly_thinned(examples.is_positive, self.glimmer_count)
            sequences, examples = sequences[keep], examples[keep]
            for case in others:
                results.append(
                    _glimmer_result(case, tested, examples, glimmer.score(sequences, case.glimmer_model))
                )
        return results


def _glimmer_result(trained: _Case, tested: _Case, examples: Examples, scores: Floats) -> Result:
    key = Key("glimmer", tested.length, trained.species, tested.species, examples.labels[0].sampling or "")
    return result_of(
        key, CROSS_VALIDATION if trained is tested else DIRECT, examples.classes, scores, examples.is_positive
    )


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
