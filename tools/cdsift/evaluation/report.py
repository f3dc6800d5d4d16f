"""A report, and the content of its files."""

import base64
import math
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING

from jinja2 import Environment, PackageLoader, StrictUndefined

from cdsift.evaluation import figures, plotting, summaries
from cdsift.evaluation.genes import GeneAccuracy
from cdsift.evaluation.multiqc import format_multiqc
from cdsift.evaluation.plotting import Picture
from cdsift.evaluation.results import (
    TRAINING_MARK,
    Result,
    format_figures,
    gene_rows,
    metrics_rows,
)
from cdsift.evaluation.scans import BASES
from cdsift.version import __version__

if TYPE_CHECKING:
    import pandas

_FEW_RESULTS = 24
_MOST_ROWS = 400
_MOST_MATRIX_COLUMNS = 12


@dataclass(frozen=True)
class Report:
    """Results, with what the page says about them."""

    results: Sequence[Result]
    title: str
    _: KW_ONLY
    notes: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)
    """How the results were made, shown at the foot of the page."""
    pictures: Sequence[Picture] = field(default=(), repr=False)
    """Figures that were drawn elsewhere, shown after the report's own."""

    @property
    def genes(self) -> dict[str, GeneAccuracy]:
        """Each gene finder's accuracy, by name."""
        return {result.key.model: result.genes for result in self.results if result.genes}

    def to_dataframe(self) -> "pandas.DataFrame":
        """Return the rows of metrics.tsv as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(metrics_rows(self.results))


def _listed_results(results: Sequence[Result]) -> list[Result]:
    """Those worth a row each: all of a few, or else without what the cross-species matrix shows."""
    if len(results) <= _FEW_RESULTS:
        return list(results)
    return summaries.prefer_own_species(results, lambda result: (result.name, result.key.tested_on))


def _page(
    report: Report,
    gene_picture: Picture | None,
    pictures: Sequence[Picture],
    matrices: Sequence[summaries.Matrix],
) -> bytes:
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
        share=lambda value: "NA" if math.isnan(value) else f"{value:.3f}",
        score=lambda value, digits=6: "NA" if math.isnan(value) else f"{value:.{digits}g}",
    )
    results = report.results
    samplings = {result.key.sampling for result in results}
    page = environment.get_template("report.html.j2").render(
        report=report,
        pictures=pictures,
        gene_picture=gene_picture,
        finders=[result for result in results if result.genes],
        within=summaries.by_model_and_length(result for result in results if not result.is_cross_species),
        across=summaries.by_model_and_length(result for result in results if result.is_cross_species),
        species={result.key.tested_on for result in results} - {""},
        samplings=samplings,
        is_scan=BASES in samplings,
        evaluations={result.evaluation for result in results},
        classes=sorted({result.classes for result in results}),
        listed=_listed_results(results)[:_MOST_ROWS],
        matrices=[matrix for matrix in matrices if len(matrix.tested_on) <= _MOST_MATRIX_COLUMNS],
        training_mark=TRAINING_MARK.strip(),
        version=__version__,
    )
    return page.encode()


def render(report: Report) -> dict[str, bytes]:
    """Return the content of each of the report's files, by name."""
    results = report.results
    matrices = summaries.matrices(results)
    with plotting.style():
        gene_picture = figures.gene_accuracy(results)
        drawn = [
            figures.ranking(results),
            figures.roc_curves(results),
            figures.accuracy_by_length(results),
            figures.heat_maps(results, matrices),
            figures.auc_histograms(results),
        ]
    pictures = [picture for picture in (*drawn, *report.pictures) if picture]
    files = {
        "report.html": _page(report, gene_picture, pictures, matrices),
        "metrics.tsv": format_figures(metrics_rows(results)),
        "metrics_mqc.json": format_multiqc(_listed_results(results)),
    }
    if matrices:
        files["matrix.tsv"] = summaries.format_matrices(matrices)
    if report.genes:
        files["genes.tsv"] = format_figures(gene_rows(results))
    return files | {f"{picture.name}.png": picture.png for picture in (gene_picture, *pictures) if picture}
