"""The look that all figures share. No pyplot, so there is no global state and no need for a display."""

import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cdsift.core.errors import UsageError
from cdsift.formats.inputs import PathLike

# Okabe and Ito's colours, which stay apart for colour-blind readers, then three more.
PALETTE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#000000",
    "#882255",
    "#999933",
    "#777777",
)

_STYLE: Any = {
    "text.parse_math": False,  # a "$" in a species name is text
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "grid.color": "#E6E6E6",
    "savefig.dpi": 140,
    "svg.hashsalt": "cdsift",  # ids are otherwise random
}

# For each format, the metadata to leave out, as it would change the bytes from one run or version to the next.
_IMAGE_FORMATS: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": {"Creator": None, "Date": None},
    "pdf": {"Creator": None, "Producer": None, "CreationDate": None},
}
_OTHER_IMAGE_FORMATS = re.compile("avif|bmp|emf|e?ps|gif|heic|jpe?g|svgz|tiff?|webp")
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class Picture:
    """A figure of the report."""

    name: str
    """That of its file, without `.png`."""
    title: str
    caption: str
    png: bytes


@contextmanager
def style() -> Iterator[None]:
    """Draw and save figures within this, so that they look alike whatever the user's matplotlibrc says."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def panels(count: int, columns: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    """Return a figure and its `count` panels, each about `width` by `height` inches."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(columns * width + 0.4, rows * height + 0.4), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def colours(names: Iterable[str]) -> dict[str, str]:
    """Return a colour for each distinct name."""
    return dict(zip(dict.fromkeys(names), cycle(PALETTE)))


def shortened(text: str, most: int = 32) -> str:
    """Return the text, cut to `most` characters with an ellipsis."""
    return text if len(text) <= most else text[: most - 1] + "…"


def shared_legend(figure: Figure) -> None:
    """Put one legend for all the panels under the figure."""
    entries = {
        label: line
        for axes in figure.axes
        for line, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.legend(
            entries.values(), entries.keys(), loc="outside lower center", ncols=min(len(entries), 4)
        )


def image_format(path: PathLike) -> str:
    """Return "png", "svg" or "pdf", as the file's name asks. A name of no image type, such as x.dat, gets PNG.

    Raises UsageError for the name of any other image type.
    """
    name = Path(str(path).lower())
    if name.suffix in _COMPRESSION_SUFFIXES:
        name = name.with_suffix("")
    ending = name.suffix.removeprefix(".")
    if _OTHER_IMAGE_FORMATS.fullmatch(ending):
        raise UsageError(
            f"a figure cannot be written as .{ending}; end its name in .png, .svg or .pdf: {path}"
        )
    return ending if ending in _IMAGE_FORMATS else "png"


def to_image(figure: Figure, file_format: str = "png") -> bytes:
    """Return the figure as a file in a format from `image_format`. Within `style`, the bytes never vary."""
    buffer = BytesIO()
    figure.savefig(buffer, format=file_format, metadata=_IMAGE_FORMATS[file_format])
    return buffer.getvalue()
