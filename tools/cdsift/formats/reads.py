"""Unaligned BAM, and FASTQ of any layout, through pysam."""

import os
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pysam

from cdsift.core import dna, limits
from cdsift.core.errors import InputError
from cdsift.formats.blocks import BLOCK_BYTES
from cdsift.formats.inputs import STANDARD_STREAM, PathLike
from cdsift.formats.records import Records

_MOST_READS = 50_000
_BAM_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
"""The empty block that ends a BAM file. Every block starts with the same four bytes."""


def _with_bounded_lines(blocks: Iterator[bytes], path: PathLike) -> Iterator[bytes]:
    """pysam would grow its buffer without end, and crash once memory ran out."""
    limit, unbroken = limits.MAX_FASTQ_LINE_BYTES, 0
    for block in blocks:
        last_break = block.rfind(b"\n")
        unbroken = len(block) - 1 - last_break + (unbroken if last_break < 0 else 0)
        if unbroken > limit:
            raise InputError(f"a line is longer than the limit of {limit:,} bytes", path)
        yield block


@contextmanager
def _piped(blocks: Iterator[bytes]) -> Iterator[str]:
    """A path at which pysam can read the blocks."""
    read_end, write_end = os.pipe()
    failures: list[Exception] = []

    def pump() -> None:
        with suppress(BrokenPipeError), os.fdopen(write_end, "wb") as pipe:
            try:
                pipe.writelines(blocks)
            except BrokenPipeError:
                raise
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


def _batches(reads: Iterator[tuple[str, str]], path: PathLike) -> Iterator[Records]:
    while True:
        headers, texts, bases = [], [], 0
        for header, text in reads:
            headers.append(header)
            texts.append(text)
            bases += len(text)
            if bases >= BLOCK_BYTES or len(texts) >= _MOST_READS:
                break
        if not headers:
            return
        letters = dna.normalise("".join(texts).encode())
        if dna.NOT_DNA in letters or len(letters) != bases:
            for header, text in zip(headers, texts, strict=True):
                if (position := dna.find_foreign(text.encode())) >= 0:
                    raise InputError(f"read {header}: {dna.describe_foreign(text.encode()[position])}", path)
            yield Records(headers, dna.Sequences.of(texts))
        else:
            yield Records(headers, dna.Sequences.joined(letters, np.fromiter(map(len, texts), np.int64)))


def _fastq_reads(source: str, path: PathLike) -> Generator[tuple[str, str], None, None]:
    name = None
    with pysam.FastxFile(source, persist=False) as file:
        try:
            for read in file:
                name, comment, sequence = read.name or "", read.comment, read.sequence or ""
                if sequence and not read.quality:  # pysam takes it for a FASTA record
                    raise InputError(f"read {name} has no quality line; the FASTQ file is truncated", path)
                yield (f"{name} {comment}" if comment else name), sequence
        except InputError:
            raise
        except ValueError as error:
            where = "a read" if name is None else f"the read after {name}"
            cause = (
                "is not UTF-8 text" if isinstance(error, UnicodeError) else "has unequal sequence and quality"
            )
            raise InputError(f"{where} {cause}; the FASTQ file is damaged or truncated", path) from error


def _lacks_last_block(path: PathLike) -> bool:
    """A BAM file whose writer was killed ends between blocks, which pysam cannot see through a pipe."""
    if os.fspath(path) == STANDARD_STREAM or not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        head = file.read(4)
        file.seek(max(Path(path).stat().st_size - len(_BAM_END), 0))
        return head == _BAM_END[:4] and file.read() != _BAM_END


def _bam_reads(source: str, path: PathLike) -> Generator[tuple[str, str], None, None]:
    if _lacks_last_block(path):
        raise InputError("the BAM file is truncated: it lacks its last block", path)
    try:
        with pysam.AlignmentFile(source, "rb", check_sq=False) as file:
            for read in file.fetch(until_eof=True):
                if not (read.is_secondary or read.is_supplementary):
                    yield read.query_name or "", read.get_forward_sequence() or ""
    except (OSError, ValueError) as error:
        raise InputError("the BAM file is damaged or truncated", path) from error


def read_with_pysam(stream: BinaryIO, head: bytes, path: PathLike) -> Iterator[Records]:
    """`head` is what has been read from `stream` already."""
    pysam.set_verbosity(0)
    is_bam, blocks = head.startswith(b"BAM\1"), chain([head], iter(partial(stream.read, BLOCK_BYTES), b""))
    with _piped(blocks if is_bam else _with_bounded_lines(blocks, path)) as source:
        reads = (_bam_reads if is_bam else _fastq_reads)(source, path)
        try:
            yield from _batches(reads, path)
        finally:
            reads.close()  # pysam must let go of the pipe before the pump can end
