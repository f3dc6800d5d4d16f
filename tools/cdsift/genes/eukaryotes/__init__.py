"""The finder of eukaryotic genes: a network marks likely sites, and a decoder chains them into genes."""

from cdsift.genes.eukaryotes.finder import coding_probabilities, find_spliced_genes
from cdsift.genes.eukaryotes.fitting import fit_to_genome
from cdsift.genes.eukaryotes.genome_fit import GenomeFit

__all__ = ["GenomeFit", "coding_probabilities", "find_spliced_genes", "fit_to_genome"]
