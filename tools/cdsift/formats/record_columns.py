"""The columns that say which record a table's row is about. They pass from tool to tool."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import methodcaller

import numpy as np

from cdsift.core.arrays import Ints
from cdsift.core.errors import InputError, UsageError
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import CLASSES, Label
from cdsift.formats.records import Records, peeked
from cdsift.formats.sequences import read_records
from cdsift.formats.table_reader import Table
from cdsift.formats.table_writer import Cells, optional_cells

LABEL_COLUMNS = ("label", "species", "group", "sampling")
NON_FEATURE_COLUMNS = frozenset(
    (
        "id",
        "length",
        "class",
        "fold",
        "model",
        "score",
        "probability",
        "start",
        "end",
        "call",
        "strand",
        "frame",
        "own_score",
        "partial",
        "genes",
        "genetic_code",
        *LABEL_COLUMNS,
    )
)

_OTHER_SPELLINGS = {
    **dict.fromkeys(("1", "1.0", "+1", "true", "yes", "positive", "cds"), "coding"),
    **dict.fromkeys(("0", "0.0", "-1", "false", "no", "negative", "non-coding", "non_coding"), "noncoding"),
    **{name: name for name in CLASSES},
}


def read_batches(source: PathLike | Iterator[Records], most_records: int) -> tuple[bool, Iterator[Records]]:
    """Whether a file, or what has been opened, is labelled, as judged by its first batch; and all its batches."""
    opened = source if isinstance(source, Iterator) else read_records(source)
    # Unlike a generator expression, `map` keeps no finished batch, which may be a chromosome, in memory.
    batches = chain.from_iterable(map(methodcaller("split", most_records), opened))
    first, all_batches = peeked(batches)
    return first is not None and any(" class=" in header for header in first.headers), all_batches


def label_cells(labels: Sequence[Label]) -> list[Cells]:
    """The cells of LABEL_COLUMNS."""
    return [
        optional_cells([label.class_name for label in labels]),
        optional_cells([label.species for label in labels]),
        optional_cells([label.group for label in labels]),
        optional_cells([label.sampling for label in labels]),
    ]


def _usual_spelling(name: str) -> str:
    return _OTHER_SPELLINGS.get(name.lower(), name)


def labels_of(table: Table) -> list[Label]:
    """Each row's label. It has no class if the table has no `label` or `class` column."""
    rows = zip(
        table.text.get("id", [""] * len(table)),
        table.optional("label" if "label" in table.text else "class"),
        table.optional("species"),
        table.optional("group"),
        table.optional("sampling"),
        strict=True,
    )
    return [
        Label(
            name,
            _usual_spelling(class_name) or None,
            group=group or None,
            species=species or None,
            sampling=sampling or None,
        )
        for name, class_name, species, group, sampling in rows
    ]


def two_classes(
    labels: Iterable[Label], chosen: Sequence[str] | None, path: PathLike | None
) -> tuple[str, str]:
    """The positive and the negative class: those chosen, or else the only two there are.

    Raises UsageError for a bad choice, and InputError, naming `path`, if the labels do not settle it.
    """
    present = sorted({label.class_name for label in labels if label.class_name})
    found = ", ".join(present[:6]) + (" ..." if len(present) > 6 else "")
    if chosen:
        if len(chosen) != 2 or chosen[0] == chosen[1]:
            raise UsageError("--classes takes two different classes, the positive one first")
        if missing := [name for name in chosen if name not in present]:
            raise InputError(f"no record has the class {missing[0]!r}; found: {found or 'no labels'}", path)
        return chosen[0], chosen[1]
    if not present:
        raise InputError(
            "there are no labelled records; give each a class, such as coding or noncoding, "
            "in a table's label column or as class= in a FASTA header",
            path,
        )
    if len(present) == 1:
        raise InputError(f"there is only one class ({found}); two classes are needed", path)
    if len(present) > 2 or not set(present) & set(CLASSES):
        raise InputError(f"the classes are {found}; choose two with --classes POSITIVE,NEGATIVE", path)
    # A class of the user's own ranks after coding and before the rest.
    positive, negative = sorted(present, key=lambda name: CLASSES.index(name) if name in CLASSES else 0.5)
    return positive, negative


def lengths_of(table: Table) -> Ints:
    """Each row's length, or zero where the table gives none. Raises InputError for one that is no whole number."""
    cells = table.optional("length")
    parsed = {}
    for cell in dict.fromkeys(cells):
        digits = cell.removesuffix(".0") or "0"
        if not digits.isdecimal() or len(digits) > 18:
            raise InputError(
                f"the length {cell!r} is not a whole number", table.path, table.lines[cells.index(cell)]
            )
        parsed[cell] = int(digits)
    return np.array([parsed[cell] for cell in cells], np.int64)
