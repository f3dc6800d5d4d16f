"""Pyrodigal and pyrodigal-gv, each in its best mode, with their calls as Genes."""

import pyrodigal
import pyrodigal_gv

from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode


def as_genes(found):
    genes = []
    for gene in found:
        is_forward = gene.strand > 0
        has_start, has_stop = (not gene.partial_begin, not gene.partial_end)[:: 1 if is_forward else -1]
        code = GeneticCode.numbered(gene.translation_table)
        genes.append(
            Gene(((gene.begin - 1, gene.end),), "+" if is_forward else "-", code, 0, has_start, has_stop)
        )
    return genes


def self_trained(contigs):
    """It is told the genetic code, which it cannot infer."""
    finder = pyrodigal.GeneFinder()
    finder.train(*(contig.letters.tobytes() for contig in contigs), translation_table=contigs[0].code.number)
    return [as_genes(finder.find_genes(contig.letters.tobytes())) for contig in contigs]


def meta(contigs):
    finder = pyrodigal.GeneFinder(meta=True)
    return [as_genes(finder.find_genes(contig.letters.tobytes())) for contig in contigs]


def giant_virus(contigs):
    finder = pyrodigal_gv.ViralGeneFinder(meta=True)
    return [as_genes(finder.find_genes(contig.letters.tobytes())) for contig in contigs]
