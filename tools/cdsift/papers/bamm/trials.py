"""Whole segments split by gene into a training and a test set, and the ways to judge models on them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cdsift.core.arrays import Floats, Mask, complete_rows
from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.datasets.fragments import Fragment, Parents
from cdsift.datasets.whole_segments import WholeRules, sample_whole
from cdsift.evaluation.metrics import measure
from cdsift.evaluation.results import HELD_OUT, Key, Result, result_of
from cdsift.formats.record_columns import two_classes
from cdsift.models.workspace import Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.bamm.model import FoldedChain, fold_chain
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.columns import Columns
from cdsift.papers.feature_model import Fitted
from cdsift.papers.svm import SvmSettings

AMI = AmiProfile("ami")


@dataclass
class Segments:
    drawn: list[Fragment]
    classes: tuple[str, str]

    @classmethod
    def draw(cls, parents: Parents, classes: tuple[str, str], rules: WholeRules, seed: int) -> "Segments":
        drawn = [
            one for own in sample_whole(parents, rules, seed, classes, Counter()).values() for one in own
        ]
        return cls(drawn, two_classes([label for label, _ in drawn], classes, None))

    @cached_property
    def workspace(self) -> Workspace:
        return Workspace(Sequences.of(letters for _, letters in self.drawn))

    @cached_property
    def examples(self) -> Examples:
        return Examples([label for label, _ in self.drawn], self.workspace.sequences.lengths, self.classes)

    @cached_property
    def is_positive(self) -> Mask:
        return self.examples.is_positive


@dataclass
class Trial:
    """Trains on one set of segments and tests on another."""

    species: str
    training: Segments
    test: Segments
    plan: FoldPlan
    _chains: dict[SchemeChoice, FoldedChain] = field(default_factory=dict)

    def tested_on(self, other: Segments) -> "Trial":
        return replace(self, test=other)

    def _result(self, name: str, scores: Floats) -> Result:
        key = Key(name, 0, self.species, self.species, self.test.examples.labels[0].sampling or "")
        return result_of(key, HELD_OUT, self.test.classes, scores, self.test.is_positive)

    def folded(self, choice: SchemeChoice) -> FoldedChain:
        if choice not in self._chains:
            folds = self.training.examples.folds(self.plan.folds, self.plan.seed)
            self._chains[choice] = fold_chain(
                self.training.workspace.sequences, self.training.is_positive, folds, choice
            )
        return self._chains[choice]

    def plain(self, choice: SchemeChoice, suffix: str = "") -> Result:
        chain = self.folded(choice).chain
        return self._result(chain.name + suffix, chain.shared_score(self.test.workspace, reverse=False))

    def length_only(self) -> Result:
        """Shorter means positive, with the cut-off chosen on the training set."""
        training, test = (-np.log2(segments.examples.lengths) for segments in (self.training, self.test))
        return self._result("length only", test - measure(training, self.training.is_positive).cutoff)

    def stack(
        self, choices: Sequence[SchemeChoice], with_ami: bool, name: str | None, best: int | None = None
    ) -> Result:
        """A cubic SVM on the chains' out-of-fold scores. With no name, it is named for what it kept."""
        folded = [self.folded(choice) for choice in choices]
        names = [one.chain.columns[0] for one in folded] + AMI.columns * with_ami
        columns = Columns(names, [one.chain for one in folded])
        ami: Iterable[Floats] = (
            self.training.workspace.shared(AMI, lambda: AMI.compute(self.training.workspace))
            if with_ami
            else ()
        )
        features = np.column_stack([*(one.scores[0] for one in folded), *ami])
        rows = complete_rows(features)
        folds = self.training.examples.folds(self.plan.folds, self.plan.seed)
        settings = SvmSettings(kernel="poly", best=best)
        fitted = Fitted.on_best_columns(
            features[rows], self.training.is_positive[rows], columns, folds[rows], settings
        )
        name = (
            name or f"best {len(fitted.columns.sets):2}: {' '.join(one.name for one in fitted.columns.sets)}"
        )
        return self._result(name, fitted.decide(fitted.columns.compute(self.test.workspace)))
