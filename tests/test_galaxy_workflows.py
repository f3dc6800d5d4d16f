"""What Galaxy needs of a workflow to show its Run form. tests/platforms/ opens the forms themselves."""

import shutil

import pytest
import yaml

from galaxy.complete_workflows import complete_workflow
from tests.shared_data import ROOT

WORKFLOWS = sorted(ROOT.glob("galaxy/workflows/*.gxwf.yml"))
each_workflow = pytest.mark.parametrize("path", WORKFLOWS, ids=lambda path: path.name)

WRAPPER = """
<tool id="cdsift_toy" version="2.0+galaxy1">
    <inputs>
        <param name="reads" type="data"/>
        <conditional name="draw">
            <param name="kind" type="select"><option value="fixed"/><option value="whole"/></param>
            <when value="fixed"><param argument="--length" type="integer" value="100"/></when>
            <when value="whole"><param argument="--min-length" type="integer" value="45"/></when>
        </conditional>
        <section name="advanced">
            <param argument="--cost" type="float" value="0.5"/>
            <param argument="--model" type="data" optional="true"/>
            <param argument="--quick" type="boolean"/>
            <param argument="--code" type="select"><option value="4"/><option value="1" selected="true"/></param>
            <expand macro="seed"/>
        </section>
    </inputs>
</tool>
"""
WORKFLOW = """class: GalaxyWorkflow
steps:
  Toy:
    tool_id: cdsift_toy
    tool_version: 1.0+galaxy0
    in:
      reads: Reads
    state:
      draw:
        kind: whole
      advanced:
        cost: 9.0  # default
        withdrawn: 3  # default
        quick: true
"""


@pytest.fixture
def wrappers(tmp_path):
    shutil.copy(ROOT / "galaxy" / "macros.xml", tmp_path)
    (tmp_path / "toy.xml").write_text(WRAPPER)
    return tmp_path


@each_workflow
def test_each_step_has_every_parameter_of_its_wrapper(path):
    assert path.read_text() == complete_workflow(path.read_text()), "run python galaxy/complete_workflows.py"


@each_workflow
def test_each_step_has_a_place_of_its_own_in_the_editor(path):
    workflow = yaml.safe_load(path.read_text())
    steps = [*workflow["inputs"].values(), *workflow["steps"].values()]
    assert len({(step["position"]["left"], step["position"]["top"]) for step in steps}) == len(steps)


@each_workflow
def test_a_list_of_choices_starts_with_its_default(path):
    """The form preselects the first of `restrictions`, whatever the default. `restrictOnConnections` heeds it."""
    for label, field in yaml.safe_load(path.read_text())["inputs"].items():
        if "restrictions" in field:
            assert field["restrictions"][0] == field["default"], label


def test_completing_follows_the_wrapper_and_keeps_the_workflows_choices(wrappers):
    step = yaml.safe_load(complete_workflow(WORKFLOW, wrappers))["steps"]["Toy"]
    assert step["tool_version"] == "2.0+galaxy1"
    assert step["state"] == {
        "draw": {"kind": "whole", "min_length": 45},
        "advanced": {"cost": 0.5, "model": None, "quick": True, "code": "1", "seed": 1},
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("quick: true", "slow: true", "step Toy: the wrapper has no parameter advanced|slow"),
        ("reads: Reads", "draw|length: Length", "step Toy: the wrapper has no parameter draw|length"),
    ],
)
def test_a_parameter_that_the_wrapper_lacks_is_refused(wrappers, old, new, message):
    with pytest.raises(ValueError) as refusal:
        complete_workflow(WORKFLOW.replace(old, new), wrappers)
    assert str(refusal.value) == message
