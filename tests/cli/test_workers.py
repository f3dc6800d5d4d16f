"""Worker processes end with the job that started them."""

import signal
import subprocess
import time
from functools import partial
from pathlib import Path

import pytest

from tests.builders import EXAMPLE

EXPERIMENT = f"experiment: lag-sweep\nsamples: {EXAMPLE / 'samples.tsv'}\nlengths: [50, 100, 200, 400]\n"


def command_line(process_id):
    """Empty once the process has ended."""
    try:
        return Path(f"/proc/{process_id}/cmdline").read_bytes()
    except OSError:
        return b""


def children_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def workers_of(process):
    return [child for child in children_of(process) if b"spawn_main" in command_line(child)]


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_a_killed_run(shell, signal_number):
    command = ["cdsift", "run", shell.write("experiment.yaml", EXPERIMENT), "-o", "out", "--threads", "2"]
    with subprocess.Popen(command, cwd=shell.folder, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: len(workers_of(process)) == 2)
        workers = workers_of(process)
        process.send_signal(signal_number)
        assert process.wait() in (-signal_number, 128 + signal_number)
    wait_until(lambda: not any(map(command_line, workers)))
    assert not (shell.folder / "out" / "report.html").exists()


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_workers_end_with_a_killed_scan(shell, signal_number):
    command = ["coding-scan", "-", "-o", "genes.gff3", "--threads", "2"]
    heed_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with subprocess.Popen(
        command, cwd=shell.folder, stdin=subprocess.PIPE, preexec_fn=heed_hangups
    ) as process:
        wait_until(lambda: len(children_of(process)) == 2)
        workers = children_of(process)
        process.send_signal(signal_number)
    assert process.returncode in (-signal_number, 128 + signal_number)
    wait_until(lambda: not any(map(command_line, workers)))
    assert not (shell.folder / "genes.gff3").exists()
    assert signal_number == signal.SIGKILL or not any(shell.folder.iterdir())
