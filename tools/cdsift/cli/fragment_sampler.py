from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core.errors import UsageError
from cdsift.datasets.fragment_files import (
    DEFAULT_COUNT,
    DEFAULT_LENGTH,
    write_fragments,
    write_whole_segments,
)
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.whole_segments import Frame, WholeRules
from cdsift.formats.labelled import CODING, NONCODING


@tool(
    "fragment-sampler",
    "fragment-sampler parents.fa -o fragments.fa --length 100 --count 2000",
    "fragment-sampler --coding cds.fa --noncoding intergenic.fa -o fragments.fa --length 100,1000",
)
def app(
    output: options.FastaOutput,
    parents: Annotated[
        Path | None, typer.Argument(metavar="[PARENTS]", help="Labelled FASTA from gtf-to-parents.")
    ] = None,
    coding: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own coding sequences, on the sense strand.")
    ] = None,
    noncoding: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own non-coding sequences.")
    ] = None,
    length: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BP", help="Fragment length; several with commas.", show_default=str(DEFAULT_LENGTH)
        ),
    ] = None,
    count: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Fragments for each class and length.", show_default=str(DEFAULT_COUNT)
        ),
    ] = None,
    contiguous: Annotated[
        bool, typer.Option("--contiguous", help="Draw each fragment within one segment, not across joins.")
    ] = False,
    whole: Annotated[
        bool, typer.Option("--whole", help="Draw whole segments, such as exons and introns.")
    ] = False,
    bases: Annotated[
        int | None,
        typer.Option(min=1, metavar="BP", help="With --whole: draw up to this many bases a class."),
    ] = None,
    min_length: Annotated[
        int, typer.Option(min=1, metavar="BP", help="With --whole: leave out shorter segments.")
    ] = WholeRules.min_length,
    match_lengths: Annotated[
        bool,
        typer.Option(
            "--match-lengths", help="With --whole: trim segments so that the classes' lengths match."
        ),
    ] = False,
    frame: Annotated[
        Frame,
        typer.Option(
            help="With --whole: cut 0 to 2 bases from coding segments at random, or not at all, or to this phase."
        ),
    ] = WholeRules.frame,
    classes: Annotated[
        str | None, typer.Option(metavar="LIST", help="The classes to draw, with commas.", show_default="all")
    ] = None,
    min_groups: Annotated[
        int,
        typer.Option(
            min=0, metavar="N", help="Leave out a length at which a class has fewer groups, as a sweep must."
        ),
    ] = 0,
    species: options.Species = None,
    seed: options.Seed = 1,
) -> str:
    """Draw non-overlapping labelled fragments from parent sequences."""
    given = [(parents, None), (coding, CODING), (noncoding, NONCODING)]
    source = LabelledFiles([(path, name) for path, name in given if path], species)
    if not parents and not (coding and noncoding):
        raise UsageError("give a parents file, or both --coding and --noncoding")
    if whole:
        if length or contiguous:
            raise UsageError("--whole draws segments at their own lengths; drop --length and --contiguous")
        rules = WholeRules(
            count or (None if bases else DEFAULT_COUNT), bases, min_length, frame, match_lengths
        )
        return write_whole_segments(source, output, rules, seed, options.words(classes))
    if bases or match_lengths or frame != WholeRules.frame:
        raise UsageError("--bases, --match-lengths and --frame need --whole")
    lengths = options.whole_numbers("--length", length) if length else [DEFAULT_LENGTH]
    return write_fragments(
        source, output, lengths, count or DEFAULT_COUNT, seed, contiguous, options.words(classes), min_groups
    )
