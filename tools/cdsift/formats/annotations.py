"""Read GFF3, GTF and GFF2 into transcripts and pseudogenes, by sequence.

Rows may come in any order, so the file is read once into compact arrays. A sequence's rows become objects
only when that sequence is asked for.

polars is no quicker at this, and its import alone adds a fifth to a typical job. It also gives no line numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from struct import Struct
from urllib.parse import unquote

from cdsift.core.errors import InputError, UsageError
from cdsift.core.genetic_code import GeneticCode
from cdsift.formats.annotation_attributes import (
    CODING_KINDS,
    NO_QUALIFIERS,
    Attributes,
    Kind,
    parse_attributes,
)
from cdsift.formats.annotation_links import Row, Transcript, link_transcripts
from cdsift.formats.inputs import ANNOTATION, PathLike, describe_content, read_lines

# In lower case. GFF3 also allows the Sequence Ontology's accession numbers.
_TYPES = {
    Kind.CDS: "cds so:0000316",
    # WormBase's name, then SNAP's, then those of geneid and AUGUSTUS.
    Kind.CODING_EXON: "coding_exon einit eterm esngl first initial internal terminal single",
    Kind.STOP_CODON: "stop_codon so:0000319",
    Kind.EXON: "exon utr 5utr 3utr utr5 utr3 5'-utr 3'-utr five_prime_utr three_prime_utr "
    "so:0000147 so:0000203 so:0000204 so:0000205",
    Kind.GENE: "gene protein_coding_gene so:0000704",
    Kind.TRANSCRIPT: "mrna transcript protein_coding_primary_transcript so:0000234 so:0000673",
    Kind.NONCODING_RNA: "ncrna lnc_rna lncrna trna rrna snrna snorna mirna",
    Kind.PSEUDOGENE: "transposable_element_gene so:0000336 so:0000462 so:0000507 so:0000516",
    Kind.RECODED_STOP: "selenocysteine stop_codon_redefined_as_selenocysteine stop_codon_read_through "
    "stop_codon_redefined_as_pyrrolysine",
    Kind.WHOLE_SEQUENCE: "region chromosome contig scaffold supercontig source",
    Kind.UNUSED: "start_codon intron match match_part cdna_match protein polypeptide splice5 splice3 similarity",
}
_KIND_OF_TYPE = {row_type: kind for kind, row_types in _TYPES.items() for row_type in row_types.split()}
_SPECIAL_KINDS = frozenset((Kind.PSEUDOGENE, Kind.RECODED_STOP))
_PHASES = {"0": 0, "1": 1, "2": 2}
_STRANDS = {"+": 1, "-": -1}
_MAX_COORDINATE = 2**62
_NUMBERS = Struct("=qqbbqb")
_new_row = partial(tuple.__new__, Row)  # twice as quick as Row._make


@dataclass(slots=True)
class SequenceAnnotation:
    """The features of one sequence."""

    transcripts: list[Transcript]
    pseudogenes: list[Row]
    recoded_bases: set[int]
    """The positions of codons that do not mean what the genetic code says, such as selenocysteine's."""
    is_circular: bool


@dataclass(slots=True)
class _StoredRows:
    """The rows of one sequence, in a fraction of the memory that Row objects take."""

    numbers: bytearray = field(default_factory=bytearray)
    """Each row's fields but the last, packed by _NUMBERS."""
    attributes: list[Attributes] = field(default_factory=list)

    def unpacked(self) -> list[Row]:
        rows = zip(_NUMBERS.iter_unpack(self.numbers), self.attributes, strict=True)
        return [_new_row((*numbers, attributes)) for numbers, attributes in rows]


@cache
def _kind_of(source: str, row_type: str) -> Kind:
    if row_type == "Exon" and source.lower() == "snap":
        return Kind.CODING_EXON
    row_type = row_type.strip().lower()
    return Kind.PSEUDOGENE if "pseudogen" in row_type else _KIND_OF_TYPE.get(row_type, Kind.OTHER)


