"""Write chosen records just as the input had them: FASTA, FASTQ with its qualities, or BAM with its tags."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from cdsift.core.errors import UsageError, with_place
from cdsift.formats.inputs import PathLike
from cdsift.formats.outputs import COMPRESSIONS
from cdsift.formats.records import RecordFormat

_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".fa", ".fas", ".fasta", ".fna", ".ffn"), "FASTA"),
    **dict.fromkeys((".fq", ".fastq"), "FASTQ"),
    ".bam": "BAM",
    ".sam": "SAM",
    ".cram": "CRAM",
}


def require_name_fits(path: PathLike, format_name: str, reason: str) -> None:
    """Raise UsageError if the file's name promises another format than the one that it is about to get."""
    name = Path(os.fspath(path).lower())
    is_compressed = name.suffix in COMPRESSIONS
    promised = _FORMAT_OF_SUFFIX.get(Path(name.stem).suffix if is_compressed else name.suffix, format_name)
    if promised != format_name or (is_compressed and format_name == "BAM"):
        raise UsageError(with_place(f"the name does not fit {format_name}, {reason}", path))


class RecordCopier:
    """One output. As a context manager, it finishes the file."""

    def __init__(self, path: PathLike, stream: BinaryIO) -> None:
        self._path = path
        self._stream = stream
        self._format: RecordFormat | None = None
        self._bam: Any = None

    def begin(self, given: RecordFormat) -> None:
        """Take on the format of an input. Raises UsageError if this file cannot hold it."""
        if self._format and (given.name != self._format.name or given.name == "BAM"):
            raise UsageError(
                "reads and --mates must both be FASTQ, or both FASTA, for their records to be written"
            )
        require_name_fits(self._path, given.name, "the input's format, in which its records are written")
        self._format = given
        if given.name == "BAM":
            import pysam  # other jobs start faster without it

            with self._named_errors():
                self._bam = pysam.AlignmentFile(self._stream, "wb", header=given.bam_header)

    def write(self, originals: list[Any]) -> None:
        """Write some of the `originals` of a batch."""
        if self._bam is None:
            self._stream.write(b"".join(originals))
            return
        with self._named_errors():
            for read in originals:
                self._bam.write(read)

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OSError(
                error.errno, "the BAM file could not be written; is the disk full?", self._path
            ) from error

    def __enter__(self) -> "RecordCopier":
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if self._bam is not None:
            with suppress(OSError) if kind else self._named_errors():
                self._bam.close()
