"""Fill in the workflows' steps from their wrappers. Run this after changing a wrapper or a workflow.

Galaxy shows no Run form for a workflow if one of its steps leaves out a parameter. So each step's `state` lists all
that are not connected. Lines that end in `# default` are copied from the wrapper anew on every run, and the others
are the workflow's own choices. To choose a value, change it and remove the comment.
"""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import yaml

HERE = Path(__file__).resolve().parent
DEFAULT_MARK = "  # default"
# A step's label, and the lines that are indented under it.
STEP = re.compile(r"^  \S.*\n(?:    .*\n)+", re.MULTILINE)
STATE = re.compile(r"^    state:.*\n(?:      .*\n)*", re.MULTILINE)


def expand_macros(element: Element, macros: Element) -> list[Element]:
    """Return the element's children, with each `expand` at any depth replaced by its macro's content."""
    children = []
    for child in element:
        if child.tag == "expand":
            (macro,) = macros.findall(f"xml[@name='{child.get('macro')}']")
            text = ElementTree.tostring(macro, "unicode").replace("@ARGUMENT@", child.get("argument", ""))
            children += expand_macros(ElementTree.fromstring(text), macros)
        else:
            child[:] = expand_macros(child, macros)
            children.append(child)
    return children


def read_wrapper(path: Path) -> Element:
    """Return the wrapper's `tool` element, with its macros expanded and the tokens in its version replaced."""
    macros = ElementTree.parse(path.with_name("macros.xml")).getroot()
    tool = ElementTree.parse(path).getroot()
    tool[:] = expand_macros(tool, macros)
    for token in macros.iter("token"):
        tool.set("version", tool.attrib["version"].replace(token.attrib["name"], token.text or ""))
    return tool


def name_of(parameter: Element) -> str:
    return parameter.get("name") or parameter.attrib["argument"].lstrip("-").replace("-", "_")


def default_of(parameter: Element) -> object:
    """Return the value that the tool's form starts with."""
    kind = parameter.get("type")
    value = parameter.get("value")
    if kind == "boolean":
        return parameter.get("checked") == "true"
    if kind == "select":
        options = parameter.findall("option")
        selected = [option.get("value") for option in options if option.get("selected") == "true"]
        if parameter.get("multiple") == "true":
            return selected or None
        if selected:
            return selected[0]
        return None if parameter.get("optional") == "true" else options[0].get("value")
    if not value:
        return None
    if kind == "integer":
        return int(value)
    return float(value) if kind == "float" else value


def members_of(group: Element, chosen: dict[str, Any]) -> list[Element]:
    """Return the parameters and groups in a group. A conditional has its selector and those of the chosen case."""
    if group.tag != "conditional":
        return list(group)
    selector = group[0]
    case = chosen.get(name_of(selector), default_of(selector))
    (branch,) = group.findall(f"when[@value='{case}']")
    return [selector, *branch]


def state_lines(
    group: Element, chosen: dict[str, Any], connected: Collection[str], prefix: str = ""
) -> Iterator[str]:
    """Yield the YAML for a group of a wrapper's inputs.

    `chosen` has the step's own values in that group, and `connected` the paths, such as `advanced|seed`, that it
    takes from elsewhere. Raises ValueError if either names something that the group does not have.
    """
    members = {name_of(member): member for member in members_of(group, chosen)}
    named = {path.removeprefix(prefix).partition("|")[0] for path in connected if path.startswith(prefix)}
    named.update(name for name, value in chosen.items() if value is not None)
    if unknown := sorted(named - members.keys()):
        raise ValueError(f"the wrapper has no parameter {prefix}{unknown[0]}")

    for name, member in members.items():
        if member.tag != "param":
            lines = list(state_lines(member, chosen.get(name) or {}, connected, f"{prefix}{name}|"))
            if lines:
                yield f"{name}:"
                yield from (f"  {line}" for line in lines)
        elif prefix + name in connected:
            continue
        elif name in chosen:
            yield f"{name}: {json.dumps(chosen[name])}"
        else:
            yield f"{name}: {json.dumps(default_of(member))}{DEFAULT_MARK}"


def complete_step(text: str, wrappers: Path) -> str:
    text = re.sub(rf"^.*{DEFAULT_MARK}\n", "", text, flags=re.MULTILINE)
    ((label, step),) = yaml.safe_load(text).items()
    tool = read_wrapper(wrappers / f"{step['tool_id'].removeprefix('cdsift_')}.xml")
    (inputs,) = tool.findall("inputs")
    try:
        state = "".join(
            f"      {line}\n" for line in state_lines(inputs, step.get("state") or {}, step["in"])
        )
    except ValueError as error:
        raise ValueError(f"step {label}: {error}") from None
    text = re.sub(r"(?<=    tool_version: ).*", tool.attrib["version"], text)
    return f"{STATE.sub('', text)}    state:\n{state}"


def complete_workflow(text: str, wrappers: Path = HERE) -> str:
    """Return a workflow's YAML, with each step's state and tool version as the wrappers in that folder have them.

    Raises ValueError if a step sets or connects a parameter that its wrapper does not have.
    """
    head, steps = text.split("\nsteps:\n")
    steps = STEP.sub(lambda step: complete_step(step[0], wrappers), steps)
    return f"{head}\nsteps:\n{steps}"


if __name__ == "__main__":
    for workflow in sorted(HERE.glob("workflows/*.gxwf.yml")):
        print(workflow.name)
        workflow.write_text(complete_workflow(workflow.read_text()))
