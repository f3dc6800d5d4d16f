"""The reads of a BAM file, through pysam. dnaio's reader refuses paired and aligned reads."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import BinaryIO

import pysam

from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError, UsageError
from cdsift.formats.inputs import PathLike
from cdsift.formats.mates import mate_name
from cdsift.formats.records import BATCH_BASES, RecordFormat, Records

_MOST_READS = 50_000
_NOT_PRIMARY = pysam.FSECONDARY | pysam.FSUPPLEMENTARY
_MATE_FLAGS = pysam.FPAIRED | pysam.FREAD1 | pysam.FREAD2
_MATE_NUMBERS = {pysam.FPAIRED | pysam.FREAD1: "1", pysam.FPAIRED | pysam.FREAD2: "2"}


@contextmanager
def _piped(blocks: Iterator[bytes]) -> Iterator[str]:
    """A path at which pysam, which cannot read from a Python stream, finds the blocks."""
    read_end, write_end = os.pipe()
    failures: list[Exception] = []

    def pump() -> None:
        try:
            with os.fdopen(write_end, "wb") as pipe:
                pipe.writelines(blocks)
        except BrokenPipeError:
            pass  # the reader has stopped
        except Exception as error:
            failures.append(error)

    thread = threading.Thread(target=pump, daemon=True)
    thread.start()
    try:
        yield f"/dev/fd/{read_end}"
    finally:
        os.close(read_end)
        thread.join()
        if failures:  # pysam saw only an early end; this is its cause
            raise failures[0]


def _batches(file: pysam.AlignmentFile, keep_originals: bool) -> Iterator[Records]:
    is_by_position = file.header.get("HD", {}).get("SO") == "coordinate"  # type: ignore[attr-defined]
    originals: list[pysam.AlignedSegment] | None = [] if keep_originals else None
    names: list[str] = []
    texts: list[str] = []
    bases = 0
    for read in file.fetch(until_eof=True):
        flag = read.flag
        if flag & _NOT_PRIMARY:
            continue
        name = read.query_name or ""
        number = _MATE_NUMBERS.get(flag & _MATE_FLAGS)
        names.append(mate_name(name, number) if number else name)
        texts.append(read.get_forward_sequence() or "")
        if originals is not None:
            if number and is_by_position:
                raise InputError(
                    "the file is sorted by position, which parts the mates; run `samtools collate` first"
                )
            originals.append(read)
        bases += len(texts[-1])
        if bases >= BATCH_BASES or len(texts) >= _MOST_READS:
            yield Records(names, Sequences.of(texts), originals)
            names = []
            texts = []
            originals = [] if keep_originals else None
            bases = 0
    yield Records(names, Sequences.of(texts), originals)


def read_bam(
    stream: BinaryIO, head: bytes, path: PathLike, on_format: Callable[[RecordFormat], None] | None
) -> Iterator[Records]:
    """Batches of primary reads, as they were sequenced; the last may be empty. Raises InputError for damage.

    `stream` is decompressed, and `head` is what has been read from it already. See `read_records` for `on_format`.
    """
    pysam.set_verbosity(0)
    with _piped(chain([head], iter(partial(stream.read, BATCH_BASES), b""))) as source:
        try:
            with pysam.AlignmentFile(source, "rb", check_sq=False) as file:
                if on_format:
                    on_format(RecordFormat("BAM", file.header))
                yield from _batches(file, bool(on_format))
        except UsageError:
            raise
        except InputError as error:
            raise InputError(str(error), path) from error
        except (OSError, ValueError) as error:
            raise InputError("the BAM file is damaged or truncated", path) from error
