"""roc-report."""

from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.evaluation import DEFAULT_TITLE


@tool(
    "roc-report",
    "roc-report cv.tsv -o report --profiles profiles.tsv",
    "roc-report ours.gff3 prodigal.gff -o report --genome genome.fa --annotation genes.gff3",
)
def app(
    tables: Annotated[
        list[Path],
        typer.Argument(
            metavar="SCORES...",
            help="Score tables from cdsift, or any table with label and score columns. With --genome, scans: "
            "BED, bedGraph, or any gene finder's GFF3 or GTF.",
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
        typer.Option(
            metavar="FILE",
            help="With --annotation: judge scans of this genome base by base, and GFF3 or GTF gene by gene too.",
        ),
    ] = None,
    annotation: Annotated[Path | None, typer.Option(metavar="FILE", help="The genome's GTF or GFF3.")] = None,
    threshold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCORE|auto",
            help="Scores above this count as positive calls. By default, 0.5 for probabilities, 0 for scores "
            "of both signs, and none for others. "
            "Given once, it goes to other programs' tables, or to cdsift's if there are no others. "
            "Or give it for each table in turn.",
        ),
    ] = None,
    classes: options.ClassPair = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="A name for each table in turn, used if it does not name its model."
        ),
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The report's title.")] = DEFAULT_TITLE,
) -> str:
    """Measure the accuracy of scores, scans or gene finders, and write tables, figures and an HTML report."""
    # matplotlib would make --help slow.
    from cdsift.evaluation.reporting import summarise
    from cdsift.papers.report import write_report

    report = write_report(
        tables,
        output,
        names=name or (),
        threshold=threshold or (),
        classes=options.words(classes),
        profiles=profiles or (),
        genome=genome,
        annotation=annotation,
        title=title,
    )
    return " ".join([summarise(report, output) + ("." if report.notes else ""), *report.notes])
