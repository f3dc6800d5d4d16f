"""Run the experiment that a YAML file describes, and record how its results were made."""

import hashlib
import json
import platform
import tempfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from cdsift.core.errors import InputError
from cdsift.evaluation.report import Report
from cdsift.evaluation.reporting import write_report_files
from cdsift.evaluation.results import reconcile
from cdsift.formats.outputs import require_folder
from cdsift.formats.settings_file import build, read_mapping
from cdsift.papers import comparison
from cdsift.papers.ami import experiments as ami_profiles
from cdsift.papers.ar import experiments as ar_mixtures
from cdsift.papers.bamm import experiments as bamm
from cdsift.papers.experiment import Bench, Experiment
from cdsift.version import __version__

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


def read_experiment(path: Path) -> Experiment:
    mapping = read_mapping(path)
    name = mapping.pop("experiment", None)
    kind = EXPERIMENTS.get(name.lower().replace("_", "-")) if isinstance(name, str) else None
    if kind is None:
        raise InputError(f"the setting 'experiment' must be one of {', '.join(EXPERIMENTS)}", path)
    return build(kind, mapping, path)


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def run_experiment(path: Path, folder: Path, threads: int = 1, others: dict[str, bytes] | None = None) -> str:
    """`others` are further files to write with the report."""
    require_folder(folder)
    experiment = read_experiment(path)
    inputs = [path, *experiment.inputs()]
    settings = {"experiment": experiment.name, **asdict(experiment)}
    libraries = {name: version(name) for name in ("numpy", "scikit-learn", "scipy")}
    versions = {"cdsift": __version__, "python": platform.python_version(), **libraries}
    checksums = {str(file): _sha256(file) for file in inputs}

    with tempfile.TemporaryDirectory(prefix="cdsift-") as work:
        outcome = experiment.run(Bench(Path(work), threads))
    if not outcome.results:
        raise InputError(" ".join(["there are no results.", *outcome.notes[:3]]), path)

    provenance = {"settings": settings, "versions": versions, "sha256": checksums, "notes": outcome.notes}
    facts = {
        "Settings": "; ".join(f"{key}: {_plain(value)}" for key, value in settings.items() if key != "title"),
        "Versions": ", ".join(f"{name} {number}" for name, number in versions.items()),
        "Inputs": "provenance.json has each file's SHA-256.",
    }
    report = Report(
        reconcile(outcome.results), experiment.title, 0.0, outcome.centroids, outcome.notes, facts
    )
    files = {**outcome.files, **(others or {})}
    files["provenance.json"] = json.dumps(provenance, indent=1, default=str).encode() + b"\n"
    summary = write_report_files(report, folder, inputs, files)
    return f"{len(outcome.notes)} notes in the report; {summary}" if outcome.notes else summary


def _plain(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_plain, value))
    return (
        value.name
        if isinstance(value, Path)
        else str(value).lower()
        if isinstance(value, bool)
        else str(value)
    )
