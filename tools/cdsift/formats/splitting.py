"""cdsift split."""

from pathlib import Path

from cdsift.core import limits
from cdsift.core.errors import UsageError
from cdsift.core.wording import counted
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import write_record
from cdsift.formats.output_folder import OutputFolder
from cdsift.formats.pairs import with_pairs_marked
from cdsift.formats.sequences import read_genome_batches, read_records

DEFAULT_BASES = 500_000_000


def write_chunks(sequences: PathLike, folder: Path, bases: int, is_genome: bool) -> str:
    """Write FASTA files of about `bases` bases each, whose names sort in input order, and return a summary.

    There is always at least one, no pair of reads is parted, and FASTA's soft-masking is kept.
    Raises UsageError if the folder has chunks that no earlier run is known to have written, as they would be taken
    for these. Raises InputError if a genome has a name twice, which no scan of a single chunk could tell.
    """
    batches = (
        read_genome_batches(sequences, keep_case=True)
        if is_genome
        else with_pairs_marked(read_records(sequences, keep_case=True))
    )
    with OutputFolder(folder, "chunks", [sequences], expected=["chunk_?????.fa"]) as outputs:
        chunks = 1
        filled = 0
        stream = outputs.open(folder / f"chunk_{chunks:05}.fa")
        for records in batches:
            mates = records.is_second_mate
            for row, (header, letters) in enumerate(
                zip(records.headers, records.sequences.with_case(), strict=True)
            ):
                if filled >= bases and (mates is None or not mates[row]):
                    if chunks == limits.MAX_CHUNKS:
                        raise UsageError(f"there would be more than {chunks:,} chunks; raise --bases")
                    stream.close()
                    chunks += 1
                    filled = 0
                    stream = outputs.open(folder / f"chunk_{chunks:05}.fa")
                write_record(stream, header, letters)
                filled += len(letters)
    return f"wrote {counted(chunks, 'chunk')} to {folder}"
