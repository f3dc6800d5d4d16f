"""The bundled example."""

from pathlib import Path

from cdsift.calling.scoring import write_scores
from cdsift.formats.outputs import require_folder
from cdsift.genes.scanner import ScanSettings
from cdsift.genes.scanning import ScanOutputs, write_scan
from cdsift.papers.runner import run_experiment

EXAMPLE = Path(__file__).parent / "resources" / "example"


def run_demo(folder: Path, threads: int = 1) -> str:
    """Calls reads and scans a chromosome with the bundled model, and then trains across three species.

    The example's own files go with the results, as a starting point for the user's commands.
    """
    require_folder(folder)
    calls = write_scores(EXAMPLE / "reads.fastq.gz", folder / "calls.tsv")
    outputs = ScanOutputs(folder / "coding.bed", plot=folder / "locus.png", locus="BK006938.2:100001-125000")
    scan = write_scan(EXAMPLE / "yeast.fa.gz", outputs, None, ScanSettings(threads=threads))
    copies = {f"example/{file.name}": file.read_bytes() for file in sorted(EXAMPLE.iterdir())}
    experiment = run_experiment(EXAMPLE / "experiment.yaml", folder, threads, copies)
    return f"{calls} (calls.tsv); {scan} (coding.bed, locus.png); {experiment}"
