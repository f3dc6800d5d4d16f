"""gtf-to-parents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, starmap
from typing import Literal

import numpy as np

from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError, UsageError
from cdsift.core.wording import counted, left_out_clause
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.labelling import default_segments, overrunning_part, paper_segments
from cdsift.datasets.segments import Segment
from cdsift.formats.annotations import Annotation, SequenceAnnotation
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import CLASSES, CODING, NONCODING, Label, Locus, write_record
from cdsift.formats.outputs import open_output
from cdsift.formats.records import id_of
from cdsift.formats.sequences import read_genome

Protocol = Literal["default", "paper"]
LabelledSequence = tuple[str, Bytes, list[Segment]]
"""A sequence's name, letters and segments."""
DEFAULT_CLASSES = (CODING, NONCODING)

# Of a genome larger than this, the paper's authors keep only the first sequences.
PAPER_LARGE_GENOME = 100_000_000
PAPER_SEQUENCES_KEPT = 3

_SAYS_CIRCULAR = re.compile(r"circular=true|topology=circular", re.IGNORECASE)


class _ParentsJob:
    def __init__(self, annotation: Annotation, classes: Sequence[str], species: str | None) -> None:
        self.annotation, self.classes, self.species = annotation, classes, species
        self.left_out: Counter[str] = Counter()
        self.segments: Counter[str] = Counter()
        self.bases: Counter[str] = Counter()
        self.unmatched = dict(annotation.coding_sequences)
        self.first_names: list[str] = []
        self.genome_bases = 0
        self.sequences_used = 0

    def features_of(self, header: str, length: int) -> SequenceAnnotation | None:
        name = id_of(header)
        self.first_names = [*self.first_names, name][:3]
        self.unmatched.pop(name, None)
        self.genome_bases += length
        features = self.annotation.pop(name)
        if features is None:
            self.left_out["sequences with no annotation"] += 1
            return None
        features.is_circular |= bool(_SAYS_CIRCULAR.search(header))
        if part := overrunning_part(features, length):
            raise InputError(
                f"a CDS ends at {part.end}, past the end of {name}, which has {length} bases; "
                "the annotation may be for another assembly",
                self.annotation.path,
                part.line,
            )
        return features

    def records(self, name: str, sequence: Bytes, segments: list[Segment]) -> Iterator[LabelledRecord]:
        self.sequences_used += bool(segments)
        letters = sequence.data
        for segment in segments:
            class_name = segment.class_name
            self.segments[class_name] += 1
            self.bases[class_name] += segment.end - segment.start
            locus = Locus(name, segment.start, segment.end, "+" if segment.strand > 0 else "-")
            record = f"{class_name}_{self.segments[class_name]}"
            label = Label(record, class_name, str(locus), segment.group, segment.phase, self.species)
            yield label, np.frombuffer(segment.letters(letters), np.uint8)

    def label(self, header: str, sequence: Bytes) -> LabelledSequence:
        name, features = id_of(header), self.features_of(header, len(sequence))
        if features is None or not len(sequence):
            return name, sequence, []
        return name, sequence, default_segments(name, sequence, features, self.classes, self.left_out)

    def run_default(self, genome: Iterator[tuple[str, Bytes]]) -> Iterator[LabelledRecord]:
        for name, sequence, segments in starmap(self.label, genome):
            yield from self.records(name, sequence, segments)
            del sequence  # before the next chromosome is read

    def run_paper(self, genome: Iterator[tuple[str, Bytes]]) -> Iterator[LabelledRecord]:
        # Whether later sequences are kept depends on the genome's size, so they wait until it is known.
        waiting: list[LabelledSequence] = []
        for header, sequence in genome:
            name, features = id_of(header), self.features_of(header, len(sequence))
            if features is None:
                continue
            if "mitochond" in header.lower():
                self.left_out["mitochondrial sequences"] += 1
            elif name not in self.annotation.coding_sequences:
                self.left_out["sequences with no CDS"] += 1
            elif self.sequences_used < PAPER_SEQUENCES_KEPT:
                yield from self.records(
                    name, sequence, paper_segments(name, len(sequence), features, self.classes)
                )
            elif self.genome_bases > PAPER_LARGE_GENOME:
                self.left_out["later sequences of a large genome"] += 1
            else:
                waiting.append((name, sequence, paper_segments(name, len(sequence), features, self.classes)))
        if self.genome_bases > PAPER_LARGE_GENOME:
            self.left_out["later sequences of a large genome"] += len(waiting)
        else:
            for arguments in waiting:
                yield from self.records(*arguments)

    def require_matching_names(self, genome: PathLike) -> None:
        if not self.first_names:
            raise InputError("the genome file is empty: it has no sequences", genome)
        if len(self.unmatched) == len(self.annotation.coding_sequences):
            ours, theirs = ", ".join(self.first_names), ", ".join(islice(self.unmatched, 3))
            cause = f"no sequence that has a CDS is in {genome}: the annotation names {theirs}; the genome names {ours}"
            raise InputError(cause, self.annotation.path)
        if self.unmatched:
            examples = ", ".join(islice(self.unmatched, 3))
            self.left_out[f"annotated sequences not in the genome ({examples})"] = len(self.unmatched)

    def summary(self) -> str:
        written = ", ".join(f"{self.segments[c]:,} {c} segments ({self.bases[c]:,} bp)" for c in self.classes)
        return f"{written} from {counted(self.sequences_used, 'sequence')}{left_out_clause(self.left_out)}"


def labelled_sequences(genome: PathLike, annotation: PathLike) -> Iterator[LabelledSequence]:
    """Every sequence, with its coding and non-coding segments by the default rule."""
    job = _ParentsJob(Annotation(annotation), DEFAULT_CLASSES, None)
    yield from starmap(job.label, read_genome(genome))
    job.require_matching_names(genome)


class GenomeParents:
    """The labelled segments of an annotated genome. Each pass over it reads the files again."""

    def __init__(
        self,
        genome: PathLike,
        annotation: PathLike,
        classes: Sequence[str] = DEFAULT_CLASSES,
        species: str | None = None,
        protocol: Protocol = "default",
    ) -> None:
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

    def __iter__(self) -> Iterator[LabelledRecord]:
        with_exons = not set(self.classes) <= set(DEFAULT_CLASSES)
        job = _ParentsJob(Annotation(self.annotation, with_exons), self.classes, self.species)
        yield from (job.run_paper if self.protocol == "paper" else job.run_default)(read_genome(self.genome))
        job.require_matching_names(self.genome)
        self.summary = job.summary()


def write_parents(
    genome: PathLike,
    annotation: PathLike,
    output: PathLike,
    classes: Sequence[str] = DEFAULT_CLASSES,
    species: str | None = None,
    protocol: Protocol = "default",
) -> str:
    parents = GenomeParents(genome, annotation, classes, species, protocol)
    with open_output(output, [genome, annotation]) as stream:
        for label, letters in parents:
            write_record(stream, label, letters)
    return parents.summary
