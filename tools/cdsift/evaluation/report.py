"""Put results together as the files of a report."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from jinja2 import Environment, PackageLoader, StrictUndefined

from cdsift.evaluation import figures, plotting, summaries
from cdsift.evaluation.plotting import Picture
from cdsift.evaluation.results import Result, format_metrics
from cdsift.papers.ami.centroids import ClassCentroids, centroid_profiles
from cdsift.version import __version__

OPTIONAL_FILES = (
    "matrix.tsv",
    "ranking.png",
    "length.png",
    "lags.png",
    "matrix.png",
    "histograms.png",
    "centroids.png",
)
"""What a report has only if its results call for it."""

_MOST_ROWS = 400
_MOST_MATRIX_COLUMNS = 12


@dataclass(frozen=True)
class Report:
    results: Sequence[Result]
    title: str
    threshold: float = 0.0
    centroids: Sequence[ClassCentroids] = ()
    notes: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    """How the results were made, shown at the foot of the page."""
    pictures: Sequence[Picture] = ()


def _listed_results(results: Sequence[Result]) -> list[Result]:
    """Those worth a row each: all of a few, or else the ones within species."""
    within = [result for result in results if not result.is_cross_species]
    return within if within and len(results) > 24 else list(results)


def _multiqc(results: Sequence[Result]) -> bytes:
    metrics = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity", "m_value": "M value"}

    def sample(result: Result) -> str:
        key = result.key
        source = f"from {key.trained_on}" if result.is_cross_species else ""
        length = f"{key.length} bp" if key.length else ""
        # MultiQC puts names into its page as they are.
        return escape(" | ".join(filter(None, (key.tested_on, key.model, source, length, key.sampling))))

    section = {
        "id": "cdsift",
        "section_name": "cdsift",
        "description": "How well each model tells coding from non-coding DNA.",
        "plot_type": "table",
        "pconfig": {"id": "cdsift_metrics", "title": "cdsift: accuracy"},
        "headers": {
            key: {"title": title, "min": 0, "max": 1, "format": "{:.3f}"} for key, title in metrics.items()
        },
        "data": {
            sample(result): {metric: round(getattr(result.metrics, metric), 6) for metric in metrics}
            for result in _listed_results(results)
        },
    }
    return json.dumps(section, indent=1).encode() + b"\n"


def _page(report: Report, pictures: Sequence[Picture], matrices: Sequence[summaries.Matrix]) -> bytes:
    environment = Environment(
        loader=PackageLoader("cdsift.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        base64=lambda content: base64.b64encode(content).decode(),
        length_text=summaries.length_text,
        median=summaries.median,
        share=lambda value: "NA" if value != value else f"{value:.3f}",
    )
    results = report.results
    by_kind = summaries.grouped(results, lambda result: result.is_cross_species)
    listed = _listed_results(results)
    page = environment.get_template("report.html.j2").render(
        report=report,
        pictures={picture.name: picture for picture in pictures},
        within=summaries.by_model_and_length(by_kind[False]),
        across=summaries.by_model_and_length(by_kind[True]),
        species={result.key.tested_on for result in results} - {""},
        samplings={result.key.sampling for result in results},
        evaluations={result.evaluation for result in results},
        classes=sorted({result.classes for result in results}),
        listed=listed[:_MOST_ROWS],
        matrices=[matrix for matrix in matrices if len(matrix.tested_on) <= _MOST_MATRIX_COLUMNS],
        version=__version__,
    )
    return page.encode()


def render(report: Report) -> dict[str, bytes]:
    """Each file's content, by name."""
    results = report.results
    matrices = summaries.matrices(results)
    with plotting.style():
        drawn = (
            figures.roc_curves(results),
            figures.ranking(results),
            figures.accuracy_by_length(results),
            figures.accuracy_by_lag(results),
            figures.heat_maps(results, matrices),
            figures.auc_histograms(results),
            centroid_profiles(report.centroids),
        )
    pictures = [picture for picture in (*drawn, *report.pictures) if picture]
    return {
        "metrics.tsv": format_metrics(results),
        "metrics_mqc.json": _multiqc(results),
        **({"matrix.tsv": summaries.format_matrices(matrices)} if matrices else {}),
        **{f"{picture.name}.png": picture.png for picture in pictures},
        "report.html": _page(report, pictures, matrices),
    }
