"""The GFF3 of coding-score: on the records themselves, or for an annotation's transcripts, on their genome."""

from itertools import groupby

import numpy as np

from cdsift.calling.proteins import gene_name
from cdsift.calling.transcript_records import TranscriptRecords
from cdsift.core.gene import Gene
from cdsift.core.gene_columns import Blocks, GeneColumns
from cdsift.formats import genes as gene_files
from cdsift.formats.records import Records, id_of


def _named(records: Records, genes: GeneColumns) -> list[tuple[int, str, Gene]]:
    """Each gene, after its record's row and its own id."""
    return [
        (row, gene_name(id_of(records.headers[row]), number), gene)
        for row, number, gene in zip(genes.rows.tolist(), genes.numbers.tolist(), genes.genes(), strict=True)
    ]


def _on_records(records: Records, genes: GeneColumns) -> bytes:
    sequences = records.sequences
    parts = []
    for row, own in groupby(_named(records, genes), lambda named: named[0]):
        _, ids, found = zip(*own, strict=True)
        letters = sequences.letters[sequences.starts[row] : sequences.ends[row]]
        parts.append(gene_files.SequenceGenes(ids[0], letters, list(found), given_ids=list(ids)))
    return gene_files.format_gff3(parts)


def _on_genome(records: TranscriptRecords, genes: GeneColumns) -> bytes:
    transcripts = records.transcripts
    exons = np.array([exon for one in transcripts for exon in one.exons])
    blocks = Blocks(np.array([len(one.exons) for one in transcripts]), *exons.T)
    is_reverse = np.array([one.strand < 0 for one in transcripts])
    placed = genes.mirrored(is_reverse, records.sequences.lengths).through(blocks)
    text = [
        gene_files.format_region(one.name, one.length, one.is_circular) for one in records.new_chromosomes
    ]
    for gene_id, own in groupby(_named(records, placed), lambda named: transcripts[named[0]].gene_id):
        named = list(own)
        isoforms = [gene_files.Isoform(name, transcripts[row].exons, gene) for row, name, gene in named]
        text.append(gene_files.format_isoforms(transcripts[named[0][0]].chromosome.name, gene_id, isoforms))
    return "".join(text).encode()


def format_gff3(records: Records, genes: GeneColumns) -> bytes:
    """Return the rows of a batch's genes. Each mRNA has the id of its protein."""
    return (
        _on_genome(records, genes) if isinstance(records, TranscriptRecords) else _on_records(records, genes)
    )
