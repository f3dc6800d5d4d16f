"""frame-train: read labelled FASTA, train as `calls.train_frame` does, and write the model."""

from collections.abc import Sequence

from cdsift.calling.training.calls import train_on_records
from cdsift.calling.training.train import FrameSettings
from cdsift.core.wording import counted
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.models.registry import format_model


def write_frame_model(
    paths: Sequence[PathLike],
    output: PathLike,
    settings: FrameSettings,
    name: str | None = None,
    threads: int = 1,
) -> str:
    """Write a model trained on the files in `paths`, and return a one-line summary.

    Raises InputError if they are damaged, or hold too little of a class.
    """
    with open_output(output, paths) as stream:
        model = train_on_records([LabelledFiles([(path, None)]) for path in paths], settings, name, threads)
        stream.write(format_model(model))
    coding, noncoding = model.training.counts
    genomes = counted(len(model.training.species) or 1, "genome")
    return f"{model.name} on {coding:,} coding and {noncoding:,} noncoding windows of {genomes}"
