"""Train the frame-aware model in memory. `cdsift` exports this call."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cdsift.calling.model import FrameModel
from cdsift.calling.training.genomes import collect_genomes
from cdsift.calling.training.train import FrameSettings, train_frame_model
from cdsift.datasets.calls import as_labelled
from cdsift.datasets.labelled_records import Labelled, LabelledRecord
from cdsift.formats.inputs import PathLike


def _with_species(sources: Sequence[Iterable[LabelledRecord]]) -> Iterator[LabelledRecord]:
    for number, source in enumerate(sources, 1):
        for label, letters in source:
            is_unnamed = not label.species and len(sources) > 1
            yield replace(label, species=f"genome {number}") if is_unnamed else label, letters


def train_on_records(
    sources: Sequence[Iterable[LabelledRecord]], settings: FrameSettings, name: str | None, threads: int
) -> FrameModel:
    """Return a model trained on streams of labelled segments. One that names no species is a species of its own."""
    return train_frame_model(collect_genomes(_with_species(sources), settings.seed), settings, name, threads)


def train_frame(
    parents: Labelled | PathLike | Iterable[Labelled | PathLike],
    examples: int = FrameSettings.examples,
    epochs: int = FrameSettings.epochs,
    seed: int = FrameSettings.seed,
    name: str | None = None,
    threads: int = 1,
) -> FrameModel:
    """Train a frame-aware model, like the bundled one, as `frame-train` does.

    Args:
        parents: The result of `parents` for one genome, or its file, or a list of them. Coding segments need a phase.
        examples: How many sequences to draw from them for each epoch.
        epochs: Rounds of training.
        seed: The same seed gives the same model, with any number of threads.
        name: What score tables call the model.
        threads: For drawing the sequences.

    Returns:
        The model, for `score` and `save_model`.

    Raises:
        InputError: If a species has too little coding or non-coding sequence.
        UsageError: If a setting is out of range.
    """
    genomes = parents if isinstance(parents, Iterable) and not isinstance(parents, str) else [parents]
    settings = FrameSettings(examples, epochs, seed)
    return train_on_records([as_labelled(genome).records() for genome in genomes], settings, name, threads)
