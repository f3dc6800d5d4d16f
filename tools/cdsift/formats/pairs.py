"""Read paired reads, from one file or two, so that each read is followed by its mate."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from cdsift.core.errors import InputError
from cdsift.formats.inputs import PathLike
from cdsift.formats.mates import mate_name
from cdsift.formats.records import RecordFormat, Records, id_of, joined
from cdsift.formats.sequences import read_records

T = TypeVar("T")
_FIRST_MATE = re.compile(r".*/1|[SED]RR\d+\.\d+\.1").fullmatch
"""The second form is that of `fastq-dump --readids`. Other names that end in .1 are those of isoforms and versions."""


def _marked(records: Records) -> Records:
    ids = records.ids
    is_second = np.zeros(len(ids), bool)
    is_second[1:] = [
        second == f"{first[:-1]}2" and bool(_FIRST_MATE(first)) for first, second in pairwise(ids)
    ]
    return replace(records, is_second_mate=is_second if is_second.any() else None)


def with_pairs_marked(batches: Iterator[Records]) -> Iterator[Records]:
    """Yield the same records with `is_second_mate`, where neighbours are named as mates, such as NAME/1 and NAME/2."""
    waiting: list[Records] = []
    for records in batches:
        if waiting:
            records = joined([waiting.pop(), records])
        if _FIRST_MATE(id_of(records.headers[-1])):  # its mate may open the next batch
            waiting.append(records[-1:])
            records = records[:-1]
        if len(records):
            text = "".join(records.headers)
            has_mates = ("/1" in text and "/2" in text) or any(map(_FIRST_MATE, records[:2].ids))
            yield _marked(records) if has_mates else records
        del records  # or a chromosome would stay in memory while the next is read
    yield from waiting


def _alternating(firsts: list[T], seconds: list[T]) -> list[T]:
    both = firsts + seconds
    both[::2] = firsts
    both[1::2] = seconds
    return both


def _numbered(records: Records, ids: list[str], number: str) -> Records:
    headers = [
        header.replace(name, mate_name(name, number), 1)
        for header, name in zip(records.headers, ids, strict=True)
    ]
    return replace(records, headers=headers)


def _paired(firsts: Records, seconds: Records, done: int, path: PathLike) -> Records:
    """Mates have one name, which is then numbered, or names that differ in a last digit."""
    first_ids = firsts.ids
    second_ids = seconds.ids
    if first_ids == second_ids:
        if first_ids[0].endswith(("/1", "/2")):
            raise InputError(
                f"both files hold the same mate of each pair, such as {first_ids[0][:60]!r}", path
            )
        return alternated(_numbered(firsts, first_ids, "1"), _numbered(seconds, second_ids, "2"))
    for number, (first, second) in enumerate(zip(first_ids, second_ids, strict=True), done + 1):
        if first != second and (
            first[:-1] != second[:-1] or first[-1:] + second[-1:] not in ("12", "21", "13")
        ):
            cause = f"the reads are not in pairs: read {number:,} is {first[:60]!r} in the first file"
            raise InputError(f"{cause}, and {second[:60]!r} in this one", path)
    return alternated(firsts, seconds)


def alternated(firsts: Records, seconds: Records) -> Records:
    """Return each of `firsts` followed by its mate in `seconds`."""
    count = 2 * len(firsts)
    sequences = joined([firsts, seconds]).sequences[np.arange(count).reshape(2, -1).T.ravel()]
    originals = _alternating(firsts.originals, seconds.originals or []) if firsts.originals else None
    return Records(
        _alternating(firsts.headers, seconds.headers),
        sequences.packed(),
        originals,
        np.arange(count) % 2 == 1,
    )


def _pairs_from_two(
    firsts: Iterator[Records], seconds: Iterator[Records], path: PathLike
) -> Iterator[Records]:
    done = 0
    second = next(seconds, None)
    for first in firsts:
        while len(first):
            if not second:
                raise InputError(f"the mates end after {done:,} reads, but the first file has more", path)
            count = min(len(first), len(second))
            yield _paired(first[:count], second[:count], done, path)
            done += count
            first = first[count:]
            second = second[count:] or next(seconds, None)
    if second:
        raise InputError(f"there are more mates than the {done:,} reads of the first file", path)


def read_pairs(
    path: PathLike, mates: PathLike | None = None, on_format: Callable[[RecordFormat], None] | None = None
) -> Iterator[Records]:
    """Like `read_records`, with `is_second_mate` in the batches that hold pairs. No pair is parted.

    Raises InputError if `mates` does not have the mate of each read of `path`, in the same order.
    """
    batches = read_records(path, on_format=on_format)
    if mates is None:
        return with_pairs_marked(batches)
    return _pairs_from_two(batches, read_records(mates, on_format=on_format), mates)
