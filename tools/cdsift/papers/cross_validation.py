"""What every trainer returns: a model, and scores that show how good it is."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.wording import left_out_clause
from cdsift.datasets.folds import Examples
from cdsift.evaluation.metrics import measure
from cdsift.models.interface import SCORE_DECIMALS, Model
from cdsift.papers.feature_tables import FeatureTable, label_columns

if TYPE_CHECKING:
    import pandas as pd

NO_FOLD = -1
LENGTH_ONLY = "length only"
_EQUAL_LENGTH_SAMPLINGS = ("joined", "contiguous", "length-matched")
_LENGTH_AUC_TO_REPORT = 0.55


def length_only_scores(training_lengths: Ints, is_positive: Mask, lengths: Ints) -> Floats:
    """Score `lengths` by the best cut-off on the training lengths. Any model must beat this to be worth having."""
    shortness = -np.log2(training_lengths)
    sign = 1 if measure(shortness, is_positive).auc >= 0.5 else -1
    return -sign * np.log2(lengths) - measure(sign * shortness, is_positive).cutoff


def cross_validate_length(examples: Examples, folds: Ints) -> Floats | None:
    """Return out-of-fold scores from length alone, or None if length does not tell the classes apart."""
    lengths = examples.lengths
    if lengths.min() == 0 or examples.labels[0].sampling in _EQUAL_LENGTH_SAMPLINGS:
        return None
    is_positive = examples.is_positive
    auc = measure(lengths.astype(float), is_positive).auc
    if max(auc, 1 - auc) < _LENGTH_AUC_TO_REPORT:
        return None
    scores = np.full(len(lengths), np.nan)
    for fold in range(folds.max() + 1):
        is_test = folds == fold
        scores[is_test] = length_only_scores(lengths[~is_test], is_positive[~is_test], lengths[is_test])
    return scores.round(SCORE_DECIMALS)


@dataclass(frozen=True)
class CrossValidation:
    """A model trained on all the examples, and each example's score from one that did not see its group."""

    model: Model
    examples: Examples
    folds: Ints
    """From 0, or NO_FOLD for an example that had too few known bases to be used."""
    scores: Floats
    features: FeatureTable | None = None
    """Of Markov chains: each one's out-of-fold scores, on which another model can be stacked."""
    length_only: Floats | None = None
    """Where the classes differ in length, which the model may then have learned: the scores of length alone."""

    @property
    def summary(self) -> str:
        """One line on what was trained, and how well it does."""
        training = self.model.training
        is_positive = self.examples.is_positive
        metrics = measure(self.scores, is_positive)
        counts = [f"{count:,} {name}" for count, name in zip(training.counts, training.classes, strict=True)]
        text = (
            f"{self.model.name} on {' and '.join(counts)}; cross-validated AUC {metrics.auc:.3f}, "
            f"sensitivity {metrics.sensitivity:.3f}, specificity {metrics.specificity:.3f}"
        )
        if self.length_only is not None:
            auc = measure(self.length_only, is_positive).auc
            text += f"; length alone has AUC {auc:.3f}, so match the classes' lengths for a model to use"
        return text + left_out_clause({"sequences too short to score": metrics.unscored})

    def score_columns(self) -> dict[str, Floats]:
        """Return the columns of scores, under their names in the table of `--scores`."""
        columns = {"score": self.scores}
        if self.length_only is not None:
            _, at, species = self.model.title.partition("@")
            columns[f"score:{LENGTH_ONLY}{at}{species}"] = self.length_only
        if self.features:
            columns.update(zip(self.features.names, self.features.as_written().values.T, strict=True))
        return columns

    @property
    def fold_numbers(self) -> Floats:
        """The folds as tables show them: from 1, and NaN for none."""
        return np.where(self.folds == NO_FOLD, np.nan, self.folds + 1)

    def to_dataframe(self) -> "pd.DataFrame":
        """Return the columns of the table of `--scores`. This needs pandas."""
        import pandas as pd

        return pd.DataFrame(
            {
                "id": [label.id for label in self.examples.labels],
                "length": self.examples.lengths,
                **(self.features.counts if self.features else {}),
                **self.score_columns(),
                **label_columns(self.examples.labels),
                "model": self.model.title,
                "fold": pd.array(self.fold_numbers, "Int64"),
            }
        )
