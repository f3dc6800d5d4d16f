"""The files of bamm-train and bamm-search."""

from collections.abc import Sequence

from cdsift.datasets.labelled_source import LabelledFiles
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.bamm.scheme_search import SearchSettings, search_scheme
from cdsift.papers.bamm.training import train_markov
from cdsift.papers.cross_validation import CrossValidation
from cdsift.papers.labelled import as_examples
from cdsift.papers.training_files import TrainingJob


def write_markov(
    labelled: PathLike, choices: Sequence[SchemeChoice], job: TrainingJob, scheme_files: Sequence[PathLike]
) -> str:
    """Train chains on a labelled FASTA file, and return a summary. No output may replace one of `scheme_files`."""

    def train() -> CrossValidation:
        sequences, examples = as_examples(LabelledFiles([(labelled, None)]), job.classes, labelled)
        return train_markov(sequences, examples, choices, job.plan, job.name, job.threads)

    result = job.run(train, [labelled, *scheme_files])
    shares = result.model.training.settings["untrained_share"]
    worst = max(shares, key=shares.get)
    summary = f"{result.summary}; untrained transitions left out: {shares[worst]:.4%}"
    return f"{summary} at most ({worst})" if len(shares) > 1 else summary


def write_scheme(
    labelled: PathLike,
    output: PathLike,
    settings: SearchSettings,
    classes: Sequence[str] | None = None,
    threads: int = 1,
) -> str:
    """Search for a scheme on a labelled FASTA file, write it, and return a summary."""
    with open_output(output, [labelled]) as stream:
        sequences, examples = as_examples(LabelledFiles([(labelled, None)]), classes, labelled)
        found = search_scheme(sequences, examples, settings, threads)
        stream.write(found.to_yaml())
    return found.summary
