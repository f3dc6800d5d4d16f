"""The bundled example."""

from pathlib import Path

from cdsift.experiments.runner import run_experiment

EXAMPLE = Path(__file__).parent.parent / "resources" / "example"


def run_demo(folder: Path, threads: int = 1) -> str:
    """The example's own files go with the report, as a starting point for the user's experiments."""
    copies = {f"example/{file.name}": file.read_bytes() for file in sorted(EXAMPLE.iterdir())}
    return run_experiment(EXAMPLE / "experiment.yaml", folder, threads, copies)
