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
