"""Time the first job in a fresh read-only container beside later ones, into docs/containers.md. It needs root."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.common import hardware, markdown_table, publish
from tests.builders import EXAMPLE
from tests.platforms import image
from tests.platforms.support import IMAGE, need
from tests.shared_data import genome_files

JOBS = {
    "`coding-scan`, the example's yeast": "coding-scan /work/yeast.fa.gz -o /dev/null",
    "`coding-scan`, *E. coli*": "coding-scan /work/genome.fa.gz -o /dev/null",
    "`coding-score`, the example's reads": "coding-score /work/reads.fastq.gz -o /dev/null",
}
CONTAINERS = 3


def seconds(container, job):
    """By the clock, and the least over some fresh containers: of the first job, and of the next two."""
    script = f"set -e; TIMEFORMAT=%R; for run in 1 2 3; do time {job} 2>/dev/null; done"
    runs = [
        subprocess.run([*container, "bash", "-c", script], capture_output=True, check=True).stderr.split()
        for _ in range(CONTAINERS)
    ]
    times = np.array(runs, float)
    return times[:, 0].min(), times[:, 1:].min()


def main():
    sif = image.build()
    with tempfile.TemporaryDirectory() as folder:
        for path in (EXAMPLE / "yeast.fa.gz", EXAMPLE / "reads.fastq.gz", genome_files("e_coli_k12")[0]):
            shutil.copy(path, Path(folder))
        limits = "--ulimit nofile=4096:4096 --ulimit nproc=4096:4096"
        containers = {
            "Apptainer": f"{need('apptainer')} -s exec --no-privs --containall --no-home -B {folder}:/work {sif}",
            "Podman": f"podman --runtime runc run --rm {limits} --network none --read-only -v {folder}:/work {IMAGE}",
        }
        rows = []
        for name, container in containers.items():
            for job, command in JOBS.items():
                first, later = seconds(container.split(), command)
                rows.append((name, job, f"{first:.2f} s", f"{later:.2f} s", f"{first / later:.2f}"))
    table = markdown_table(("Container", "Job", "First", "Later", "Ratio"), rows)
    publish("containers.md", "first job", f"{table}\n\n{hardware()}")


if __name__ == "__main__":
    main()
