"""Train a classifier on a feature table, and cross-validate it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import combinations

import numpy as np
from threadpoolctl import threadpool_limits

from cdsift.core import limits
from cdsift.core.arrays import Floats, Ints, Mask, complete_rows
from cdsift.core.errors import InputError, TooFewExamplesError, UsageError
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples, FoldPlan, evenly_thinned
from cdsift.formats.record_columns import two_classes
from cdsift.models.interface import SCORE_DECIMALS, Training
from cdsift.papers.ar.rotation import Rotation, prepared, prepared_names
from cdsift.papers.bamm.chains import stored_numbers
from cdsift.papers.classifiers.interface import ClassifierSettings
from cdsift.papers.columns import Columns, mirrored
from cdsift.papers.cross_validation import NO_FOLD, CrossValidation, cross_validate_length
from cdsift.papers.feature_model import FeatureClassifier, FeatureModel
from cdsift.papers.feature_tables import FeatureTable
from cdsift.papers.known_bases import FEWEST_KNOWN_BASES
from cdsift.papers.strands import both_strand_offset

_EXAMPLES_TO_CHOOSE_BY = 1500


@dataclass(frozen=True)
class _TrainingSet:
    """Examples of two classes that have every feature."""

    columns: Columns
    features: Floats
    is_positive: Mask
    folds: Ints

    def __getitem__(self, rows: Mask) -> "_TrainingSet":
        if rows.all():  # no copy
            return self
        return _TrainingSet(self.columns, self.features[rows], self.is_positive[rows], self.folds[rows])

    def fit(self, settings: ClassifierSettings) -> FeatureClassifier:
        used = self._best_columns(settings.best, settings) if settings.best else self.columns
        return self._fit_columns(used, settings)

    def decide(self, fitted: FeatureClassifier, features: Floats) -> Floats:
        return fitted.decide(self.columns.select(features, fitted.columns))

    def _fit_columns(self, used: Columns, settings: ClassifierSettings) -> FeatureClassifier:
        features = self.columns.select(self.features, used)
        rotation = Rotation.fit(features, self.is_positive, used.names)
        inputs = prepared(features, used.names, rotation)
        classifier = settings.fit(inputs, self.is_positive, prepared_names(used.names, rotation))
        return FeatureClassifier(used, rotation, classifier)

    def _best_columns(self, count: int, settings: ClassifierSettings) -> Columns:
        """Try every choice of `count` feature sets, training on half the folds and testing on the rest, both ways."""
        by_set = self.columns.by_set
        limits.require_within("--best", count, 1, len(by_set))
        subsets = math.comb(len(by_set), count)
        if subsets > limits.MAX_SUBSETS:
            raise UsageError(f"--best would try {subsets:,} subsets; the limit is {limits.MAX_SUBSETS:,}")
        fold_names, fold_ranks = np.unique(self.folds, return_inverse=True)
        if len(fold_names) < 2:
            raise UsageError("--best needs at least 3 folds")
        keep = evenly_thinned(self.is_positive, _EXAMPLES_TO_CHOOSE_BY)
        sample = self[keep]
        is_first_half = fold_ranks[keep] % 2 == 0

        def squared_error(used: Columns) -> float:
            scores = np.empty(len(sample.features))
            for is_training in (is_first_half, ~is_first_half):
                fitted = sample[is_training]._fit_columns(used, settings)
                scores[~is_training] = sample.decide(fitted, sample.features[~is_training])
            is_wrong = (scores > 0) != sample.is_positive
            return float(is_wrong[sample.is_positive].mean() ** 2 + is_wrong[~sample.is_positive].mean() ** 2)

        choices = ([name for names in chosen for name in names] for chosen in combinations(by_set, count))
        return min(map(self.columns.subset, choices), key=squared_error)


class _UsableRows:
    """A table's examples of the two classes, and which of them can be trained on."""

    def __init__(self, table: FeatureTable, plan: FoldPlan, classes: Sequence[str] | None) -> None:
        if not table.names:
            raise InputError("the table has no feature columns", table.source)
        pair = two_classes(table.labels, classes, table.source)
        in_pair = np.array([label.class_name in pair for label in table.labels])
        self.examples = Examples(table.labels, table.lengths, pair, table.source)[in_pair]

        # A chain's reverse-strand column is no feature; it only says what the other strand would score.
        reverse_only = {chain.columns[1] for chain in table.chains}
        columns = Columns([name for name in table.names if name not in reverse_only], table.chains)
        positions = {name: position for position, name in enumerate(table.names)}
        features = table.values.take([positions[name] for name in columns.names], axis=1)
        rows = in_pair & complete_rows(features)
        if not rows.any():
            cause = f"every row lacks a feature; a sequence needs {FEWEST_KNOWN_BASES} known bases"
            raise TooFewExamplesError(f"{cause}, and more than the largest lag", table.source)
        self.is_used = rows[in_pair]
        self.used = self.examples[self.is_used]
        if table.folds is None:
            folds = self.used.folds(plan.folds, plan.seed)
        else:
            folds = self.used.checked_folds(table.folds[rows])
        self.training = _TrainingSet(
            columns, features if rows.all() else features[rows], self.used.is_positive, folds
        )
        reverse = mirrored(table.values.T, positions, columns.mirrors)
        self.reverse = None if reverse is None else reverse.T[rows]
        """The features of the reverse complements, where the table tells them."""


