"""Read GTF and GFF3 into transcripts and pseudogenes, by sequence.

Rows may come in any order, so the file is read once into compact arrays. A sequence's rows become objects
only when that sequence is asked for.
"""

import re
from array import array
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import unquote

from cdsift.core.errors import InputError
from cdsift.formats.inputs import ANNOTATION, PathLike, describe_content, read_lines

_CDS, _STOP, _EXON, _PSEUDOGENE, _RNA, _WHOLE_SEQUENCE, _IGNORED, _OTHER = range(8)
_TYPES = {
    "cds": _CDS,
    "stop_codon": _STOP,
    **dict.fromkeys(("exon", "utr", "5utr", "3utr", "five_prime_utr", "three_prime_utr"), _EXON),
    "transposable_element_gene": _PSEUDOGENE,
    **dict.fromkeys(("ncrna", "lnc_rna", "lncrna", "trna", "rrna", "snrna", "snorna", "mirna"), _RNA),
    **dict.fromkeys(("region", "chromosome", "contig", "scaffold", "supercontig", "source"), _WHOLE_SEQUENCE),
    **dict.fromkeys(("start_codon", "intron", "match", "match_part", "cdna_match"), _IGNORED),
    # GFF3 also allows the Sequence Ontology's accession numbers.
    "so:0000316": _CDS,
    "so:0000319": _STOP,
    **dict.fromkeys(("so:0000147", "so:0000203", "so:0000204", "so:0000205"), _EXON),
    **dict.fromkeys(("so:0000336", "so:0000462", "so:0000507", "so:0000516"), _PSEUDOGENE),
}
_PHASES = {"0": 0, "1": 1, "2": 2}
_STRANDS = {"+": 1, "-": -1}
_MAX_COORDINATE = 2**62

_GTF_STYLE = re.compile(r'\s*[^\s=;"]+\s+[^\s=]')
_GTF_PAIR = re.compile(r'([^\s;"]+)\s+(?:"([^"]*)"|([^\s;"]+))')
_BIOTYPE_KEYS = ("gene_biotype", "gene_type", "biotype", "transcript_biotype", "transcript_type")


class Part(NamedTuple):
    """One row's span: zero-based, half-open. On a circular sequence it may run past the end."""

    start: int
    end: int
    strand: int
    """1, -1, or 0 where the row gives none."""
    phase: int
    """-1 where the row gives none."""
    line: int


_Span = tuple[int, int, int, int, int]
"""A Part's fields, which are quicker to make than a Part."""
_new_part = partial(tuple.__new__, Part)


@dataclass(slots=True)
class Transcript:
    gene: str
    cds: list[Part] = field(default_factory=list)
    stop_codons: list[Part] = field(default_factory=list)
    exons: list[Part] = field(default_factory=list)
    """Exon and UTR rows."""
    is_pseudogene: bool = False
    is_noncoding_rna: bool = False
    genetic_code: int = 1


@dataclass
class SequenceAnnotation:
    transcripts: list[Transcript]
    pseudogenes: list[Part]
    is_circular: bool


@cache
def _kind_of(row_type: str) -> int:
    row_type = row_type.strip().lower()
    return _PSEUDOGENE if "pseudogen" in row_type else _TYPES.get(row_type, _OTHER)


def _parse_attributes(text: str) -> dict[str, str]:
    if _GTF_STYLE.match(text):
        attributes = {}
        # The ids come first, and the long tail after them seldom matters.
        is_plain = "pseudo" not in text and "transl_table" not in text
        for pair in _GTF_PAIR.finditer(text):
            if pair[1][0] == "#":  # a comment, to the end of the line
                break
            attributes[pair[1]] = pair[2] or pair[3] or ""
            if is_plain and "transcript_id" in attributes and "gene_id" in attributes:
                break
        return attributes
    if "=" not in text:  # AUGUSTUS and old GFF give a bare name
        return {"Parent": name} if (name := text.strip().strip(".")) else {}
    attributes = {}
    for listed in text.split(";"):
        key, _, value = listed.partition("=")
        attributes[key.strip()] = value.strip()
    return attributes


def _says_pseudogene(attributes: dict[str, str]) -> bool:
    return (
        attributes.get("pseudo", "false").lower() != "false"
        or "pseudogene" in attributes
        or any("pseudogene" in attributes.get(key, "") for key in _BIOTYPE_KEYS)
    )


