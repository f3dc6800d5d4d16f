from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core.errors import UsageError
from cdsift.formats.splitting import DEFAULT_BASES, write_chunks
from cdsift.genes.blocks import BLOCK_BASES


@tool("split", "cdsift split reads.fastq.gz -o chunks", "cdsift split genome.fa --genome -o chunks")
def app(
    sequences: options.SequencesArgument,
    output: options.FolderOutput,
    bases: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="BP", help="Bases a chunk. No record is cut.", show_default=str(DEFAULT_BASES)
        ),
    ] = None,
    genome: Annotated[
        bool,
        typer.Option(
            "--genome", help="Make the chunks in which coding-scan --fit finds the genes of one whole scan."
        ),
    ] = False,
) -> str:
    """Split sequences into FASTA files that separate jobs can score or scan."""
    if genome and bases:
        raise UsageError("--genome sets the size of the chunks; drop --bases")
    return write_chunks(sequences, output, BLOCK_BASES if genome else bases or DEFAULT_BASES, genome)
