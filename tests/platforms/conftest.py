"""The real platforms. `make test-platforms` installs them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.builders import TEST_DATA
from tests.platforms.support import BUILD, IMAGE, need, run
from tests.shared_data import ROOT

BASE = "localhost/cdsift-base:bookworm"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
os.environ["PATH"] += f"{os.pathsep}{BUILD / 'conda' / 'bin'}"


def make_base_image(folder):
    """Debian with Python, made without an image registry."""
    if subprocess.run(["podman", "image", "exists", BASE]).returncode:
        sources = [
            path
            for path in ("/etc/apt/sources.list.d/debian.sources", "/etc/apt/sources.list")
            if Path(path).exists()
        ]
        packages = "--include=python3,python3-venv,ca-certificates"
        no_docs = [
            f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "locale", "man")
        ]  # as in slim images
        run(
            need("mmdebstrap"),
            "--variant=minbase",
            packages,
            *no_docs,
            "bookworm",
            folder / "base.tar",
            *sources[:1],
        )
        run(
            "podman",
            "import",
            "-c",
            "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            folder / "base.tar",
            BASE,
        )


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    need("podman")
    folder = tmp_path_factory.mktemp("image")
    make_base_image(folder)
    # The build trusts the host's certificate authorities, in case packages come through a proxy.
    (folder / "pip.conf").write_text("[global]\ncert = /run/host-ca.crt\n")
    mounts = ["-v", f"{CERTIFICATES}:/run/host-ca.crt:ro", "-v", f"{folder / 'pip.conf'}:/etc/pip.conf:ro"]
    options = [
        "--runtime",
        "runc",
        "--pull-never",
        "--network",
        "host",
        "--layers",
        "--build-arg",
        f"BASE={BASE}",
    ]
    run(need("buildah"), "bud", *options, *mounts, "-f", "containers/Dockerfile", "-t", IMAGE, ROOT, cwd=ROOT)
    return IMAGE


@pytest.fixture(scope="session")
def sif(image):
    """In a folder that any user can read. It is converted anew whenever the image has changed."""
    identity = run("podman", "image", "inspect", "--format", "{{.Id}}", image)[:12]
    path = Path(tempfile.gettempdir()) / "cdsift-test-image" / f"{identity}.sif"
    if not path.exists():
        shutil.rmtree(path.parent, ignore_errors=True)
        path.parent.mkdir()
        archive, partial = path.with_suffix(".tar"), path.with_suffix(".part")
        run("podman", "save", "--format", "docker-archive", "-o", archive, image)
        run(
            need("apptainer"),
            "build",
            "--build-arg",
            f"ARCHIVE={archive}",
            partial,
            ROOT / "containers" / "cdsift.def",
        )
        archive.unlink()
        partial.rename(path)
    return path


@pytest.fixture(scope="session")
def awkward_sheet(tmp_path_factory):
    """Two species, whose names and files would do harm in a shell that took them as code."""
    folder = tmp_path_factory.mktemp("sheet")
    species = {"""S. "cerevisiae" 5'$(touch pwned)""": "yeast", "-M. acétivorans `touch pwned`": "archaeon"}
    lines = ["Species\tGenome\tAnnotation", "\t\t"]
    for name, stem in species.items():
        files = [f"{stem} it's $(touch pwned).{extension}" for extension in ("fa.gz", "gff3")]
        for file in files:
            shutil.copy(TEST_DATA / f"{stem}.{file.partition('.')[2]}", folder / file)
        lines.append("\t".join(['"' + name.replace('"', '""') + '"', *files]))
    (folder / "samples.tsv").write_text("\ufeff" + "\r\n".join(lines), encoding="utf-8")
    return folder / "samples.tsv"


@pytest.fixture(scope="session")
def expected_metrics(awkward_sheet):
    """From `cdsift run`. Each platform must give the same bytes."""
    folder = awkward_sheet.parent
    settings = (
        "experiment: cross-species\nsamples: samples.tsv\nprofiles: eami\nlengths: 100\ncount: 300\nseed: 7\n"
    )
    (folder / "experiment.yaml").write_text(settings)
    run("cdsift", "run", folder / "experiment.yaml", "-o", folder / "expected")
    return (folder / "expected" / "metrics.tsv").read_bytes()
