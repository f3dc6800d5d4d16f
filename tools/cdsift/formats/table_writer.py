"""Write TSV. Numbers are formatted an array at a time, as formatting them one by one would dominate a run."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cdsift.core.arrays import Bytes, Floats, Ints

MISSING = "NA"
Cells = list[str] | Bytes
"""One column or more: a string a row, or a matrix of bytes by rows in which zeros are padding.

In a matrix, each cell ends with a tab, and the last row is all tabs.
"""

_WIDEST_IN_A_MATRIX = 200
FORMULA_STARTS = "=+-@"
_STARTS_PLAINLY = np.array([32 < byte < 127 and chr(byte) not in FORMULA_STARTS + "'" for byte in range(256)])
_ENDS_A_WORD = np.array([chr(byte) in " \t\n" for byte in range(256)])


def _protect(text: str) -> str:
    # An apostrophe stops a spreadsheet from running the cell. The table reader takes it off again.
    if text.lstrip("'").startswith(tuple(FORMULA_STARTS)):
        text = "'" + text
    if any(character in text for character in '\t\r\n"'):
        text = '"' + text.replace('"', '""') + '"'
    return text


def text_cells(texts: Sequence[str]) -> list[str]:
    """For text that came from users."""
    joined = "".join(texts)
    if any(character in joined for character in '\t\r\n"') or (
        any(character in joined for character in FORMULA_STARTS)
        and not {text[:1] for text in texts}.isdisjoint(FORMULA_STARTS + "'")
    ):
        return [_protect(text) for text in texts]
    return list(texts)


def first_word_cells(lines: Sequence[str]) -> Cells | None:
    """Quicker than `text_cells` on the words. None unless all are short and plain, as the names of reads are."""
    text = np.frombuffer("\n".join([*lines, " " * _WIDEST_IN_A_MATRIX]).encode(), np.uint8)
    # As signed bytes, those beyond ASCII are below the space too.
    breaks = np.flatnonzero(text[:-_WIDEST_IN_A_MATRIX].view(np.int8) <= ord(" "))
    if not lines or len(line_ends := np.flatnonzero(text[breaks] == ord("\n"))) != len(lines):
        return None
    starts, ends = np.append(0, breaks[line_ends[:-1]] + 1), breaks[np.append(0, line_ends[:-1] + 1)]
    width = int((ends - starts).max())
    if width >= _WIDEST_IN_A_MATRIX or not (_STARTS_PLAINLY[text[starts]] & _ENDS_A_WORD[text[ends]]).all():
        return None
    matrix = sliding_window_view(text, width + 1)[starts].T * (np.arange(width + 1)[:, None] < ends - starts)
    matrix[-1] = ord("\t")
    return None if (matrix == ord('"')).any() else matrix


def choice_cells(indices: Ints, choices: Sequence[str]) -> Cells:
    table = np.array([choice.encode() for choice in choices]).view(np.uint8).reshape(len(choices), -1)
    return np.pad(table, ((0, 0), (0, 1)), constant_values=ord("\t")).take(indices, axis=0).T


def number_cells(values: Floats | Ints, decimals: int = 0) -> Cells:
    """One column, or a matrix of several. Values that are not finite become NA."""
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
    return np.moveaxis(cells, 2, 0).reshape(-1, len(matrix))


def format_header(names: Sequence[str]) -> bytes:
    return ("\t".join(text_cells(names)) + "\n").encode()


def _as_matrix(cells: Cells) -> Cells:
    """Unless the text is long or not ASCII."""
    if (
        not isinstance(cells, list)
        or not 0 < (width := max(map(len, cells), default=0)) <= _WIDEST_IN_A_MATRIX
    ):
        return cells
    try:
        matrix = np.array(cells, f"S{width + 1}").view(np.uint8).reshape(len(cells), -1).T
    except UnicodeEncodeError:
        return cells
    matrix[-1] = ord("\t")
    return matrix


def _as_lines(matrices: list[Bytes]) -> bytes:
    stacked = np.vstack(matrices)
    stacked[-1] = ord("\n")  # in place of the last cell's tab
    return stacked.T.tobytes().translate(None, b"\0")


def format_rows(columns: Iterable[Cells]) -> bytes:
    given = list(columns)
    matrices: list[Any] = [_as_matrix(cells) for cells in given]
    if not any(isinstance(cells, list) for cells in matrices):
        return _as_lines(matrices)
    texts = (
        cells if isinstance(cells, list) else _as_lines([cells]).decode().split("\n")[:-1] for cells in given
    )
    return "".join(["\t".join(row) + "\n" for row in zip(*texts, strict=True)]).encode()


def format_table(columns: dict[str, Cells]) -> bytes:
    return format_header(list(columns)) + format_rows(columns.values())
