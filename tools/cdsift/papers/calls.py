"""The papers' tools as Python calls. Each is named for its tool, and gives the same result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike as OsPath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdsift.core.arrays import Floats
from cdsift.core.dna import Sequences, SequencesLike, with_ids
from cdsift.core.errors import UsageError
from cdsift.datasets.calls import as_labelled
from cdsift.datasets.folds import FoldPlan
from cdsift.datasets.labelled_records import Labelled
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.records import Records
from cdsift.formats.table_reader import dataframe_table
from cdsift.models.interface import Model, require_model, require_model_name
from cdsift.papers.ami.profiles import AmiProfile, Profile
from cdsift.papers.ar import autoregressive
from cdsift.papers.ar.autoregressive import Autoregression
from cdsift.papers.ar.mixtures import MixtureSettings
from cdsift.papers.bamm import scheme_choices
from cdsift.papers.bamm.scheme_choices import PAPER_SCHEMES, SchemeChoice, choose_scheme
from cdsift.papers.bamm.scheme_search import FoundScheme, SearchMethod, SearchSettings, search_scheme
from cdsift.papers.bamm.stack import STACK_ORDER, StackTrainer
from cdsift.papers.bamm.training import train_markov
from cdsift.papers.classifiers.interface import ClassifierSettings
from cdsift.papers.classifiers.svm import ClassifierName, Kernel, SvmSettings
from cdsift.papers.columns import SIGNAL_FEATURES, signal_features
from cdsift.papers.cross_validation import CrossValidation
from cdsift.papers.feature_model import rotation_of
from cdsift.papers.feature_tables import FeatureTable, Profiler
from cdsift.papers.feature_training import train_feature_model
from cdsift.papers.joining import join_tables
from cdsift.papers.labelled import as_examples
from cdsift.papers.sliding import SlidingWindow
from cdsift.papers.training_files import feature_table, is_number_column

if TYPE_CHECKING:
    import pandas as pd

    from cdsift.papers.runner import ExperimentResults

SchemeLike = PathLike | FoundScheme


def _with_labels(given: Labelled | SequencesLike) -> tuple[Sequences, list[Label]]:
    if isinstance(given, Labelled):
        return Sequences.of(given.sequences), given.labels
    sequences, ids = with_ids(given)
    return sequences, [Label(str(name)) for name in (range(1, len(sequences) + 1) if ids is None else ids)]


def _pandas_index(given: Any) -> Any:
    """Without its names, as an index named "id" would clash with the table's column."""
    return given.index.set_names([None] * given.index.nlevels) if hasattr(given, "iloc") else None


def profiles(
    sequences: SequencesLike,
    profile: Profile = AmiProfile.profile,
    min_lag: int = AmiProfile.min_lag,
    max_lag: int = AmiProfile.max_lag,
) -> Floats:
    """Return the values of `profile_eami` as a bare matrix, not rounded, with a row for each sequence."""
    return Profiler([AmiProfile(profile, min_lag, max_lag)]).table(Sequences.of(sequences), []).values


def profile_eami(
    sequences: Labelled | SequencesLike,
    profile: Profile = AmiProfile.profile,
    min_lag: int = AmiProfile.min_lag,
    max_lag: int = AmiProfile.max_lag,
) -> FeatureTable:
    """Compute the "ami", "eami" or "eaami" profile of each sequence, over the lags `min_lag` to `max_lag`.

    Takes a `Labelled`, or strings, Biopython records or a pandas column; those with no id are numbered from 1.
    Returns a table, with NaN for a sequence that has too few known bases. Raises InputError if a sequence is not
    DNA, and UsageError for a bad setting.
    """
    table = Profiler([AmiProfile(profile, min_lag, max_lag)]).table(*_with_labels(sequences))
    return replace(table.as_written(), index=_pandas_index(sequences))


