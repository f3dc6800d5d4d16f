"""Build the image and its SIF with no image registry. Nothing is built again until a source changes."""

import fcntl
import hashlib
import subprocess
import tempfile
from pathlib import Path

from tests.platforms.support import IMAGE, need, run
from tests.shared_data import ROOT

BASE = "localhost/cdsift-base:bookworm"
CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
APT_SOURCES = ("/etc/apt/sources.list.d/debian.sources", "/etc/apt/sources.list")
FOLDER = Path(tempfile.gettempdir()) / "cdsift-test-image"  # where any user can read


def exists(image):
    return subprocess.run([need("podman"), "image", "exists", image]).returncode == 0


def fingerprint():
    paths = [ROOT / "pyproject.toml", *ROOT.glob("containers/*"), *ROOT.glob("tools/**/*")]
    digest = hashlib.sha256()
    for path in sorted(paths):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(str(path.relative_to(ROOT)).encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def build_base(scratch):
    """Debian with Python, and without documentation, like the slim image that is the Dockerfile's default."""
    sources = next(path for path in APT_SOURCES if Path(path).exists())
    options = ["--variant=minbase", "--include=python3,python3-venv,ca-certificates"]
    options += [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "locale", "man")]
    run(need("mmdebstrap"), *options, "bookworm", scratch / "base.tar", sources)
    path = "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
    run("podman", "import", "-c", path, scratch / "base.tar", BASE)


def build_image(scratch, tag):
    # The build trusts the host's certificate authorities, in case packages come through a proxy.
    (scratch / "pip.conf").write_text("[global]\ncert = /run/host-ca.crt\n")
    mounts = ["-v", f"{CERTIFICATES}:/run/host-ca.crt:ro", "-v", f"{scratch / 'pip.conf'}:/etc/pip.conf:ro"]
    options = f"--runtime runc --pull-never --network host --layers --build-arg BASE={BASE}".split()
    run(need("buildah"), "bud", *options, *mounts, "-f", "containers/Dockerfile", "-t", tag, ROOT, cwd=ROOT)


def convert(scratch, tag, sif):
    archive = scratch / "image.tar"
    run("podman", "save", "--format", "docker-archive", "-o", archive, tag)
    definition = ROOT / "containers" / "cdsift.def"
    options = ("--mksquashfs-args", "-noD -noF", "--build-arg", f"ARCHIVE={archive}")
    run(need("apptainer"), "build", *options, scratch / sif.name, definition)
    for old in FOLDER.glob("*.sif"):
        old.unlink()
    (scratch / sif.name).rename(sif)


def build():
    """Tag the image of the present sources as IMAGE, and return the path of its SIF."""
    sif = FOLDER / f"{fingerprint()}.sif"
    tag = f"localhost/cdsift:{sif.stem}"
    FOLDER.mkdir(exist_ok=True)
    with (FOLDER / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)  # test processes that run side by side share one build
        if not exists(BASE):
            build_base(Path(scratch))
        if not exists(tag):
            build_image(Path(scratch), tag)
        if not sif.exists():
            convert(Path(scratch), tag, sif)
        run("podman", "tag", tag, IMAGE)
    return sif


if __name__ == "__main__":
    print(build())
