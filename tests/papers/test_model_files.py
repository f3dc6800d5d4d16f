"""A model that is trained can be loaded, and its file has the numbers that its scores depend on."""

import json

import numpy as np
import pytest

import cdsift
from cdsift.core import limits


@pytest.fixture(scope="module")
def fragments(yeast):
    return cdsift.fragments(cdsift.read_sequences(yeast / "parents.fa"), length=150, count=150)


def test_mixtures_too_large_to_load_are_refused(shell, yeast):
    shell("profile-eami -o wide.tsv --max-lag 32", yeast / "fragments.fa")
    message = shell.fails("gmm-train wide.tsv -o m.json --components 64", code=2)
    assert "too large to load" in message
    assert "lower --components" in message


def test_chains_too_large_to_load_are_refused(shell, yeast):
    schemes = [f"{kind}_w{window}j{step}" for kind in ("dup", "yr") for window in "1234" for step in "1234"]
    command = "bamm-train -o m.json --order 16 --scheme " + ",".join([*schemes, "ba1", "ba2", "ba3", "gt"])
    assert "too large to load" in shell.fails(command, "--", yeast / "fragments.fa", code=2)


TRAINERS = {
    "mixtures": lambda fragments: cdsift.gmm_train(cdsift.profile_eami(fragments, max_lag=3), components=2),
    "stack": lambda fragments: cdsift.train_stack(fragments, ["mm4", "gt"]),
    "chains": lambda fragments: cdsift.bamm_train(fragments, "mm5"),
}


@pytest.mark.parametrize("name", TRAINERS)
def test_a_model_one_byte_over_the_limit_is_refused(name, fragments, tmp_path, monkeypatch):
    cdsift.save_model(TRAINERS[name](fragments).model, tmp_path / "model.json")
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", (tmp_path / "model.json").stat().st_size - 1)
    with pytest.raises(cdsift.UsageError, match="too large to load"):
        TRAINERS[name](fragments)


def edited(model, path, **numbers):
    cdsift.save_model(model, path)
    document = json.loads(path.read_text())
    assert document["classifier"].keys() >= numbers.keys()
    document["classifier"].update(numbers)
    path.write_text(json.dumps(document))
    return cdsift.load_model(path)


def test_the_score_floor_comes_from_the_file(fragments, tmp_path):
    model = TRAINERS["mixtures"](fragments).model
    assert edited(model, tmp_path / "model.json", score_floor=-7).score_floor == -7


def test_the_smallest_ami_comes_from_the_file(fragments, tmp_path):
    """Above every AMI value, it makes all sequences alike."""
    model = cdsift.svm_train(cdsift.profile_eami(fragments, "ami"), kernel="poly").model
    assert np.ptp(cdsift.score(fragments.sequences, model).score) > 0
    blind = edited(model, tmp_path / "model.json", smallest_ami=4)
    assert np.ptp(cdsift.score(fragments.sequences, blind).score) == 0
