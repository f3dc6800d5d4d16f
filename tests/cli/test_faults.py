"""Every writer is killed, starved of disk, and given sizes past its limits."""

import os
import re
import resource
import signal
import subprocess

import pytest

from tests.builders import TEST_DATA
from tests.platforms.support import wait_until

GENOME, ANNOTATION, FRAGMENTS = (TEST_DATA / name for name in ("yeast.fa.gz", "yeast.gff3", "fragments.fa"))
# Each tool's command with {} for its input, that input, and one of its outputs.
WRITERS = {
    "gtf-to-parents": (f"gtf-to-parents {{}} {ANNOTATION} -o out", GENOME, "out"),
    "fragment-sampler": ("fragment-sampler {} -o out", FRAGMENTS, "out"),
    "profile-eami": ("profile-eami {} -o out", FRAGMENTS, "out"),
    "profile-ar": ("profile-ar {} -o out", FRAGMENTS, "out"),
    "svm-train": ("svm-train {} -o out --scores second", TEST_DATA / "profiles.tsv", "out"),
    "gmm-train": ("gmm-train {} -o out --scores second", TEST_DATA / "profiles.tsv", "out"),
    "bamm-train": ("bamm-train {} -o out --scores second --scheme gt --order 1", FRAGMENTS, "out"),
    "bamm-search": ("bamm-search {} -o out --level 1", FRAGMENTS, "out"),
    "frame-train": ("frame-train {} -o out --examples 2000 --epochs 1", TEST_DATA / "parents.fa.gz", "out"),
    "coding-score": ("coding-score {} -o out --proteins second", FRAGMENTS, "out"),
    "coding-scan": ("coding-scan {} --regions out --gff second", GENOME, "out"),
    "roc-report": ("roc-report {} -o .", TEST_DATA / "cv.tsv", "metrics.tsv"),
    "split": ("cdsift split {} -o .", FRAGMENTS, "chunk_00001.fa"),
}


def limited(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


@pytest.mark.parametrize("tool", WRITERS)
def test_a_full_disk_leaves_the_earlier_result(shell, tool):
    command, source, output = WRITERS[tool]
    shell(command.format(source))  # also fills the caches of matplotlib and numba, which are not under test
    earlier = {path: (path.stat().st_ino, path.read_bytes()) for path in shell.folder.iterdir()}
    message = shell.fails(command.format(source), preexec_fn=limited(resource.RLIMIT_FSIZE, 100))
    cause, named = re.fullmatch(r".*: error: (.*) \((.*)\)\n", message).groups()
    assert cause == "File too large"
    assert {shell.folder / named, shell.folder / output} <= earlier.keys()
    assert {path: (path.stat().st_ino, path.read_bytes()) for path in earlier} == earlier


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("tool", WRITERS)
def test_a_killed_job_leaves_the_earlier_result(shell, tool, signal_number):
    command, source, output = WRITERS[tool]
    if "-o ." in command:  # an output folder's files are replaced only if they are cdsift's own
        shell(command.format(source))
    else:
        shell.write(output, "earlier")
    earlier = {path: path.stat().st_ino for path in shell.folder.iterdir()}
    content = shell.read(output)
    os.mkfifo(shell.folder / "pipe")
    with (
        subprocess.Popen(command.format("pipe").split(), cwd=shell.folder) as process,
        (shell.folder / "pipe").open("wb") as pipe,
    ):
        # The tool has all but the end of its input, so it is somewhere in the middle of its work.
        pipe.write(source.read_bytes()[:-50])
        pipe.flush()
        if tool not in (
            "roc-report",
            "svm-train",
            "gmm-train",
        ):  # these open no output until they have read all
            wait_until(lambda: list(shell.folder.glob(".*.part")), 30, "the output's opening")
        process.send_signal(signal_number)
        pipe.close()  # Python may act on a signal only once the read that it is in returns
        assert process.wait(30) in (-signal_number, 128 + signal_number)
    assert shell.read(output) == content
    (shell.folder / "pipe").unlink()
    left = [
        path for path in shell.folder.iterdir() if signal_number == signal.SIGTERM or path.suffix != ".part"
    ]
    assert {path: path.stat().st_ino for path in left} == earlier


@pytest.mark.parametrize(
    "command",
    [
        "profile-eami {} -o out --max-lag 1000000000",
        "profile-ar {} -o out --order 1000000000",
        "profile-ar {} -o out --window 1000000000000",
        "bamm-train {} -o out --scheme ba4 --order 40",
        "bamm-train {} -o out --scheme ba4:40",
        "bamm-train {} -o out --scheme mm20",
        "bamm-train {} -o out --scheme dup_w9j1",
        "bamm-search {} -o out --level 16",
        "bamm-search {} -o out --level 4 --method exhaustive",
        "frame-train {} -o out --examples 1000000000000",
        "fragment-sampler {} -o out --length 1000000000000",
        "coding-scan {} --regions out --plot p --locus a:1-1000000000",
        "coding-score {} -o out --threads 100000",
    ],
)
def test_sizes_past_a_limit_are_refused_without_an_attempt(shell, command):
    shell.fails(command.format(FRAGMENTS), code=2, preexec_fn=limited(resource.RLIMIT_AS, 1 << 30))


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("coding-score - -o out", ">"),
        ("coding-score - -o out", "@"),
        (f"gtf-to-parents {GENOME} - -o out", ""),
        ("svm-train - -o out", ""),
        (f"coding-score {FRAGMENTS} -o out --model -", ""),
    ],
)
def test_an_endless_line_is_refused(shell, command, start):
    with subprocess.Popen(
        ["bash", "-c", f"printf '{start}'; tr '\\0' x < /dev/zero"], stdout=subprocess.PIPE
    ) as source:
        assert "limit" in shell.fails(
            command, stdin=source.stdout, preexec_fn=limited(resource.RLIMIT_AS, 1 << 30)
        )


def test_a_job_uses_one_thread_and_writes_nothing_beside_its_inputs(shell, yeast):
    program = (
        "import cdsift.cli, sklearn.svm, threadpoolctl;"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    assert shell("python -c", program, env={**os.environ, "OPENBLAS_NUM_THREADS": "64"}) == "{1}\n"
    before = set(TEST_DATA.iterdir())
    shell(
        f"gtf-to-parents {GENOME} {ANNOTATION} -o out",
        env={"PATH": os.environ["PATH"], "HOME": "/nonexistent"},
    )
    assert set(TEST_DATA.iterdir()) == before
