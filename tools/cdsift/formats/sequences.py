"""Read FASTA, FASTQ or unaligned BAM, told apart by content."""

from collections.abc import Iterator
from itertools import chain

from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError
from cdsift.formats.fasta import FastaReader
from cdsift.formats.fastq import read_fastq
from cdsift.formats.inputs import PathLike, open_input, wrong_kind
from cdsift.formats.records import Records

_HEAD_BYTES = 1 << 16


def read_records(path: PathLike) -> Iterator[Records]:
    """Batches of about two million bases. A longer record comes whole."""
    with open_input(path) as stream:
        head = stream.read(_HEAD_BYTES)
        content = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        if content.startswith(b">"):
            line = 1 + head.count(b"\n", 0, len(head) - len(content))
            yield from filter(len, FastaReader(stream, content, path, line))
        elif content.startswith((b"@HD\t", b"@SQ\t", b"@RG\t", b"@PG\t", b"CRAM")):
            raise InputError("SAM and CRAM are not read; convert the file with `samtools fastq`", path)
        elif content.startswith(b"@"):
            yield from read_fastq(stream, content, path)
        elif content.startswith(b"BAM\1"):
            from cdsift.formats.reads import read_with_pysam  # other jobs start faster without pysam

            yield from read_with_pysam(stream, content, path)
        elif content or len(head) == _HEAD_BYTES:
            raise InputError(wrong_kind("FASTA, FASTQ or unaligned BAM", head), path, 1)


def read_genome_batches(path: PathLike) -> Iterator[Records]:
    """Names must be unique, as coordinates refer to them."""
    seen: set[str] = set()
    for records in read_records(path):
        for name in records.ids:
            if name in seen or not name:
                cause = f"duplicate sequence name {name!r}" if name else "a sequence has no name"
                raise InputError(f"{cause}; names in a genome must be unique", path)
            seen.add(name)
        yield records
        del records  # or a chromosome would stay in memory while the next is read


def read_genome(path: PathLike) -> Iterator[tuple[str, Bytes]]:
    """Each sequence's header and letters."""
    return chain.from_iterable(read_genome_batches(path))
