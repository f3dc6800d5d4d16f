"""The mRNAs and prokaryotic genomes on which the ORF model is trained and measured, and their division into folds."""

import pickle
import re
from dataclasses import replace

import numpy as np

from cdsift.core import dna
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.datasets.spliced_transcripts import SplicedTranscripts
from cdsift.formats.sequences import read_genome
from cdsift.genes.training.genomes import Contig, Genome
from tests.benchmarks import gene_data
from tests.benchmarks.common import work_folder
from tests.shared_data import DATA

FOLDS = {
    "validation": "Drosophila Aspergillus Campylobacter Desulfovibrio Sulfolobus Haemophilus Zymomonas",
    "test1": "Arabidopsis Dictyostelium Saccharomyces Escherichia Mycobacterium Synechocystis Mycoplasma",
    "test2": "Homo Zymoseptoria Apis Bacillus Pelagibacter Tetrahymena",
}
"""Groups that are in none of these are always trained on."""
WITH_CDS_HEADERS = {
    "Arabidopsis": ["arabidopsis_transcripts/mrna.fa.gz", "arabidopsis_transcripts/mrna_small_orf.fa.gz"],
    "Aspergillus": ["aspergillus_transcripts/mrna.fa.gz"],
    "Dictyostelium": ["dictyostelium_transcripts/mrna.fa.gz"],
}
WITH_EXONS = {
    "Arabidopsis": ["eukaryotes/a_thaliana_chr1_12mb"],
    "Drosophila": ["genomes/d_melanogaster_2R", "eukaryotes/d_melanogaster_chr4"],
    "Homo": [
        "genomes/human_chr20",
        "eukaryotes/human_chr16_19_starts",
        "eukaryotes/human_chr3_4_5_7",
        "eukaryotes/mouse_regions",
    ],
    "Zymoseptoria": ["genomes/z_tritici"],
    "Apis": ["eukaryotes/a_dorsata_scaffolds", "eukaryotes/a_mellifera_scaffold"],
    "Neodiprion": ["eukaryotes/n_lecontei_scaffold"],
}
_ISOFORMS_A_GENE = 2


def fold_of(genome):
    return next((fold for fold, groups in FOLDS.items() if genome.group in groups.split()), None)


def _mrna(text, start, end):
    """As a contig with one gene, or None unless that is a whole CDS."""
    if (end - start) % 3 or not re.fullmatch(r"M[^*X]+\*", STANDARD.translate(text[start:end])):
        return None
    gene = Gene(((start, end),), "+", STANDARD)
    return Contig(np.frombuffer(text, np.uint8), STANDARD, [gene], organism="eukaryote")


def _from_headers(path):
    for header, letters in read_genome(path):
        first, last = map(int, re.search(r"cds=(\d+)-(\d+)", header).groups())
        yield _mrna(letters.tobytes(), first - 1, last)


def _from_exons(folder):
    """Those whose annotation gives them a 5' UTR."""
    files = folder / "genome.fa.gz", next(folder.glob("annotation.*"))
    coding = {
        gene.transcript_id: gene.cds(one.letters)
        for one in read_annotated_genes(*files)
        for gene in one.genes
    }
    by_gene = {}
    for transcript in SplicedTranscripts(*files):
        cds = coding.get(transcript.id)
        if cds and (start := transcript.letters.find(cds)) > 0:
            by_gene.setdefault(transcript.gene_id, []).append(
                _mrna(transcript.letters, start, start + len(cds))
            )
    return [mrna for isoforms in by_gene.values() for mrna in isoforms[:_ISOFORMS_A_GENE]]


def annotated_mrnas():
    """A Genome for each file, whose contigs are its mRNAs."""
    cache = work_folder("transcripts") / "mrnas.pickle"
    if not cache.exists():
        sets = [
            Genome(name, group, list(filter(None, read(folder / name))))
            for read, folder, sources in (
                (_from_headers, DATA / "transcripts", WITH_CDS_HEADERS),
                (_from_exons, DATA, WITH_EXONS),
            )
            for group, names in sources.items()
            for name in names
        ]
        cache.write_bytes(pickle.dumps(sets))
    return pickle.loads(cache.read_bytes())


def _with_flanks_for_utrs(genome, random):
    """Most annotations have no UTRs, so the DNA on either side of each CDS stands in for them."""
    mrnas = []
    for contig in genome.contigs:
        for gene in contig.genes:
            sizes = np.exp(random.uniform(np.log([15, 40]), np.log([200, 300]))).astype(int)
            left, right = sizes if gene.strand == "+" else sizes[::-1]
            before = contig.letters[max(gene.start - left, 0) : gene.start].tobytes()
            after = contig.letters[gene.end : gene.end + right].tobytes()
            if gene.strand == "-":
                before, after = dna.reverse_complement(after), dna.reverse_complement(before)
            cds = gene.cds(contig.letters)
            mrnas.append(_mrna(before + cds + after, len(before), len(before) + len(cds)))
    return replace(genome, contigs=list(filter(None, mrnas)))


def training_sets():
    """Return annotated mRNAs, mRNAs with made-up ends, and genomes whose genes have no introns."""
    mrnas = annotated_mrnas()
    genomes = gene_data.all_genomes()
    random = np.random.default_rng(1)
    # The G3PO sets hold relatives of every fold.
    others = [
        _with_flanks_for_utrs(one, random)
        for one in genomes
        if one.organism == "eukaryote"
        and one.contigs[0].code.number == 1
        and one.group not in {"various", "Arabidopsis", "Drosophila", "Homo", "Aspergillus"}
    ]
    return mrnas, others, [one for one in genomes if one.organism != "eukaryote"]
