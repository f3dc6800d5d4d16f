"""The package as users install it, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.builders import parse_tsv
from tests.shared_data import ROOT


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), "--quiet", "--no-deps"], check=True)


def test_a_wheel_built_from_a_git_url_runs_the_demo(tmp_path):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    pip("wheel", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    pip("install", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    command = [tmp_path / "site" / "bin" / "cdsift", "demo", "-o", "demo", "--threads", "2"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    assert str(tmp_path / "site") in (tmp_path / "demo" / "provenance.json").read_text()
    rows = parse_tsv((tmp_path / "demo" / "metrics.tsv").read_text())
    best = [row for row in rows if (row["model"], row["length"]) == ("eaami-svm", "1000")]
    assert len(best) == 9
    assert all(float(row["auc"]) > 0.85 for row in best)
