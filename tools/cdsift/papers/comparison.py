"""Which method should I use? Every family, on the same fragments and the same folds."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cdsift.calling.training.genomes import collect_genomes
from cdsift.calling.training.train import FrameSettings, train_frame_model
from cdsift.core import dna, limits
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples, FoldPlan, fold_by_name
from cdsift.datasets.fragments import Fragment, sample_fragments, seeded
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.sampling import DEFAULT_COUNT
from cdsift.evaluation.results import CROSS_VALIDATION, DIRECT, direct_results
from cdsift.formats.labelled import CODING, NONCODING, Label
from cdsift.formats.table_writer import format_table, number_cells
from cdsift.models.interface import Model
from cdsift.models.workspace import Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.ar.autoregressive import Autoregression
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.bamm.scheme_choices import PAPER_SCHEMES, choose_scheme
from cdsift.papers.bamm.stack import STACK_ORDER, StackTrainer
from cdsift.papers.classifiers.svm import SvmSettings
from cdsift.papers.columns import SIGNAL_FEATURES, signal_features
from cdsift.papers.experiment import Experiment, Genome, Outcome, run_in_parallel
from cdsift.papers.feature_tables import Profiler
from cdsift.papers.feature_training import train_feature_model

_INNER_FOLDS = 3
"""For what a model learns from its own out-of-fold scores: the stack, and the offset for two strands."""
_SHORTEST = 30


@dataclass(frozen=True)
class _Trained:
    """One species' fragments of one length, and the models that were trained on them."""

    species: str
    length: int
    reads: Sequences
    """The fragments, each on a random strand."""
    examples: Examples
    folds: Ints
    models: list[list[Model]]
    """For each fold, every family trained without it."""


def _train_families(sequences: Sequences, examples: Examples, plan: FoldPlan) -> Iterator[Model]:
    for profile in (AmiProfile("eami"), AmiProfile("eaami")):
        table = Profiler([profile]).table(sequences, examples.labels)
        yield train_feature_model(table, SvmSettings(), plan).model
    table = Profiler(signal_features(SIGNAL_FEATURES, Autoregression())).table(sequences, examples.labels)
    yield train_feature_model(table, MixtureSettings(seed=plan.seed), plan, name="ar+hybrid-gmm").model
    trainer = StackTrainer(sequences, examples, plan)
    for name in ("ba4", "mm5"):
        yield trainer.cross_validate_chains([choose_scheme(name, STACK_ORDER)]).model
    choices = [choose_scheme(name, STACK_ORDER) for name in PAPER_SCHEMES]
    yield trainer.cross_validate(choices, "bamm-stack", as_written=False).model


def _score_by_fold(models: Sequence[Model], tested: _Trained) -> tuple[Floats, list[float]]:
    """Score each fold with its own model. Also returns each one's speed, in megabases a second."""
    scores = np.empty(len(tested.reads))
    speeds = []
    for fold, model in enumerate(models):
        reads = tested.reads[tested.folds == fold].packed()
        began = time.process_time()
        scores[tested.folds == fold] = model.score(Workspace(reads)).score
        speeds.append(len(reads.letters) / (time.process_time() - began) / 1e6)
    return scores, speeds


@dataclass(frozen=True, kw_only=True)
class Comparison(Experiment):
    name = "comparison"
    title: str = "Which method should I use?"
    folds: int = 3
    lengths: tuple[int, ...] = (50, 100, 250, 1000)
    count: int = DEFAULT_COUNT
    frame_examples: int = 200_000

    def __post_init__(self) -> None:
        super().__post_init__()
        FrameSettings(self.frame_examples)  # checks it
        limits.require_within("count", self.count, 1, limits.MAX_RECORD_BASES)
        for length in self.lengths:
            limits.require_within("each length", length, _SHORTEST, limits.MAX_WINDOW)

    def _fold_of(self, label: Label) -> int:
        return fold_by_name(label, self.folds, self.seed)

    def _train_frame_model(self, parents: list[LabelledRecord], fold: int) -> Model:
        training = (record for record in parents if self._fold_of(record[0]) != fold)
        settings = FrameSettings(self.frame_examples, seed=self.seed)
        return train_frame_model(collect_genomes(training, self.seed), settings)

    def _has_enough_groups(self, fragments: list[Fragment]) -> bool:
        groups = defaultdict(set)
        for label, _ in fragments:
            groups[label.class_name, self._fold_of(label)].add(label.group)
        wanted = product((CODING, NONCODING), range(self.folds))
        return all(len(groups[class_and_fold]) >= _INNER_FOLDS for class_and_fold in wanted)

    def _as_reads(self, fragments: list[Fragment]) -> Sequences:
        is_flipped = seeded(self.seed, "reads").random(len(fragments)) < 0.5
        return Sequences.of(
            dna.reverse_complement(letters) if flip else letters
            for (_, letters), flip in zip(fragments, is_flipped, strict=True)
        )

    def _train_species(self, genome: Genome) -> list[_Trained]:
        parents = genome.parents()
        frame_models = [self._train_frame_model(parents, fold) for fold in range(self.folds)]
        # Contiguous, as reads are. The frame-aware model would be at a loss across joins, and no user has those.
        drawn = sample_fragments(parents, self.lengths, self.count, self.seed, contiguous=True)
        inner_plan = FoldPlan(_INNER_FOLDS, self.seed)
        by_length = []
        for length in self.lengths:
            fragments = drawn[CODING, length] + drawn[NONCODING, length]
            if not self._has_enough_groups(fragments):
                continue
            sense = Sequences.of(letters for _, letters in fragments)
            examples = Examples([label for label, _ in fragments], sense.lengths, (CODING, NONCODING))
            folds = np.array([self._fold_of(label) for label in examples.labels])
            models = []
            for fold, frame_model in enumerate(frame_models):
                rows = folds != fold
                models.append(
                    [frame_model, *_train_families(sense[rows].packed(), examples[rows], inner_plan)]
                )
            by_length.append(
                _Trained(genome.species, length, self._as_reads(fragments), examples, folds, models)
            )
        return by_length

    def run(self, threads: int) -> Outcome:
        genomes = self.genomes()
        by_species = run_in_parallel(self._train_species, genomes, threads, "Training")
        all_trained = [one for by_length in by_species for one in by_length]
        outcome = Outcome()
        present = {(one.species, one.length) for one in all_trained}
        for genome, length in product(genomes, self.lengths):
            if (genome.species, length) not in present:
                outcome.notes.append(self.too_few_note(genome.species, length))

        speeds: dict[tuple[str, int], list[float]] = defaultdict(list)
        for trained, tested in product(all_trained, all_trained):
            if trained.length != tested.length:
                continue
            evaluation = CROSS_VALIDATION if trained is tested else DIRECT
            for family in zip(*trained.models, strict=True):
                name = family[0].name
                scores, own_speeds = _score_by_fold(family, tested)
                speeds[name, tested.length] += own_speeds
                outcome.results += direct_results(
                    f"{name}@{trained.species}", scores, tested.examples, evaluation
                )
        medians = np.array([np.median(own) for own in speeds.values()])
        outcome.files["speed.tsv"] = format_table(
            {
                "model": [name for name, _ in speeds],
                "length": [str(length) for _, length in speeds],
                "megabases_a_second": number_cells(medians, 1),
            }
        )
        return outcome
