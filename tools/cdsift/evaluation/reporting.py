"""From score tables or scans to results, and from a report to its folder."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.evaluation.report import Report, render
from cdsift.evaluation.results import Result, reconcile
from cdsift.evaluation.scans import Scan, judge_scans, read_scan
from cdsift.evaluation.score_tables import ScoreTable, describe_alike
from cdsift.evaluation.summaries import grouped, median
from cdsift.evaluation.thresholds import assign_thresholds
from cdsift.formats.inputs import PathLike
from cdsift.formats.output_folder import OutputFolder


def judge_tables(
    tables: Sequence[ScoreTable], thresholds: Sequence[float | None]
) -> tuple[list[Result], list[str]]:
    """Return the results of score tables, and notes for the reader. `assign_thresholds` explains `thresholds`."""
    tables, notes = describe_alike(tables)
    results = []
    for table, threshold in zip(
        tables, assign_thresholds(thresholds, [table.scale for table in tables]), strict=True
    ):
        own = table.results(threshold)
        if all(result.metrics.sensitivity == 1 and result.metrics.specificity == 0 for result in own):
            notes.append(
                f"Every score of {table.name} is above its threshold; choose another with --threshold."
            )
        results += own
    return reconcile(results), notes


def threshold_notes(results: Sequence[Result]) -> list[str]:
    """Return a note for each model whose scores have no natural threshold, and were given none."""
    uncut = [result for result in results if math.isnan(result.metrics.mcc)]
    return [
        f"The scores of {name} have no natural threshold, so their sensitivity, specificity and MCC are NA; "
        f"set one with --threshold (the suggested cut-off is {median(own, 'cutoff'):.4g})."
        for name, own in grouped(uncut, lambda result: result.name).items()
    ]


def judge_scan_files(
    files: Sequence[tuple[PathLike, str]],
    genome: PathLike,
    annotation: PathLike,
    thresholds: Sequence[float | None],
) -> list[Result]:
    """Return the results of BED, bedGraph, GFF3 and GTF files, each given with its name."""
    scans = [read_scan(path, name) for path, name in files]
    assigned = assign_thresholds(thresholds, [scan.scale for scan in scans])
    judge_scans(scans, read_annotated_genes(genome, annotation))
    return reconcile(map(Scan.result, scans, assigned))


def report_folder(folder: Path, inputs: Sequence[PathLike]) -> OutputFolder:
    """Return a report's folder, ready to write to.

    Raises UsageError if it cannot be written, or a file of the user's is in the way. It opens no file, so
    call it before slow work too.
    """
    return OutputFolder(folder, "report", inputs, expected=["report.html", "metrics.tsv", "roc.png"])


def write_report_files(
    report: Report, folder: Path, inputs: Sequence[PathLike], others: Mapping[str, bytes] = {}
) -> str:
    """Write the report, and `others` by name, in place of an earlier run's files. Returns `summarise`'s line."""
    with report_folder(folder, inputs) as outputs:
        for name, content in {**render(report), **others}.items():
            outputs.write(folder / name, content)
    return summarise(report, folder)


def summarise(report: Report, folder: Path) -> str:
    """Return a report's main figures in one line."""
    results = report.results
    fair = [result for result in results if not result.is_possibly_training]
    summed_up = fair or results
    line = f"AUC {median(summed_up, 'auc'):.3f}"
    if with_mcc := [result for result in summed_up if not math.isnan(result.metrics.mcc)]:
        line += f", MCC {median(with_mcc, 'mcc'):.3f}"
    if len(summed_up) > 1:
        line = f"{len(summed_up):,} results, median {line}"
    if not fair:
        line += ", possibly on the training data"
    elif len(fair) < len(results):
        line += f", and {len(results) - len(fair):,} more possibly on the training data"
    if report.genes:
        best, accuracy = max(report.genes.items(), key=lambda finder: finder[1].gene.f1)
        scores = ", ".join(f"{level} F1 {matches.f1:.3f}" for level, matches in accuracy.levels.items())
        line += f"; {scores}" + (f" for {best}, the best" if len(report.genes) > 1 else "")
    return f"{line}; see {folder / 'report.html'}"
