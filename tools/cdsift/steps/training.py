"""svm-train, and the outputs that every training tool shares."""

from collections.abc import Callable, Sequence

import numpy as np

from cdsift.evaluation.metrics import measure
from cdsift.features.registry import Columns
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.record_columns import LABEL_COLUMNS, label_cells
from cdsift.formats.table_writer import format_table, number_cells, text_cells
from cdsift.models.feature_model import CrossValidation, FoldPlan
from cdsift.models.interface import SCORE_DECIMALS
from cdsift.models.registry import format_model
from cdsift.models.svm import SvmSettings, train_svm
from cdsift.steps.feature_tables import read_features
from cdsift.steps.summaries import left_out_clause


def format_cross_validation(result: CrossValidation) -> bytes:
    labels = result.examples.labels
    return format_table(
        {
            "id": text_cells([label.id for label in labels]),
            "length": number_cells(result.examples.lengths),
            "score": number_cells(result.scores, SCORE_DECIMALS),
            **dict(zip(LABEL_COLUMNS, label_cells(labels), strict=True)),
            "model": text_cells([result.model.title] * len(labels)),
            "fold": number_cells(np.where(result.folds < 0, np.nan, result.folds + 1)),
        }
    )


def write_training(
    train: Callable[[], CrossValidation],
    inputs: Sequence[PathLike],
    output: PathLike,
    scores: PathLike | None,
) -> str:
    with Outputs(inputs) as outputs:
        # Opened first, so that a bad path is reported before the work and not after it.
        model_stream, score_stream = outputs.open(output), outputs.open(scores) if scores else None
        result = train()
        model_stream.write(format_model(result.model))
        if score_stream:
            score_stream.write(format_cross_validation(result))
    training = result.model.training
    metrics = measure(result.scores, result.examples.is_positive)
    trained_on = " and ".join(
        f"{n:,} {name}" for n, name in zip(training.counts, training.classes, strict=True)
    )
    return (
        f"{result.model.name} on {trained_on}; cross-validated AUC {metrics.auc:.3f}, sensitivity "
        f"{metrics.sensitivity:.3f}, specificity {metrics.specificity:.3f}"
        + left_out_clause({"rows with missing features": metrics.unscored})
    )


def write_svm(
    tables: Sequence[PathLike],
    output: PathLike,
    scores: PathLike | None,
    settings: SvmSettings,
    plan: FoldPlan,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    threads: int = 1,
) -> str:
    def train() -> CrossValidation:
        data = read_features(tables, classes)
        return train_svm(data.features, Columns(data.columns), data.examples, settings, plan, name, threads)

    return write_training(train, tables, output, scores)
