"""Every `sh` and `python` block in the manual runs, every link leads somewhere, and the reference is complete.

Blocks marked `bash` install things or need a platform; the installation and platform tests cover those.
"""

import inspect
import re
import shutil
import subprocess
import sys
from dataclasses import fields, is_dataclass

import pytest

import cdsift
from cdsift.cli.main import COMMANDS
from cdsift.core import limits
from cdsift.papers.runner import EXPERIMENTS
from tests.builders import TEST_DATA
from tests.shared_data import ROOT
from tests.shell import Shell
from tests.tool_options import options_of

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RELEASED_PAGES = sorted(ROOT.glob("tests/stored/manual-*/*.md"))
"""The examples of each release's manual, under the names of their pages. Never edit them."""


def blocks(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def examples_by_page():
    """Today's blocks, followed by those that only an earlier release had on that page, so that none runs twice."""
    examples = {}
    for page in PAGES + RELEASED_PAGES:
        if new := [block for block in blocks(page) if block not in examples.get(page.name, [])]:
            examples.setdefault(page.name, []).extend(new)
    return examples


EXAMPLES = examples_by_page()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """What the README's first command writes, from which the other pages go on."""
    shell = Shell(tmp_path_factory.mktemp("manual"))
    shell("cdsift demo -o demo")
    return shell.folder / "demo"


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_of_this_manual_and_of_earlier_ones_run(page, demo, tmp_path):
    shutil.copytree(demo, tmp_path / "demo")
    for language, runner in (
        ("sh", ["bash", "-e", "-o", "pipefail", "-c"]),
        ("python", [sys.executable, "-c"]),
    ):
        script = "".join(text for kind, text in EXAMPLES[page] if kind == language)
        finished = subprocess.run([*runner, script], cwd=tmp_path, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr


def links(page):
    """Each link within the project, as a file and a heading's anchor, which may be empty."""
    found = re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text())
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [target.name for target, _ in links(page) if not target.exists()] == []
    assert [anchor for target, anchor in links(page) if anchor and anchor not in anchors(target)] == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert set(others) - {target for target, _ in links(readme)} == set()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented_with_its_tool(command):
    common, *sections = (ROOT / "docs" / "tools.md").read_text().split("\n## ")
    (own,) = [text for text in sections if re.search(rf"\b{command}\b", text.partition("\n")[0])]
    assert [flag for flag in options_of(command) if not re.search(rf"{flag}[` ]", common + own)] == []


def test_every_experiment_and_setting_is_documented():
    page = (ROOT / "docs" / "experiments.md").read_text()
    keys = {key for experiment in EXPERIMENTS.values() for key in experiment.__dataclass_fields__}
    names = (*EXPERIMENTS, *keys - {"name", "crosses_species"})
    assert [name for name in names if f"`{name}`" not in page] == []


def api_entries():
    """The text under each name's heading, on one line."""
    page = (ROOT / "docs" / "api.md").read_text()
    entries = re.findall(r"^### (\w+)\n(.*?)(?=^#|\Z)", page, re.DOTALL | re.MULTILINE)
    return {name: " ".join(text.split()) for name, text in entries}


def plain_signature(call):
    """With defaults, and without types."""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(call).parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("'", '"')


def test_the_api_reference_has_the_public_names_and_no_others():
    assert set(api_entries()) == set(cdsift.__all__) - {"__version__"}


# The default of load_model is a path, which differs from one installation to the next.
@pytest.mark.parametrize("name", sorted(set(cdsift.__all__) - {"__version__", "load_model"}))
def test_the_api_reference_has_each_signature_and_attribute(name):
    exported = getattr(cdsift, name)
    entry = api_entries()[name]
    if inspect.isfunction(exported) or name == "ProfileTransformer":
        assert f"`{name}{plain_signature(exported)}`" in entry
    if inspect.isclass(exported):
        members = {member for member in vars(exported) if not member.startswith("_")}
        if is_dataclass(exported):
            members |= {field.name for field in fields(exported)}
        assert [member for member in members if not re.search(rf"[`.]{member}[`(]", entry)] == []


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
