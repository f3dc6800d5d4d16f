"""The finder of eukaryotic genes: a network marks likely sites, and a decoder chains them into genes."""

from cdsift.genes.eukaryotes.finder import find_spliced_genes, genes_from_sites
from cdsift.genes.eukaryotes.fitting import fit_to_sites, read_sample
from cdsift.genes.eukaryotes.genome_fit import GenomeFit

__all__ = ["GenomeFit", "find_spliced_genes", "fit_to_sites", "genes_from_sites", "read_sample"]
