"""cdsift split."""

from pathlib import Path

from cdsift.core import limits
from cdsift.core.errors import UsageError
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import write_record
from cdsift.formats.outputs import Outputs, require_folder
from cdsift.formats.sequences import read_records

DEFAULT_BASES = 500_000_000


def write_chunks(sequences: PathLike, folder: Path, bases: int = DEFAULT_BASES) -> str:
    """FASTA files of about `bases` bases each, whose names sort in input order. There is always at least one."""
    require_folder(folder)
    with Outputs([sequences]) as outputs:
        paths = [folder / "chunk_00001.fa"]
        stream, filled = outputs.open(paths[-1]), 0
        for records in read_records(sequences):
            for header, letters in records:
                if filled >= bases:
                    if len(paths) == limits.MAX_CHUNKS:
                        raise UsageError(
                            f"there would be more than {limits.MAX_CHUNKS:,} chunks; raise --bases"
                        )
                    stream.close()
                    paths.append(folder / f"chunk_{len(paths) + 1:05}.fa")
                    stream, filled = outputs.open(paths[-1]), 0
                write_record(stream, header, letters)
                filled += len(letters)
        for earlier in set(folder.glob("chunk_?????.fa")) - set(paths):
            outputs.remove(earlier)
    return f"wrote {len(paths):,} chunks to {folder}"
