"""A damaged model of any kind is refused with a message, or else it scores."""

import gzip
import json
from pathlib import Path

import pytest

import cdsift
from cdsift.models.registry import BUNDLED, format_model
from tests.builders import open_frame, random_dna

STORED = Path(__file__).parent.parent / "stored"
MISSING = object()
DAMAGE = [MISSING, None, "", "x", [], [[1]], {}, -1, 0, 10**30, 1e300]
TEXTS = ["", "N" * 70, "CAG" * 40, open_frame(40), random_dna(100) + open_frame(300)]


def places(node, path=()):
    """Every key, and the first item of every list."""
    keys = node if isinstance(node, dict) else range(min(len(node), 1)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key, (*path, key)
        yield from places(node[key], (*path, key))


def shrunk(document):
    """A frame-aware model with networks of one layer, which is quicker to write a thousand times."""
    for name, network in document.items():
        if name.endswith(("network", "tie_breaker")):
            inputs, outputs = len(network["weights"][0]), len(network["biases"][-1])
            network.update(weights=[[[1] + [0] * (outputs - 1)] * inputs], biases=[[0] * outputs])
    return document


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("format-*/*.json.gz")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
@pytest.mark.filterwarnings("error")
def test_damage_to_any_field_gives_a_message_or_scores(path, tmp_path):
    document = shrunk(json.loads(gzip.decompress(path.read_bytes())))
    failures = []
    for node, key, place in list(places(document)):
        for damage in DAMAGE:
            if document["kind"] == "frame" and damage in ("", "x", [[1]], {}, 10**30):
                continue  # its file is large, and the rest stand for these
            original = node.copy()
            if damage is MISSING:
                del node[key]
            else:
                node[key] = damage
            (tmp_path / "bad.json").write_text(json.dumps(document))
            node.clear()
            (node.update if isinstance(node, dict) else node.extend)(original)
            try:
                cdsift.score(TEXTS, cdsift.load_model(tmp_path / "bad.json"))
            except cdsift.InputError as error:
                assert "bad.json" in str(error)
            except Exception as error:
                failures.append((place, damage, repr(error)[:80]))
    assert not failures


def test_the_tool_names_the_number_at_fault(shell):
    document = json.loads(BUNDLED.read_text())
    document["constants"]["stretch_search"]["gc_block"] = 0
    shell.write("bad.json", json.dumps(document))
    message = shell.fails("coding-score -o out.tsv --model bad.json", shell.write("in.fa", ">a\nACGT\n"))
    assert "the model file is damaged" in message
    assert "stretch_search.gc_block" in message


def test_results_follow_the_numbers_in_the_file(tmp_path):
    document = json.loads(gzip.decompress((STORED / "format-2" / "frame.json.gz").read_bytes()))
    document["constants"]["lookalike_share"] = 0.25
    document["constants"]["repeats"]["highest_nats"] = -90
    (tmp_path / "edited.json").write_text(json.dumps(document))
    model = cdsift.load_model(tmp_path / "edited.json")
    assert model.probability(100.0) == pytest.approx(1 / 1.25)
    assert cdsift.score(["GATGAAGCT" * 15], model).score[0] < -88


def test_a_migrated_model_is_saved_with_its_numbers():
    document = json.loads(format_model(cdsift.load_model(STORED / "0.1.0" / "frame.json.gz")))
    assert document["format_version"] == 3
    assert document["first_release"]["lookalike_share"] == 0.03
