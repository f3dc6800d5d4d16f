from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.datasets.parents import DEFAULT_CLASSES, Protocol, write_parents


@tool(
    "gtf-to-parents", "gtf-to-parents genome.fa.gz annotation.gff3.gz -o parents.fa --species 'S. cerevisiae'"
)
def app(
    genome: Annotated[Path, typer.Argument(metavar="GENOME", help="FASTA, plain or compressed.")],
    annotation: Annotated[
        Path, typer.Argument(metavar="ANNOTATION", help="GFF3, GTF or GFF2, plain or compressed.")
    ],
    output: options.FastaOutput,
    classes: Annotated[
        str,
        typer.Option(metavar="LIST", help="Any of coding, noncoding, intron, utr5 and utr3, with commas."),
    ] = ",".join(DEFAULT_CLASSES),
    species: options.Species = None,
    protocol: Annotated[
        Protocol,
        typer.Option(
            help="default: each base once, and no pseudogenes. paper: every CDS row as it stands, as in "
            "Newcomb and Sayood (2021)."
        ),
    ] = "default",
) -> str:
    """Cut an annotated genome into labelled segments."""
    return write_parents(genome, annotation, output, options.words(classes), species, protocol)
