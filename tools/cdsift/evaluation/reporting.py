"""roc-report."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from pathlib import Path

from cdsift.datasets.parents import labelled_sequences
from cdsift.evaluation.report import OPTIONAL_FILES, Report, render
from cdsift.evaluation.results import read_results, reconcile
from cdsift.evaluation.scans import judge_scans
from cdsift.evaluation.summaries import median
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import Outputs, require_folder
from cdsift.papers.ami.centroids import read_centroids


def write_report_files(
    report: Report, folder: Path, inputs: Sequence[PathLike], others: Mapping[str, bytes] = {}
) -> str:
    files = {**render(report), **others}
    with Outputs(inputs) as outputs:
        for name, content in files.items():
            outputs.write(folder / name, content)
        for name in OPTIONAL_FILES:
            if name not in files:  # an earlier report's figure would pass for this one's
                outputs.remove(folder / name)
    auc = median(report.results, "auc")
    count = len(report.results)
    figures = f"AUC {auc:.3f}, MCC {median(report.results, 'mcc'):.3f}"
    return (
        figures if count == 1 else f"{count:,} results, median {figures}"
    ) + f"; see {folder / 'report.html'}"


def write_report(
    tables: Sequence[PathLike],
    folder: Path,
    title: str,
    profiles: Sequence[PathLike] = (),
    classes: Sequence[str] | None = None,
    threshold: float = 0.0,
    names: Sequence[str] = (),
    reference: tuple[PathLike, PathLike] | None = None,
) -> str:
    """`names` go with the tables in order, for tables that do not name their model.

    With a `reference` genome and annotation, the tables are scans, as BED or bedGraph.
    """
    require_folder(folder)
    named = [
        (path, name or Path(str(path)).stem)
        for path, name in zip(tables, chain(names, repeat("")), strict=False)
    ]
    if reference:
        results = judge_scans(named, labelled_sequences(*reference), threshold)
    else:
        results = [one for path, name in named for one in read_results(path, classes, threshold, name)]
    centroids = [one for path in profiles for one in read_centroids(path)]
    return write_report_files(
        Report(reconcile(results), title, threshold, centroids),
        folder,
        [*tables, *profiles, *(reference or ())],
    )
