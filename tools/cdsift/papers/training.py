"""svm-train and gmm-train, and the outputs that every training tool shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cdsift.core.wording import left_out_clause
from cdsift.datasets.folds import FoldPlan
from cdsift.evaluation.metrics import measure
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs
from cdsift.formats.record_columns import LABEL_COLUMNS, label_cells
from cdsift.formats.table_writer import format_table, number_cells, text_cells
from cdsift.models.interface import SCORE_DECIMALS, CrossValidation, require_model_name
from cdsift.models.registry import format_model
from cdsift.papers.feature_model import Method, train_feature_model
from cdsift.papers.feature_tables import read_features


def format_cross_validation(result: CrossValidation) -> bytes:
    labels = result.examples.labels
    return format_table(
        {
            "id": text_cells([label.id for label in labels]),
            "length": number_cells(result.examples.lengths),
            "score": number_cells(result.scores, SCORE_DECIMALS),
            **{name: number_cells(values, SCORE_DECIMALS) for name, values in result.features.items()},
            **dict(zip(LABEL_COLUMNS, label_cells(labels), strict=True)),
            "model": text_cells([result.model.title] * len(labels)),
            "fold": number_cells(np.where(result.folds < 0, np.nan, result.folds + 1)),
        }
    )


@dataclass(frozen=True)
class TrainingJob:
    """What every training tool is told."""

    output: PathLike
    scores: PathLike | None = None
    plan: FoldPlan = field(default_factory=FoldPlan)
    classes: Sequence[str] | None = None
    name: str | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        require_model_name(self.name)

    def run(
        self, train: Callable[[], CrossValidation], inputs: Sequence[PathLike]
    ) -> tuple[str, CrossValidation]:
        """Trains, writes the model and its scores, and returns a summary with the result."""
        with Outputs(inputs) as outputs:
            # Opened first, so that a bad path is reported before the work and not after it.
            model_stream, score_stream = (
                outputs.open(self.output),
                outputs.open(self.scores) if self.scores else None,
            )
            result = train()
            model_stream.write(format_model(result.model))
            if score_stream:
                score_stream.write(format_cross_validation(result))
        training = result.model.training
        metrics = measure(result.scores, result.examples.is_positive)
        trained_on = " and ".join(
            f"{n:,} {name}" for n, name in zip(training.counts, training.classes, strict=True)
        )
        summary = (
            f"{result.model.name} on {trained_on}; cross-validated AUC {metrics.auc:.3f}, sensitivity "
            f"{metrics.sensitivity:.3f}, specificity {metrics.specificity:.3f}"
        )
        return summary + left_out_clause({"sequences too short to score": metrics.unscored}), result


def write_feature_model(
    tables: Sequence[PathLike], method: Method, job: TrainingJob, base_models: Sequence[PathLike] = ()
) -> str:
    def train() -> CrossValidation:
        return train_feature_model(
            read_features(tables, job.classes, base_models), method, job.plan, job.name, job.threads
        )

    return job.run(train, [*tables, *base_models])[0]
