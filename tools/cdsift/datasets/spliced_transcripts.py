"""The transcripts of a GTF or GFF3 file, spliced from their genome. They need no CDS rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError
from cdsift.datasets.intervals import Coverage, Span
from cdsift.formats.annotation_links import Transcript
from cdsift.formats.annotations import Annotation
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import id_of, says_circular
from cdsift.formats.sequences import read_genome

_NAMES_SHOWN = 3


@dataclass(frozen=True, slots=True)
class Chromosome:
    """A sequence of the genome, without its letters."""

    name: str
    length: int
    is_circular: bool


@dataclass(frozen=True, slots=True)
class SplicedTranscript:
    id: str
    gene_id: str
    chromosome: Chromosome
    strand: int
    """1, -1, or 0 where the file gives none. Then it is read as the genome is."""
    exons: tuple[Span, ...]
    """From left to right."""
    letters: bytes
    """From its 5' end."""


class SplicedTranscripts:
    """Iterates over the transcripts, in the order of the genome. Those of one gene come together.

    A transcript is its exon and UTR rows, or its CDS rows if it has no others.
    Raises InputError if a file cannot be read or the two do not match, which may be only after the last transcript.
    """

    def __init__(self, genome: PathLike, annotation: PathLike) -> None:
        self._genome = genome
        self._annotation = Annotation(annotation, with_exons=True)
        self.left_out: Counter[str] = Counter()
        """How many transcripts could not be spliced, by reason."""

    def __iter__(self) -> Iterator[SplicedTranscript]:
        first_names: list[str] = []
        is_matched = False
        for header, letters in read_genome(self._genome):
            name = id_of(header)
            first_names = [*first_names, name][:_NAMES_SHOWN]
            if (features := self._annotation.pop(name)) and features.transcripts:
                is_matched = True
                chromosome = Chromosome(name, len(letters), features.is_circular or says_circular(header))
                yield from self._spliced(features.transcripts, chromosome, letters)
            del letters  # before the next chromosome is read
        self._count_unmatched(is_matched, first_names)

    def _spliced(
        self, transcripts: list[Transcript], chromosome: Chromosome, letters: Bytes
    ) -> Iterator[SplicedTranscript]:
        by_gene: dict[str, list[SplicedTranscript]] = {}
        for transcript in transcripts:
            rows = transcript.exons + transcript.cds + transcript.stop_codons
            rows = [row for row in rows if row.end > row.start]
            strands = {row.strand for row in rows} - {0}
            if not rows or len(strands) > 1:
                self.left_out["with no exons, or with exons on both strands"] += 1
                continue
            last = max(rows, key=lambda row: row.end)
            if last.end > chromosome.length * (1 + chromosome.is_circular):
                raise InputError(
                    f"an exon ends at {last.end}, past the end of {chromosome.name}, which has "
                    f"{chromosome.length} bases; the annotation may be for another assembly",
                    self._annotation.path,
                    last.line,
                )
            strand = sum(strands)
            exons = tuple(Coverage(row[:2] for row in rows))
            text = b"".join(dna.cut(letters, start, end) for start, end in exons)
            text = dna.reverse_complement(text) if strand < 0 else text
            spliced = SplicedTranscript(transcript.id, transcript.gene, chromosome, strand, exons, text)
            by_gene.setdefault(transcript.gene, []).append(spliced)
        for own in sorted(by_gene.values(), key=lambda own: min(one.exons[0] for one in own)):
            yield from own

    def _count_unmatched(self, is_matched: bool, first_names: list[str]) -> None:
        unmatched = {}
        for name in self._annotation.sequence_names:
            if (features := self._annotation.pop(name)) and features.transcripts:
                unmatched[name] = len(features.transcripts)
        names = ", ".join(islice(unmatched, _NAMES_SHOWN))
        if not is_matched and unmatched:
            raise InputError(
                f"no sequence that has a transcript is in the genome: the annotation names {names}; "
                f"the genome names {', '.join(first_names) or 'none'} ({self._genome})",
                self._annotation.path,
            )
        if not is_matched:
            raise InputError(
                "the annotation has no exon or CDS row, so it has no transcripts", self._annotation.path
            )
        if unmatched:
            self.left_out[f"on sequences that are not in the genome ({names})"] = sum(unmatched.values())
