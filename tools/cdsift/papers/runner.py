"""Run the experiment that a YAML file describes, and record how its results were made."""

import hashlib
import json
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cdsift.core.errors import InputError
from cdsift.core.wording import counted
from cdsift.evaluation.report import Report
from cdsift.evaluation.reporting import report_folder, summarise, write_report_files
from cdsift.evaluation.results import reconcile
from cdsift.formats.inputs import PathLike
from cdsift.formats.settings_file import build, read_mapping
from cdsift.papers import comparison
from cdsift.papers.ami import experiments as ami_profiles
from cdsift.papers.ami.figures import ami_pictures
from cdsift.papers.ar import experiments as ar_mixtures
from cdsift.papers.bamm import experiments as bamm
from cdsift.papers.experiment import Experiment
from cdsift.version import __version__

if TYPE_CHECKING:
    import pandas as pd

EXPERIMENTS: dict[str, type[Experiment]] = {
    one.name: one
    for one in (
        ami_profiles.WithinSpecies,
        ami_profiles.LengthSweep,
        ami_profiles.LagSweep,
        ami_profiles.CrossSpecies,
        bamm.BammStack,
        bamm.BammSchemes,
        bamm.BammOrders,
        bamm.BammBestK,
        bamm.BammFrames,
        bamm.BammUtrs,
        ar_mixtures.ArMixtures,
        comparison.Comparison,
    )
}


def experiment_of(settings: dict[str, Any], source: PathLike) -> Experiment:
    """Return the experiment that the settings describe. Relative paths start from the folder of `source`.

    Raises InputError for an unknown, missing or unfit setting.
    """
    name = settings.get("experiment")
    kind = EXPERIMENTS.get(name.lower().replace("_", "-")) if isinstance(name, str) else None
    if kind is None:
        raise InputError(f"the setting 'experiment' must be one of {', '.join(EXPERIMENTS)}", source)
    return build(kind, {key: value for key, value in settings.items() if key != "experiment"}, source)


def read_experiment(path: PathLike) -> Experiment:
    """Return the experiment that a YAML file describes. Raises InputError if it describes none."""
    return experiment_of(read_mapping(path), path)


@dataclass(frozen=True)
class ExperimentResults:
    """What an experiment found."""

    report: Report
    files: dict[str, bytes]
    """The models, provenance.json and the like, under their names in the output folder."""

    def to_dataframe(self) -> "pd.DataFrame":
        """Return the rows of metrics.tsv. This needs pandas."""
        return self.report.to_dataframe()


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _as_text(setting: object) -> str:
    if isinstance(setting, tuple):
        return ", ".join(map(_as_text, setting))
    if isinstance(setting, Path):
        return setting.name
    if isinstance(setting, bool):
        return str(setting).lower()
    return str(setting)


def _results(
    experiment: Experiment, inputs: list[Path], threads: int, source: Path | None
) -> ExperimentResults:
    libraries = {name: version(name) for name in ("numpy", "scikit-learn", "scipy")}
    versions = {"cdsift": __version__, "python": platform.python_version(), **libraries}
    checksums = {str(file): _sha256(file) for file in inputs}
    outcome = experiment.run(threads)
    if not outcome.results:
        raise InputError(" ".join(["there are no results.", *outcome.notes[:3]]), source)

    settings = experiment.settings
    provenance = {"settings": settings, "versions": versions, "sha256": checksums, "notes": outcome.notes}
    outcome.files["provenance.json"] = json.dumps(provenance, indent=1, default=str).encode() + b"\n"
    facts = {
        "Settings": "; ".join(
            f"{key}: {_as_text(value)}" for key, value in settings.items() if key != "title"
        ),
        "Versions": ", ".join(f"{name} {number}" for name, number in versions.items()),
        "Inputs": "provenance.json has each file's SHA-256.",
    }
    results = reconcile(outcome.results)
    pictures = ami_pictures(results, outcome.centroids)
    report = Report(results, experiment.title, pictures=pictures, notes=outcome.notes, facts=facts)
    return ExperimentResults(report, outcome.files)


def run(
    experiment: Experiment, folder: Path | None, threads: int, source: Path | None = None
) -> ExperimentResults:
    """Run an experiment that was read from `source`. Its files take the place of an earlier run's in `folder`."""
    inputs = [source, *experiment.inputs()] if source else experiment.inputs()
    if folder is None:
        return _results(experiment, inputs, threads, source)
    report_folder(folder, inputs)  # a folder that will not do is refused before the work
    results = _results(experiment, inputs, threads, source)
    write_report_files(results.report, folder, inputs, results.files)
    return results


def run_experiment(path: Path, folder: Path, threads: int = 1) -> str:
    """Run the experiment of a YAML file into a folder, and return a summary."""
    report = run(read_experiment(path), folder, threads, path).report
    summary = summarise(report, folder)
    return f"{counted(len(report.notes), 'note')} in the report; {summary}" if report.notes else summary
