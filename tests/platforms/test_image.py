"""Every container here is fresh and read-only, with no home and no network, and runs as an ordinary user."""

import gzip
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from cdsift.cli.main import TOOLS
from tests.builders import TEST_DATA, parse_fasta, parse_tsv
from tests.platforms.support import need, run

USER = 65534
SCAN = [
    "/work/yeast.fa",
    "--organism",
    "eukaryote",
    "--proteins",
    "/work/proteins.faa",
    "--plot",
    "/work/locus.png",
]


@pytest.fixture
def folder():
    """It is /work in the container."""
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    yield folder
    shutil.rmtree(folder)


# The limits and --no-privs let these run on machines that withhold some capabilities from root.
@pytest.fixture
def podman(image, folder):
    limits = "--ulimit nofile=4096:4096 --ulimit nproc=4096:4096"
    isolation = f"--network none --read-only --user {USER}:{USER} -v {folder}:/work"
    return f"podman --runtime runc run --rm --pull never {limits} {isolation} {image}".split()


@pytest.fixture
def apptainer(sif, folder):
    isolation = f"--containall --no-home --net --network none --security uid:{USER} --security gid:{USER}"
    return [need("apptainer"), *f"--silent exec --no-privs {isolation} -B {folder}:/work {sif}".split()]


@pytest.fixture(params=["podman", "apptainer"])
def container(request):
    """The words that go before a command."""
    return request.getfixturevalue(request.param)


def proteins_in(text):
    """Without their confidences, whose last digit may differ between processors."""
    return [(record["id"], record["sequence"]) for record in parse_fasta(text)]


def first_job(container, folder, *before):
    # The network is slow on an emulated processor, so the job has only a few genes.
    (folder / "yeast.fa").write_bytes(gzip.decompress((TEST_DATA / "yeast.fa.gz").read_bytes())[:6000])
    shutil.copy(Path(__file__).with_name("first_job.py"), folder)
    return json.loads(run(*container, *before, "/opt/cdsift/bin/python", "/work/first_job.py", *SCAN))


def test_the_image_is_under_a_gigabyte_and_has_every_tool(image, podman):
    assert int(run("podman", "image", "inspect", "--format", "{{.Size}}", image)) < 1e9
    script = "".join(f"{tool} --version && " for tool in TOOLS) + "ps --version"
    assert run(*podman, "bash", "-c", script).count("cdsift ") == len(TOOLS)


def test_the_demo(container, folder):
    command = [*container, "cdsift", "demo", "-o", "/work/demo", "--threads", "2"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr.count("\n")) == (0, 1), finished.stderr
    assert (folder / "demo" / "report.html").stat().st_uid == USER
    rows = parse_tsv((folder / "demo" / "metrics.tsv").read_text())
    assert len({(row["trained_on"], row["tested_on"]) for row in rows}) == 3 * 3
    assert [path.name for path in folder.iterdir()] == ["demo"]


@pytest.mark.parametrize(("stem", "organism"), [("yeast", "eukaryote"), ("archaeon", "prokaryote")])
def test_a_scan_prints_only_its_summary(container, folder, stem, organism):
    shutil.copy(TEST_DATA / f"{stem}.fa.gz", folder / "genome")
    command = [*container, "coding-scan", "/work/genome", "--proteins", "-", "--threads", "2"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr.count("\n")) == (0, 1), finished.stderr
    assert organism in finished.stderr
    outside = run("coding-scan", folder / "genome", "--proteins", "-")
    assert proteins_in(finished.stdout) == proteins_in(outside) != []


def test_the_first_job_makes_no_machine_code_and_no_list_of_fonts(container, folder):
    made = first_job(container, folder)
    assert (made["compiled"], made["fonts read"]) == ([], 0)


def test_nor_does_it_on_a_processor_from_2008(podman, folder):
    shutil.copy(need("qemu-x86_64-static"), folder / "qemu")
    # QEMU shows the host's /proc/cpuinfo, from which numba would learn that there is no AVX.
    old_node = ["env", "NUMBA_ENABLE_AVX=0", "/work/qemu", "-cpu", "Nehalem"]
    assert first_job(podman, folder, *old_node) == {"processor": "generic", "compiled": [], "fonts read": 0}
    outside = run("coding-scan", folder / "yeast.fa", "--organism", "eukaryote", "--proteins", "-")
    assert proteins_in((folder / "proteins.faa").read_text()) == proteins_in(outside) != []
