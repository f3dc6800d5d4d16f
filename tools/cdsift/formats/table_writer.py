"""Write TSV. Numbers are formatted an array at a time, as formatting them one by one would dominate a run."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from cdsift.arrays import Floats, Ints

MISSING = "NA"
Cells = list[str]
"""A column as text, a cell a row. Cells of several neighbouring columns may come joined by tabs."""

FORMULA_STARTS = "=+-@"
_NEEDS_CARE = re.compile(r"\n['=+@-]|[\t\r\"]")


def _protect(text: str) -> str:
    # An apostrophe stops a spreadsheet from running the cell. The table reader takes it off again.
    if text.lstrip("'").startswith(tuple(FORMULA_STARTS)):
        text = "'" + text
    if any(character in text for character in '\t\r\n"'):
        text = '"' + text.replace('"', '""') + '"'
    return text


def text_cells(texts: Sequence[str]) -> Cells:
    """For text that came from users."""
    joined = "\n" + "\n".join(texts)
    if _NEEDS_CARE.search(joined) or joined.count("\n") > len(texts):
        return [_protect(text) for text in texts]
    return list(texts)


def choice_cells(indices: Ints, choices: Sequence[str]) -> Cells:
    return np.array(choices, object)[indices].tolist()


def number_cells(values: Floats | Ints, decimals: int = 0) -> Cells:
    """One column, or a matrix whose rows come joined by tabs. Values that are not finite become NA."""
    if not len(values):
        return []
    matrix = np.asarray(values, np.float64).reshape(len(values), -1)
    missing = ~np.isfinite(matrix)
    scaled = np.rint(np.where(missing, 0, matrix) * 10.0**decimals)
    remaining = np.abs(scaled)
    if (largest := remaining.max()) >= 2**53:
        return ["\t".join(f"{x:.{decimals}f}" if np.isfinite(x) else MISSING for x in row) for row in matrix]
    remaining = remaining.astype(np.uint32 if largest < 2**32 else np.uint64)
    digits = max(len(str(int(largest))), decimals + 1)

    # Each cell gets the same width: sign, digits, point, separator. Unused bytes stay zero and are dropped.
    cells = np.zeros((digits + 3, *matrix.shape), np.uint8)
    cells[0] = (scaled < 0) * ord("-")
    for place in range(digits):
        higher = remaining // 10
        digit = (remaining - higher * 10).astype(np.uint8) + ord("0")
        cells[-2 - place - (place >= decimals)] = digit if place <= decimals else digit * (remaining > 0)
        remaining = higher
    cells[-2 - decimals] = ord(".") if decimals else 0
    cells[:, missing] = 0
    cells[0, missing], cells[1, missing] = MISSING.encode()
    cells[-1] = ord("\t")
    cells[-1, :, -1] = ord("\n")
    return np.moveaxis(cells, 0, -1).tobytes().translate(None, b"\0").decode().split("\n")[:-1]


def format_header(names: Sequence[str]) -> bytes:
    return ("\t".join(text_cells(names)) + "\n").encode()


def format_rows(columns: Iterable[Cells]) -> bytes:
    rows = "\n".join(map("\t".join, zip(*columns, strict=True)))
    return (rows + "\n").encode() if rows else b""


def format_table(columns: dict[str, Cells]) -> bytes:
    return format_header(list(columns)) + format_rows(columns.values())
