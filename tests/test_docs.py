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
from tests.builders import TEST_DATA
from tests.shared_data import ROOT
from tests.shell import Shell
from tests.test_contract import options_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """What the README's first command writes, from which the other pages go on."""
    shell = Shell(tmp_path_factory.mktemp("manual"))
    shell("cdsift demo -o demo")
    return shell.folder / "demo"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_commands_run(page, demo, tmp_path):
    shutil.copytree(demo, tmp_path / "demo")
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


def test_every_option_and_experiment_is_documented():
    tools, experiments = ((ROOT / "docs" / f"{name}.md").read_text() for name in ("tools", "experiments"))
    assert [flag for tool in TOOLS for flag in options_of(tool) if f"`{flag}" not in tools] == []
    keys = {key for experiment in EXPERIMENTS.values() for key in experiment.__dataclass_fields__}
    assert [
        name for name in (*EXPERIMENTS, *keys - {"name", "crosses_species"}) if f"`{name}`" not in experiments
    ] == []


def documented_limits():
    rows = re.findall(
        r"^\|.*\| ([\d,]+)[^|]*\| `(\w+)` \|$", (ROOT / "docs" / "limits.md").read_text(), re.MULTILINE
    )
    return {name: int(number.replace(",", "")) for number, name in rows}


def test_each_limit_has_its_value_in_the_table():
    assert documented_limits() == {
        name: value for name, value in vars(limits).items() if name.startswith("MAX_")
    }


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("MAX_LAG", "profile-eami --profile ami --max-lag {}"),
        ("MAX_AR_ORDER", "profile-ar --order {}"),
        ("MAX_WINDOW", "profile-ar --window {}"),
        ("MAX_COMPONENTS", "gmm-train --components {}"),
        ("MAX_LEVEL", "bamm-search --level {}"),
        ("MAX_SEARCH_ORDER", "bamm-search --level 1 --order {}"),
        ("MAX_RESTARTS", "bamm-search --level 1 --restarts {}"),
        ("MAX_BINARY_ORDER", "bamm-train --scheme gt --order {}"),
        ("MAX_NUCLEOTIDE_ORDER", "bamm-train --scheme mm{}"),
        ("MAX_SCHEME_WINDOW", "bamm-train --scheme dup_w{}j1"),
        ("MAX_FRAME_EXAMPLES", "frame-train --examples {}"),
        ("MAX_EPOCHS", "frame-train --epochs {}"),
        ("MAX_FOLDS", "svm-train --folds {}"),
        ("MAX_SEED", "svm-train --seed {}"),
        ("MAX_THREADS", "coding-score --threads {}"),
    ],
)
def test_an_option_is_taken_at_its_documented_limit_and_refused_past_it(shell, name, command):
    limit = documented_limits()[name]
    # An option that is taken lets the tool go on to its input, which saves it from doing the largest job.
    assert "absent" in shell.fails(command.format(limit), "absent", "-o", "out", code=1)
    shell.fails(command.format(limit + 1), TEST_DATA / "fragments.fa", "-o", "out", code=2)
