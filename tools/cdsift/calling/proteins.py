"""The CDS and proteins of a batch's genes, and their FASTA, with no Python object for each."""

from functools import cache

import numpy as np

from cdsift.calling import protein_kernels
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import PARTIAL_NAMES, GeneColumns
from cdsift.core.genetic_code import CODONS, TABLE_NUMBERS, UNKNOWN_CODON, GeneticCode
from cdsift.formats.records import Records

_HEADER_ROOM = 80
"""Bytes, for all of a header but its id and remarks."""


def gene_name(record_id: str, number: int) -> str:
    """Return the id of a record's gene. The first, which is its main one, has the record's own."""
    return record_id if number == 1 else f"{record_id}.p{number}"


@cache
def _amino_acids() -> Bytes:
    """By the numbers of the codes, and by codons."""
    letters = np.zeros((max(TABLE_NUMBERS) + 1, UNKNOWN_CODON + 1), np.uint8)
    for number in TABLE_NUMBERS:
        letters[number] = list(f"{GeneticCode.numbered(number).amino_acids}X".encode())
    return letters


def _lengths(genes: GeneColumns) -> Ints:
    ends = np.cumsum(genes.segment_ends - genes.segment_starts)[np.cumsum(genes.segment_counts) - 1]
    return np.diff(ends, prepend=0)


def coding_sequences_of(sequences: Sequences, genes: GeneColumns) -> Sequences:
    """Return each gene's CDS, as `Gene.cds` would."""
    lengths = _lengths(genes)
    letters = np.empty(lengths.sum(), np.uint8)
    protein_kernels.splice(
        sequences.letters,
        sequences.starts[genes.rows],
        genes.is_reverse,
        genes.segment_counts,
        genes.segment_starts,
        genes.segment_ends,
        letters,
    )
    return Sequences.joined(letters, lengths)


def proteins_of(sequences: Sequences, genes: GeneColumns) -> Sequences:
    """Return each gene's protein, as `translate_genes` would."""
    if (genes.segment_counts > 1).any():
        joined = coding_sequences_of(sequences, genes)
        letters, starts, is_reverse = joined.letters, joined.starts, np.zeros(len(genes), bool)
    else:
        letters, starts, is_reverse = (
            sequences.letters,
            sequences.starts[genes.rows] + genes.starts,
            genes.is_reverse,
        )
    counts = _lengths(genes) // 3
    proteins = Sequences.joined(np.empty(counts.sum(), np.uint8), counts)
    protein_kernels.translate(
        letters, starts, counts, is_reverse, genes.code_numbers, _amino_acids(), proteins.letters
    )
    proteins.letters[proteins.starts[genes.has_start]] = ord("M")
    return Sequences(proteins.letters, proteins.starts, proteins.ends - genes.has_stop)


def _lines(texts: list[str]) -> Sequences:
    """The texts, which hold no line break, as spans of bytes."""
    letters = np.frombuffer("\n".join([*texts, ""]).encode(), np.uint8)
    ends = np.flatnonzero(letters == ord("\n"))
    return Sequences(letters, np.append(0, ends + 1)[:-1], ends)


def _remarks(genes: GeneColumns) -> Sequences:
    """What follows the coordinates in each header. There are few kinds, so each is worded once."""
    columns = (genes.is_reverse, genes.partial, genes.code_numbers, genes.corrections, genes.doubtful_stops)
    shape = [int(column.max(initial=0)) + 1 for column in columns]
    keys = np.ravel_multi_index(columns, shape)
    kinds = np.unique(keys)
    texts = []
    for is_reverse, partial, code, corrections, stop in np.transpose(np.unravel_index(kinds, shape)).tolist():
        text = f" strand={'+-'[is_reverse]} partial={PARTIAL_NAMES[partial]} transl_table={code}"
        text += f" corrections={corrections}" if corrections else ""
        texts.append(text + (f" doubtful_stop={CODONS[stop]}" if stop != UNKNOWN_CODON else ""))
    return _lines(texts)[np.searchsorted(kinds, keys)]


def format_fasta(records: Records, genes: GeneColumns, bodies: Sequences) -> bytes:
    """Return FASTA of each gene's CDS or protein, under its `gene_name`, with its place on the record."""
    headers = _lines(records.headers)
    if headers.letters.max(initial=0) > ord("~"):  # beyond ASCII there are more kinds of white space
        headers = _lines(records.ids)
    headers = headers[genes.rows]
    remarks = _remarks(genes)
    room = headers.lengths.sum() + remarks.lengths.sum() + bodies.lengths.sum() + _HEADER_ROOM * len(genes)
    text = np.empty(room, np.uint8)
    size = protein_kernels.write_fasta(
        *(array for part in (headers, remarks, bodies) for array in (part.letters, part.starts, part.ends)),
        genes.numbers,
        genes.starts + 1,
        genes.ends,
        text,
    )
    return text[:size].tobytes()
