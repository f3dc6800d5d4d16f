import os

import pytest

from cdsift.core.errors import UsageError
from cdsift.evaluation import plotting


def drawn(name):
    with plotting.style():
        figure, (axes,) = plotting.panels(1, 1, 2, 2)
        axes.plot([0, 1], [1, 0], marker="o")
        return plotting.to_image(figure, plotting.image_format(name))


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("x.png", b"\x89PNG"),
        ("dataset_1.dat", b"\x89PNG"),
        ("x.SVG", b"<?xml"),
        ("x.svg.gz", b"<?xml"),
        ("x.pdf", b"%PDF"),
    ],
)
def test_the_format_follows_the_name_and_the_bytes_do_not_vary(name, start, monkeypatch):
    first = drawn(name)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")  # matplotlib takes this for the time of day
    assert first.startswith(start)
    assert drawn(name) == first


def test_other_image_types_are_refused():
    with pytest.raises(UsageError, match=r"cannot be written as \.jpg"):
        plotting.image_format("x.jpg")


def test_a_home_that_cannot_be_written_makes_no_noise(shell):
    shell.write("scores.csv", "label,score\n1,2\n0,-1\n")
    # Not even root can make a folder inside a file.
    home = shell.folder / shell.write("home", "")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MPL", "XDG"))}
    shell("roc-report scores.csv -o out", env={**environment, "HOME": str(home)})
    assert shell.summary.startswith("roc-report: AUC 1.000")
