"""Which method should I use? Every family, on the same fragments and the same folds."""

import time
from collections import Counter, defaultdict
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
from cdsift.datasets.fragment_files import DEFAULT_COUNT
from cdsift.datasets.fragments import sample_fragments, seeded
from cdsift.evaluation.results import CROSS_VALIDATION, DIRECT, Key, result_of
from cdsift.formats.labelled import CODING, NONCODING, Label
from cdsift.formats.table_writer import format_table, number_cells
from cdsift.models.interface import Model
from cdsift.models.workspace import FeatureSet, Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.ar.autoregressive import Autoregression
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.bamm.experiments import STACK_ORDER
from cdsift.papers.bamm.model import MarkovModel, train_markov
from cdsift.papers.bamm.scheme_choices import PAPER_SCHEMES, choose_scheme
from cdsift.papers.columns import SIGNAL_FEATURES, Columns, signal_features
from cdsift.papers.experiment import Bench, Experiment, Outcome, Specimen
from cdsift.papers.feature_model import LabelledFeatures, Method, train_feature_model
from cdsift.papers.svm import SvmSettings

_INNER_FOLDS = 3
"""For what a model learns from its own out-of-fold scores: the stack, and the offset for two strands."""


@dataclass
class _Case:
    """One species at one fragment length."""

    species: str
    length: int
    reads: Sequences
    """The fragments, each on a random strand."""
    examples: Examples
    folds: Ints
    models: list[list[Model]]
    """For each fold, every family trained without it."""


def _train_families(sequences: Sequences, examples: Examples, plan: FoldPlan) -> Iterator[Model]:
    workspace = Workspace(sequences)

    def features(sets: Sequence[FeatureSet]) -> dict[str, Floats]:
        columns = Columns([name for one in sets for name in one.columns])
        return dict(zip(columns.names, columns.compute(workspace).T, strict=True))

    def train(
        columns: dict[str, Floats], method: Method, name: str | None = None, base: Model | None = None
    ) -> Model:
        chains = base.chains if isinstance(base, MarkovModel) else ()
        data = LabelledFeatures.of(list(columns), np.transpose(list(columns.values())), examples, chains)
        return train_feature_model(data, method, plan, name).model

    yield train(features([AmiProfile("eami")]), SvmSettings())
    yield train(features([AmiProfile("eaami")]), SvmSettings())
    yield train(
        features(signal_features(SIGNAL_FEATURES, Autoregression())),
        MixtureSettings(seed=plan.seed),
        "ar+hybrid-gmm",
    )
    for name in ("ba4", "mm5"):
        yield train_markov(sequences, examples, [choose_scheme(name, STACK_ORDER)], plan).model
    chains = train_markov(
        sequences, examples, [choose_scheme(name, STACK_ORDER) for name in PAPER_SCHEMES], plan
    )
    yield train(
        chains.features | features([AmiProfile("ami")]),
        SvmSettings(kernel="poly"),
        "bamm-stack",
        chains.model,
    )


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
        FrameSettings(self.frame_examples)
        limits.require_within("count", self.count, 1, limits.MAX_RECORD_BASES)
        for length in self.lengths:
            limits.require_within("each length", length, 30, limits.MAX_WINDOW)

    def _fold_of(self, label: Label) -> int:
        return fold_by_name(label, self.folds, self.seed)

    def _train_species(self, specimen: Specimen) -> list[_Case]:
        parents, frame_models = specimen.parents(), []
        for fold in range(self.folds):
            genomes = collect_genomes((one for one in parents if self._fold_of(one[0]) != fold), self.seed)
            frame_models.append(
                train_frame_model(genomes, FrameSettings(self.frame_examples, seed=self.seed))
            )
        # Contiguous, as reads are. The frame-aware model would be at a loss across joins, and no user has those.
        drawn, cases = sample_fragments(parents, self.lengths, self.count, self.seed, contiguous=True), []
        specimen.discard_parents()
        for length in self.lengths:
            fragments = drawn[CODING, length] + drawn[NONCODING, length]
            labels, sense = (
                [label for label, _ in fragments],
                Sequences.of(letters for _, letters in fragments),
            )
            groups = {(label.class_name, self._fold_of(label), label.group) for label in labels}
            if (
                min(
                    Counter(group[:2] for group in groups)[name, fold]
                    for name in (CODING, NONCODING)
                    for fold in range(self.folds)
                )
                < _INNER_FOLDS
            ):
                continue
            examples, folds = (
                Examples(labels, sense.lengths, (CODING, NONCODING)),
                np.array(list(map(self._fold_of, labels))),
            )
            plan = FoldPlan(_INNER_FOLDS, self.seed)
            models = [
                [frame, *_train_families(sense[folds != fold].packed(), examples[folds != fold], plan)]
                for fold, frame in enumerate(frame_models)
            ]
            flips = seeded(self.seed, "reads").random(len(fragments)) < 0.5
            reads = Sequences.of(
                dna.reverse_complement(one) if flip else one
                for (_, one), flip in zip(fragments, flips, strict=True)
            )
            cases.append(_Case(specimen.species, length, reads, examples, folds, models))
        return cases

    def run(self, bench: Bench) -> Outcome:
        specimens = self.specimens(bench)
        cases = [case for own in bench.map(self._train_species, specimens, "Training") for case in own]
        present = {(case.species, case.length) for case in cases}
        outcome = Outcome(
            notes=[
                self.too_few(one.species, length)
                for one in specimens
                for length in self.lengths
                if (one.species, length) not in present
            ]
        )
        speeds: dict[tuple[str, int], list[float]] = defaultdict(list)
        for trained, tested in product(cases, cases):
            for by_fold in zip(*trained.models, strict=True) if trained.length == tested.length else ():
                scores = np.empty(len(tested.reads))
                for fold, model in enumerate(by_fold):
                    reads = tested.reads[tested.folds == fold].packed()
                    began = time.process_time()
                    scores[tested.folds == fold] = model.score(Workspace(reads)).score
                    speeds[model.name, tested.length].append(
                        len(reads.letters) / (time.process_time() - began) / 1e6
                    )
                key = Key(by_fold[0].name, tested.length, trained.species, tested.species, "contiguous")
                evaluation = CROSS_VALIDATION if trained is tested else DIRECT
                outcome.results.append(
                    result_of(key, evaluation, tested.examples.classes, scores, tested.examples.is_positive)
                )
        outcome.files["speed.tsv"] = format_table(
            {
                "model": [name for name, _ in speeds],
                "length": [str(length) for _, length in speeds],
                "megabases_a_second": number_cells(
                    np.array([np.median(rates) for rates in speeds.values()]), 1
                ),
            }
        )
        return outcome