class _Features:
    """What the rows' attributes say. Features are numbered as their ids are first seen, on each sequence apart."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.parents: dict[int, int] = {}
        self.pseudogenes: set[int] = set()
        self.rnas: set[int] = set()
        self.genetic_codes: dict[int, int] = {}
        self._numbers: dict[str, int] = {}
        self.sequence = ""

    def _number(self, name: str) -> int:
        number = self._numbers.setdefault(f"{self.sequence}\t{name}", len(self.names))
        if number == len(self.names):
            self.names.append(name)
        return number

    def register(self, kind: int, text: str, line: int) -> list[tuple[int, int, int]]:
        """Notes what a row's attributes say. Returns the kind, owner and own id of each part that it makes."""
        attributes = _parse_attributes(text)
        is_piece = kind in (_CDS, _STOP, _EXON)
        name, parent = attributes.get("ID"), attributes.get("Parent")
        owners = (
            self._gff_owners(name, parent, is_piece)
            if name or parent
            else self._gtf_owners(attributes, is_piece, line)
        )
        own_id = hash(name) if kind == _CDS and name else -1
        heads = [(kind, owner, own_id) for owner in owners] if is_piece else []
        if kind == _PSEUDOGENE or ("pseudo" in text and _says_pseudogene(attributes)):
            heads.append((_PSEUDOGENE, -1, -1))
            self.pseudogenes.update(owners)
        if kind == _RNA:
            self.rnas.update(owners)
        if kind == _CDS and (table := attributes.get("transl_table", "")).isdecimal():
            self.genetic_codes.update(dict.fromkeys(owners, int(table[:3])))
        return heads

    def _gff_owners(self, name: str | None, parent: str | None, is_piece: bool) -> list[int]:
        parents = [self._number(one) for one in parent.split(",")] if parent else []
        if not name or (is_piece and parents):
            return parents if is_piece else []
        own = self._number(name)
        if parents:
            self.parents[own] = parents[0]
        return [own]

    def _gtf_owners(self, attributes: dict[str, str], is_piece: bool, line: int) -> list[int]:
        gene, transcript = attributes.get("gene_id"), attributes.get("transcript_id")
        if gene and transcript:  # NCBI gives the same transcript_id to many genes
            own = self._number(f"{gene}\t{transcript}")
            self.parents[own] = self._number(gene)
            return [own]
        if name := gene or transcript:
            return [self._number(name)]
        return [self._number(f"line{line}")] if is_piece else []

    def _lineage(self, feature: int) -> list[int]:
        lineage = [feature]
        while (parent := self.parents.get(lineage[-1])) is not None and parent not in lineage:
            lineage.append(parent)
        return lineage

    def assemble(self, rows: "array[int]", is_circular: bool) -> SequenceAnnotation:
        transcripts: dict[int, Transcript] = {}
        cds_ids: dict[int, list[int]] = defaultdict(list)
        pseudogenes = []
        numbers = iter(rows)  # both zips draw on it in turn, so each row's eight numbers come in order
        parts = map(_new_part, zip(numbers, numbers, numbers, numbers, numbers, strict=True))
        for kind, owner, own_id, part in zip(numbers, numbers, numbers, parts, strict=True):
            if kind == _PSEUDOGENE:
                pseudogenes.append(part)
                continue
            if (transcript := transcripts.get(owner)) is None:
                lineage = self._lineage(owner)
                transcript = transcripts[owner] = Transcript(
                    gene=unquote(self.names[lineage[-1]]),
                    is_pseudogene=not self.pseudogenes.isdisjoint(lineage),
                    is_noncoding_rna=owner in self.rnas,
                    genetic_code=self.genetic_codes.get(owner, 1),
                )
            if kind == _CDS:
                transcript.cds.append(part)
                cds_ids[owner].append(own_id)
            else:
                (transcript.exons if kind == _EXON else transcript.stop_codons).append(part)
        proteins = [one for owner, t in transcripts.items() for one in _split_proteins(t, cds_ids[owner])]
        return SequenceAnnotation(proteins, pseudogenes, is_circular)


