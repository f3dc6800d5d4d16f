"""FASTQ. Records of four plain lines, which is nearly all of it, are read a block at a time."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from cdsift.core import dna
from cdsift.core.errors import InputError
from cdsift.formats.blocks import BLOCK_BYTES, join_spans, lines_at
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import Records


def _plain_records(block: bytes) -> tuple[Records | None, int]:
    """The whole records that the block starts with, and their size; or None if any of them is not plain."""
    view = np.frombuffer(block, np.uint8)
    breaks = np.flatnonzero(view == ord("\n"))
    if not len(breaks := breaks[: len(breaks) // 4 * 4]):
        return None, 0
    starts = np.append(0, breaks[:-1] + 1).reshape(-1, 4).T
    ends = (breaks - (view[breaks - 1] == ord("\r"))).reshape(-1, 4).T
    lengths = ends[1] - starts[1]
    if (
        (view[starts[0]] != ord("@")) | (view[starts[2]] != ord("+")) | (ends[3] - starts[3] != lengths)
    ).any():
        return None, 0
    letters, headers = (
        dna.normalise(join_spans(block, starts[1], ends[1])),
        lines_at(block, starts[0] + 1, ends[0]),
    )
    if dna.NOT_DNA in letters or len(letters) != lengths.sum() or len(headers) != len(lengths):
        return None, 0
    return Records(headers, dna.Sequences.joined(letters, lengths)), int(breaks[-1]) + 1


def read_fastq(stream: BinaryIO, head: bytes, path: PathLike) -> Iterator[Records]:
    """`head` is what has been read from `stream` already."""
    if b"\n" not in head.rstrip() and b"\r" in head.rstrip():  # pysam would take it all for one name
        raise InputError("the lines end in carriage returns alone; convert them with `tr '\\r' '\\n'`", path)
    while head := head + stream.read(2 * BLOCK_BYTES):
        records, size = _plain_records(head)
        if records is None:
            # Wrapped or blank lines, a huge read, or damage: pysam takes over, and names any fault.
            from cdsift.formats.reads import read_with_pysam

            yield from read_with_pysam(stream, head, path)
            return
        yield records
        head = head[size:]
