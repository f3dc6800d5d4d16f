"""Unaligned BAM, and FASTQ of any layout, through pysam."""

import os
import shutil
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

import numpy as np
import pysam

from cdsift import dna
from cdsift.errors import InputError
from cdsift.formats.blocks import BLOCK_BYTES
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import Records

_MOST_READS = 50_000


@contextmanager
def _piped(stream: BinaryIO, head: bytes) -> Iterator[str]:
    """A path at which pysam can read a stream whose first bytes have been taken from it already."""
    read_end, write_end = os.pipe()
    failures: list[Exception] = []

    def pump() -> None:
        with suppress(BrokenPipeError), os.fdopen(write_end, "wb") as pipe:
            try:
                pipe.write(head)
                shutil.copyfileobj(stream, pipe, BLOCK_BYTES)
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


def _bam_reads(source: str, path: PathLike) -> Generator[tuple[str, str], None, None]:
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
    with _piped(stream, head) as source:
        reads = (_bam_reads if head.startswith(b"BAM\1") else _fastq_reads)(source, path)
        try:
            yield from _batches(reads, path)
        finally:
            reads.close()  # pysam must let go of the pipe before the pump can end
