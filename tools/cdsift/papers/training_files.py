"""The files of svm-train and gmm-train, and the outputs that every training tool shares."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cdsift.core.errors import InputError
from cdsift.datasets.folds import FoldPlan
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.record_columns import (
    LABEL_COLUMNS,
    NON_FEATURE_COLUMNS,
    label_cells,
    labels_of,
    lengths_of,
)
from cdsift.formats.score_columns import CHAIN_COLUMN
from cdsift.formats.table_reader import Table, read_table
from cdsift.formats.table_writer import format_table, number_cells, text_cells
from cdsift.models.interface import SCORE_DECIMALS, Model, require_model_name
from cdsift.models.registry import format_model, load_model
from cdsift.papers.bamm.model import MarkovModel
from cdsift.papers.classifiers.interface import ClassifierSettings
from cdsift.papers.cross_validation import CrossValidation
from cdsift.papers.feature_tables import COUNT_COLUMNS, FeatureTable
from cdsift.papers.feature_training import train_feature_model
from cdsift.papers.joining import join_tables


def is_number_column(name: str) -> bool:
    """Whether a table's column, named in lower case, holds a feature or a count of bases."""
    return name in COUNT_COLUMNS or name not in NON_FEATURE_COLUMNS


def feature_table(table: Table, base_models: Sequence[Model]) -> FeatureTable:
    """Interpret a table that was read with `is_number_column`.

    Raises InputError if it holds the scores of a Markov chain that is in none of `base_models`.
    """
    counts = {}
    features = {}
    for position, name in enumerate(table.number_names):
        if name.lower() in COUNT_COLUMNS:
            counts[name.lower()] = table.numbers[:, position].copy()
        else:
            features[name] = position
    known = [chain for model in base_models if isinstance(model, MarkovModel) for chain in model.chains]
    chains = {chain.columns[0]: chain for chain in known if chain.columns[0] in features}
    explained = {name for chain in chains.values() for name in chain.columns}
    for name in features:
        if CHAIN_COLUMN.fullmatch(name) and name not in explained:
            cause = f"the column {name} needs the model that bamm-train wrote with this table"
            raise InputError(f"{cause}; name it with --base-model", table.path)
    return FeatureTable(
        names=list(features),
        values=table.numbers.take(list(features.values()), axis=1),
        labels=labels_of(table),  # a table with none can be joined to one that has them
        lengths=lengths_of(table),
        counts=counts,
        chains=tuple(chains.values()),
        folds=np.unique(table.text["fold"], return_inverse=True)[1] if "fold" in table.text else None,
        source=table.path,
    )


def _is_markov_model(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return b'"kind": "markov"' in file.read(200)
    return False


def _read_feature_table(
    path: PathLike, base_models: Sequence[PathLike]
) -> tuple[FeatureTable, list[PathLike]]:
    """Also returns the files of the chains behind the table, which are sought in its folder if none is given."""
    table = read_table(path, is_number_column)
    if not any(map(CHAIN_COLUMN.fullmatch, table.number_names)):
        return feature_table(table, []), []
    beside = (file for file in sorted(Path(path).parent.glob("*.json")) if file.is_file())
    used = {}
    for file in base_models or [file for file in beside if _is_markov_model(file)]:
        model = load_model(file)
        if isinstance(model, MarkovModel) and any(
            one.columns[0] in table.number_names for one in model.chains
        ):
            used[file] = model
    return feature_table(table, list(used.values())), list(used)


def format_cross_validation(result: CrossValidation) -> bytes:
    """Return the table of `--scores`."""
    labels = result.examples.labels
    counts = result.features.counts if result.features else {}
    return format_table(
        {
            "id": text_cells([label.id for label in labels]),
            "length": number_cells(result.examples.lengths),
            **{name: number_cells(values) for name, values in counts.items()},
            **{name: number_cells(values, SCORE_DECIMALS) for name, values in result.score_columns().items()},
            **dict(zip(LABEL_COLUMNS, label_cells(labels), strict=True)),
            "model": text_cells([result.model.title] * len(labels)),
            "fold": number_cells(result.fold_numbers),
        }
    )


@dataclass(frozen=True)
class TrainingJob:
    """The options that every training tool has."""

    output: PathLike
    scores: PathLike | None = None
    plan: FoldPlan = field(default_factory=FoldPlan)
    classes: Sequence[str] | None = None
    name: str | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        require_model_name(self.name)

    def run(self, train: Callable[[], CrossValidation], inputs: Sequence[PathLike]) -> CrossValidation:
        """Train, and write the model and its scores. Raises UsageError if an output is one of `inputs`."""
        with Outputs(inputs) as outputs:
            # Opened first, so that a bad path is reported before the work and not after it.
            model_stream = outputs.open(self.output)
            score_stream = outputs.open(self.scores) if self.scores else None
            result = train()
            model_stream.write(format_model(result.model))
            if score_stream:
                score_stream.write(format_cross_validation(result))
        return result


def _read_joined(
    paths: Sequence[PathLike], base_models: Sequence[PathLike]
) -> tuple[FeatureTable, list[PathLike]]:
    """Also returns every file that was used."""
    tables = []
    inputs = [*paths, *base_models]
    for path in paths:
        table, model_files = _read_feature_table(path, base_models)
        tables.append(table)
        inputs += model_files
    return join_tables(tables), inputs


def write_feature_model(
    tables: Sequence[PathLike],
    settings: ClassifierSettings,
    job: TrainingJob,
    base_models: Sequence[PathLike] = (),
) -> str:
    """Train on feature tables, joined on id, and return a summary."""
    table, inputs = _read_joined(tables, base_models)

    def train() -> CrossValidation:
        return train_feature_model(table, settings, job.plan, job.classes, job.name, job.threads)

    return job.run(train, inputs).summary
