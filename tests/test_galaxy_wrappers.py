"""The Galaxy wrappers must say the same as the command line."""

from xml.etree import ElementTree

import pytest

from cdsift.cli.main import TOOLS
from cdsift.core.genetic_code import TABLE_NUMBERS
from cdsift.datasets.sampling import DEFAULT_COUNT, DEFAULT_LENGTH
from galaxy.complete_workflows import default_of, read_wrapper
from tests.shared_data import ROOT
from tests.tool_options import flags_in, options_of

MACROS = ElementTree.parse(ROOT / "galaxy" / "macros.xml").getroot()
# Where the executable's default is implicit, or there is none, what a form may start with.
FORM_DEFAULTS = {"--length": DEFAULT_LENGTH, "--count": DEFAULT_COUNT, "--scheme": "ba4"}
# Where the executable takes a number, and the form a list.
CHOICES = {"--genetic-code": tuple(map(str, TABLE_NUMBERS))}
# These spread one scan over several jobs, where Galaxy runs one.
NOT_ON_THE_FORM = {"--fit", "--write-fit"}


def wrapper_of(tool):
    wrapper = read_wrapper(ROOT / "galaxy" / f"{tool.replace('-', '_')}.xml")
    command = wrapper.findtext("command")
    for token in list(MACROS.iter("token")) * 2:
        command = command.replace(token.get("name"), token.text)
    return wrapper, command


def form_default(flag, option, parameter):
    """What the form must start with, as text, with commas between the items of a list."""
    if option.default in (None, ...) or (parameter.get("multiple") and not option.default):
        return str(FORM_DEFAULTS.get(flag, ""))
    return str(option.default)


@pytest.mark.parametrize("tool", TOOLS)
def test_the_wrapper_passes_every_flag(tool):
    wrapper, command = wrapper_of(tool)
    switches = " ".join(parameter.get("truevalue", "") for parameter in wrapper.iterfind("inputs//param"))
    assert f"cdsift {tool}" in command
    assert flags_in(f"{command} {switches}") == set(options_of(tool)) - NOT_ON_THE_FORM


@pytest.mark.parametrize("tool", TOOLS)
def test_the_form_has_the_same_choices_defaults_and_limits(tool):
    options = options_of(tool)
    wrapper, _ = wrapper_of(tool)
    for parameter in wrapper.iterfind("inputs//param[@argument]"):
        flag = parameter.get("argument")
        kind = parameter.get("type")
        option = options[flag]
        expected = form_default(flag, option, parameter)
        shown = default_of(parameter)
        if kind == "select":
            choices = CHOICES.get(flag, option.choices)
            values = {choice.get("value") for choice in parameter.iter("option")}
            assert not choices or values == {*choices, expected}, flag
            assert (",".join(shown) if isinstance(shown, list) else shown or "") == expected, flag
        elif kind == "boolean":
            assert shown == option.default, flag
            assert parameter.get("truevalue") == flag
            assert parameter.get("falsevalue") == (flag.replace("--", "--no-") if option.default else "")
        elif kind in ("integer", "float"):
            assert shown == (float(expected) if expected else None), flag
            for name, limit in zip(("min", "max"), option.limits, strict=True):
                assert limit is None or float(parameter.get(name)) == limit, flag
        elif kind == "text" and flag != "--title":  # left empty, the executable's own title holds
            assert (shown or "") == expected, flag
