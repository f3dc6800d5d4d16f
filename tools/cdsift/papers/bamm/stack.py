"""The stack of Shepard et al. (2012): a cubic SVM on several Markov chains' out-of-fold scores and on AMI."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cdsift.core.dna import Sequences
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.models.workspace import Workspace
from cdsift.papers.ami.profiles import AmiProfile
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.bamm.training import FoldedChain, chain_table, combine_chains, fold_chain
from cdsift.papers.classifiers.svm import SvmSettings
from cdsift.papers.cross_validation import CrossValidation
from cdsift.papers.feature_model import FeatureClassifier
from cdsift.papers.feature_tables import FeatureTable, Profiler
from cdsift.papers.feature_training import fit_classifier, train_feature_model
from cdsift.papers.joining import join_tables

STACK_ORDER = 5
_SVM = SvmSettings(kernel="poly")


class StackTrainer:
    """Trains chains and stacks on one set of examples. A chain is trained once, however many stacks use it."""

    def __init__(self, sequences: Sequences, examples: Examples, plan: FoldPlan) -> None:
        self.sequences = sequences
        self.examples = examples
        self._workspace = Workspace(sequences)
        self._plan = plan
        self._folds = examples.folds(plan.folds, plan.seed)
        self._chains: dict[SchemeChoice, FoldedChain] = {}

    def chain(self, choice: SchemeChoice) -> FoldedChain:
        """Return one scheme's chain, with its out-of-fold scores."""
        if choice not in self._chains:
            self._chains[choice] = fold_chain(self.sequences, self.examples.is_positive, self._folds, choice)
        return self._chains[choice]

    @cached_property
    def _ami(self) -> FeatureTable:
        return Profiler([AmiProfile("ami")]).table(self.sequences, self.examples.labels)

    def _table(self, choices: Sequence[SchemeChoice], with_ami: bool) -> FeatureTable:
        tables = []
        if choices:
            chains = [self.chain(choice) for choice in choices]
            tables.append(chain_table(chains, self._workspace, self.examples, self._folds))
        if with_ami:
            tables.append(self._ami)
        return join_tables(tables)

    def fit(
        self, choices: Sequence[SchemeChoice], with_ami: bool = True, best: int | None = None
    ) -> FeatureClassifier:
        """Train a stack to be judged on a test set. With `best`, it keeps only so many of its inputs."""
        table = self._table(choices, with_ami)
        return fit_classifier(table, replace(_SVM, best=best), self._plan, self.examples.classes)

    def cross_validate_chains(self, choices: Sequence[SchemeChoice]) -> CrossValidation:
        """Return what `bamm-train` gives."""
        chains = [self.chain(choice) for choice in choices]
        return combine_chains(chains, self._workspace, self.examples, self._folds, self._plan)

    def cross_validate(
        self, choices: Sequence[SchemeChoice], name: str | None = None, as_written: bool = True
    ) -> CrossValidation:
        """Return what `svm-train --kernel poly` gives; without `as_written`, from inputs that are not rounded."""
        table = self._table(choices, with_ami=True)
        if as_written:
            table = table.as_written()
        return train_feature_model(table, _SVM, self._plan, self.examples.classes, name)
