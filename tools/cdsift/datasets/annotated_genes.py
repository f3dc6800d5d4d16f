"""The genes of an annotation, be it a reference or a gene finder's output, as Gene objects."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from cdsift.core.arrays import Bytes
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD, GeneticCode
from cdsift.datasets.annotated_genome import (
    AnnotatedGenome,
    GenomeSequence,
    match_annotation,
    reason_to_leave_out,
    translate_sequence,
)
from cdsift.datasets.intervals import Coverage, Span, unwrapped
from cdsift.datasets.labelling import DEFAULT_CLASSES, default_segments
from cdsift.datasets.reading_frames import CodingSequence
from cdsift.datasets.segments import Segment
from cdsift.formats.annotations import Annotation
from cdsift.formats.inputs import PathLike


@dataclass(slots=True)
class AnnotatedGene(Gene):
    """The CDS of one transcript. The isoforms of a gene share its `gene_id`."""

    gene_id: str = ""
    transcript_id: str = ""
    translates: bool = True
    """Whether its frame is known and holds no stop codon, but for those that `transl_except` explains."""


@dataclass
class AnnotatedSequence:
    """One sequence of a genome, with its genes."""

    name: str
    letters: Bytes
    is_circular: bool = False
    is_annotated: bool = False
    """False if the annotation has no row for it, so that it is not known to lack genes."""
    genes: list[AnnotatedGene] = field(default_factory=list)
    """By position."""
    pseudogenes: list[Span] = field(default_factory=list)
    """The stretches that pseudogenes and transposon genes cover."""
    other_coding: list[Span] = field(default_factory=list)
    """The stretches of CDS that no Gene can hold: trans-spliced, with no strand, or under an RNA gene."""
    segments: list[Segment] = field(default_factory=list)
    """Its coding and non-coding segments, as from gtf-to-parents."""


def read_annotated_genes(genome: PathLike, annotation: PathLike) -> Iterator[AnnotatedSequence]:
    """Yield every sequence of a FASTA file, with the genes that a GFF3, GTF or GFF2 file gives it.

    A gene includes its stop codon, wherever the file puts it. An end is partial if the attributes say so, or it
    has no start or stop codon. Raises InputError if a file cannot be read or the two do not match, which may be
    only after the last sequence.
    """
    return map(_with_genes, AnnotatedGenome(genome, annotation).translated_sequences())


class PredictedGenes:
    """A gene finder's output, for a caller that reads the genome itself. It may hold no gene at all.

    Raises InputError if the file cannot be read.
    """

    def __init__(self, path: PathLike) -> None:
        self._annotation = Annotation(path)
        self.unmatched = dict(self._annotation.coding_sequences)
        """The names of the sequences that have genes and have not been asked for, in file order."""

    def pop(
        self, name: str, letters: Bytes, is_circular: bool = False, usual_code: GeneticCode = STANDARD
    ) -> list[AnnotatedGene]:
        """Return the genes on one sequence. Raises InputError if one does not fit on it.

        Those that state no genetic code are read by `usual_code`, unless another fits them clearly better.
        """
        self.unmatched.pop(name, None)
        header = f"{name} [topology=circular]" if is_circular else name
        sequence = match_annotation(self._annotation, header, letters)
        translate_sequence(sequence, usual_code)
        return _genes(sequence)


def _genes(sequence: GenomeSequence) -> list[AnnotatedGene]:
    length = len(sequence.letters)
    genes = [_gene(cds, spans, length) for cds in sequence.coding if (spans := cds.spans(length))]
    return sorted(genes, key=lambda gene: (gene.segments, gene.transcript_id))


def _with_genes(sequence: GenomeSequence) -> AnnotatedSequence:
    annotation = sequence.annotation
    if annotation is None:
        return AnnotatedSequence(sequence.name, sequence.letters)
    length = len(sequence.letters)
    pseudogene_rows = list(annotation.pseudogenes)
    other_rows = []
    for transcript in annotation.transcripts:
        if transcript.is_pseudogene:
            pseudogene_rows += transcript.cds + transcript.stop_codons
        elif reason_to_leave_out(transcript):
            other_rows += transcript.cds + transcript.stop_codons
    genes = _genes(sequence)
    if len(genes) < len(sequence.coding):
        other_rows += [row for cds in sequence.coding if not cds.spans(length) for row in cds.rows]
    return AnnotatedSequence(
        sequence.name,
        sequence.letters,
        is_circular=annotation.is_circular or any(gene.end > length for gene in genes),
        is_annotated=True,
        genes=genes,
        pseudogenes=list(Coverage(unwrapped((row[:2] for row in pseudogene_rows), length))),
        other_coding=list(Coverage(unwrapped((row[:2] for row in other_rows), length))),
        segments=default_segments(sequence, DEFAULT_CLASSES, Counter()),
    )


def _gene(cds: CodingSequence, spans: list[Span], length: int) -> AnnotatedGene:
    return AnnotatedGene(
        segments=tuple(spans),
        strand="+" if cds.rows[0].strand > 0 else "-",
        genetic_code=cds.genetic_code,
        phase=cds.phase,
        has_start=_has_start(cds, length),
        has_stop=cds.has_stop_codon and not cds.is_marked_partial("3'"),
        gene_id=cds.gene,
        transcript_id=cds.transcript.id,
        translates=cds.translates,
    )


def _has_start(cds: CodingSequence, length: int) -> bool:
    if not cds.first_codon or cds.is_marked_partial("5'"):
        return False
    if cds.has_start_codon:
        return True
    # Providers that state the genetic code also mark partial ends, so this is a rare start codon.
    first = cds.rows[0]
    bases_before = first.start if first.strand > 0 else length - first.end
    may_be_partial = "unknown" in first.attributes.qualifiers.partial_ends or 0 <= bases_before < 3
    return bool(cds.transcript.translation_table) and not may_be_partial
