"""Read a genome together with its annotation, one sequence at a time."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter

from cdsift.core.arrays import Bytes
from cdsift.core.errors import InputError
from cdsift.core.genetic_code import STANDARD, GeneticCode
from cdsift.datasets.code_fitting import fitting_code
from cdsift.datasets.reading_frames import CodingSequence, Translator, bases_after
from cdsift.formats.annotation_links import Row, Transcript
from cdsift.formats.annotations import Annotation, SequenceAnnotation, stated_code
from cdsift.formats.inputs import PathLike
from cdsift.formats.records import id_of, says_circular
from cdsift.formats.sequences import read_genome

_STRAND = attrgetter("strand")
_NAMES_SHOWN = 3
# The genome's genetic code is judged from its first sequences, up to either of these.
_SAMPLE_TRANSCRIPTS = 200
_SAMPLE_BASES = 5_000_000
_MOST_LONE_EXONS_SHARE = 0.2
_SPLICE_DONOR = b"GT"


@dataclass(slots=True)
class GenomeSequence:
    """One sequence of a genome, with what the annotation says of it."""

    name: str
    header: str
    letters: Bytes
    annotation: SequenceAnnotation | None
    """None if the file has no row for it."""
    coding: list[CodingSequence] = field(default_factory=list)
    """The CDS of all transcripts that have no `reason_to_leave_out`, once they are translated."""
    inferred_code: GeneticCode | None = None
    """The code that fits the CDS which state none, if there are any."""


def reason_to_leave_out(transcript: Transcript) -> str | None:
    """Return why a transcript's CDS is neither coding nor non-coding, in the words of the summary, or None."""
    if transcript.is_pseudogene:
        return "CDS of pseudogenes"
    if transcript.is_noncoding_rna:
        return "CDS of non-coding RNA genes"
    if 0 in map(_STRAND, transcript.cds + transcript.stop_codons):
        return "CDS with no strand"
    return None


class AnnotatedGenome:
    """One pass over a genome and its annotation, by either `sequences` or `translated_sequences`.

    Both raise InputError if a file cannot be read or the two do not match, which may be only at their end.
    Introns and UTRs need `with_exons`.
    """

    def __init__(self, genome: PathLike, annotation: PathLike, with_exons: bool = False) -> None:
        self.genome = genome
        self.annotation = Annotation(annotation, with_exons)
        if not self.annotation.coding_sequences:
            raise InputError("the annotation has no CDS row, so nothing can be labelled coding", annotation)
        self.left_out: Counter[str] = Counter()
        """What was in only one of the files, by reason."""
        self.inferred_codes: Counter[int] = Counter()
        """The number of sequences whose CDS state no genetic code, by the table that fits them."""
        self._unmatched = dict(self.annotation.coding_sequences)
        self._first_names: list[str] = []

    def sequences(self) -> Iterator[GenomeSequence]:
        """Yield every sequence of the genome."""
        for header, letters in read_genome(self.genome):
            sequence = match_annotation(self.annotation, header, letters)
            self._unmatched.pop(sequence.name, None)
            if len(self._first_names) < _NAMES_SHOWN:
                self._first_names.append(sequence.name)
            if sequence.annotation is None:
                self.left_out["sequences with no annotation"] += 1
            yield sequence
            del sequence, letters  # before the next chromosome is read
        self._require_matching_names()

    def translated_sequences(self) -> Iterator[GenomeSequence]:
        """Yield every sequence of the genome, with its `coding`. Raises InputError if exons are not linked."""
        sequences = self.sequences()
        first_sequences, code = _sample_genetic_code(sequences)
        cds_count = 0
        lone_exon_lines = []
        while sequence := first_sequences.popleft() if first_sequences else next(sequences, None):
            translate_sequence(sequence, code)
            if sequence.inferred_code:
                self.inferred_codes[sequence.inferred_code.number] += 1
            cds_count += len(sequence.coding)
            for cds in sequence.coding:
                if cds.transcript.is_lone_row and _seems_to_go_on(cds, sequence.letters):
                    lone_exon_lines.append(cds.rows[0].line)
            yield sequence
            del sequence
        if cds_count > 1 and len(lone_exon_lines) > _MOST_LONE_EXONS_SHARE * cds_count:
            raise InputError(
                f"CDS rows cannot be linked into genes: {len(lone_exon_lines):,} look like exons, but share no "
                "Parent, transcript_id, locus_tag or protein_id, and lie in no gene row",
                self.annotation.path,
                min(lone_exon_lines),
            )

    def _require_matching_names(self) -> None:
        if not self._first_names:
            raise InputError("the genome file is empty: it has no sequences", self.genome)
        unmatched = ", ".join(islice(self._unmatched, _NAMES_SHOWN))
        if len(self._unmatched) == len(self.annotation.coding_sequences):
            raise InputError(
                f"no sequence that has a CDS is in the genome: the annotation names {unmatched}; "
                f"the genome names {', '.join(self._first_names)} ({self.genome})",
                self.annotation.path,
            )
        if self._unmatched:
            self.left_out[f"annotated sequences not in the genome ({unmatched})"] = len(self._unmatched)


