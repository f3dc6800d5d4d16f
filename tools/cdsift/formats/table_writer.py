"""Write TSV. Numbers are formatted an array at a time, as formatting them one by one would dominate a run.

polars' writer would add over a fifth to the whole time of `coding-score` and of `profile-eami`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cdsift.core.arrays import Bytes, Floats, Ints

MISSING = "NA"
MISSING_WORDS = (MISSING, "None")
"""What stands for no value in a column of text that may lack one."""
Cells = list[str] | Bytes
"""One column or more: a string a row, or a matrix of bytes by rows in which zeros are padding.

In a matrix, each cell ends with a tab, and the last row is all tabs.
"""

_WIDEST_IN_A_MATRIX = 200
_BYTES_A_BLOCK = 200_000
_FORMULA_STARTS = "=+-@"
ESCAPED = re.compile(f"'+(?:[{re.escape(_FORMULA_STARTS)}]|(?:{'|'.join(MISSING_WORDS)})$)")
"""A cell whose first apostrophe only keeps it from being taken for a formula, or for a missing value."""
_NEEDS_QUOTES = '\t\r\n"'
_STARTS_PLAINLY = np.array(
    [32 < byte < 127 and chr(byte) not in _FORMULA_STARTS + "'" for byte in range(256)]
)
_ENDS_A_WORD = np.array([chr(byte) in " \t\n" for byte in range(256)])


def _protect(text: str) -> str:
    if text.startswith(tuple(_FORMULA_STARTS)) or ESCAPED.match(text):
        text = "'" + text
    if any(character in text for character in _NEEDS_QUOTES):
        text = '"' + text.replace('"', '""') + '"'
    return text


def text_cells(texts: Sequence[str]) -> list[str]:
    """A column of users' text, which stays text in a spreadsheet and is read back as it was."""
    joined = "".join(texts)
    needs_quotes = any(character in joined for character in _NEEDS_QUOTES)
    first_characters = {text[:1] for text in texts}
    if needs_quotes or not first_characters.isdisjoint(_FORMULA_STARTS + "'"):
        return [_protect(text) for text in texts]
    return list(texts)


def optional_cells(texts: Sequence[str | None]) -> list[str]:
    """Like `text_cells`, with NA for None or "". A real name such as NA gets an apostrophe, to tell it apart."""
    cells = {text: _protect(text or MISSING) for text in set(texts)}
    cells.update({word: f"'{word}" for word in MISSING_WORDS})
    return [cells[text] for text in texts]


def first_word_cells(lines: Sequence[str]) -> Cells | None:
    """A column of each line's first word, or None unless all are short and plain, as the names of reads are.

    It makes no string for a word, which `text_cells` would need.
    """
    text = np.frombuffer("\n".join([*lines, " " * _WIDEST_IN_A_MATRIX]).encode(), np.uint8)
    # As signed bytes, those beyond ASCII are below the space too.
    breaks = np.flatnonzero(text[:-_WIDEST_IN_A_MATRIX].view(np.int8) <= ord(" "))
    if not lines or len(line_ends := np.flatnonzero(text[breaks] == ord("\n"))) != len(lines):
        return None
    starts = np.append(0, breaks[line_ends[:-1]] + 1)
    ends = breaks[np.append(0, line_ends[:-1] + 1)]
    width = int((ends - starts).max())
    if width >= _WIDEST_IN_A_MATRIX or not (_STARTS_PLAINLY[text[starts]] & _ENDS_A_WORD[text[ends]]).all():
        return None
    is_in_word = np.arange(width + 1)[:, None] < ends - starts
    matrix = np.where(is_in_word, sliding_window_view(text, width + 1)[starts].T, 0)
    matrix[-1] = ord("\t")
    return None if (matrix == ord('"')).any() else matrix


def choice_cells(indices: Ints, choices: Sequence[str]) -> Cells:
    """A column that has `choices[index]` for each index."""
    table = np.array([choice.encode() for choice in choices]).view(np.uint8).reshape(len(choices), -1)
    return np.pad(table, ((0, 0), (0, 1)), constant_values=ord("\t")).take(indices, axis=0).T


def number_cells(values: Floats | Ints, decimals: int = 0) -> Cells:
    """One column, or a matrix of several. Values that are not finite become NA."""
    if not len(values):
        return []
    columns = np.asarray(values, np.float64).reshape(len(values), -1).T
    missing = ~np.isfinite(columns)
    scaled = columns * 10.0**decimals
    scaled[missing] = 0
    is_negative = np.rint(scaled, out=scaled) < 0
    if (largest := np.abs(scaled, out=scaled).max()) >= 2**53:
        rows = columns.T
        return ["\t".join(f"{x:.{decimals}f}" if np.isfinite(x) else MISSING for x in row) for row in rows]
    remaining: Ints = scaled.astype(np.uint32 if largest < 2**32 else np.uint64, order="C")
    del scaled
    digits = max(len(str(int(largest))), decimals + 1)

    # Each cell gets the same width: sign, digits, point, separator. Unused bytes stay zero and are dropped.
    matrix = np.zeros((len(columns), digits + 3, len(values)), np.uint8)
    cells = matrix.swapaxes(0, 1)
    cells[0] = is_negative * np.uint8(ord("-"))
    for place in range(digits):
        higher = remaining // 10
        # Bytes wrap around, but the difference is still right, and the arrays are a quarter of the size.
        digit = remaining.astype(np.uint8) - higher.astype(np.uint8) * 10 + ord("0")
        if place > decimals:
            digit *= remaining > 0  # no leading zeros
        position = -2 - place if place < decimals else -3 - place  # after or before the point
        cells[position] = digit
        remaining = higher
    cells[-2 - decimals] = ord(".") if decimals else 0
    if missing.any():
        cells[:, missing] = 0
        for position, character in enumerate(MISSING.encode()):
            cells[position, missing] = character
    cells[-1] = ord("\t")
    return matrix.reshape(-1, len(values))


def format_header(names: Sequence[str]) -> bytes:
    """The header line."""
    return ("\t".join(text_cells(names)) + "\n").encode()


def _as_matrix(cells: Cells) -> Cells:
    """The cells as a matrix, or as they are if their text is long or not ASCII."""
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
    # A block of rows at a time stays in the processor's cache while it is transposed.
    step = 1 + _BYTES_A_BLOCK // sum(map(len, matrices))
    blocks = []
    for first in range(0, matrices[0].shape[1], step):
        stacked = np.vstack([matrix[:, first : first + step] for matrix in matrices])
        stacked[-1] = ord("\n")  # in place of the last cell's tab
        blocks.append(stacked.T.tobytes().translate(None, b"\0"))
    return b"".join(blocks)


def format_rows(columns: Iterable[Cells]) -> bytes:
    """The lines of columns that have one height."""
    given = list(columns)
    matrices: list[Any] = [_as_matrix(cells) for cells in given]
    if not any(isinstance(cells, list) for cells in matrices):
        return _as_lines(matrices)
    texts = (
        cells if isinstance(cells, list) else _as_lines([cells]).decode().split("\n")[:-1] for cells in given
    )
    return "".join(["\t".join(row) + "\n" for row in zip(*texts, strict=True)]).encode()


def format_table(columns: dict[str, Cells]) -> bytes:
    """A whole table, from its columns by name."""
    return format_header(list(columns)) + format_rows(columns.values())
