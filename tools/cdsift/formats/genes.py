"""Write genes as GFF3, BED, coding sequences and proteins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from cdsift.core.arrays import Bytes
from cdsift.core.gene import Gene, translate_genes

GFF3_HEADER = b"##gff-version 3\n"
_NEEDS_NO_ESCAPE = re.compile(r"[\w.|-]*", re.ASCII).fullmatch


def escape_name(name: str) -> str:
    """Return a sequence's name as GFF3 allows it, both in the first column and inside an id."""
    return name if _NEEDS_NO_ESCAPE(name) else quote(name, safe=".:^*$@!+_?-|")


@dataclass(frozen=True)
class SequenceGenes:
    """One sequence's genes, from left to right. The first is named NAME.g1, and its mRNA NAME.g1.t1."""

    name: str
    letters: Bytes
    genes: list[Gene]
    is_circular: bool = False
    given_ids: list[str] | None = None
    """Of the mRNAs, in place of those names. Then the genes may come in any order, and each is named ID.gene."""

    @cached_property
    def gene_ids(self) -> list[str]:
        if self.given_ids:
            return [f"{mrna_id}.gene" for mrna_id in self.transcript_ids]
        name = escape_name(self.name)
        return [f"{name}.g{number}" for number in range(1, len(self.genes) + 1)]

    @cached_property
    def transcript_ids(self) -> list[str]:
        if self.given_ids:
            return list(map(escape_name, self.given_ids))
        return [f"{gene_id}.t1" for gene_id in self.gene_ids]

    @cached_property
    def coding_sequences(self) -> list[bytes]:
        return [gene.cds(self.letters) for gene in self.genes]


def _partial_attributes(gene: Gene) -> str:
    """As NCBI writes them."""
    if gene.has_start and gene.has_stop:
        return ""
    is_left_cut, is_right_cut = gene.partial_ends
    left = f";start_range=.,{gene.start + 1}" if is_left_cut else ""
    right = f";end_range={gene.end},." if is_right_cut else ""
    return f";partial=true{left}{right}"


def format_region(name: str, length: int, is_circular: bool) -> str:
    """Return the GFF3 lines that declare a sequence."""
    name = escape_name(name)
    circle = f"{name}\tcdsift\tregion\t1\t{length}\t.\t+\t.\tID={name}.region;Is_circular=true\n"
    return f"##sequence-region {name} 1 {length}\n{circle if is_circular else ''}"


def _corrections(gene: Gene, separator: str) -> str:
    return f"{separator}corrections={gene.corrections}" if gene.corrections else ""


def _cds_rows(name: str, gene: Gene, mrna_id: str) -> str:
    attributes = f"ID={mrna_id}.cds;Parent={mrna_id};transl_table={gene.genetic_code.number}"
    attributes += _partial_attributes(gene)
    if gene.corrections:
        attributes += ";exception=low-quality sequence region"  # NCBI's words
    before = f"{name}\tcdsift\tCDS\t"
    between = f"\t{gene.score:.2f}\t{gene.strand}\t"
    if len(gene.segments) == 1:
        return f"{before}{gene.start + 1}\t{gene.end}{between}{gene.phase}\t{attributes}\n"
    after = [f"{between}{phase}\t{attributes}\n" for phase in "012"]
    rows = zip(gene.segments, gene.phases(), strict=True)
    return "".join([f"{before}{start + 1}\t{end}{after[phase]}" for (start, end), phase in rows])


def _gff3_rows(sequence: SequenceGenes) -> Iterator[str]:
    name = escape_name(sequence.name)
    yield format_region(sequence.name, len(sequence.letters), sequence.is_circular)
    for gene, gene_id, mrna_id in zip(
        sequence.genes, sequence.gene_ids, sequence.transcript_ids, strict=True
    ):
        place = f"{gene.start + 1}\t{gene.end}\t{gene.score:.2f}\t{gene.strand}"
        notes = f"confidence={gene.confidence:.3f}{_partial_attributes(gene)}"
        yield f"{name}\tcdsift\tgene\t{place}\t.\tID={gene_id};{notes}\n"
        yield f"{name}\tcdsift\tmRNA\t{place}\t.\tID={mrna_id};Parent={gene_id};{notes}{_corrections(gene, ';')}\n"
        if gene.corrections:  # one exon says that the joins are no introns
            yield f"{name}\tcdsift\texon\t{place}\t.\tParent={mrna_id}\n"
        yield _cds_rows(name, gene, mrna_id)


