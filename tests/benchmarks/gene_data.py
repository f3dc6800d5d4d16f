"""The annotated genomes on which the gene model is trained and measured, and their division into folds."""

import gzip
import pickle
import re
import zlib
from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components

from cdsift.core import dna
from cdsift.core.arrays import rolling_codes
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import GeneticCode
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.genes.training.genomes import Contig, Genome
from tests.benchmarks.common import work_folder
from tests.shared_data import DATA, read_tsv

RELATIVES = {
    "Mycolicibacterium": "Mycobacterium",
    "Aliivibrio": "Vibrio",
    "Photobacterium": "Vibrio",
    "Salmonella": "Escherichia",
    "Mannheimia": "Haemophilus",
    "Trypanosoma": "Leishmania",
    "Mus": "Homo",
    **dict.fromkeys(("Haloferax", "Halomicrobium", "Haloarcula"), "Halobacterium"),
}
FOLDS = {
    "validation": "Bacillus Sulfolobus Desulfovibrio Campylobacter Zymomonas Viadribacter Haemophilus Tyloplasma "
    "Ustilago Babesia Apis Tricladida Arthropoda",
    "test1": "Escherichia Mycobacterium Synechocystis Helicobacter Pyrococcus Chlamydia Leuconostoc Hepatoplasma "
    "Pelagibacter Saccharomyces Homo Leishmania Vertebrata Apicomplexa",
    "test2": "Halobacterium Roseobacter Acinetobacter Herbaspirillum Streptococcus Methanococcus Wolbachia Treponema "
    "Buchnera Francisella Zymoseptoria Dictyostelium Oryza Drosophila Tetrahymena Monogenea Reclinomonas",
}
"""Groups that are in none of these are always trained on. Small genomes' groups are dealt out by their names."""
MITOCHONDRIAL_GROUPS = [
    "Tricladida",
    "Arthropoda",
    "Vertebrata",
    "Apicomplexa",
    "Monogenea",
    "Reclinomonas",
    "Streptophyta",
]
SMALL_SETS = ("phages", "plasmids", "eukaryotic_viruses", "plastids", "mitochondria")
LEFT_OUT = (
    "s_aureus",
    "v_cholerae",
    "p_fluorescens",
    "anaplasma_phagocytophilum",
    "vertebrate_burset_guigo570",
)
"""Their annotations are known to miss many genes or to invent them, or they repeat another set."""
DOUBTFUL_STARTS = (
    "methanothermobacter",
    "bradyrhizobium",
    "c_crescentus",
    "m_acetivorans",
    "brucella",
    "tyloplasma",
)
EUKARYOTE_BASES = 3_000_000


def fold_of(genome):
    named = next((fold for fold, groups in FOLDS.items() if genome.group in groups.split()), None)
    if named or genome.is_mitochondrial or genome.name.partition("/")[0] not in SMALL_SETS:
        return named
    return [*FOLDS, None][zlib.crc32(genome.group.encode()) % 4]


def ribosomal_rna(annotation):
    spans = defaultdict(list)
    with gzip.open(annotation, "rt", errors="replace") as file:
        for fields in (line.split("\t") for line in file if "\trRNA" in line):
            spans[fields[0]].append((int(fields[3]) - 1, int(fields[4])))
    return spans


