"""Arguments and options that mean the same in every tool."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cdsift.core import limits
from cdsift.core.dna import Strand
from cdsift.core.errors import UsageError


def output(help_text: str, metavar: str = "FILE") -> Any:
    """The option -o."""
    return typer.Option("-o", "--output", metavar=metavar, help=help_text, show_default=False)


SequencesArgument = Annotated[
    Path,
    typer.Argument(
        metavar="SEQUENCES", help="FASTA, FASTQ or unaligned BAM, plain or compressed; - for standard input."
    ),
]
LabelledArgument = Annotated[
    Path, typer.Argument(metavar="LABELLED", help="Labelled FASTA from fragment-sampler.")
]
TablesArgument = Annotated[
    list[Path], typer.Argument(metavar="TABLE...", help="Labelled feature tables. Several are joined on id.")
]
BaseModels = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE", help="The bamm-train model behind a table. Not needed if it is in the table's folder."
    ),
]
TableOutput = Annotated[Path, output("The table to write; - for standard output.")]
FastaOutput = Annotated[Path, output("The labelled FASTA file to write; - for standard output.")]
ModelOutput = Annotated[Path, output("The model file to write.")]
FolderOutput = Annotated[Path, output("The folder to write to.", "DIR")]

Strands = Annotated[
    Strand, typer.Option(help="Use forward only if the sequences are known to be on the sense strand.")
]
Threads = Annotated[int, typer.Option(min=1, max=limits.MAX_THREADS, metavar="N", help="Cores to use.")]
Seed = Annotated[
    int, typer.Option(min=0, max=limits.MAX_SEED, metavar="N", help="Seed for the random choices.")
]
Folds = Annotated[int, typer.Option(min=2, max=limits.MAX_FOLDS, metavar="N", help="Cross-validation folds.")]
Species = Annotated[str | None, typer.Option(metavar="NAME", help="The species, which labels every record.")]
ModelName = Annotated[
    str | None, typer.Option(metavar="TEXT", help="What reports call the model. By default, its method.")
]
CrossValidationScores = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also write each example's out-of-fold score to this table."),
]
ClassPair = Annotated[
    str | None,
    typer.Option(
        metavar="POSITIVE,NEGATIVE", help="The two classes to set against each other, if there are more."
    ),
]


def words(text: str | None) -> list[str]:
    """The items of a comma-separated list."""
    return [word.strip() for word in (text or "").split(",") if word.strip()]


def whole_numbers(option: str, texts: list[str]) -> list[int]:
    """The numbers given by repeating an option, by commas, or both. Raises UsageError for anything else."""
    found = [word for text in texts for word in words(text)]
    if not found or not all(word.isdecimal() and len(word) < 18 for word in found):
        raise UsageError(f"{option} takes whole numbers, not {', '.join(texts)!r}")
    return [int(word) for word in found]
