"""Stream sequences into a table that has a row for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import BinaryIO

from cdsift.features.interface import Workspace
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.record_columns import LABEL_COLUMNS, label_cells, read_batches
from cdsift.formats.records import Records
from cdsift.formats.table_writer import Cells, format_header, format_rows, number_cells, text_cells
from cdsift.parallel import map_threads

_NUMBERS_A_BATCH = 2_000_000

Describe = Callable[[Workspace], tuple[list[Cells], Counter[str]]]
"""Gives a batch's cells, and counts of whatever the summary reports."""


def batch_size(width: int) -> int:
    """How many sequences to take at once, if each needs `width` numbers."""
    return max(1, _NUMBERS_A_BATCH // width)


def write_record_table(
    sequences: PathLike,
    stream: BinaryIO,
    names: Sequence[str],
    describe: Describe,
    width: int,
    threads: int,
    model_title: str | None = None,
) -> Counter[str]:
    """The columns are id, length, `names`, and then the labels if the records have any.

    `width` is how many numbers `describe` holds for a sequence.
    """
    is_labelled, batches = read_batches(sequences, batch_size(width))
    titles = text_cells([model_title]) if model_title else []

    def rows_of(records: Records) -> tuple[bytes, Counter[str]]:
        cells, tally = describe(Workspace(records.sequences))
        columns = [text_cells(records.ids), number_cells(records.sequences.lengths), *cells]
        if is_labelled:
            columns += label_cells([Label.parse(header) for header in records.headers])
            columns += [[title] * len(records) for title in titles]
        tally["records"] = len(records)
        return format_rows(columns), tally

    label_names = [*LABEL_COLUMNS, *["model"] * len(titles)] if is_labelled else []
    stream.write(format_header(["id", "length", *names, *label_names]))
    total: Counter[str] = Counter()
    for rows, tally in map_threads(rows_of, batches, threads):
        stream.write(rows)
        total.update(tally)
    return total
