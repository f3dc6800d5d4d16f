"""Every `sh` and `python` block in the manual runs, and every link leads somewhere.

Blocks marked `bash` install things or need a platform; the installation and platform tests cover those.
"""

import re
import shutil
import subprocess
import sys

import pytest

from cdsift.cli.main import TOOLS
from cdsift.core import limits
from cdsift.papers.runner import EXPERIMENTS
from tests.builders import EXAMPLE
from tests.shared_data import ROOT
from tests.test_contract import options_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "demo" / "example")
    for language, runner in (
        ("sh", ["bash", "-e", "-o", "pipefail", "-c"]),
        ("python", [sys.executable, "-c"]),
    ):
        script = "".join(text for kind, text in blocks(page) if kind == language)
        finished = subprocess.run([*runner, script], cwd=tmp_path, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr


def test_links_lead_somewhere():
    links = [
        (page, target) for page in PAGES for target in re.findall(r"\]\(([^)#:]+)[^):]*\)", page.read_text())
    ]
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []
    assert {page.name for page in PAGES[1:]} <= {
        target.removeprefix("docs/") for page, target in links if page == PAGES[0]
    }


def test_every_option_experiment_and_limit_is_documented():
    tools, experiments, table = (
        (ROOT / "docs" / f"{name}.md").read_text() for name in ("tools", "experiments", "limits")
    )
    assert [flag for tool in TOOLS for flag in options_of(tool) if f"`{flag}" not in tools] == []
    keys = {key for experiment in EXPERIMENTS.values() for key in experiment.__dataclass_fields__}
    assert [
        name for name in (*EXPERIMENTS, *keys - {"name", "crosses_species"}) if f"`{name}`" not in experiments
    ] == []
    assert [
        name for name, value in vars(limits).items() if name.startswith("MAX_") and f" {value:,}" not in table
    ] == []
