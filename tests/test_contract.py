"""The command line and pyproject.toml are the one truth. Modules and recipes must say the same."""

import re

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import cdsift
from cdsift.cli.main import TOOLS
from tests.shared_data import ROOT
from tests.tool_options import flags_in, options_of

PIPELINE = ROOT / "nf-modules"
RECIPE = (ROOT / "containers" / "conda" / "meta.yaml").read_text()


@pytest.fixture
def project():
    tomllib = pytest.importorskip("tomllib", reason="it came with Python 3.11")
    return tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_every_executable_is_a_tool_with_a_wrapper_a_module_and_a_recipe_entry(project):
    assert set(project["scripts"]) == {"cdsift", *TOOLS}
    wrappers = {path.stem for path in ROOT.glob("galaxy/*.xml")}
    assert wrappers == {"macros", *(tool.replace("-", "_") for tool in TOOLS)}
    modules = {path.name for path in PIPELINE.glob("modules/cdsift/*")}
    assert modules == {"fitgenome", "settings", "split", *(tool.replace("-", "") for tool in TOOLS)}
    assert dict(re.findall(r"- (\S+) = (\S+)", RECIPE)) == project["scripts"]


@pytest.mark.parametrize(
    ("name", "tool"), [*((tool.replace("-", ""), tool) for tool in TOOLS), ("fitgenome", "coding-scan")]
)
def test_the_module_uses_real_flags_and_passes_on_the_rest(name, tool):
    folder = PIPELINE / "modules" / "cdsift" / name
    module = (folder / "main.nf").read_text()
    options = options_of(tool)
    assert {path.name for path in folder.iterdir()} == {"main.nf", "meta.yml", "environment.yml"}
    assert flags_in(module) - {"--version"} <= set(options)
    assert ("--threads ${task.cpus}" in module) == ("--threads" in options)
    assert all(text in module for text in (f"cdsift {tool} \\", "${args}", "stub:"))


@pytest.mark.parametrize("folder", sorted(PIPELINE.glob("modules/cdsift/*")), ids=lambda folder: folder.name)
def test_the_module_describes_every_output(folder):
    described = yaml.safe_load((folder / "meta.yml").read_text())["output"]
    assert list(described) == re.findall(r"emit: (\w+)", (folder / "main.nf").read_text())


def test_the_pipeline_holds_no_default_of_the_tools():
    block = re.search(
        r"^params \{(.*?)^\}", (PIPELINE / "nextflow.config").read_text(), re.DOTALL | re.MULTILINE
    )[1]
    with_a_value = re.findall(r"^ +(\w+) = (?!null)", block, re.MULTILINE)
    assert with_a_value == ["cdsift_image", "outdir", "experiment"]
    for file in PIPELINE.rglob("*.nf"):
        assert not re.findall(r"--[a-z-]+ \d+", file.read_text()), file


def test_every_file_that_names_a_version_names_this_one():
    files = [
        "containers/Dockerfile",
        "containers/conda/meta.yaml",
        "galaxy/macros.xml",
        "nf-modules/nextflow.config",
        "CITATION.cff",
        "CHANGELOG.md",
    ]
    paths = [
        *(ROOT / name for name in files),
        *ROOT.glob("nf-modules/modules/cdsift/*/environment.yml"),
        *ROOT.glob("galaxy/workflows/*.gxwf.yml"),
    ]
    assert [path for path in paths if cdsift.__version__ not in path.read_text()] == []


def test_the_recipe_and_the_lock_file_have_the_dependencies(project):
    wanted = {one.name: one.specifier for one in map(Requirement, project["dependencies"])}
    run_section = RECIPE.partition("  run:\n")[2].partition("\n\n")[0]
    in_recipe = {
        name: SpecifierSet(versions)
        for name, versions in re.findall(r"- (\S+?)(?:-base)? (\S+)", run_section)
    }
    assert in_recipe == {"python": SpecifierSet(project["requires-python"]), **wanted}

    locked = (ROOT / "containers" / "requirements.txt").read_text()
    for name, specifier in wanted.items():
        versions = re.findall(rf"^{name}==(\S+)", locked, re.MULTILINE)
        assert versions, name
        assert all(version in specifier for version in versions), name