def profile_ar(
    sequences: Labelled | SequencesLike,
    features: str | Sequence[str] = SIGNAL_FEATURES,
    mapping: autoregressive.Mapping = Autoregression.mapping,
    order: int = Autoregression.order,
    window: int | None = None,
    step: int = SlidingWindow.step,
    model: Model | None = None,
) -> FeatureTable:
    """Compute autoregressive and period-3 features: any of "ar", "sc", "pwsr", "amdf" and "hybrid".

    `mapping` and `order` are for "ar". With a `window`, there is a row for each sliding window. A `model` that was
    trained on PWSR adds PWSR itself. Otherwise it takes, returns and raises as `profile_eami` does.
    """
    if model:
        require_model(model)
    names = [features] if isinstance(features, str) else features
    sets = signal_features(names, Autoregression(mapping, order))
    own, labels = _with_labels(sequences)
    sliding = SlidingWindow.if_wanted(window, step)
    if sliding and labels:
        records = Records([str(label) for label in labels], own)
        (windows,) = sliding.over(records, most=len(own) + int(own.lengths.sum()))
        own = windows.sequences
        labels = [Label.parse(header) for header in windows.headers]
    table = Profiler(sets, rotation_of(model) if model else None).table(own, labels)
    return replace(table.as_written(), index=None if sliding else _pandas_index(sequences))


def _as_table(given: "FeatureTable | CrossValidation | pd.DataFrame") -> FeatureTable:
    if isinstance(given, FeatureTable):
        return given
    if isinstance(given, CrossValidation) and given.features:
        return given.features.as_written()
    if not hasattr(given, "to_numpy"):
        raise UsageError(
            "each table must come from profile_eami, profile_ar or bamm_train, or be a DataFrame"
        )
    return feature_table(dataframe_table(given, "a DataFrame", is_number_column), [])


def _train_on_tables(
    tables: Sequence[Any],
    settings: ClassifierSettings,
    plan: FoldPlan,
    classes: Sequence[str] | None,
    name: str | None,
    threads: int,
) -> CrossValidation:
    require_model_name(name)
    if not tables:
        raise UsageError("give at least one table of features")
    table = join_tables([_as_table(one) for one in tables])
    return train_feature_model(table, settings, plan, classes, name, threads)


def svm_train(
    *tables: "FeatureTable | CrossValidation | pd.DataFrame",
    classifier: ClassifierName = SvmSettings.classifier,
    kernel: Kernel = SvmSettings.kernel,
    cost: float | None = None,
    best: int | None = None,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
    threads: int = 1,
) -> CrossValidation:
    """Train and cross-validate an SVM, or the centroid classifier, on labelled feature tables joined on id.

    Takes results of `profile_eami`, `profile_ar` and `bamm_train`, or DataFrames with the columns of the tool's
    tables. `best` keeps only so many of the chains and profiles. `classes` names the positive and the negative class.
    Returns the `model` with its out-of-fold `scores`. Raises InputError if the tables describe different sequences
    or lack two classes, and UsageError for a bad setting or a model that would be too large to load.
    """
    settings = SvmSettings(classifier, kernel, cost, best)
    return _train_on_tables(tables, settings, FoldPlan(folds, seed), classes, name, threads)


def gmm_train(
    *tables: "FeatureTable | CrossValidation | pd.DataFrame",
    components: int | None = None,
    max_components: int = MixtureSettings.most_components,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
    threads: int = 1,
) -> CrossValidation:
    """Train and cross-validate a Gaussian mixture for each class.

    Each has `components` Gaussians, or as many up to `max_components` as BIC chooses. Otherwise it takes, returns and
    raises as `svm_train` does.
    """
    settings = MixtureSettings(components, max_components, seed)
    return _train_on_tables(tables, settings, FoldPlan(folds, seed), classes, name, threads)


def train(
    labelled: Labelled | PathLike,
    profile: Profile = AmiProfile.profile,
    min_lag: int = AmiProfile.min_lag,
    max_lag: int = AmiProfile.max_lag,
    classifier: ClassifierName = SvmSettings.classifier,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
) -> CrossValidation:
    """Train an AMI model on labelled sequences: `profile_eami`, and then `svm_train`."""
    table = profile_eami(as_labelled(labelled), profile, min_lag, max_lag)
    return svm_train(table, classifier=classifier, folds=folds, seed=seed)


