"""A plot must come with its one line of summary, whatever has happened to matplotlib's cache."""

import os
import subprocess

from tests.builders import TEST_DATA
from tests.core.ordinary_user import OBEY_MODES


def plot(folder):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("MPL", "XDG_", "NUMBA_"))
    }
    environment["HOME"] = str(folder / "home")
    inputs = [TEST_DATA / "yeast.fa.gz", "--model", TEST_DATA / "model.json"]
    command = [*OBEY_MODES, "coding-scan", *inputs, "--regions", "regions.bed", "--plot", "locus.png"]
    finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (finished.returncode, finished.stderr.count("\n")) == (0, 1), finished.stderr
    return (folder / "locus.png").read_bytes()


def test_the_plot_is_the_same(tmp_path):
    home = tmp_path / "home"
    expected = plot(tmp_path)

    (fonts,) = home.rglob("fontlist*.json")
    fonts.write_text("")
    fonts.chmod(0o444)
    assert plot(tmp_path) == expected, "with an emptied list that cannot be replaced"

    home.rename(tmp_path / "old")
    home.mkdir(0o555)
    assert plot(tmp_path) == expected, "with a read-only home"
