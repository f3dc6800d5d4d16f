from pathlib import Path
from typing import Annotated, Any

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core import limits
from cdsift.core.genetic_code import GeneticCode
from cdsift.genes.settings import GeneFinderSettings, OrganismChoice


def _file(help_text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar="FILE", help=help_text, show_default=False)


@tool(
    "coding-scan",
    "coding-scan genome.fa -o genes.gff3 --proteins proteins.faa",
    "coding-scan genome.fa --regions coding.bed --track score.bedgraph --plot locus.png --locus chr1:5000-25000",
)
def app(
    genome: Annotated[
        Path,
        typer.Argument(metavar="GENOME", help="FASTA, or long reads as FASTQ or BAM; - for standard input."),
    ],
    gff: Annotated[
        Path | None, _file("Write the genes as GFF3; - for standard output.", "-o", "--output", "--gff")
    ] = None,
    proteins: Annotated[Path | None, _file("Write their proteins as FASTA.")] = None,
    cds: Annotated[Path | None, _file("Write their coding sequences as FASTA.")] = None,
    regions: Annotated[Path | None, _file("Write their coding segments as BED.")] = None,
    organism: Annotated[
        OrganismChoice,
        typer.Option(help="prokaryote looks for genes with no introns. auto decides for each contig."),
    ] = GeneFinderSettings.organism,
    genetic_code: Annotated[
        str,
        typer.Option(metavar="auto|N", help="The number of an NCBI table. auto infers it for each contig."),
    ] = "auto",
    circular: Annotated[
        bool,
        typer.Option(
            "--circular", help="Take every sequence for circular, even if its header does not say so."
        ),
    ] = False,
    track: Annotated[Path | None, _file("Write the scores of sliding windows as bedGraph.")] = None,
    plot: Annotated[Path | None, _file("Draw one locus, as PNG, SVG or PDF.")] = None,
    locus: Annotated[
        str | None,
        typer.Option(metavar="NAME:START-END", help="The locus to draw.", show_default="the first 20 kb"),
    ] = None,
    annotation: Annotated[
        Path | None, _file("A GFF3 or GTF file, whose genes are drawn beside those found.")
    ] = None,
    model: Annotated[
        Path | None, _file("Slide this model's windows along, to find regions in place of genes.")
    ] = None,
    no_adapt: Annotated[
        bool,
        typer.Option(
            "--no-adapt", help="Do not fit to the genome, so that no contig's genes depend on another."
        ),
    ] = False,
    write_fit: Annotated[
        Path | None, _file("Write what was learned of a eukaryote, for jobs that share its scan.")
    ] = None,
    fit: Annotated[Path | None, _file("Use this file from --write-fit, and do not fit again.")] = None,
    window: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=limits.MAX_WINDOW,
            metavar="BP",
            help="The sliding window, for the track and for --model.",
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
    """Find the genes and proteins of a genome, a metagenome or any other assembly."""
    from cdsift.genes.scanning import ScanFiles, ScanJob, write_scan  # numba would make --help slow

    code = None if genetic_code == "auto" else GeneticCode.numbered(genetic_code)
    settings = GeneFinderSettings(organism, code, circular, not no_adapt, strand, threads)
    files = ScanFiles(gff, regions, proteins, cds, track, plot, write_fit)
    return write_scan(ScanJob(genome, files, settings, fit, model, window, step, locus, annotation))
