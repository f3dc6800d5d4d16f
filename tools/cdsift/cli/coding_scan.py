from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.genes.scanner import ScanSettings
from cdsift.genes.scanning import ScanOutputs, write_scan


@tool(
    "coding-scan",
    "coding-scan genome.fa --regions coding.bed",
    "coding-scan genome.fa --regions coding.bed --track score.bedgraph --plot locus.png --locus chr1:5000-25000",
)
def app(
    genome: Annotated[
        Path, typer.Argument(metavar="GENOME", help="FASTA, plain or compressed; - for standard input.")
    ],
    regions: Annotated[
        Path, typer.Option(metavar="FILE", help="The BED file to write; - for standard output.")
    ],
    gff: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the regions as GFF3.")] = None,
    track: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the windows' scores as bedGraph.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw one locus as PNG.")] = None,
    locus: Annotated[
        str | None,
        typer.Option(metavar="NAME:START-END", help="The locus to draw.", show_default="the first 20 kb"),
    ] = None,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A model file.", show_default="the bundled model")
    ] = None,
    no_adapt: Annotated[
        bool, typer.Option("--no-adapt", help="Do not fit a frame-aware scan to the genome first.")
    ] = False,
    window: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_WINDOW,
            metavar="BP",
            help="The sliding window, for the track and for other kinds of model.",
            show_default="the training length",
        ),
    ] = None,
    step: Annotated[
        int | None,
        typer.Option(min=1, max=limits.MAX_WINDOW, metavar="BP", help="How far the window moves each time."),
    ] = None,
    strand: options.Strands = "both",
    threads: options.Threads = 1,
) -> str:
    """Locate coding regions along long sequences."""
    settings = ScanSettings(not no_adapt, window, step, strand, threads)
    return write_scan(genome, ScanOutputs(regions, gff, track, plot, locus), model, settings)
