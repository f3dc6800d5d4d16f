"""Link the rows of one sequence's annotation into transcripts and genes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, repeat
from operator import attrgetter
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from cdsift.formats.annotation_attributes import CODING_KINDS, PART_KINDS, Attributes, Kind

_GENE_OR_TRANSCRIPT = frozenset((Kind.GENE, Kind.TRANSCRIPT))


class Row(NamedTuple):
    """One row of an annotation. Its span is zero-based and half-open, and may run past a circular sequence's end."""

    start: int
    end: int
    strand: int
    """1, -1, or 0 where the row gives none."""
    phase: int
    """-1 where the row gives none."""
    line: int
    kind: int
    attributes: Attributes

    def holds(self, other: "Row") -> bool:
        """Return whether `other` lies within this row, and not on the opposite strand."""
        return self.start <= other.start and other.end <= self.end and self.strand * other.strand >= 0


@dataclass(slots=True)
class Transcript:
    """The rows that the annotation links together. They may prove to hold several genes."""

    id: str
    gene: str = ""
    cds: list[Row] = field(default_factory=list)
    stop_codons: list[Row] = field(default_factory=list)
    exons: list[Row] = field(default_factory=list)
    """Exon and UTR rows."""
    is_pseudogene: bool = False
    is_noncoding_rna: bool = False
    translation_table: str = ""
    is_lone_row: bool = False
    """Whether it is one CDS row that nothing links to any other row."""


def link_transcripts(rows: list[Row], pseudogene_rows: list[Row]) -> list[Transcript]:
    """Return the transcripts that the rows of one sequence, in file order, make up."""
    if len(rows) == 1 and rows[0].kind == Kind.CDS and not rows[0].attributes.parent and not pseudogene_rows:
        return [
            _lone_cds(rows[0])
        ]  # as on most contigs of a metagenome, where the rest would take a third longer
    features = _Features([row for row in rows if row.kind not in PART_KINDS], pseudogene_rows)
    linked: dict[str, list[Row]] = defaultdict(list)
    unlinked = []
    for row in rows:
        if row.kind not in PART_KINDS:
            continue
        parent = row.attributes.parent
        if not parent:
            unlinked.append(row)
        elif "," not in parent:
            linked[parent].append(row)
        else:
            for name in features.parents_of(row):
                linked[name].append(row)

    lone_names = _link_by_position(unlinked, linked, features) if unlinked else set()
    transcripts = []
    for name, parts in linked.items():
        for own_parts in _divide_between_copies(parts, features.rows.get(name, [])):
            transcript = _transcript(name, own_parts, features)
            transcript.is_lone_row = name in lone_names and len(parts) == 1
            transcripts.append(transcript)
    _lend_exons(transcripts)
    return transcripts


def _name_of_lone_row(row: Row) -> str:
    return row.attributes.id or f"line{row.line}"


def _lone_cds(row: Row) -> Transcript:
    name = unquote(_name_of_lone_row(row))
    return Transcript(
        name, name, [row], translation_table=row.attributes.qualifiers.translation_table, is_lone_row=True
    )


class _Features:
    """The rows that parts may belong to, such as genes and mRNAs, by id."""

    def __init__(self, rows: list[Row], pseudogene_rows: list[Row]) -> None:
        self.rows: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if row.attributes.id:
                self.rows[row.attributes.id].append(row)
        self.genes_and_transcripts = [row for row in rows if row.kind in _GENE_OR_TRANSCRIPT]
        self.pseudogenes = {name for row in pseudogene_rows for name in self._named_pseudogenes(row) if name}

    @staticmethod
    def _named_pseudogenes(row: Row) -> list[str]:
        attributes = row.attributes
        if row.kind in PART_KINDS:
            return attributes.parent.split(",") if attributes.parent else [attributes.id]
        if row.kind in (Kind.GENE, Kind.PSEUDOGENE):  # its CDS may know it only by its locus_tag
            return [attributes.id, attributes.gene]
        return [attributes.id]

    def parents_of(self, row: Row) -> list[str]:
        """Return the ids in a row's Parent."""
        text = row.attributes.parent
        # A comma may be part of an id, though GFF3 says to escape it.
        if "," not in text or "\t" in text or text in self.rows:
            return [text]
        names = list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
        if row.kind == Kind.CODING_EXON:  # WormBase names a CDS too, which no feature row declares
            return names
        return [name for name in names if name in self.rows] or names

    def lineage(self, name: str, part: Row) -> list[tuple[str, Row | None]]:
        """Return the id and row of a part's parent, of that one's parent, and so on up to its gene."""
        lineage: dict[str, Row | None] = {}
        gene = part.attributes.gene
        while name and name not in lineage:
            copies = self.rows.get(name)
            row = copies[0] if copies else None
            if copies and len(copies) > 1:
                row = _holder(copies, part) or row
            lineage[name] = row
            if row and row.attributes.parent:
                name = self.parents_of(row)[0]
            elif row and row.kind == Kind.TRANSCRIPT:
                name = row.attributes.gene or gene
            elif row and row.kind == Kind.GENE:
                break
            else:
                name = gene
        return list(lineage.items())


def _holder(candidates: list[Row], part: Row) -> Row | None:
    for candidate in candidates:
        if candidate.holds(part):
            return candidate
    return None


