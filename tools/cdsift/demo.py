"""The bundled example."""

import tempfile
from pathlib import Path

from cdsift.calling.scoring import ScoreJob, write_scores
from cdsift.formats.output_folder import OutputFolder
from cdsift.genes.scanning import ScanFiles, ScanJob, write_scan
from cdsift.genes.settings import GeneFinderSettings
from cdsift.papers.runner import run_experiment

EXAMPLE = Path(__file__).parent / "resources" / "example"
_RESULTS = ("calls.tsv", "genes.gff3", "coding.bed", "proteins.faa", "locus.png")
_PLOTTED_LOCUS = "BK006938.2:100001-125000"


def run_demo(folder: Path, threads: int = 1) -> str:
    """Call reads and scan a chromosome with the bundled model, train across three species, and return a summary.

    The example's own files go with the results, as a starting point for the user's commands.
    """
    with OutputFolder(folder, "demo", expected=_RESULTS) as outputs, tempfile.TemporaryDirectory() as work:
        # The tools write elsewhere first, since on their own they replace whatever has an output's name.
        results = [Path(work) / name for name in _RESULTS]
        table, gff, regions, proteins, plot = results
        calls = write_scores(ScoreJob(EXAMPLE / "reads.fastq.gz", table))
        job = ScanJob(
            EXAMPLE / "yeast.fa.gz",
            ScanFiles(gff, regions, proteins, plot=plot),
            GeneFinderSettings(threads=threads),
            locus=_PLOTTED_LOCUS,
            annotation=EXAMPLE / "yeast.gff3.gz",
        )
        scan = write_scan(job)
        for result in results:
            outputs.copy(result, folder / result.name)
        for file in sorted(EXAMPLE.iterdir()):
            outputs.copy(file, folder / "example" / file.name)
        experiment = run_experiment(EXAMPLE / "experiment.yaml", folder, threads)
    return f"{calls} (calls.tsv); {scan} (genes.gff3, proteins.faa, locus.png); {experiment}"
