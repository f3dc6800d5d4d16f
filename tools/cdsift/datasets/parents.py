"""gtf-to-parents: the labelled segments of a whole genome, which fragments are then drawn from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from cdsift.core.arrays import Bytes
from cdsift.core.errors import UsageError
from cdsift.core.genetic_code import BACTERIAL, STANDARD
from cdsift.core.wording import counted, left_out_clause
from cdsift.datasets.annotated_genome import AnnotatedGenome
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.labelling import DEFAULT_CLASSES as DEFAULT_CLASSES
from cdsift.datasets.labelling import default_segments, paper_segments
from cdsift.datasets.segments import Segment
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import CLASSES, Label, Locus, write_record
from cdsift.formats.outputs import open_output

Protocol = Literal["default", "paper"]

# Of a genome larger than this, the paper's authors keep only the first sequences.
PAPER_LARGE_GENOME = 100_000_000
PAPER_SEQUENCES_KEPT = 3


class SegmentedSequence(NamedTuple):
    """One sequence of a genome, with its labelled segments."""

    name: str
    letters: Bytes
    segments: list[Segment]


def _default_protocol(genome: AnnotatedGenome, classes: Sequence[str]) -> Iterator[SegmentedSequence]:
    for sequence in genome.translated_sequences():
        yield SegmentedSequence(
            sequence.name, sequence.letters, default_segments(sequence, classes, genome.left_out)
        )
        del sequence  # before the next chromosome is read


def _paper_protocol(genome: AnnotatedGenome, classes: Sequence[str]) -> Iterator[SegmentedSequence]:
    # Whether later sequences are kept depends on the genome's size, so they wait until it is known.
    waiting = []
    bases = 0
    kept = 0
    for sequence in genome.sequences():
        bases += len(sequence.letters)
        if sequence.annotation is None:
            continue
        if "mitochond" in sequence.header.lower():
            genome.left_out["mitochondrial sequences"] += 1
        elif sequence.name not in genome.annotation.coding_sequences:
            genome.left_out["sequences with no CDS"] += 1
        elif kept < PAPER_SEQUENCES_KEPT:
            kept += 1
            yield SegmentedSequence(sequence.name, sequence.letters, paper_segments(sequence, classes))
        elif bases > PAPER_LARGE_GENOME:
            genome.left_out["later sequences of a large genome"] += 1
        else:
            waiting.append(
                SegmentedSequence(sequence.name, sequence.letters, paper_segments(sequence, classes))
            )
    if bases > PAPER_LARGE_GENOME:
        genome.left_out["later sequences of a large genome"] += len(waiting)
    else:
        yield from waiting


class GenomeParents:
    """The labelled segments of an annotated genome, as records. Each pass over them reads the files again.

    Raises UsageError for a class that the protocol lacks. A pass raises InputError if a file cannot be read or
    the two do not match.
    """

    def __init__(
        self,
        genome: PathLike,
        annotation: PathLike,
        classes: Sequence[str] = DEFAULT_CLASSES,
        species: str | None = None,
        protocol: Protocol = "default",
    ) -> None:
        if protocol not in get_args(Protocol):
            raise UsageError(f"the protocol must be default or paper, not {protocol!r}")
        allowed = DEFAULT_CLASSES if protocol == "paper" else CLASSES
        if not classes or not set(classes) <= set(allowed):
            raise UsageError(
                f"the {protocol} protocol has the classes {', '.join(allowed)}; got {', '.join(classes)}"
            )
        self.genome = genome
        self.annotation = annotation
        self.classes = list(dict.fromkeys(classes))
        self.species = species
        self.protocol = protocol
        self.summary = ""
        """What the last whole pass gave and left out, in one line."""

    def __iter__(self) -> Iterator[LabelledRecord]:
        with_exons = not set(self.classes) <= set(DEFAULT_CLASSES)
        genome = AnnotatedGenome(self.genome, self.annotation, with_exons)
        protocol = _paper_protocol if self.protocol == "paper" else _default_protocol
        counts: Counter[str] = Counter()
        bases: Counter[str] = Counter()
        sequences_used = 0
        for sequence in protocol(genome, self.classes):
            sequences_used += bool(sequence.segments)
            yield from self._records(sequence, counts, bases)
            del sequence  # before the next chromosome is read

        found = ", ".join(f"{counts[name]:,} {name} segments ({bases[name]:,} bp)" for name in self.classes)
        self.summary = f"{found} from {counted(sequences_used, 'sequence')}"
        for table, count in genome.inferred_codes.items():
            if table not in (STANDARD.number, BACTERIAL.number):
                self.summary += f"; genetic code {table} inferred for {counted(count, 'sequence')}"
        self.summary += left_out_clause(genome.left_out)

    def _records(
        self, sequence: SegmentedSequence, counts: Counter[str], bases: Counter[str]
    ) -> Iterator[LabelledRecord]:
        name, letters, segments = sequence
        for segment in segments:
            class_name = segment.class_name
            counts[class_name] += 1
            bases[class_name] += segment.end - segment.start
            locus = Locus(name, segment.start, segment.end, "+" if segment.strand > 0 else "-")
            record_id = f"{class_name}_{counts[class_name]}"
            label = Label(record_id, class_name, str(locus), segment.group, segment.phase, self.species)
            if segment.strand > 0 and segment.end <= len(letters):
                yield label, letters[segment.start : segment.end]
            else:
                yield label, np.frombuffer(segment.letters(letters.data), np.uint8)


def write_parents(
    genome: PathLike,
    annotation: PathLike,
    output: PathLike,
    classes: Sequence[str] = DEFAULT_CLASSES,
    species: str | None = None,
    protocol: Protocol = "default",
) -> str:
    """Write `GenomeParents` as labelled FASTA, and return the summary."""
    parents = GenomeParents(genome, annotation, classes, species, protocol)
    with open_output(output, [genome, annotation]) as stream:
        for label, letters in parents:
            write_record(stream, label, letters)
            del letters  # a view of one chromosome, which would stay in memory while the next is read
    return parents.summary
