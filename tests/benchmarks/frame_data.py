"""The labelled records on which coding-score's model is trained and measured, and their division into three parts."""

import gzip
import json
import pickle
import re
from dataclasses import replace
from functools import cache
from itertools import chain

from Bio.SeqIO.FastaIO import SimpleFastaParser

from cdsift.calling.training.genomes import MRNA, NCRNA, collect_genomes
from cdsift.datasets.parents import GenomeParents
from cdsift.formats.labelled import CODING, NONCODING, Label, Locus
from cdsift.formats.sequences import read_records
from tests.benchmarks import gene_data
from tests.benchmarks.common import work_folder
from tests.shared_data import DATA, read_tsv

SEED = 1
TRAINING, VALIDATION, TEST = "training", "validation", "test"
HELD_OUT = {
    VALIDATION: "Desulfovibrio Zymomonas Viadribacter Haemophilus Mannheimia Wolbachia Archaeoglobus "
    "Methanothermobacter Tyloplasma Babesia Neodiprion Ostreococcus",
    TEST: "Bacillus Synechocystis Roseobacter Herbaspirillum Leuconostoc Brevibacterium Chlamydia Treponema "
    "Pelagibacter Acinetobacter Hepatoplasma Haloferax Halobacterium Halomicrobium Haloarcula Pyrococcus Sulfolobus "
    "Dictyostelium Apis Trypanosoma Leishmania Tetrahymena Homo Mus Drosophila Arabidopsis "
    # Sets of many species, some of which are among those above.
    "Vertebrates Invertebrates Ciliates",
}
"""By genus. Settings are chosen on the first part, and the second is scored at the end."""
VALIDATION_TRANSCRIPTS = ("cow_transcripts", "rice_transcripts")
"""Every third of their records is for validation. Whole species cannot be spared, as few have both classes."""
REPEATED = (
    "s_pneumoniae_d39",
    "s_pyogenes_mgas5005",
    "c_jejuni_81176",
    "human_genie462",
    "vertebrate_burset_guigo570",
    "d_simulans_chr4",
    "l_braziliensis_chr1",
    "a_fumigatus_loci",
    "dictyostelium_transcripts",
)
"""These are left out, as other sets have the same genes."""
MIXED_SETS = {
    "g3po_vertebrates": "Vertebrates",
    "g3po_invertebrates": "Invertebrates",
    "g3po_ciliates": "Ciliates",
    "g3po_protists_fungi_algae": "Microbial eukaryotes",
    "aspergillus_transcripts": "Microbial eukaryotes",
    "rfam_ncrna": "Invertebrates",
}


def part_of_genus(genus):
    return next((part for part, genera in HELD_OUT.items() if genus in genera.split()), TRAINING)


def species_of(row):
    return MIXED_SETS.get(row["name"]) or " ".join(row["species"].removeprefix("Candidatus ").split()[:2])


def parents(folder, species):
    return GenomeParents(folder / "genome.fa.gz", next(folder.glob("annotation.*")), species=species)


def genome_sets():
    """Each large genome's folder and species."""
    return {
        DATA / group / row["name"]: species_of(row)
        for group in ("genomes", "prokaryotes", "eukaryotes")
        for row in read_tsv(DATA / group / "index.tsv")
        if row["name"] not in REPEATED
    }


def labelled_file(path, class_name, species, phase=None):
    for records in read_records(path):
        for name, letters in zip(records.ids, records.sequences, strict=True):
            yield Label(name, class_name, phase=phase, species=species), letters


@cache
def small_genome_parts():
    """By accession. Relatives stay together, in the groups that the gene finder's benchmark has."""
    path = work_folder("frame") / "small-genomes.json"
    if not path.exists():
        parts = {"validation": VALIDATION, "test1": TEST}
        found = {
            genome.name.partition("/")[2]: parts.get(gene_data.fold_of(genome), TRAINING)
            for genome in gene_data.small_genomes()
        }
        path.write_text(json.dumps(found))
    return json.loads(path.read_text())


def small_genome_records(name):
    """Each record with its part. A set counts as one species for each part and genetic code."""
    folder = DATA / "small_genomes" / name
    codes = {row["accession"]: row["genetic_code"] for row in read_tsv(folder / "members.tsv")}
    for label, letters in parents(folder, None):
        accession = Locus.parse(label.locus).sequence
        part = small_genome_parts().get(accession, TRAINING)
        code = "standard" if codes[accession] in ("1", "11") else "recoded"
        yield part, (replace(label, species=f"{name.capitalize()} {code} {part}"), letters)


def transcript_records():
    """Each record with its part."""
    human = {"name": "human_transcripts", "species": "Homo sapiens"}
    for row in [human, *read_tsv(DATA / "transcripts" / "index.tsv")]:
        folder = DATA / row["name"] if row is human else DATA / "transcripts" / row["name"]
        species = species_of(row)
        for path in sorted(folder.glob("*rna*.fa.gz")) if row["name"] not in REPEATED else ():
            records = labelled_file(path, MRNA if path.name.startswith("mrna") else NCRNA, species)
            for number, (label, letters) in enumerate(records):
                if row["name"] in VALIDATION_TRANSCRIPTS and number % 3 == 0:
                    yield VALIDATION, (replace(label, species=f"{species} {VALIDATION}"), letters)
                else:
                    yield part_of_genus(species.split()[0]), (label, letters)


def all_records():
    """Each record with its part."""
    other_sets = (
        labelled_file(
            DATA / "proteins/mucorales_nannochloropsis_cds/cds.fa.gz", CODING, "Microbial eukaryotes", 0
        ),
        labelled_file(DATA / "repeats/dfam_repeatmasker/repeats.fa.gz", NONCODING, "Vertebrates"),
    )
    for records in chain((parents(*item) for item in genome_sets().items()), other_sets):
        for label, letters in records:
            yield part_of_genus(label.species.split()[0]), (label, letters)
    for name in gene_data.SMALL_SETS:
        yield from small_genome_records(name)
    yield from transcript_records()


def genomes(*parts):
    """What training keeps of the species in these parts."""
    path = work_folder("frame") / "genomes.pickle"
    if not path.exists():
        part_of_species = {}

        def named_records():
            for part, (label, letters) in all_records():
                part_of_species[label.species] = part
                yield label, letters

        collected = collect_genomes(named_records(), SEED)
        path.write_bytes(pickle.dumps([(part_of_species[genome.species], genome) for genome in collected]))
    return [genome for part, genome in pickle.loads(path.read_bytes()) if part in parts]


def proteins(*parts):
    """The proteins of the genera in these parts. Those of viruses and of unnamed plants may be any part's."""
    for path in sorted(DATA.glob("proteins/*/proteins.fa.gz")):
        with gzip.open(path, "rt") as file:
            for header, text in SimpleFastaParser(file):
                genus = re.search(r"(?:OS|species)=(?:Candidatus )?([A-Za-z]*)|$", header)[1]
                is_doubtful = re.search("virus|phage|OrthoDB|plants", header, re.IGNORECASE)
                if (TEST if is_doubtful else part_of_genus(genus)) in parts:
                    yield text
