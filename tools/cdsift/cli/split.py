from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.formats.splitting import DEFAULT_BASES, write_chunks


@tool("split", "cdsift split reads.fastq.gz -o chunks")
def app(
    sequences: options.SequencesArgument,
    output: options.FolderOutput,
    bases: Annotated[
        int, typer.Option(min=1, metavar="BP", help="Bases a chunk. No record is cut.")
    ] = DEFAULT_BASES,
) -> str:
    """Split sequences into FASTA files that separate jobs can score."""
    return write_chunks(sequences, output, bases)
