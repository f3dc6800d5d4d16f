"""Stream sequences into a table that has a row for each."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import BinaryIO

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


@dataclass
class Description:
    cells: list[Cells]
    tally: Counter[str]
    """Counts of whatever the summary reports."""
    side_outputs: Sequence[bytes] = ()


def write_record_table(
    sequences: PathLike,
    streams: Sequence[BinaryIO],
    names: Sequence[str],
    describe: Callable[[Records], Description],
    width: int,
    threads: int,
    model_title: str | None = None,
    expand: Callable[[Records], Iterable[Records]] | None = None,
) -> Counter[str]:
    """The columns are id, length, `names`, and then the labels if the records have any.

    The table goes to the first stream, and side outputs to the others. `width` is how many numbers
    `describe` holds for a sequence. `expand` may turn each batch of records into others.
    """
    is_labelled, batches = read_batches(sequences, batch_size(width))
    if expand:
        batches = chain.from_iterable(map(expand, batches))
    titles = text_cells([model_title]) if model_title else []

    def rows_of(records: Records) -> tuple[list[bytes], Counter[str]]:
        described = describe(records)
        if (ids := first_word_cells(records.headers)) is None:
            ids = text_cells(records.ids)
        columns = [ids, number_cells(records.sequences.lengths), *described.cells]
        if is_labelled:
            columns += label_cells([Label.parse(header) for header in records.headers])
            columns += [[title] * len(records) for title in titles]
        return [format_rows(columns), *described.side_outputs], described.tally + Counter(
            records=len(records)
        )

    label_names = [*LABEL_COLUMNS, *["model"] * len(titles)] if is_labelled else []
    streams[0].write(format_header(["id", "length", *names, *label_names]))
    total: Counter[str] = Counter()
    for contents, tally in map_threads(rows_of, batches, threads):
        for stream, content in zip(streams, contents, strict=True):
            stream.write(content)
        total.update(tally)
    return total
