"""What every kind of model must do. A new kind adds a line to RECIPES."""

import json
import subprocess
import sys

import numpy as np
import pytest

import cdsift
from cdsift.models.registry import KINDS
from tests.builders import fasta, parse_tsv, random_dna, revcomp
from tests.models.recipes import RECIPES, train
from tests.shell import Shell


@pytest.fixture(scope="module", params=RECIPES)
def model_path(request, yeast, tmp_path_factory):
    return train(Shell(tmp_path_factory.mktemp("model")), request.param, yeast)


@pytest.fixture(scope="module")
def model(model_path):
    return cdsift.load_model(model_path)


@pytest.fixture(scope="module")
def unseen(yeast):
    """Another draw of fragments, half of them reversed as reads would be."""
    drawn = cdsift.fragments(cdsift.read_sequences(yeast / "parents.fa"), 150, 500, seed=9, contiguous=True)
    return [revcomp(text) if row % 2 else text for row, text in enumerate(drawn.sequences)], drawn.classes


def test_every_kind_has_a_recipe():
    assert {kind for kind, _ in RECIPES.values()} == set(KINDS)


def test_calls_on_both_strands_favour_neither_class(model, unseen):
    texts, classes = unseen
    calls = cdsift.score(texts, model)
    metrics = cdsift.evaluate(calls.score, classes)
    assert min(metrics.sensitivity, metrics.specificity) > 0.6
    assert abs(metrics.sensitivity - metrics.specificity) < 0.15
    assert np.array_equal(calls.call == "coding", calls.score > 0)


def test_a_reverse_complement_scores_the_same(model, unseen):
    texts = [*unseen[0][::10], random_dna(5000), "N" + random_dna(100) + "NN" + random_dna(77)]
    forward, reverse = cdsift.score(texts, model), cdsift.score(map(revcomp, texts), model)
    assert np.array_equal(forward.score, reverse.score)
    assert [{"+": "-", "-": "+", "": ""}[strand] for strand in forward.strand] == list(reverse.strand)


def test_a_score_does_not_depend_on_its_neighbours(model, unseen):
    texts = [*unseen[0][:20], "", random_dna(9000), "NNNN", random_dna(61)]
    alone = [cdsift.score([text], model).score[0] for text in texts]
    np.testing.assert_array_equal(cdsift.score(texts, model).score, alone)


def test_odd_records_get_a_row_and_no_false_certainty(model_path, shell):
    texts = ["", "A", "N" * 200, "ACGTACGTAC", random_dna(20) + "N" * 200, "A" * 200, "N" * 900]
    rows = parse_tsv(shell("coding-score - -o - --model", model_path, input=fasta(texts).encode()))
    assert [row["length"] for row in rows] == [str(len(text)) for text in texts]
    assert [row["score"] for row in rows[:3]] == ["NA"] * 3
    assert {row["call"] for row in rows[:5]} == {"uncertain"}


def test_the_file_is_plain_data_and_survives_a_round_trip(model, model_path, tmp_path):
    document = json.loads(model_path.read_text())
    assert document["format_version"] == 3
    assert document["trained_on"]["species"] == ["S. cerevisiae"]
    cdsift.save_model(model, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == model_path.read_bytes()


def test_any_damaged_field_is_an_input_error(model_path, tmp_path):
    document = json.loads(model_path.read_text())
    for key in document.keys() - {"format", "cdsift", "name"}:
        for damage in (None, "x", [[1]], {"kind": 1}):
            (tmp_path / "bad.json").write_text(json.dumps({**document, key: damage}))
            with pytest.raises(cdsift.InputError, match=r"bad\.json"):
                cdsift.load_model(tmp_path / "bad.json")


def test_scoring_needs_no_scikit_learn(model_path):
    program = "import sys, cdsift; cdsift.score(['ACGT' * 50], cdsift.load_model(sys.argv[1])); "
    program += "sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program, model_path]).returncode == 0
