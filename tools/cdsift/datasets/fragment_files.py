"""fragment-sampler from files to a file: read, draw and write."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.sampling import (
    DEFAULT_COUNT,
    DEFAULT_LENGTH,
    DEFAULT_SEED,
    Drawn,
    draw_fragments,
    draw_whole_segments,
)
from cdsift.datasets.whole_segments import WholeRules
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.labelled import write_record
from cdsift.formats.outputs import open_output

__all__ = ["DEFAULT_COUNT", "DEFAULT_LENGTH", "write_drawn", "write_fragments", "write_whole_segments"]


def write_drawn(source: LabelledFiles, output: PathLike, draw: Callable[[LabelledFiles], Drawn]) -> str:
    """Write what `draw` takes from the source as labelled FASTA, and return the summary."""
    with ExitStack() as stack:
        stream = stack.enter_context(open_output(output, [path for path, _ in source.files]))
        # The samplers read their parents twice, which a pipe does not allow.
        files = [(stack.enter_context(rereadable(path)), class_name) for path, class_name in source.files]
        drawn = draw(LabelledFiles(files, source.species))
        for label, letters in drawn.records:
            write_record(stream, label, letters)
    return drawn.summary


def write_fragments(
    source: LabelledFiles,
    output: PathLike,
    lengths: Sequence[int] = (DEFAULT_LENGTH,),
    count: int = DEFAULT_COUNT,
    seed: int = DEFAULT_SEED,
    contiguous: bool = False,
    classes: Sequence[str] | None = None,
    min_groups: int = 0,
) -> str:
    """Write the result of `draw_fragments`, and return the summary."""
    path, _ = source.files[0]
    return write_drawn(
        source,
        output,
        lambda parents: draw_fragments(parents, lengths, count, seed, contiguous, classes, min_groups, path),
    )


def write_whole_segments(
    source: LabelledFiles,
    output: PathLike,
    rules: WholeRules,
    seed: int = DEFAULT_SEED,
    classes: Sequence[str] | None = None,
) -> str:
    """Write the result of `draw_whole_segments`, and return the summary."""
    path, _ = source.files[0]
    return write_drawn(
        source, output, lambda parents: draw_whole_segments(parents, rules, seed, classes, path)
    )