@dataclass(frozen=True)
class Isoform:
    """An mRNA whose exons are known, on its chromosome."""

    id: str
    exons: Sequence[tuple[int, int]]
    cds: Gene


def format_isoforms(chromosome: str, gene_id: str, isoforms: Sequence[Isoform]) -> str:
    """Return the GFF3 rows of one gene, with mRNA, exon and CDS rows for each of its isoforms."""
    name = escape_name(chromosome)
    gene_id = escape_name(gene_id)
    strands = {isoform.cds.strand for isoform in isoforms}
    first = min(isoform.exons[0][0] for isoform in isoforms)
    last = max(isoform.exons[-1][1] for isoform in isoforms)
    strand = strands.pop() if len(strands) == 1 else "."
    rows = [f"{name}\tcdsift\tgene\t{first + 1}\t{last}\t.\t{strand}\t.\tID={gene_id}\n"]
    for isoform in isoforms:
        gene = isoform.cds
        mrna_id = escape_name(isoform.id)
        place = f"{isoform.exons[0][0] + 1}\t{isoform.exons[-1][1]}\t{gene.score:.2f}\t{gene.strand}"
        notes = f"confidence={gene.confidence:.3f}{_corrections(gene, ';')}"
        rows.append(f"{name}\tcdsift\tmRNA\t{place}\t.\tID={mrna_id};Parent={gene_id};{notes}\n")
        for start, end in isoform.exons:
            rows.append(f"{name}\tcdsift\texon\t{start + 1}\t{end}\t.\t{gene.strand}\t.\tParent={mrna_id}\n")
        rows.append(_cds_rows(name, gene, mrna_id))
    return "".join(rows)


def format_gff3(sequences: Sequence[SequenceGenes]) -> bytes:
    """Return a gene, an mRNA and CDS rows for each gene. One across the origin ends past its sequence's length."""
    return "".join(row for one in sequences if one.genes for row in _gff3_rows(one)).encode()


def format_bed(sequences: Sequence[SequenceGenes]) -> bytes:
    """Return a row for each CDS segment, or two across the origin. The score is 1,000 times the confidence."""
    text = []
    for sequence in sequences:
        length = len(sequence.letters)
        rows = []
        for gene, mrna_id in zip(sequence.genes, sequence.transcript_ids, strict=True):
            rest = f"{mrna_id}\t{1000 * gene.confidence:.0f}\t{gene.strand}"
            for start, end in gene.segments:
                rows.append((start, min(end, length), rest))
                if end > length:
                    rows.append((0, end - length, rest))
        text += [f"{sequence.name}\t{start}\t{end}\t{rest}\n" for start, end, rest in sorted(rows)]
    return "".join(text).encode()


def _fasta_headers(sequences: Sequence[SequenceGenes]) -> Iterator[str]:
    for sequence in sequences:
        for gene, mrna_id in zip(sequence.genes, sequence.transcript_ids, strict=True):
            place = f"start={gene.start + 1} end={gene.end} strand={gene.strand}"
            code = gene.genetic_code.number
            notes = f"confidence={gene.confidence:.3f}{_corrections(gene, ' ')}"
            yield f">{mrna_id} {place} partial={gene.partial} transl_table={code} {notes}"


def format_cds(sequences: Sequence[SequenceGenes]) -> bytes:
    """Return FASTA with each gene's whole codons, the stop codon included."""
    texts = (cds.decode() for sequence in sequences for cds in sequence.coding_sequences)
    return "".join(
        f"{header}\n{text}\n" for header, text in zip(_fasta_headers(sequences), texts, strict=True)
    ).encode()


def proteins_of(sequences: Sequence[SequenceGenes]) -> list[str]:
    """Return every gene's protein, in order."""
    genes = [gene for sequence in sequences for gene in sequence.genes]
    return translate_genes(genes, [cds for sequence in sequences for cds in sequence.coding_sequences])


def format_proteins(sequences: Sequence[SequenceGenes]) -> bytes:
    """Return FASTA with each gene's protein."""
    records = zip(_fasta_headers(sequences), proteins_of(sequences), strict=True)
    return "".join(f"{header}\n{protein}\n" for header, protein in records).encode()
