"""Stream sequences into a table that has a row for each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO, Generic, TypeVar

from cdsift.core.parallel import map_threads
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.record_columns import LABEL_COLUMNS, label_cells, read_batches
from cdsift.formats.records import Records
from cdsift.formats.table_writer import (
    Cells,
    first_word_cells,
    format_header,
    format_rows,
    number_cells,
    text_cells,
)
from cdsift.models.workspace import batch_size

T = TypeVar("T")


@dataclass
class Description(Generic[T]):
    """What one batch of records adds to the table."""

    cells: list[Cells]
    result: T
    """Whatever else the caller wants of the batch."""
    last_cells: Sequence[Cells] = ()


def write_record_table(
    sequences: PathLike | Iterator[Records],
    stream: BinaryIO,
    names: Sequence[str],
    describe: Callable[[Records], Description[T]],
    width: int,
    threads: int,
    model_title: str | None = None,
    expand: Callable[[Records], Iterable[Records]] | None = None,
    last_names: Sequence[str] = (),
) -> Iterator[T]:
    """Write a row for each record, and yield the `result` of each batch's description.

    The columns are id, length, `names`, the labels if the records have any, and `last_names`.
    `width` is how many numbers `describe` holds for a sequence. `expand` may turn each batch of records into others.
    """
    is_labelled, batches = read_batches(sequences, batch_size(width))
    if expand:
        batches = chain.from_iterable(map(expand, batches))

    def rows_of(records: Records) -> tuple[bytes, T]:
        described = describe(records)
        ids = first_word_cells(records.headers)
        if ids is None:
            ids = text_cells(records.ids)
        columns = [ids, number_cells(records.sequences.lengths), *described.cells]
        if is_labelled:
            columns += label_cells([Label.parse(header) for header in records.headers])
            if model_title:
                columns.append(text_cells([model_title]) * len(records))
        return format_rows([*columns, *described.last_cells]), described.result

    header = ["id", "length", *names]
    if is_labelled:
        header += LABEL_COLUMNS
        if model_title:
            header.append("model")
    stream.write(format_header([*header, *last_names]))
    for rows, result in map_threads(rows_of, batches, threads):
        stream.write(rows)
        yield result
