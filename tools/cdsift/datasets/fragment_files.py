"""fragment-sampler from files to a file: read, draw and write."""

from collections.abc import Callable
from contextlib import ExitStack

from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.datasets.sampling import Drawn
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.labelled import write_record
from cdsift.formats.outputs import open_output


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
