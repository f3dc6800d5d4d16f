"""The package as users install it, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.builders import parse_tsv
from tests.shared_data import ROOT


def test_the_readme_works_from_a_clean_clone_in_a_clean_environment(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PATH"] = os.pathsep.join([str(tmp_path / "venv" / "bin"), os.defpath])

    # The commands above the first heading, as they stand: install, run the demo, and use what it wrote.
    quick_start = (clone / "README.md").read_text().partition("\n## ")[0]
    script = "".join(re.findall(r"^```(?:bash|sh)\n(.*?)^```", quick_start, re.DOTALL | re.MULTILINE))
    subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], cwd=clone, env=environment, check=True)

    demo = clone / "demo"
    for file in (clone / "tools" / "cdsift" / "resources" / "example").iterdir():
        assert (demo / "example" / file.name).read_bytes() == file.read_bytes()
    assert (clone / "calls.tsv").read_bytes() == (demo / "calls.tsv").read_bytes()
    assert str(tmp_path / "venv") in (demo / "provenance.json").read_text()
    rows = parse_tsv((demo / "metrics.tsv").read_text())
    best = [row for row in rows if (row["model"], row["length"]) == ("eaami-svm", "1000")]
    assert len(best) == 9
    # A regression floor, well under what the example reaches.
    assert all(float(row["auc"]) > 0.85 for row in best)
