"""Results as a table for MultiQC, in its format for custom content."""

import json
import math
from collections.abc import Sequence
from html import escape

from cdsift.evaluation.results import Result

_SHARE = {"min": 0, "max": 1, "format": "{:.3f}"}
_METRIC_HEADERS = {
    "auc": {"title": "AUC", **_SHARE},
    "sensitivity": {"title": "Sensitivity", **_SHARE},
    "specificity": {"title": "Specificity", **_SHARE},
    "m_value": {"title": "M value", **_SHARE},
    "mcc": {"title": "MCC", **_SHARE},
    "threshold": {"title": "Threshold", "format": "{:.3f}", "scale": False},
}
_GENE_MEASURES = {"precision": "precision", "recall": "recall", "f1": "F1"}


def _sample_name(result: Result) -> str:
    key = result.key
    source = f"from {key.trained_on}" if key.trained_on not in ("", key.tested_on) else ""
    length = f"{key.length} bp" if key.length else ""
    # MultiQC puts names into its page as they are.
    return escape(" | ".join(filter(None, (key.tested_on, result.name, source, length, key.sampling))))


def format_multiqc(results: Sequence[Result]) -> bytes:
    """Return metrics_mqc.json, with a row for each result."""
    headers = dict(_METRIC_HEADERS)
    data = {}
    for result in results:
        values = {metric: getattr(result.metrics, metric) for metric in _METRIC_HEADERS}
        for level, matches in result.genes.levels.items() if result.genes else ():
            for measure, title in _GENE_MEASURES.items():
                headers[f"{level}_{measure}"] = {"title": f"{level.capitalize()} {title}", **_SHARE}
                values[f"{level}_{measure}"] = getattr(matches, measure)
        # JSON has no NaN.
        data[_sample_name(result)] = {
            name: round(value, 6) for name, value in values.items() if not math.isnan(value)
        }
    section = {
        "id": "cdsift",
        "section_name": "cdsift",
        "description": "How well each model tells coding from non-coding DNA.",
        "plot_type": "table",
        "pconfig": {"id": "cdsift_metrics", "title": "cdsift: accuracy"},
        "headers": headers,
        "data": data,
    }
    return json.dumps(section, indent=1).encode() + b"\n"
