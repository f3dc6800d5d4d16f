"""roc-report. It stands here, above `evaluation`, because it also draws the figures of AMI profiles."""

import os
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from cdsift.core.errors import UsageError
from cdsift.evaluation import DEFAULT_TITLE
from cdsift.evaluation.report import Report
from cdsift.evaluation.reporting import (
    judge_scan_files,
    judge_tables,
    report_folder,
    threshold_notes,
    write_report_files,
)
from cdsift.evaluation.score_tables import dataframe_score_table, read_score_table
from cdsift.evaluation.thresholds import Threshold, parse_threshold
from cdsift.formats.inputs import PathLike, text_of
from cdsift.papers.ami.centroids import read_centroids
from cdsift.papers.ami.figures import ami_pictures

if TYPE_CHECKING:
    import pandas

    from cdsift.papers.cross_validation import CrossValidation

Source: TypeAlias = "PathLike | pandas.DataFrame | CrossValidation"


def _file_or_dataframe(source: Any) -> Any:
    if hasattr(source, "to_dataframe"):
        return source.to_dataframe()
    if isinstance(source, str | os.PathLike) or hasattr(source, "columns"):
        return source
    raise UsageError(
        f"each table must be a file, a DataFrame or a training result, not {type(source).__name__}"
    )


def _names(sources: Sequence[Source], given: Sequence[str]) -> list[str]:
    defaults = [
        Path(text_of(source)).stem if isinstance(source, str | os.PathLike) else f"table{number}"
        for number, source in enumerate(sources, 1)
    ]
    return [name or default for default, name in zip_longest(defaults, given[: len(sources)])]


def write_report(
    tables: "Source | Sequence[Source]",
    folder: PathLike,
    *,
    names: str | Sequence[str] = (),
    threshold: Threshold | Sequence[Threshold] = None,
    classes: Sequence[str] | None = None,
    profiles: PathLike | Sequence[PathLike] = (),
    genome: PathLike | None = None,
    annotation: PathLike | None = None,
    title: str = DEFAULT_TITLE,
) -> Report:
    """Measure accuracy, and write the tables, figures and HTML page of `roc-report` to a folder.

    Args:
        tables: Score tables, as files or DataFrames with `label` and `score` columns, or training results.
            With `genome` and `annotation`, files of scans instead: BED, bedGraph, GFF3 or GTF.
        folder: Where to write. An earlier report there is replaced, and other files are kept.
        names: A name for each table in turn, used if it does not name its model.
        threshold: Scores above it are positive calls. By default it is 0.5 for probabilities, 0 for scores
            of both signs, and none for others. One number goes to other programs' tables, or to cdsift's if
            there are no others. A list has a number, or None, for each table.
        classes: The positive and the negative class, if the tables have more than two.
        profiles: Tables from `profile-eami`, whose class centroids are drawn.
        genome: The FASTA file that was scanned.
        annotation: Its GTF or GFF3.
        title: The page's title.

    Returns:
        The report. Its `to_dataframe()` has the rows of metrics.tsv, and its `genes` each gene finder's accuracy.

    Raises:
        InputError: A file is damaged, lacks a column or a class, or is of another genome.
        UsageError: The arguments contradict each other, or a file of the user's would be overwritten.
    """
    listed = tables if isinstance(tables, list | tuple) else [tables]
    sources = [_file_or_dataframe(source) for source in listed]
    profiles = [profiles] if isinstance(profiles, str | os.PathLike) else profiles
    names = [names] if isinstance(names, str) else names
    given: Any = threshold if isinstance(threshold, list | tuple) else [threshold]
    thresholds = list(map(parse_threshold, given))
    if not sources:
        raise UsageError("a report needs at least one table")
    if bool(genome) != bool(annotation):
        raise UsageError("--genome and --annotation go together")
    inputs = [
        path for path in (*sources, *profiles, genome, annotation) if isinstance(path, str | os.PathLike)
    ]
    report_folder(Path(folder), inputs)

    named = list(zip(sources, _names(sources, names), strict=True))
    notes: list[str] = []
    if genome and annotation:
        if not all(isinstance(source, str | os.PathLike) for source in sources):
            raise UsageError("scans must be files: BED, bedGraph, GFF3 or GTF")
        results = judge_scan_files(named, genome, annotation, thresholds)
    else:
        score_tables = [
            read_score_table(source, name, classes)
            if isinstance(source, str | os.PathLike)
            else dataframe_score_table(source, name, classes)
            for source, name in named
        ]
        results, notes = judge_tables(score_tables, thresholds)
    notes += threshold_notes(results)
    centroids = [one for path in profiles for one in read_centroids(path)]
    report = Report(results, title, pictures=ami_pictures(results, centroids), notes=notes)
    write_report_files(report, Path(folder), inputs)
    return report
