"""The command line is the one truth. Wrappers, modules and recipes must say the same."""

import re
from copy import deepcopy
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints
from xml.etree import ElementTree

import pytest
import typer

import cdsift
from cdsift.cli.main import TOOLS, load
from cdsift.datasets.fragment_files import DEFAULT_COUNT, DEFAULT_LENGTH
from cdsift.papers.runner import EXPERIMENTS
from tests.shared_data import ROOT

MACROS = ElementTree.parse(ROOT / "galaxy" / "macros.xml").getroot()
# Where the executable's default is implicit, or there is none, what a form may start with.
FORM_DEFAULTS = {"--length": DEFAULT_LENGTH, "--count": DEFAULT_COUNT, "--scheme": "ba4"}


@dataclass
class Option:
    default: object
    choices: tuple
    limits: tuple


def options_of(tool):
    app = load(tool)
    hints = get_type_hints(app.registered_commands[0].callback)
    found = {}
    for parameter in typer.main.get_command(app).params:
        kind = hints[parameter.name]
        limits = tuple(getattr(parameter.type, name, None) for name in ("min", "max"))
        for flag in parameter.opts[-1:]:
            if flag.startswith("--") and flag != "--version":
                found[flag] = Option(
                    parameter.default, get_args(kind) if get_origin(kind) is Literal else (), limits
                )
    return found


def expanded(element):
    for position, child in reversed(list(enumerate(element))):
        if child.tag == "expand":
            text = ElementTree.tostring(
                deepcopy(MACROS.find(f"xml[@name='{child.get('macro')}']")), "unicode"
            )
            element[position : position + 1] = expanded(
                ElementTree.fromstring(text.replace("@ARGUMENT@", child.get("argument", "")))
            )
        else:
            expanded(child)
    return element


def wrapper_of(tool):
    wrapper = expanded(ElementTree.parse(ROOT / "galaxy" / f"{tool.replace('-', '_')}.xml").getroot())
    command = wrapper.findtext("command")
    for token in list(MACROS.iter("token")) * 2:
        command = command.replace(token.get("name"), token.text)
    return wrapper, command


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", re.sub(r"(?<!\S)-o ", "--output ", text)))


def test_every_executable_is_a_tool_with_a_wrapper_a_module_and_a_recipe_entry():
    scripts = {point.name: point.value for point in distribution("cdsift").entry_points}
    assert set(scripts) == {"cdsift", *TOOLS}
    assert {path.stem for path in ROOT.glob("galaxy/*.xml")} == {
        "macros",
        *(tool.replace("-", "_") for tool in TOOLS),
    }
    assert {path.name for path in ROOT.glob("nf-modules/modules/cdsift/*")} == {
        "split",
        *(tool.replace("-", "") for tool in TOOLS),
    }
    recipe = (ROOT / "containers" / "conda" / "meta.yaml").read_text()
    assert dict(re.findall(r"- (\S+) = (\S+)", recipe)) == scripts


@pytest.mark.parametrize("tool", TOOLS)
def test_the_wrapper_has_the_same_flags_choices_and_defaults(tool):
    options, (wrapper, command) = options_of(tool), wrapper_of(tool)
    parameters = list(wrapper.find("inputs").iter("param"))
    assert f"cdsift {tool}" in command
    assert flags_in(command + " ".join(one.get("truevalue", "") for one in parameters)) == set(options)

    for parameter in parameters:
        if not (flag := parameter.get("argument")):
            continue
        option, kind = options[flag], parameter.get("type")
        expected = (
            FORM_DEFAULTS.get(flag)
            if option.default in (None, ...) or (parameter.get("multiple") and not option.default)
            else option.default
        )
        if kind == "select":
            values = [one.get("value") for one in parameter.iter("option")]
            assert not option.choices or set(values) == set(option.choices), flag
            assert ",".join(one.get("value") for one in parameter.iter("option") if one.get("selected")) == (
                expected or ""
            ), flag
        elif kind == "boolean":
            assert (parameter.get("truevalue"), parameter.get("checked") == "true") == (flag, option.default)
        elif kind in ("integer", "float"):
            assert (parameter.get("value") and float(parameter.get("value"))) == expected, flag
            for name, limit in zip(("min", "max"), option.limits, strict=True):
                assert limit is None or float(parameter.get(name)) == limit, flag
        elif kind == "text" and flag != "--title":  # left empty, the executable's own title holds
            assert parameter.get("value") == (expected and str(expected)), flag


@pytest.mark.parametrize("tool", TOOLS)
def test_the_module_uses_real_flags_and_passes_on_the_rest(tool):
    folder = ROOT / "nf-modules" / "modules" / "cdsift" / tool.replace("-", "")
    module, options = (folder / "main.nf").read_text(), options_of(tool)
    assert {path.name for path in folder.iterdir()} == {"main.nf", "meta.yml", "environment.yml"}
    assert flags_in(module) - {"--version"} <= set(options)
    assert ("--threads ${task.cpus}" in module) == ("--threads" in options)
    assert all(text in module for text in (f"cdsift {tool} \\", "${args}", "stub:"))


@pytest.mark.parametrize(
    "name", ["within-species", "length-sweep", "lag-sweep", "cross-species", "bamm-stack", "ar-mixtures"]
)
def test_the_pipeline_has_the_defaults_of_cdsift_run(name):
    config, main = ((ROOT / "nf-modules" / file).read_text() for file in ("nextflow.config", "main.nf"))
    defaults = {
        key: value.strip("'") for key, value in re.findall(r"^    (\w+) = (\S+)$", config, re.MULTILINE)
    }
    for key, variable in {"lengths": "lengths", "max_lags": "lags", "classifiers": "classifiers"}.items():
        line = re.search(rf"def {variable} = .*", main)[0]
        defaults[key] = (re.search(rf"'{name}'(?::| \?) '(.*?)'", line) or re.search(r"'([^']*)'$", line))[1]
    shared = {key: value for key, value in vars(EXPERIMENTS[name](samples=Path())).items() if key in defaults}
    assert len(shared) >= 4
    for key, value in shared.items():
        assert defaults[key] == ",".join(map(str, value if isinstance(value, tuple) else [value])).lower(), (
            key
        )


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


def test_the_recipe_and_the_lock_file_have_every_dependency():
    recipe, locked = (
        (ROOT / "containers" / name).read_text() for name in ("conda/meta.yaml", "requirements.txt")
    )
    for requirement in distribution("cdsift").requires:
        if "extra ==" not in requirement:
            name, versions = re.fullmatch(r"([\w-]+)(.*)", requirement).groups()
            assert set(re.search(rf"- {name}(?:-base)? (\S+)", recipe)[1].split(",")) == set(
                versions.split(",")
            )
            assert f"\n{name}==" in locked
