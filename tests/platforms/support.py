import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest

import cdsift
from tests.shared_data import ROOT

BUILD = ROOT / "build"
IMAGE = f"localhost/cdsift:{cdsift.__version__}"
os.environ["PATH"] = os.pathsep.join([os.environ["PATH"], f"{BUILD}/conda/bin", f"{BUILD}/nextflow/bin"])


def need(program):
    """The program's path. Without it, a test is skipped, or in CI it fails."""
    found = shutil.which(program)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"{program} is not installed; run make platforms"
        )
    return found


def run(*command, **options):
    finished = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert finished.returncode == 0, f"{command}\n{finished.stdout[-6000:]}\n{finished.stderr[-6000:]}"
    return finished.stdout


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds, what):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{what} did not happen within {seconds} s"
        time.sleep(0.5)
    return result


@contextmanager
def daemon(log, *command, **options):
    with log.open("w") as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(30)
        except subprocess.TimeoutExpired:
            process.kill()
