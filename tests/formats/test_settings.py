from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest

from cdsift.core.errors import InputError
from cdsift.formats.settings_file import build, read_mapping


@dataclass
class Settings:
    samples: Path = Path()
    max_lags: tuple[int, ...] = ()
    kind: Literal["svm", "centroid"] = "svm"
    cost: float | None = None
    title: str = ""


def read(folder, text):
    (folder / "settings.yaml").write_text(text)
    return build(Settings, read_mapping(folder / "settings.yaml"), folder / "settings.yaml")


def test_settings_may_be_spelled_loosely(tmp_path):
    found = read(tmp_path, "samples: a.tsv\nMax-Lags: '8'\nkind: Centroid\ncost: 1e-3\ntitle: 2024\n")
    assert found == Settings(tmp_path / "a.tsv", (8,), "centroid", 0.001, "2024")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cost: 1\ntitle: a\ncost: 2", r"'cost' is given twice.*line 3"),
        ("max_lags: 1\nMax-lags: 2", r"'Max-lags' is given twice.*line 2"),
        ("cost: .nan", "cost must be a finite number"),
        ("cost: inf", "cost must be a finite number"),
        ("max_lags: [1.5]", "max_lags must be a whole number"),
        ("max_lags: true", "max_lags must be a whole number"),
        ("kind: tree", "kind must be one of svm, centroid"),
    ],
)
def test_doubtful_settings_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
