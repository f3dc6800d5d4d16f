"""The Python calls for what gtf-to-parents and fragment-sampler do."""

import os
from collections.abc import Iterable, Sequence
from typing import cast, get_args

from cdsift.core.errors import UsageError
from cdsift.datasets.labelled_records import Labelled
from cdsift.datasets.parents import DEFAULT_CLASSES, GenomeParents, Protocol
from cdsift.datasets.sampling import (
    DEFAULT_COUNT,
    DEFAULT_LENGTH,
    DEFAULT_SEED,
    draw_fragments,
    draw_whole_segments,
    whole_count,
)
from cdsift.datasets.whole_segments import Frame, WholeRules
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.sequences import read_records


def read_sequences(path: PathLike) -> Labelled:
    """Return all of a FASTA, FASTQ or unaligned BAM file, with the labels that its headers give.

    Raises InputError if the file is damaged or of another kind.
    """
    read = Labelled([], [])
    for records in read_records(path):
        read.labels.extend(map(Label.parse, records.headers))
        read.sequences.extend(records.sequences.texts())
    return read


def as_labelled(source: Labelled | PathLike) -> Labelled:
    """Return a `Labelled` as it is, or read one from a file. Raises UsageError for anything else."""
    if isinstance(source, str | os.PathLike):
        return read_sequences(source)
    if not isinstance(source, Labelled):
        raise UsageError(
            f"expected a Labelled or a labelled FASTA file, not {type(source).__name__}; "
            "label your own sequences with Labelled.of"
        )
    return source


def parents(
    genome: PathLike,
    annotation: PathLike,
    classes: str | Sequence[str] = DEFAULT_CLASSES,
    species: str | None = None,
    protocol: Protocol = "default",
) -> Labelled:
    """Cut an annotated genome into labelled segments, as `gtf-to-parents` does.

    `genome` is a FASTA file and `annotation` a GTF or GFF file. `classes` holds any of coding, noncoding, intron,
    utr5 and utr3, and `species` goes into every label. The default protocol takes each base once; "paper" takes
    every CDS row as it stands.

    Raises InputError if a file cannot be read or the two do not match, and UsageError for an unknown class.
    """
    classes = [classes] if isinstance(classes, str) else classes
    return Labelled.from_records(GenomeParents(genome, annotation, classes, species, protocol))


def fragments(
    source: Labelled | PathLike,
    length: int | Iterable[int] = DEFAULT_LENGTH,
    count: int = DEFAULT_COUNT,
    seed: int = DEFAULT_SEED,
    contiguous: bool = False,
    classes: str | Sequence[str] | None = None,
    min_groups: int = 0,
) -> Labelled:
    """Draw non-overlapping fragments, as `fragment-sampler` does.

    Returns up to `count` for each length and each of `classes` (by default all). With `contiguous`, each lies
    within one segment. A length at which a class has fewer than `min_groups` groups is left out.

    Raises InputError if a class is missing or no fragment fits in it, and UsageError for a length out of range.
    """
    lengths = list(length) if isinstance(length, Iterable) else [length]
    classes = [classes] if isinstance(classes, str) else classes
    drawn = draw_fragments(
        as_labelled(source).records(), lengths, count, seed, contiguous, classes, min_groups
    )
    return Labelled.from_records(drawn.records)


def whole_segments(
    source: Labelled | PathLike,
    count: int | None = None,
    bases: int | None = None,
    min_length: int = WholeRules.min_length,
    frame: Frame | int = WholeRules.frame,
    match_lengths: bool = WholeRules.match_lengths,
    seed: int = DEFAULT_SEED,
    classes: str | Sequence[str] | None = None,
) -> Labelled:
    """Draw whole segments, such as exons and introns, as `fragment-sampler --whole` does.

    Returns up to `count` segments or about `bases` bases for each of `classes` (by default all); with neither,
    as many as `fragments` does. `frame` cuts 0 to 2 bases from coding segments at "random", or none ("keep"), or
    to the phase 0, 1 or 2. `match_lengths` trims segments so that the classes' lengths match;
    without it, a model can tell exons from introns by length alone.

    Raises InputError if a class is missing, or none of its segments passes the rules, and UsageError for an
    unknown `frame`.
    """
    classes = [classes] if isinstance(classes, str) else classes
    if str(frame) not in get_args(Frame):
        raise UsageError(f"the frame must be random, keep, 0, 1 or 2, not {frame!r}")
    rules = WholeRules(whole_count(count, bases), bases, min_length, cast(Frame, str(frame)), match_lengths)
    return Labelled.from_records(
        draw_whole_segments(as_labelled(source).records(), rules, seed, classes).records
    )
