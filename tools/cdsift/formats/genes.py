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

    @cached_property
    def gene_ids(self) -> list[str]:
        name = escape_name(self.name)
        return [f"{name}.g{number}" for number in range(1, len(self.genes) + 1)]

    @cached_property
    def transcript_ids(self) -> list[str]:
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


def _gff3_rows(sequence: SequenceGenes) -> Iterator[str]:
    name = escape_name(sequence.name)
    length = len(sequence.letters)
    yield f"##sequence-region {name} 1 {length}\n"
    if sequence.is_circular:
        yield f"{name}\tcdsift\tregion\t1\t{length}\t.\t+\t.\tID={name}.region;Is_circular=true\n"
    for gene, gene_id, mrna_id in zip(
        sequence.genes, sequence.gene_ids, sequence.transcript_ids, strict=True
    ):
        partial = _partial_attributes(gene)
        columns = f"{gene.score:.2f}\t{gene.strand}"
        place = f"{gene.start + 1}\t{gene.end}\t{columns}"
        notes = f"confidence={gene.confidence:.3f}{partial}"
        yield f"{name}\tcdsift\tgene\t{place}\t.\tID={gene_id};{notes}\n"
        yield f"{name}\tcdsift\tmRNA\t{place}\t.\tID={mrna_id};Parent={gene_id};{notes}\n"
        attributes = f"ID={mrna_id}.cds;Parent={mrna_id};transl_table={gene.genetic_code.number}{partial}"
        for (start, end), phase in zip(gene.segments, gene.phases(), strict=True):
            yield f"{name}\tcdsift\tCDS\t{start + 1}\t{end}\t{columns}\t{phase}\t{attributes}\n"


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
            yield f">{mrna_id} {place} partial={gene.partial} transl_table={code} confidence={gene.confidence:.3f}"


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
