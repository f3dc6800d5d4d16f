"""Read FASTA, FASTQ or unaligned BAM, told apart by content."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from cdsift.core.arrays import Bytes, Mask
from cdsift.core.errors import InputError
from cdsift.formats.fasta import FastaReader
from cdsift.formats.inputs import PathLike, open_input, wrong_kind
from cdsift.formats.mates import with_mates_numbered
from cdsift.formats.records import RecordFormat, Records, in_batches

_HEAD_BYTES = 1 << 16
_DIGEST_BYTES = 12  # of a billion names, two share a digest less than once in 10^11 genomes
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|[#;][^\r\n]*)*")
"""What may come before the first record: a byte-order mark, blank lines and comments."""


def read_records(
    path: PathLike, keep_case: bool = False, on_format: Callable[[RecordFormat], None] | None = None
) -> Iterator[Records]:
    """Batches of about eight million bases, from a file or "-". A longer record comes whole.

    Mates that share a name get the ids NAME/1 and NAME/2. With `keep_case`, sequences from FASTA have `is_lower`.
    With `on_format`, which is called before the first batch, the batches have `originals`.
    Raises InputError if the file is of another kind, is damaged, or has a letter that is not DNA.
    """
    with open_input(path) as stream:
        head = stream.read(_HEAD_BYTES)
        content = _PREAMBLE.sub(b"", head, count=1)
        line = 1 + head.count(b"\n", 0, len(head) - len(content))
        if content.startswith(b">"):
            if on_format:
                on_format(RecordFormat("FASTA"))
            batches = in_batches(FastaReader(stream, content, path, line, keep_case, bool(on_format)))
            yield from with_mates_numbered(batches, is_fasta=True)
        elif content.startswith((b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"CRAM")):
            raise InputError("SAM and CRAM are not read; convert the file with `samtools fastq`", path)
        elif content.startswith(b"@"):
            from cdsift.formats.fastq import read_fastq  # other jobs start faster without dnaio

            if on_format:
                on_format(RecordFormat("FASTQ"))
            yield from with_mates_numbered(
                in_batches(read_fastq(stream, content, path, line, bool(on_format)))
            )
        elif content.startswith(b"BAM\1"):
            from cdsift.formats.bam import read_bam  # other jobs start faster without pysam

            yield from with_mates_numbered(filter(len, read_bam(stream, content, path, on_format)))
        elif head.removeprefix(BOM_UTF8).strip() or len(head) == _HEAD_BYTES:
            raise InputError(wrong_kind("FASTA, FASTQ or unaligned BAM", head), path, line if content else 1)


class _SeenNames:
    """A set of names, kept as sorted digests. A Python set would take gigabytes for a large metagenome."""

    def __init__(self) -> None:
        self._runs: list[NDArray[np.bytes_]] = []

    def add(self, names: list[str]) -> Mask:
        """Add the names, and return which of them had been seen before."""
        digests = [blake2b(name.encode(), digest_size=_DIGEST_BYTES).digest() for name in names]
        new, rows = np.unique(np.array(digests, f"S{_DIGEST_BYTES}"), return_index=True)
        is_repeat = np.ones(len(names), bool)
        is_repeat[rows] = False
        for run in self._runs:
            is_repeat[rows] |= run.take(run.searchsorted(new), mode="clip") == new
        # Merging only runs of like size keeps them few, and copies each digest seldom.
        while self._runs and len(self._runs[-1]) <= 2 * len(new):
            new = np.concatenate([self._runs.pop(), new])
            new.sort(kind="stable")
        self._runs.append(new)
        return is_repeat


def read_genome_batches(path: PathLike, keep_case: bool = False) -> Iterator[Records]:
    """Like `read_records`, but raises InputError unless names are unique, as coordinates refer to them."""
    return with_unique_names(read_records(path, keep_case), path)


def with_unique_names(
    batches: Iterator[Records], path: PathLike, of: str = "in a genome"
) -> Iterator[Records]:
    """The same batches. Raises InputError if a name is missing or repeated."""
    seen = _SeenNames()
    for records in batches:
        names = records.ids
        for name, is_repeat in zip(names, seen.add(names).tolist(), strict=True):
            if is_repeat or not name:
                cause = f"duplicate sequence name {name!r}" if name else "a sequence has no name"
                raise InputError(f"{cause}; names {of} must be unique", path)
        yield records
        del records  # or a chromosome would stay in memory while the next is read


def read_genome(path: PathLike) -> Iterator[tuple[str, Bytes]]:
    """Each sequence's header and letters."""
    return chain.from_iterable(read_genome_batches(path))
