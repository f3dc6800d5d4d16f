"""What the benchmarks share: timing whole processes, and writing measured tables into the docs."""

import os
import platform
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from tests.shared_data import DATA, ROOT, genome_files

WORK = Path(os.environ.get("CDSIFT_WORK", ROOT / "build" / "benchmarks"))
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def work_folder(name):
    if not DATA.is_dir():
        sys.exit(f"This needs the genomes in {DATA}; set CDSIFT_DATA if they are elsewhere.")
    folder = WORK / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run(*command, cwd=None):
    subprocess.run([str(word) for word in command], check=True, cwd=cwd)


def write_sheet(path, names):
    rows = [("species", "genome", "annotation"), *((name, *genome_files(name)) for name in names)]
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


@dataclass
class Timing:
    seconds: float
    megabytes: float
    cpu_seconds: float = 0.0


def timed(*command, repeats=5, cores=1, cwd=None):
    """The fastest of some runs of a whole process, pinned to `cores` cores, and its peak memory."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    # GNU time, because a child forked from here would count this process's memory as its own.
    wrapped = ["taskset", "-c", allowed, "/usr/bin/time", "-f", "%U %S %M", *map(str, command)]
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        finished = subprocess.run(
            wrapped, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=cwd, text=True
        )
        seconds = time.perf_counter() - start
        if finished.returncode:
            sys.exit(f"{command} failed:\n{finished.stderr[-2000:]}")
        user, system, kilobytes = map(float, finished.stderr.split()[-3:])
        runs.append((seconds, kilobytes * 1024 / 1e6, user + system))
    seconds, megabytes, cpu_seconds = zip(*runs, strict=True)
    return Timing(min(seconds), max(megabytes), min(cpu_seconds))


def thread_gain(*command, pairs, cwd=None):
    """How many times faster two threads are than one, as text. Runs alternate, as a machine's speed may drift."""
    gains = []
    for _ in range(pairs):
        one, two = (timed(*command, "--threads", cores, cores=cores, repeats=1, cwd=cwd) for cores in (1, 2))
        gains.append(one.seconds / two.seconds)
    spread = f"from {min(gains):.2f} to {max(gains):.2f}"
    return (
        f"{statistics.median(gains):.2f} times as fast as one (the median of {pairs} pairs of runs, {spread})"
    )


def hardware():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def markdown_table(header, rows):
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows)
    )


def publish(page, name, text):
    """Print `text`, and put it between the markers `<!-- name -->` and `<!-- end -->` of a docs page."""
    print(f"\n{name}\n{text}")
    path = ROOT / "docs" / page
    block = re.compile(rf"(<!-- {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    content, found = block.subn(lambda match: f"{match[1]}{text}\n{match[2]}", path.read_text())
    if found != 1:
        sys.exit(f"{path} has no block named {name}")
    path.write_text(content)
