"""Read tables, as cdsift writes them or as a spreadsheet saves them.

polars reads numbers faster, but fills a row that is cut short with missing values, and names no line for a fault.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError
from cdsift.formats.inputs import ANNOTATION, BED, PathLike, describe_content, read_lines
from cdsift.formats.table_writer import ESCAPED, MISSING_WORDS

if TYPE_CHECKING:
    import pandas as pd

_MISSING_SPELLINGS = frozenset(("", "na", "n/a", "#n/a", "nan", "none", "null"))
_CONTENT = re.compile(r'[^\s,;"]')
_CELLS_A_CHUNK = 200_000
_Row = tuple[int, list[str]]


@dataclass
class Table:
    path: PathLike
    cells: dict[str, list[str]]
    """Text columns by lower-case name, as they stand in the file."""
    number_names: list[str]
    numbers: Floats
    """Rows by number columns, with NaN for a missing value."""
    lines: list[int]
    """Each row's line in the file."""

    @cached_property
    def text(self) -> dict[str, list[str]]:
        """Text columns, by lower-case name."""
        return {name: _unescaped(column) for name, column in self.cells.items()}

    def __len__(self) -> int:
        return len(self.lines)

    def require(self, name: str, *aliases: str) -> list[str]:
        """The first of these text columns that the table has. Raises InputError if it has none."""
        for candidate in (name, *aliases):
            if candidate in self.text:
                return self.text[candidate]
        found = ", ".join([*self.text, *self.number_names][:8])
        raise InputError(f"there is no {name!r} column; the header has: {found}", self.path)

    def optional(self, name: str) -> list[str]:
        """The column, with "" where a value or the whole column is missing."""
        column = self.cells.get(name, [""] * len(self))
        return _unescaped(["" if cell in MISSING_WORDS else cell for cell in column])


def _unescaped(cells: list[str]) -> list[str]:
    if "'" not in "".join(cells):
        return cells
    return [cell[1:] if ESCAPED.match(cell) else cell for cell in cells]


def _split_rows(path: PathLike) -> tuple[str, Iterator[_Row]]:
    """The delimiter, and the rows that hold something, with their line numbers."""
    lines = read_lines(path)
    skipped = 0
    for first in lines:
        if _CONTENT.search(first) and not first.startswith(("# ", "##", "#!", "sep=")):
            break
        skipped += 1
    else:
        raise InputError("the table is empty; it needs a header row", path)
    kind = describe_content(first.encode())
    if first.startswith((">", "<!", "<html", "PK\x03")):
        raise InputError(f"expected a table, but this looks like {kind}", path)
    if kind in (BED, ANNOTATION) and len(first.split("\t")) < 10:
        hint = "roc-report judges scans and genes with --genome and --annotation"
        raise InputError(f"expected a table with a header, but this looks like {kind}; {hint}", path)
    delimiter = "\t" if "\t" in first else max(",;", key=first.count)
    reader = csv.reader(chain([first], lines), delimiter=delimiter, strict=True, skipinitialspace=True)

    def rows() -> Iterator[_Row]:
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield skipped + reader.line_num, cells
        except csv.Error as error:
            raise InputError(f"cannot split the row: {error}", path, skipped + reader.line_num) from error

    return delimiter, rows()


def _parse_numbers(rows: list[_Row], columns: dict[str, int], decimal_comma: bool, path: PathLike) -> Floats:
    if not columns:
        return np.empty((len(rows), 0))
    pick = itemgetter(*columns.values())
    try:
        return np.array([pick(cells) for _, cells in rows], np.float64).reshape(len(rows), -1)
    except ValueError:
        numbers = np.full((len(rows), len(columns)), np.nan)
    for row, (line, cells) in enumerate(rows):
        for column, (name, index) in enumerate(columns.items()):
            cell = cells[index].strip()
            if cell.lower() not in _MISSING_SPELLINGS:
                try:
                    numbers[row, column] = float(cell.replace(",", ".") if decimal_comma else cell)
                except ValueError:
                    hint = "; write decimals with a point" if "," in cell else ""
                    raise InputError(
                        f"{cell!r} in column {name!r} is not a number{hint}", path, line
                    ) from None
    return numbers


def _fit_to_header(rows: list[_Row], width: int, header_line: int, path: PathLike) -> None:
    for line, cells in rows:
        if len(cells) < width or any(map(str.strip, cells[width:])):
            hint = f"; if line {header_line} is a title, delete it" if len(cells) > width else ""
            raise InputError(f"the row has {len(cells)} cells, but the header has {width}{hint}", path, line)


def read_table(path: PathLike, is_number: Callable[[str], bool] = lambda name: False) -> Table:
    """A whole table, with tabs, commas or semicolons between its cells.

    `is_number` says, from a column's lower-case name, whether it holds numbers. Raises InputError, with the
    line, for a row that does not fit the header or a cell that is not a number.
    """
    delimiter, rows = _split_rows(path)
    header_line, header = next(rows)
    # Spreadsheets add unnamed columns on the right, and R and pandas add one of row numbers on the left.
    names = _unescaped([cell.strip() for cell in header])
    named = [(name, index) for index, name in enumerate(names) if name]
    for name, count in Counter(name.lower() for name, _ in named).items():
        if count > 1:
            raise InputError(f"the header has {count} columns named {name!r}", path, header_line)
    number_columns = {name: index for name, index in named if is_number(name.lower())}
    text_columns = {name.lower(): index for name, index in named if name not in number_columns}

    table = Table(path, {name: [] for name in text_columns}, list(number_columns), np.empty(0), [])
    blocks: list[Floats] = [np.empty((0, len(number_columns)))]
    while chunk := list(islice(rows, 1 + _CELLS_A_CHUNK // len(header))):
        _fit_to_header(chunk, named[-1][1] + 1, header_line, path)
        table.lines += [line for line, _ in chunk]
        for name, index in text_columns.items():
            table.cells[name] += [cells[index].strip() for _, cells in chunk]
        # Semicolons part the cells exactly where the comma is the decimal mark.
        blocks.append(_parse_numbers(chunk, number_columns, delimiter == ";", path))
    table.numbers = np.concatenate(blocks)
    return table


def dataframe_table(frame: "pd.DataFrame", name: str, is_number: Callable[[str], bool]) -> Table:
    """A DataFrame as `read_table` would give it. Raises InputError, with `name`, if a number is anything else."""
    frame = frame.rename(columns=str)
    numbers = frame.loc[:, [is_number(column.lower()) for column in frame.columns]]
    try:
        values = numbers.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"a value is not a number: {error}", name) from error
    texts = frame.drop(columns=numbers.columns).astype("string").fillna("")
    cells = {column.lower(): texts[column].tolist() for column in texts.columns}
    return Table(name, cells, list(numbers.columns), values, list(range(1, len(frame) + 1)))