def _split_proteins(transcript: Transcript, cds_ids: list[int]) -> list[Transcript]:
    """Rows that share an ID are one protein. Where every row has its own ID, they are one protein too."""
    if len(set(cds_ids)) in (1, len(cds_ids)):
        return [transcript]
    proteins: dict[int, list[Part]] = defaultdict(list)
    for own_id, part in zip(cds_ids, transcript.cds, strict=True):
        proteins[own_id].append(part)
    return [replace(transcript, cds=parts, stop_codons=[]) for parts in proteins.values()]


class Annotation:
    """A parsed file. `pop` hands over one sequence's features and frees its rows."""

    def __init__(self, path: PathLike, with_exons: bool = False) -> None:
        self.path = path
        self._features = _Features()
        self._rows: dict[str, array[int]] = {}
        """For each sequence with features: a row's kind, owner and own id, and then its Part, end to end."""
        self._circular: set[str] = set()
        self.coding_sequences: dict[str, None] = {}
        """The names of the sequences that have CDS rows, in file order."""
        self._read(with_exons)

    def pop(self, name: str) -> SequenceAnnotation | None:
        """None for a sequence with no annotation, or with only a row that declares the sequence itself."""
        rows = self._rows.pop(name, None)
        return None if rows is None else self._features.assemble(rows, name in self._circular)

    def _read(self, with_exons: bool) -> None:
        skipped_kinds = (_IGNORED,) if with_exons else (_IGNORED, _EXON)
        features, has_rows, rows = self._features, False, array("q")
        written_name, heads, last_attributes = None, [], None
        for number, line in enumerate(read_lines(self.path, errors="replace"), 1):
            fields = line.split("\t", 8)
            if len(fields) < 8 or line[0] == "#":
                if line.strip() == "##FASTA" or (line[0] == ">" and has_rows):
                    break
                if line.strip() and not line.lstrip().startswith(("#", "track", "browser")):
                    raise self._malformed(
                        line, number, f"the row has {len(fields)} tab-separated columns, not 9"
                    )
                continue
            kind, attributes = _kind_of(fields[2]), fields[8] if len(fields) > 8 else ""
            if fields[0] != written_name:
                if not (name := unquote(fields[0].strip())):
                    if line.strip():
                        raise self._malformed(line, number, "the row names no sequence")
                    continue
                has_rows = True
                if kind != _WHOLE_SEQUENCE:
                    written_name, features.sequence, last_attributes = fields[0], name, None
                    rows = self._rows.setdefault(name, array("q"))
            if kind in skipped_kinds and "pseudo" not in attributes:
                continue
            if kind != _CDS and "is_circular=true" in attributes.lower():
                self._circular.add(unquote(fields[0].strip()))
            if kind == _WHOLE_SEQUENCE:
                continue
            # The CDS rows of a transcript mostly come together, with the same attributes.
            if kind != _CDS or attributes != last_attributes:
                heads = features.register(kind, attributes, number)
                has_id = kind == _CDS and ("ID=" in attributes or "Parent=" in attributes)
                last_attributes = attributes if has_id else None
            part = self._part(fields, number)
            for head in heads:
                rows.extend(head + part)
            if kind == _CDS:
                self.coding_sequences[features.sequence] = None
        if not self.coding_sequences:
            raise InputError("the annotation has no CDS row, so nothing can be labelled coding", self.path)

    def _part(self, fields: list[str], number: int) -> _Span:
        try:
            start, end = int(fields[3]), int(fields[4])
        except ValueError:
            cause = f"start and end must be whole numbers, not {fields[3]!r} and {fields[4]!r}"
            raise self._malformed("\t".join(fields), number, cause) from None
        if not 1 <= start <= end < _MAX_COORDINATE:
            if _kind_of(fields[2]) in (_CDS, _STOP):
                raise self._malformed("\t".join(fields), number, f"{start} to {end} is not a one-based span")
            start, end = 1, 0  # an odd row that labels nothing is no reason to stop
        return start - 1, end, _STRANDS.get(fields[6], 0), _PHASES.get(fields[7].strip(), -1), number

    def _malformed(self, line: str, number: int, cause: str) -> InputError:
        if not self.coding_sequences and (found := describe_content(line.encode())) not in (None, ANNOTATION):
            swapped = "; are genome and annotation swapped?" if line.startswith(">") else ""
            cause = f"expected GTF or GFF3, but this looks like {found}{swapped}"
        return InputError(cause, self.path, number)
