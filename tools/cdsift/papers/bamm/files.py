"""bamm-train and bamm-search."""

from collections.abc import Sequence

from cdsift.datasets.labelled_sequences import read_labelled
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import open_output
from cdsift.formats.scheme_file import SchemeFile, format_scheme_file, require_scheme_name
from cdsift.models.interface import CrossValidation
from cdsift.papers.bamm.model import train_markov
from cdsift.papers.bamm.scheme_choices import SchemeChoice
from cdsift.papers.bamm.scheme_search import SearchSettings, search_scheme
from cdsift.papers.bamm.schemes import Scheme
from cdsift.papers.training import TrainingJob


def write_markov(
    labelled: PathLike, choices: Sequence[SchemeChoice], job: TrainingJob, others: Sequence[PathLike] = ()
) -> str:
    """`others` are further inputs, which the outputs must not replace."""

    def train() -> CrossValidation:
        return train_markov(*read_labelled(labelled, job.classes), choices, job.plan, job.name, job.threads)

    summary, result = job.run(train, [labelled, *others])
    shares = result.model.training.settings["untrained_share"]
    worst = max(shares, key=shares.get)
    return f"{summary}; untrained transitions left out: {shares[worst]:.4%}" + (
        f" at most ({worst})" if len(shares) > 1 else ""
    )


def write_scheme(
    labelled: PathLike,
    output: PathLike,
    settings: SearchSettings,
    classes: Sequence[str] | None = None,
    name: str | None = None,
    threads: int = 1,
) -> str:
    name = name or f"ba{settings.level}_custom"
    require_scheme_name(name)
    with open_output(output, [labelled]) as stream:
        sequences, examples = read_labelled(labelled, classes)
        found = search_scheme(sequences, examples, settings, threads)
        ones = Scheme.from_bits(name, settings.level, found.bits > 0).ones()
        outcome = f"M {found.m_value:.4f} on validation data, after trying {found.tried:,} schemes"
        outcome += "; the time budget ran out" if found.ran_out_of_time else ""
        comments = [
            f"bamm-search --level {settings.level} --order {settings.order} --method {settings.chosen_method} "
            f"--restarts {settings.restarts} --seed {settings.seed}",
            f"{' against '.join(examples.classes)}, {len(sequences):,} sequences, {examples.lengths.sum():,} bp",
            outcome,
        ]
        stream.write(format_scheme_file(SchemeFile(settings.level, tuple(ones), name), comments))
    return outcome
