"""The Galaxy wrappers must say the same as the command line."""

from copy import deepcopy
from xml.etree import ElementTree

import pytest

from cdsift.cli.main import TOOLS
from cdsift.datasets.fragment_files import DEFAULT_COUNT, DEFAULT_LENGTH
from tests.shared_data import ROOT
from tests.tool_options import flags_in, options_of

MACROS = ElementTree.parse(ROOT / "galaxy" / "macros.xml").getroot()
# Where the executable's default is implicit, or there is none, what a form may start with.
FORM_DEFAULTS = {"--length": DEFAULT_LENGTH, "--count": DEFAULT_COUNT, "--scheme": "ba4"}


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