def fit_classifier(
    table: FeatureTable, settings: ClassifierSettings, plan: FoldPlan, classes: Sequence[str] | None = None
) -> FeatureClassifier:
    """Train the classifier of `train_feature_model` without cross-validating it, for use on a test set."""
    return _UsableRows(table, plan, classes).training.fit(settings)


def train_feature_model(
    table: FeatureTable,
    settings: ClassifierSettings,
    plan: FoldPlan,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    threads: int = 1,
) -> CrossValidation:
    """Train and cross-validate a model on the two `classes`, by default the only two in the table.

    Examples with a missing feature are not trained on, and get no score. Raises InputError if the labels do not
    give two classes, TooFewExamplesError if they cannot fill the folds, and UsageError if the model might be too
    large to load.
    """
    rows = _UsableRows(table, plan, classes)
    data = rows.training
    chain_numbers = sum(stored_numbers(chain.scheme, chain.order) for chain in table.chains)
    settings.require_loadable(len(data.columns.names), data.is_positive, chain_numbers)
    fold_count = int(data.folds.max()) + 1

    def fit_without(fold: int) -> FeatureClassifier:
        return data[data.folds != fold].fit(settings)

    import sklearn  # noqa: F401 (its own BLAS and OpenMP must be loaded before they can be limited)

    # Sums depend on how many threads BLAS has, and the same seed must give the same model in Python as in the tools.
    with threadpool_limits(1):
        *by_fold, final = map_threads(fit_without, range(fold_count + 1), threads)  # the last has every fold

    def out_of_fold(features: Floats) -> Floats:
        scores = np.empty(len(features))
        for fold, fitted in enumerate(by_fold):
            scores[data.folds == fold] = data.decide(fitted, features[data.folds == fold])
        return scores

    forward = out_of_fold(data.features)
    offset = 0.0
    if rows.reverse is not None:
        offset = both_strand_offset(forward, out_of_fold(rows.reverse), data.is_positive)
    recorded = vars(settings) | asdict(plan) | {"folds": fold_count}
    training = Training.describe(rows.used, **recorded)
    model = FeatureModel(name or f"{final.columns.name}-{settings.name}", training, offset, final)

    scores = np.full(len(rows.is_used), np.nan)
    scores[rows.is_used] = forward.round(SCORE_DECIMALS)
    folds = np.full(len(rows.is_used), NO_FOLD)
    folds[rows.is_used] = data.folds
    length_only = cross_validate_length(rows.examples, folds)
    return CrossValidation(model, rows.examples, folds, scores, length_only=length_only)