def _choices(schemes: SchemeLike | Sequence[SchemeLike], order: int, **repeats: int) -> list[SchemeChoice]:
    listed = [schemes] if isinstance(schemes, str | OsPath | FoundScheme) else schemes
    if not listed:
        raise UsageError("give at least one scheme")
    return [
        SchemeChoice(one.scheme, order)
        if isinstance(one, FoundScheme)
        else choose_scheme(str(one), order, **repeats)
        for one in listed
    ]


def bamm_train(
    labelled: Labelled | PathLike,
    schemes: SchemeLike | Sequence[SchemeLike],
    order: int = scheme_choices.DEFAULT_ORDER,
    *,
    window: int = scheme_choices.DEFAULT_WINDOW,
    step: int = scheme_choices.DEFAULT_STEP,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
    threads: int = 1,
) -> CrossValidation:
    """Train and cross-validate a Markov chain for each scheme, and the model that takes their mean.

    A scheme is a name such as "ba4" or "ba3:9", a scheme file, or a result of `bamm_search`. `window` and `step` are
    for "dup" and "yr". Returns the `model` with its out-of-fold `scores`; `svm_train` takes the result as a table.
    Raises InputError if the labels lack two classes, and UsageError for a bad scheme or order.
    """
    require_model_name(name)
    choices = _choices(schemes, order, window=window, step=step)
    sequences, examples = as_examples(as_labelled(labelled).records(), classes)
    return train_markov(sequences, examples, choices, FoldPlan(folds, seed), name, threads)


def train_stack(
    labelled: Labelled | PathLike,
    schemes: SchemeLike | Sequence[SchemeLike] = PAPER_SCHEMES,
    order: int = STACK_ORDER,
    *,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    folds: int = FoldPlan.folds,
    seed: int = FoldPlan.seed,
) -> CrossValidation:
    """Train the stack of Shepard et al. (2012): `bamm_train`, the "ami" profile, and a cubic SVM on both.

    Give it classes of equal lengths, as `fragments` and `whole_segments` draw them, or it learns length.
    It takes, returns and raises as `bamm_train` does.
    """
    require_model_name(name)
    sequences, examples = as_examples(as_labelled(labelled).records(), classes)
    return StackTrainer(sequences, examples, FoldPlan(folds, seed)).cross_validate(
        _choices(schemes, order), name
    )


def bamm_search(
    labelled: Labelled | PathLike,
    level: int = SearchSettings.level,
    order: int = SearchSettings.order,
    *,
    method: SearchMethod = SearchSettings.method,
    restarts: int = SearchSettings.restarts,
    time_budget: float = SearchSettings.time_budget,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    seed: int = SearchSettings.seed,
    threads: int = 1,
) -> FoundScheme:
    """Find the scheme that turns each word of `level` bases into the bit that best tells two classes apart.

    The search stops after `time_budget` seconds at the latest. Returns the scheme, which `bamm_train` takes, with its
    `m_value`; `to_yaml()` gives the tool's file. Raises InputError if the labels lack two classes or too few
    sequences are long enough, and UsageError for a bad setting.
    """
    settings = SearchSettings(level, order, method, restarts, time_budget, seed, name)
    sequences, examples = as_examples(as_labelled(labelled).records(), classes)
    return search_scheme(sequences, examples, settings, threads)


def run_experiment(
    experiment: PathLike | Mapping[str, Any], output: PathLike | None = None, threads: int = 1
) -> "ExperimentResults":
    """Run an experiment, given as a YAML file or as a dict of the same settings, on `threads` species at a time.

    Returns its results, and writes the files of `cdsift run` if `output` names a folder. With several threads, a
    script needs the usual `if __name__ == "__main__"` guard. Raises InputError for bad settings or genomes.
    """
    from cdsift.papers import runner  # loads matplotlib

    folder = None if output is None else Path(output)
    if isinstance(experiment, Mapping):
        return runner.run(runner.experiment_of(dict(experiment), "the settings"), folder, threads)
    return runner.run(runner.read_experiment(experiment), folder, threads, Path(experiment))
