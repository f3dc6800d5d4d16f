"""frame-train."""

from collections.abc import Iterator, Sequence

from cdsift.calling.training.genomes import collect_genomes
from cdsift.calling.training.train import FrameSettings, train_frame_model
from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError
from cdsift.core.wording import counted
from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.outputs import open_output
from cdsift.models.interface import require_model_name
from cdsift.models.registry import format_model


def _records(paths: Sequence[PathLike]) -> Iterator[tuple[Label, Bytes]]:
    for number, path in enumerate(paths, 1):
        for label, letters in LabelledFiles([(path, None)]):
            if not label.species and len(paths) > 1:
                label.species = f"genome {number}"
            yield label, letters


def write_frame_model(
    paths: Sequence[PathLike],
    output: PathLike,
    settings: FrameSettings,
    name: str | None = None,
    threads: int = 1,
) -> str:
    require_model_name(name)
    with open_output(output, paths) as stream:
        genomes = collect_genomes(_records(paths), settings.seed)
        for genome in genomes:
            for what, own in (
                ("coding segments with a phase", genome.coding),
                ("non-coding segments", genome.noncoding),
            ):
                if not len(own.letters):
                    raise InputError(
                        f"{genome.species or paths[0]} has no {what}; make the parents with gtf-to-parents' defaults"
                    )
        model = train_frame_model(genomes, settings, name, threads)
        stream.write(format_model(model))
    coding, noncoding = model.training.counts
    return f"{model.name} on {coding:,} coding and {noncoding:,} noncoding windows of {counted(len(genomes), 'genome')}"
