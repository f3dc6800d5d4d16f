import shutil
import tempfile
from pathlib import Path

import pytest

from cdsift.cli.main import TOOLS
from tests.builders import parse_tsv
from tests.platforms.support import need, run

# The limits and --no-privs let these run on machines that withhold some capabilities from root.
PODMAN = "podman --runtime runc run --rm --pull never --ulimit nofile=4096:4096 --ulimit nproc=4096:4096"


@pytest.fixture
def open_folder():
    folder = Path(tempfile.mkdtemp())
    folder.chmod(0o777)
    yield folder
    shutil.rmtree(folder)


def check_demo(folder, user):
    report = folder / "demo" / "report.html"
    assert report.stat().st_uid == user
    rows = parse_tsv((folder / "demo" / "metrics.tsv").read_text())
    assert max(float(row["auc"]) for row in rows) > 0.99
    assert [path.name for path in folder.iterdir()] == ["demo"]


def test_the_image_is_small_and_has_every_tool(image):
    assert int(run("podman", "image", "inspect", "--format", "{{.Size}}", image)) < 700e6
    script = "".join(f"{tool} --version && " for tool in TOOLS) + "ps --version"
    assert run(*PODMAN.split(), "--network", "none", image, "bash", "-c", script).count("cdsift ") == len(
        TOOLS
    )


def test_the_demo_under_podman(image, open_folder):
    isolation = ["--network", "none", "--read-only", "--user", "1234:1234", "-v", f"{open_folder}:/work"]
    run(*PODMAN.split(), *isolation, image, "cdsift", "demo", "-o", "/work/demo", "--threads", "2")
    check_demo(open_folder, 1234)


def test_the_demo_under_apptainer(sif, open_folder):
    isolation = (
        "--no-privs --containall --no-home --net --network none --security uid:65534 --security gid:65534"
    )
    demo = ["cdsift", "demo", "-o", "/work/demo", "--threads", "2"]
    run(need("apptainer"), "exec", *isolation.split(), "-B", f"{open_folder}:/work", sif, *demo)
    check_demo(open_folder, 65534)
