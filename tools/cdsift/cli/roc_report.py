from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core.errors import UsageError


@tool(
    "roc-report",
    "roc-report cv.tsv -o report --profiles profiles.tsv",
    "roc-report coding.bed -o report --genome genome.fa --annotation genes.gff3",
)
def app(
    tables: Annotated[
        list[Path],
        typer.Argument(
            metavar="SCORES...",
            help="Score tables from cdsift, or any table with label and score columns; or scans, as BED or bedGraph.",
        ),
    ],
    output: options.FolderOutput,
    profiles: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="A table from profile-eami, to draw its class centroids. Repeatable."
        ),
    ] = None,
    genome: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --annotation: judge scans of this genome base by base."),
    ] = None,
    annotation: Annotated[Path | None, typer.Option(metavar="FILE", help="The genome's GTF or GFF3.")] = None,
    threshold: Annotated[
        float, typer.Option(metavar="SCORE", help="Scores above this count as positive calls.")
    ] = 0.0,
    classes: options.ClassPair = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="A name for each table in turn, used if it does not name its model."
        ),
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The report's title.")] = "cdsift report",
) -> str:
    """Measure accuracy from labelled scores, and write tables, figures and an HTML report."""
    from cdsift.evaluation.reporting import write_report  # matplotlib would make --help slow

    if bool(genome) != bool(annotation):
        raise UsageError("--genome and --annotation go together")
    reference = (genome, annotation) if genome and annotation else None
    return write_report(
        tables, output, title, profiles or (), options.words(classes), threshold, name or (), reference
    )
