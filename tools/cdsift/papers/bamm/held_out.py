"""Train on some genes' segments and test on the others', as the tables of Shepard et al. (2012) do."""

from collections.abc import Sequence
from dataclasses import dataclass

from cdsift.core.arrays import Floats
from cdsift.datasets.folds import Examples
from cdsift.evaluation.results import HELD_OUT, Key, Result, result_of
from cdsift.models.workspace import Workspace
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.bamm.stack import StackTrainer
from cdsift.papers.cross_validation import LENGTH_ONLY, length_only_scores


@dataclass(frozen=True)
class HeldOutTest:
    """A training set, and a test set from other genes. Each method trains a model and returns its result."""

    species: str
    trainer: StackTrainer
    test_sequences: Workspace
    test_examples: Examples

    def _result(self, name: str, scores: Floats) -> Result:
        examples = self.test_examples
        key = Key(name, 0, self.species, self.species, examples.labels[0].sampling or "")
        return result_of(key, HELD_OUT, examples.classes, scores, examples.is_positive)

    def chain(self, choice: SchemeChoice, suffix: str = "") -> Result:
        """One chain alone, under its own name and `suffix`."""
        chain = self.trainer.chain(choice).chain
        return self._result(chain.name + suffix, chain.shared_score(self.test_sequences, reverse=False))

    def length_only(self) -> Result:
        """Length alone, with the cut-off chosen on the training set."""
        training = self.trainer.examples
        scores = length_only_scores(training.lengths, training.is_positive, self.test_examples.lengths)
        return self._result(LENGTH_ONLY, scores)

    def stack(self, name: str, choices: Sequence[SchemeChoice], with_ami: bool = True) -> Result:
        """The stack of these chains."""
        return self._result(name, self.trainer.fit(choices, with_ami).score(self.test_sequences))

    def best_stack(self, choices: Sequence[SchemeChoice], count: int) -> Result:
        """The stack of the best `count` among these chains and AMI, named for those that it kept."""
        fitted = self.trainer.fit(choices, best=count)
        kept = [one.name for one in fitted.columns.sets]
        return self._result(f"best {len(kept):2}: {' '.join(kept)}", fitted.score(self.test_sequences))
