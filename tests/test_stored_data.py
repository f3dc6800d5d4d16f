"""Files written by earlier releases must open, and mean what they meant. Never rewrite the fixtures; add to them."""

from pathlib import Path

import numpy as np
import pytest

import cdsift
from cdsift.papers.bamm.scheme_choices import load_scheme
from tests.shared_data import read_tsv

STORED = Path(__file__).parent / "stored"
RELEASES = [STORED / "0.1.0"]
"""Folders named for a format version hold models only, with their scores of the first release's sequences."""


@pytest.mark.parametrize(
    "path",
    sorted(STORED.glob("*/*.json.gz")),
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_models_score_as_they_did(path, tmp_path):
    expected = [float(row[path.name.partition(".")[0]]) for row in read_tsv(path.with_name("scores.tsv"))]
    sequences = cdsift.read_sequences(RELEASES[0] / "labelled.fa").sequences
    cdsift.save_model(cdsift.load_model(path), tmp_path / "saved again.json")
    for file in (path, tmp_path / "saved again.json"):
        np.testing.assert_allclose(
            cdsift.score(sequences, cdsift.load_model(file)).score, expected, atol=2e-4
        )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_schemes_and_labels_read_as_they_did(release):
    for level in (1, 2, 3, 4):
        path = release / f"level{level}.yaml"
        assert (
            load_scheme(path).ones()
            == path.read_text().partition("[")[2].strip("]\n ").replace(",", " ").split()
        )
    label = cdsift.read_sequences(release / "labelled.fa").labels[0]
    assert (label.class_name, label.species, label.sampling, label.phase is None) == (
        "coding",
        "S. cerevisiae",
        "contiguous",
        False,
    )