class Annotation:
    """A parsed file. `pop` hands over one sequence's features and frees its rows.

    Unless `with_exons`, exon and UTR rows are kept only where the CDS rows may need them.
    Raises InputError for a malformed row or an unknown genetic code.
    """

    def __init__(self, path: PathLike, with_exons: bool = False) -> None:
        self.path = path
        self.coding_sequences: dict[str, None] = {}
        """The names of the sequences that have CDS rows, in file order."""
        self._rows: dict[str, _StoredRows] = {}
        self._circular: set[str] = set()
        self._sequence_of_gene: dict[str, str] = {}
        self._read(with_exons)

    @property
    def sequence_names(self) -> list[str]:
        """Of the sequences that have rows and have not been popped, in file order."""
        return list(self._rows)

    def pop(self, name: str) -> SequenceAnnotation | None:
        """Return a sequence's features, or None if no row but the one that declares the sequence names it."""
        stored = self._rows.pop(name, None)
        if stored is None:
            return None
        rows = stored.unpacked()
        pseudogenes = []
        recoded_bases: set[int] = set()
        for row in rows:
            qualifiers = row.attributes.qualifiers
            if qualifiers is NO_QUALIFIERS and row.kind not in _SPECIAL_KINDS:
                continue
            if qualifiers.is_pseudogene or row.kind == Kind.PSEUDOGENE:
                pseudogenes.append(row)
            if row.kind == Kind.RECODED_STOP:
                recoded_bases.update(range(row.start, row.end)[:3])
            recoded_bases.update(qualifiers.recoded_bases)

        transcripts = link_transcripts(rows, pseudogenes)
        for transcript in transcripts:
            if transcript.cds:
                self._require_exons(transcript)
                # An id may recur where each sequence was annotated apart.
                if self._sequence_of_gene.setdefault(transcript.gene, name) != name:
                    transcript.gene += f"@{name}"
        return SequenceAnnotation(transcripts, pseudogenes, recoded_bases, name in self._circular)

    def _require_exons(self, transcript: Transcript) -> None:
        row = transcript.cds[0]
        if (
            row.phase < 0
            and row.kind == Kind.CDS
            and row.attributes.qualifiers.spans_introns
            and not transcript.exons
        ):
            cause = "a WormBase GFF2 CDS row spans its introns, and this one has no coding_exon rows"
            raise InputError(f"{cause}; use the whole file, or the GFF3", self.path, row.line)

    def _read(self, with_exons: bool) -> None:
        skipped_kinds = {Kind.UNUSED}
        whole_sequence = Kind.WHOLE_SEQUENCE  # looking up a member of an Enum is slow
        last_parent = None
        last_text = None
        last_kind = None
        written_name = None
        for number, fields in self._split_lines():
            if fields[0] != written_name:
                written_name = fields[0]
                name = unquote(written_name.strip())
                stored = self._rows.get(name)
            kind = _kind_of(fields[1], fields[2])
            text = fields[8] if len(fields) > 8 else ""
            if "ircular" in text and kind != Kind.CDS and "is_circular=true" in text.lower():
                self._circular.add(name)
            if kind is whole_sequence:
                continue
            if stored is None:
                stored = self._rows[name] = _StoredRows()
            if kind in skipped_kinds and "pseudo" not in text:
                continue

            start, end = self._span(fields, kind, number)
            if text != last_text or kind is not last_kind:  # the rows of one CDS mostly repeat their text
                last_text = text
                last_kind = kind
                attributes = parse_attributes(text, kind)
                if table := attributes.qualifiers.translation_table:
                    self._require_genetic_code(table, number)
            strand = _STRANDS.get(fields[6], 0)
            phase = _PHASES.get(fields[7].strip(), -1)
            stored.numbers += _NUMBERS.pack(start, end, strand, phase, number, kind)
            stored.attributes.append(attributes)
            if kind in CODING_KINDS:
                self.coding_sequences[name] = None
                # A CDS that goes on within a codon shows that this file's CDS rows do not span introns.
                if phase > 0 and attributes.parent == last_parent and not with_exons:
                    skipped_kinds.add(Kind.EXON)
                last_parent = attributes.parent

    def _split_lines(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the line number and columns of each row."""
        has_rows = False
        is_exonerate_report = False
        for number, line in enumerate(read_lines(self.path, errors="replace"), 1):
            fields = line.split("\t", 8)
            if len(fields) >= 8 and line[0] != "#" and fields[0].strip():
                has_rows = True
                yield number, fields
            elif is_exonerate_report or line.startswith("Command line: ["):
                is_exonerate_report = True  # its rows stand among alignments and other text
            elif line.strip() == "##FASTA" or (line[0] == ">" and has_rows):
                return
            elif not line.strip() or line.lstrip().startswith(("#", "track", "browser")):
                continue
            elif len(fields) >= 8:
                raise self._malformed(fields, number, "the row names no sequence")
            else:
                raise self._malformed(
                    fields, number, f"the row has {len(fields)} tab-separated columns, not 9"
                )

    def _span(self, fields: list[str], kind: Kind, number: int) -> tuple[int, int]:
        try:
            start = int(fields[3])
            end = int(fields[4])
        except ValueError:
            cause = f"start and end must be whole numbers, not {fields[3]!r} and {fields[4]!r}"
            raise self._malformed(fields, number, cause) from None
        if 1 <= start <= end < _MAX_COORDINATE:
            return start - 1, end
        if kind in CODING_KINDS or kind == Kind.STOP_CODON:
            raise self._malformed(fields, number, f"{start} to {end} is not a one-based span")
        return 0, 0  # an odd row that labels nothing is no reason to stop

    def _require_genetic_code(self, table: str, number: int) -> None:
        try:
            stated_code(table)
        except UsageError as error:
            raise InputError(f"transl_table: {error}", self.path, number) from None

    def _malformed(self, fields: list[str], number: int, cause: str) -> InputError:
        line = "\t".join(fields)
        if not self.coding_sequences and (found := describe_content(line.encode())) not in (None, ANNOTATION):
            swapped = "; are genome and annotation swapped?" if line.startswith(">") else ""
            cause = f"expected GTF or GFF3, but this looks like {found}{swapped}"
        return InputError(cause, self.path, number)


@cache
def stated_code(translation_table: str) -> GeneticCode:
    """Return the genetic code that a `transl_table` attribute names. Raises UsageError if there is none."""
    return GeneticCode.numbered(translation_table)