def read_contigs(folder, is_eukaryote=False, annotation=None):
    """By name. Spliced genes are doubtful except in a eukaryote, and so are those that lack an end."""
    annotation = annotation or next(folder.glob("annotation.*"))
    rna = ribosomal_rna(annotation)
    contigs = {}
    for one in read_annotated_genes(folder / "genome.fa.gz", annotation):
        genes, doubtful = {}, one.pseudogenes + one.other_coding
        for gene in one.genes:
            # Many mitochondrial genes get their stop codon only from the poly-A tail.
            has_ends = (gene.has_stop and gene.has_start) or gene.genetic_code.number in (2, 5, 9)
            is_plain = len(gene.segments) == 1 and has_ends and not gene.phase
            if gene.translates and (is_plain or is_eukaryote):
                fields = (
                    gene.segments,
                    gene.strand,
                    gene.genetic_code,
                    gene.phase,
                    gene.has_start,
                    gene.has_stop,
                )
                genes[fields[:2]] = Gene(*fields)
            else:
                doubtful += gene.segments
        if not genes:
            continue
        numbers = [gene.genetic_code.number for gene in one.genes]
        number = max(set(numbers), key=numbers.count)
        contigs[one.name] = Contig(
            one.letters.copy(),
            GeneticCode.numbered(11 if number == 1 and not is_eukaryote else number),
            sorted(genes.values(), key=lambda gene: gene.segments),
            doubtful,
            rna[one.name],
            one.is_circular,
            "eukaryote" if is_eukaryote else "prokaryote",
            not folder.name.startswith(DOUBTFUL_STARTS),
        )
    return contigs


def ill_annotated_genomes():
    """A bacterium with few genes and a eukaryote's codon usage, which the survey has to know for what it is."""
    folder = DATA / "prokaryotes" / "anaplasma_phagocytophilum"
    return [Genome(f"prokaryotes/{folder.name}", "Anaplasma", list(read_contigs(folder).values()))]


def large_genomes():
    for part in ("genomes", "prokaryotes", "eukaryotes"):
        for row in read_tsv(DATA / part / "index.tsv"):
            if row["name"] in LEFT_OUT:
                continue
            is_eukaryote = row.get("domain", "Eukaryota") == "Eukaryota"
            contigs = list(read_contigs(DATA / part / row["name"], is_eukaryote).values())
            if is_eukaryote:
                pieces = [
                    one.cut(at, at + 200_000) for one in contigs for at in range(0, len(one.letters), 200_000)
                ]
                contigs = pieces[:: 1 + sum(len(one.letters) for one in pieces) // EUKARYOTE_BASES]
            genus = (row.get("genus") or row["species"]).removeprefix("Candidatus ").split()[0]
            yield Genome(f"{part}/{row['name']}", RELATIVES.get(genus, genus), contigs)


def related_groups(contigs, families):
    """Records are relatives if they are of one virus family, or share 2% of the smaller one's 20-mers."""
    sketches = []
    for contig in contigs:
        text = contig.letters.tobytes()
        words = rolling_codes(
            dna.encode(np.frombuffer(text + dna.reverse_complement(text), np.uint8)) & 3, 20, 2
        )
        sketches.append(set(words[words % 23 == 1].tolist()))
    links = [
        [
            len(ours & theirs) > 0.02 * min(len(ours), len(theirs))
            or bool(our_family and our_family == their_family)
            for theirs, their_family in zip(sketches, families, strict=True)
        ]
        for ours, our_family in zip(sketches, families, strict=True)
    ]
    return connected_components(np.array(links))[1]


def small_genomes():
    for name in SMALL_SETS:
        contigs = read_contigs(DATA / "small_genomes" / name)
        members = [
            row
            for row in read_tsv(DATA / "small_genomes" / name / "members.tsv")
            if row["accession"] in contigs
        ]
        families = [
            re.search(r"\w+viridae|$", row["lineage"])[0] * (name == "eukaryotic_viruses") for row in members
        ]
        groups = related_groups([contigs[row["accession"]] for row in members], families)
        for row, group in zip(members, groups, strict=True):
            contig, group = contigs[row["accession"]], f"{name} {group}"
            if name == "mitochondria":
                group = next(clade for clade in MITOCHONDRIAL_GROUPS if clade in row["lineage"])
                contig = replace(
                    contig, organism="prokaryote" if contig.code.number == 11 else "mitochondrion"
                )
            yield Genome(f"{name}/{row['accession']}", group, [contig], name == "mitochondria")


def all_genomes():
    cache = work_folder("genes") / "genomes.pickle"
    if not cache.exists():
        cache.write_bytes(pickle.dumps([*large_genomes(), *small_genomes()]))
    return pickle.loads(cache.read_bytes())
