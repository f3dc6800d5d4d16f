from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cdsift.cli import options
from cdsift.cli.tool import tool
from cdsift.core.errors import UsageError
from cdsift.datasets.fragment_files import write_drawn
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.sampling import (
    DEFAULT_COUNT,
    DEFAULT_LENGTH,
    DEFAULT_SEED,
    draw_fragments,
    draw_whole_segments,
    whole_count,
)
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
            "--match-lengths/--no-match-lengths",
            help="With --whole: trim segments so that the classes' lengths match, or a model learns length. "
            "Shepard et al. (2012) did not.",
        ),
    ] = WholeRules.match_lengths,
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
    seed: options.Seed = DEFAULT_SEED,
) -> str:
    """Draw non-overlapping labelled fragments from parent sequences."""
    if not parents and not (coding and noncoding):
        raise UsageError("give a parents file, or both --coding and --noncoding")
    given = [(parents, None), (coding, CODING), (noncoding, NONCODING)]
    source = LabelledFiles([(path, class_name) for path, class_name in given if path], species)
    wanted = options.words(classes)
    if whole:
        if length or contiguous:
            raise UsageError("--whole draws segments at their own lengths; drop --length and --contiguous")
        rules = WholeRules(whole_count(count, bases), bases, min_length, frame, match_lengths)
        draw = partial(draw_whole_segments, rules=rules)
    else:
        if bases or not match_lengths or frame != WholeRules.frame:
            raise UsageError("--bases, --no-match-lengths and --frame need --whole")
        draw = partial(
            draw_fragments,
            lengths=options.whole_numbers("--length", length) if length else [DEFAULT_LENGTH],
            count=count or DEFAULT_COUNT,
            contiguous=contiguous,
            min_groups=min_groups,
        )
    return write_drawn(source, output, partial(draw, seed=seed, classes=wanted, source=parents or coding))
