"""A job must give its answer and print nothing else, whatever has happened to its cache."""

import os
import re
import resource
import shutil
import subprocess
import sys

import numpy as np
import pytest

from cdsift.core.kernels import OutVector, Vector, kernel
from tests.builders import fasta, open_frame
from tests.core.ordinary_user import OBEY_MODES
from tests.shared_data import ROOT

FILES = {
    "__init__.py": "",
    "weights.py": "import numpy as np\nOFFSET = 1\nTABLE = np.array([10, 20, 30])\n",
    "helper_kernels.py": """
from cdsift.core.kernels import inlined
from toy import weights

@inlined
def weight(index):
    return weights.TABLE[index] * 2
""",
    "kernels.py": """
import numpy as np
from cdsift.core.kernels import Vector, kernel
from toy.helper_kernels import weight
from toy.weights import OFFSET

@kernel
def total(indices: Vector[np.int64]) -> int:
    return weight(indices[0]) + weight(indices[1]) + OFFSET
""",
    "__main__.py": """
import sys
from toy.kernels import total
from numba.core import event

with event.install_recorder("numba:compile") as recorder:
    answer = total([0, 2])
compiled = [one for _, one in recorder.buffer if one.is_start and one.data["dispatcher"].__name__ == "total"]
print(answer, len(compiled))
""",
}
ANSWER = 10 * 2 + 30 * 2 + 1


def start(folder, before="", **options):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_", "XDG_"))
    }
    environment["HOME"] = str(folder / "home")
    script = f"{before}\nimport toy.__main__"
    return subprocess.Popen(
        [*OBEY_MODES, sys.executable, "-B", "-c", script],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def finish(process):
    """Returns the job's answer, and how often it compiled the kernel."""
    output, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    return tuple(map(int, output.split()))


def job(folder, before="", **options):
    return finish(start(folder, before, **options))


@pytest.fixture(scope="module")
def after_first_job(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    (folder / "toy").mkdir()
    for name, text in FILES.items():
        (folder / "toy" / name).write_text(text)
    assert job(folder) == (ANSWER, 1)
    return folder


@pytest.fixture
def warm(after_first_job, tmp_path):
    return shutil.copytree(after_first_job, tmp_path / "copy")


@pytest.fixture
def cold(warm):
    shutil.rmtree(warm / "home" / ".cache")
    return warm


def test_a_later_job_does_not_compile_even_if_the_cache_is_read_only(warm):
    for path in (warm / "home").rglob("*"):
        path.chmod(0o555)
    assert job(warm) == (ANSWER, 0)


def zero_the_middle(content):
    third = len(content) // 3
    return content[:third] + bytes(third) + content[2 * third :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("*.nbi", lambda content: b""), ("*.nbc", zero_the_middle), ("*.nbc", None), ("checksum", None)],
    ids=["emptied index", "damaged code", "lost code", "lost checksum"],
)
def test_a_damaged_cache_is_mended(warm, pattern, damage):
    (file,) = (warm / "home").rglob(pattern)
    if damage:
        file.write_bytes(damage(file.read_bytes()))
    else:
        file.unlink()
    assert job(warm) == (ANSWER, 1)
    assert job(warm) == (ANSWER, 0)


@pytest.mark.parametrize(
    ("file", "old", "new", "answer"),
    [
        ("weights.py", "OFFSET = 1", "OFFSET = 2", ANSWER + 1),
        ("weights.py", "30", "31", ANSWER + 2),
        ("helper_kernels.py", "* 2", "* 3", ANSWER + 40),
    ],
    ids=["constant", "table", "inlined function"],
)
def test_a_change_in_another_file_is_noticed(warm, file, old, new, answer):
    (warm / "toy" / file).write_text(FILES[file].replace(old, new))
    assert job(warm) == (answer, 1)


def test_an_upgrade_is_noticed(warm):
    assert job(warm, "import cdsift.version; cdsift.version.__version__ = '99'") == (ANSWER, 1)


def test_unlike_processors_share_a_cache(warm):
    other = "import os; os.environ['NUMBA_CPU_NAME'] = 'generic'"
    assert [job(warm, other), job(warm), job(warm, other)] == [(ANSWER, 1), (ANSWER, 0), (ANSWER, 0)]


@pytest.mark.parametrize(("room", "compilations"), [(0, 1), (2000, 2)], ids=["full", "fills up"])
def test_a_full_disk(cold, room, compilations):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert job(cold, preexec_fn=limit_files) == (ANSWER, compilations)
    assert list((cold / "home" / ".cache" / "cdsift").iterdir()) == []


def test_a_read_only_home(cold):
    (cold / "home").chmod(0o555)
    assert job(cold) == (ANSWER, 1)


def test_a_user_with_no_home(cold):
    unknown_user = "import os; del os.environ['HOME']; os.getuid = lambda: 54321"
    assert job(cold, unknown_user) == (ANSWER, 1)
    assert sorted(path.name for path in cold.iterdir()) == ["home", "toy"]


def test_jobs_that_race_leave_one_good_copy(cold):
    racing = [start(cold) for _ in range(3)]
    assert [finish(process)[0] for process in racing] == [ANSWER] * 3
    assert len(list((cold / "home" / ".cache" / "cdsift").iterdir())) == 1
    assert job(cold) == (ANSWER, 0)


@kernel
def double(values: Vector[np.int64], doubled: OutVector[np.float64]) -> None:
    for index in range(len(values)):
        doubled[index] = 2 * values[index]


def test_inputs_are_converted_and_outputs_are_not():
    doubled = np.zeros(3)
    double(np.arange(6, dtype=np.uint8)[::2], doubled)
    assert doubled.tolist() == [0, 4, 8]
    with pytest.raises(TypeError):
        double([1, 2, 3], np.zeros(3, np.float32))


def test_scoring_with_an_emptied_cache(shell, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(shell.folder / "cache"))
    reads = shell.write("reads.fa", fasta({"gene": open_frame(100)}))
    expected = shell("coding-score", reads, "-o", "-")
    files = list(shell.folder.glob("cache/cdsift/*/*.nb[ci]"))
    assert files
    for file in files:
        file.write_bytes(b"")
    assert shell("coding-score", reads, "-o", "-") == expected
    assert all(file.stat().st_size for file in files)


def test_all_compiled_code_is_where_the_image_looks_for_it():
    for file in (ROOT / "tools").rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        assert "@kernel" not in source or file.name.endswith("kernels.py"), file
        uses_numba = re.search(r"^\s*(from|import) numba", source, re.MULTILINE)
        assert not uses_numba or file.match("core/kernel*.py"), file