def _link_by_position(unlinked: list[Row], linked: dict[str, list[Row]], features: _Features) -> set[str]:
    """Add the rows that name no parent to `linked`. Return the names of those that no gene row holds.

    Such a row belongs to the gene or mRNA row above it, as Exonerate writes them, or else to the shortest
    one that holds it. A gene that has CDS rows of its own takes no others.
    """
    has_cds: set[str] = set()
    for name, parts in linked.items():
        if any(part.kind in CODING_KINDS for part in parts):
            has_cds.update(ancestor for ancestor, _ in features.lineage(name, parts[0]))
    holders = [
        row
        for row in features.genes_and_transcripts
        if row.attributes.id not in has_cds and row.attributes.gene not in has_cds
    ]
    lone_names = set()
    name_of_id: dict[str, str] = {}
    for part, holder in zip(unlinked, _find_holders(unlinked, holders), strict=True):
        if holder is None:
            name = _name_of_lone_row(part)
            lone_names.add(name)
        elif len(features.rows.get(holder.attributes.id, [])) == 1:
            name = holder.attributes.id
        else:  # Exonerate numbers the genes of each query from 1
            name = f"line{holder.line}"
        if part.kind == Kind.CDS and part.attributes.id:
            if part.attributes.id in features.pseudogenes:
                features.pseudogenes.add(name)
            if holder is None or len(features.rows.get(holder.attributes.id, [])) > 1:
                # A gene across the origin may have a row on each side.
                name = name_of_id.setdefault(part.attributes.id, name)
        linked[name].append(part)
    return lone_names


def _find_holders(parts: list[Row], holders: list[Row]) -> Iterator[Row | None]:
    if not holders:
        yield from repeat(None, len(parts))
        return
    lines = [row.line for row in holders]
    starts = np.array([row.start for row in holders])
    ends = np.array([row.end for row in holders])
    for part in parts:
        above = bisect_left(lines, part.line) - 1
        if above >= 0 and holders[above].holds(part):
            yield holders[above]
        else:
            around = [holders[index] for index in np.flatnonzero((starts <= part.start) & (part.end <= ends))]
            yield _holder(sorted(around, key=lambda row: row.end - row.start), part)


def _divide_between_copies(parts: list[Row], copies: list[Row]) -> list[list[Row]]:
    """Divide the parts of an id that several rows declare, if those rows are different genes.

    They may also be the pieces of one gene: its exons, or its two sides of the origin or of a trans-splice.
    Where the rows leave that open, the parts stay together, and their codons decide later.
    """
    if len(copies) < 2 or any(copy.start == 0 for copy in copies):
        return [parts]
    by_copy: dict[Row | None, list[Row]] = defaultdict(list)
    for part in parts:
        qualifiers = part.attributes.qualifiers
        if qualifiers.part_number or qualifiers.is_trans_spliced:
            return [parts]
        by_copy[_holder(copies, part)].append(part)
    is_spliced = [len({row[:2] for row in own if row.kind in CODING_KINDS}) > 1 for own in by_copy.values()]
    return list(by_copy.values()) if any(is_spliced) and None not in by_copy else [parts]


def _transcript(name: str, parts: list[Row], features: _Features) -> Transcript:
    transcript = Transcript(unquote(name.rpartition("\t")[2]))
    coding_exons: list[Row] = []
    for kind, run in groupby(parts, key=attrgetter("kind")):
        if kind == Kind.CDS:
            transcript.cds += run
        elif kind == Kind.EXON:
            transcript.exons += run
        elif kind == Kind.STOP_CODON:
            transcript.stop_codons += run
        else:
            coding_exons += run

    first = transcript.cds[0] if transcript.cds else parts[0]
    lineage = features.lineage(name, first)
    gene, gene_row = lineage[-1]
    transcript.gene = unquote(gene.rpartition("\t")[2])
    # The later of two genes with one id is told apart by its position.
    copies = features.rows.get(gene, [])
    is_later_copy = gene_row and len(copies) > 1 and gene_row.start > min(copy.start for copy in copies)
    if gene_row and is_later_copy and all(map(gene_row.holds, parts)):
        transcript.gene += f"@{gene_row.start + 1}"

    _, own_row = lineage[0]
    transcript.is_noncoding_rna = own_row is not None and own_row.kind == Kind.NONCODING_RNA
    transcript.is_pseudogene = first.attributes.qualifiers.is_pseudogene
    transcript.translation_table = first.attributes.qualifiers.translation_table
    for ancestor, row in lineage:
        transcript.is_pseudogene |= ancestor in features.pseudogenes
        if row and not transcript.translation_table:
            transcript.translation_table = row.attributes.qualifiers.translation_table

    if coding_exons:
        transcript.cds = coding_exons
    elif len(transcript.cds) == 1 and len(transcript.exons) > 1:
        transcript.cds = _without_introns(transcript.cds[0], transcript.exons)
    return transcript


def _without_introns(cds: Row, exons: list[Row]) -> list[Row]:
    """Return the parts of a CDS row that lie in exons, if it runs from one exon to another."""
    touched = sorted({exon[:2] for exon in exons if exon.start < cds.end and cds.start < exon.end})
    if len(touched) < 2 or cds.start < touched[0][0] or touched[-1][1] < cds.end:
        return [cds]
    if touched[1][0] <= touched[0][1]:  # the exons of several isoforms
        return [cds]
    return [cds._replace(start=max(start, cds.start), end=min(end, cds.end)) for start, end in touched]


def _lend_exons(transcripts: list[Transcript]) -> None:
    """Give a CDS that names only its gene the exons that name a transcript of that gene."""
    borrowers = {one.gene: one for one in transcripts if one.cds and one.id == one.gene and not one.exons}
    for lender in transcripts:
        borrower = borrowers.get(lender.gene)
        if borrower and not lender.cds and any(exon.holds(borrower.cds[0]) for exon in lender.exons):
            borrower.exons += lender.exons