def match_annotation(annotation: Annotation, header: str, letters: Bytes) -> GenomeSequence:
    """Return a sequence with its features, which the annotation gives up. Raises InputError if a CDS does not fit."""
    name = id_of(header)
    length = len(letters)
    features = annotation.pop(name)
    if features is None:
        return GenomeSequence(name, header, letters, None)
    features.is_circular |= says_circular(header)

    for transcript in features.transcripts:
        for row in transcript.cds + transcript.stop_codons:
            if row.end > length:
                _require_wrapping(row, name, length, features.is_circular, annotation.path)
    return GenomeSequence(name, header, letters, features)


def _require_wrapping(row: Row, name: str, length: int, is_circular: bool, path: PathLike) -> None:
    """Raise InputError unless a row that ends past its sequence goes across the origin."""
    if is_circular and row.end <= 2 * length and row.end - row.start <= length:
        return
    cause = f"a CDS ends at {row.end}, past the end of {name}, which has {length} bases"
    advice = "the annotation may be for another assembly"
    if not is_circular:
        advice += ". If the sequence is circular, add [topology=circular] to its FASTA header"
    raise InputError(f"{cause}; {advice}", path, row.line)


def translate_sequence(sequence: GenomeSequence, usual_code: GeneticCode) -> None:
    """Fill in a sequence's `coding`. CDS that state no genetic code are read by the usual one, if it fits them."""
    if sequence.annotation is None:
        return
    translator = Translator(sequence.letters.data, sequence.annotation)
    unstated = []
    found = []
    for transcript in _usable_transcripts(sequence.annotation):
        if transcript.translation_table:
            sequence.coding += translator.read(transcript, stated_code(transcript.translation_table))
        else:
            unstated.append((translator, transcript))
            found += translator.read(transcript, usual_code)
    code = usual_code
    if len(unstated) > 1:  # an organelle or a contig of another species may differ from the rest
        sample = unstated[:_SAMPLE_TRANSCRIPTS]
        code = fitting_code(found[: len(sample)], code, lambda other: _read_all(sample, other))
    sequence.coding += found if code is usual_code else _read_all(unstated, code)
    sequence.inferred_code = code if unstated else None

    # Exonerate and some GTF files leave stop codons out. Elsewhere, a partial CDS may end before one by chance.
    before_stop = [cds for cds in sequence.coding if cds.following_stop]
    if before_stop and len(before_stop) > sum(cds.has_stop_codon for cds in sequence.coding):
        for cds in before_stop:
            cds.include_following_stop()


def _usable_transcripts(annotation: SequenceAnnotation) -> list[Transcript]:
    return [
        transcript
        for transcript in annotation.transcripts
        if transcript.cds and not reason_to_leave_out(transcript)
    ]


def _read_all(transcripts: list[tuple[Translator, Transcript]], code: GeneticCode) -> list[CodingSequence]:
    return [cds for translator, transcript in transcripts for cds in translator.read(transcript, code)]


def _sample_genetic_code(sequences: Iterator[GenomeSequence]) -> tuple[deque[GenomeSequence], GeneticCode]:
    """Take the first sequences. Return them, and the code that fits their CDS: one contig may have too few."""
    taken: deque[GenomeSequence] = deque()
    sample: list[tuple[Translator, Transcript]] = []
    bases = 0
    for sequence in sequences:
        taken.append(sequence)
        bases += len(sequence.letters)
        if sequence.annotation:
            translator = Translator(sequence.letters.data, sequence.annotation)
            unstated = [one for one in _usable_transcripts(sequence.annotation) if not one.translation_table]
            sample += [(translator, transcript) for transcript in unstated[:_SAMPLE_TRANSCRIPTS]]
        if len(sample) >= _SAMPLE_TRANSCRIPTS or bases >= _SAMPLE_BASES:
            break
    return taken, fitting_code(_read_all(sample, STANDARD), STANDARD, lambda code: _read_all(sample, code))


def _seems_to_go_on(cds: CodingSequence, letters: Bytes) -> bool:
    """Return whether a CDS of one row looks like an exon that another should follow."""
    row = cds.rows[0]
    # An ID of its own says that a row is a whole feature, so more proof is needed against that.
    has_id = bool(row.attributes.id)
    if (has_id and cds.inner_stops) or cds.ends_at_stop or cds.is_marked_partial("3'"):
        return False
    following = bases_after(row, letters.data)
    if has_id:
        return following.startswith(_SPLICE_DONOR)
    return len(following) == 3  # or the sequence ends first
