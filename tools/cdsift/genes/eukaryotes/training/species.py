"""Which annotated sequence trains the network, which chooses the settings, and which tests the result.

Folders are relative to the data folder, and each holds `genome.fa.gz` and an annotation.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from Bio.SeqIO.FastaIO import SimpleFastaParser
from xopen import xopen

from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD, GeneticCode
from cdsift.datasets.annotated_genes import AnnotatedSequence, read_annotated_genes
from cdsift.datasets.intervals import Span

TEST_GENERA = ("Ustilago", "Oryza", "Apis", "Trypanosoma", "Tetrahymena", "Mus")
VALIDATION_GENERA = ("Saccharomyces", "Neodiprion", "Babesia", "Leishmania")


@dataclass(frozen=True)
class Part:
    """A fixed part of one species' annotated sequence."""

    name: str
    folders: tuple[str, ...]
    prefixes: tuple[str, ...] = ("",)
    """Only the sequences whose names start with one of these are read."""
    bases: int = 10**10
    """Only this many bases are read, in file order."""
    code: GeneticCode = STANDARD

    def read(self, data: Path) -> list[AnnotatedSequence]:
        """Return its sequences. The last may be cut short, between two genes."""
        sequences = []
        room = self.bases
        for folder in self.folders:
            (annotation,) = (data / folder).glob("annotation.*")
            for sequence in read_annotated_genes(data / folder / "genome.fa.gz", annotation):
                if room > 0 and sequence.is_annotated and sequence.name.startswith(self.prefixes):
                    sequences.append(_head(sequence, room))
                    room -= len(sequence.letters)
        return sequences

    def letters(self, data: Path, sequences: list[AnnotatedSequence]) -> Sequences:
        """Return the letters of these, its sequences, with their soft-masking."""
        texts: dict[str, str] = {}
        for folder in self.folders:
            with xopen(data / folder / "genome.fa.gz") as file:
                records = SimpleFastaParser(file)  # type: ignore[no-untyped-call]
                texts |= {header.split()[0]: text for header, text in records}
        return Sequences.of([texts[own.name][: len(own.letters)] for own in sequences], keep_case=True)


def _head(sequence: AnnotatedSequence, end: int) -> AnnotatedSequence:
    if end >= len(sequence.letters):
        return sequence
    for gene in reversed(sequence.genes):
        if gene.start < end < gene.end:
            end = gene.start

    def before_end(spans: list[Span]) -> list[Span]:
        return [(start, min(own_end, end)) for start, own_end in spans if start < end]

    return replace(
        sequence,
        letters=sequence.letters[:end],
        genes=[gene for gene in sequence.genes if gene.end <= end],
        pseudogenes=before_end(sequence.pseudogenes),
        other_coding=before_end(sequence.other_coding),
        segments=[own.narrowed(own.start, min(own.end, end)) for own in sequence.segments if own.start < end],
    )


def coding_length(gene: Gene) -> int:
    """Return the bases in its segments."""
    return sum(end - start for start, end in gene.segments)


HUMAN_TEST = Part("Homo sapiens chr20", ("genomes/human_chr20",))
MOUSE_TEST = Part("Mus musculus", ("eukaryotes/mouse_regions",))
TEST = (
    Part("Ustilago maydis", ("genomes/u_maydis",), bases=1_000_000),
    Part("Oryza sativa", ("eukaryotes/o_sativa_chr2_1mb",)),
    Part("Apis mellifera", ("eukaryotes/a_mellifera_scaffold",)),
    Part("Trypanosoma brucei", ("eukaryotes/t_brucei_chr1",)),
    Part("Tetrahymena thermophila", ("eukaryotes/t_thermophila_loci",), code=GeneticCode.numbered(6)),
    MOUSE_TEST,
)

# No genus of plants or mammals could be spared for validation, so these two are of genera that are trained on.
HUMAN_VALIDATION = Part("Homo sapiens", ("eukaryotes/human_chr3_4_5_7",), ("chr7_", "chr5_131"))
VALIDATION = (
    Part("Saccharomyces cerevisiae", ("genomes/s_cerevisiae",), bases=1_000_000),
    Part("Neodiprion lecontei", ("eukaryotes/n_lecontei_scaffold",)),
    Part("Babesia bovis", ("eukaryotes/b_bovis",), bases=800_000),
    Part("Babesia microti", ("eukaryotes/b_microti",), bases=600_000),
    Part("Leishmania", ("eukaryotes/l_major_chr1", "eukaryotes/l_braziliensis_chr1")),
    Part("Arabidopsis arenosa", ("eukaryotes/a_arenosa_chr2_3mb",), bases=1_200_000),
    HUMAN_VALIDATION,
)

FUNGAL_BACKGROUND = Part("Zymoseptoria", ("genomes/z_tritici",))
HUMAN_BACKGROUND = Part("Homo, gene-poor", ("eukaryotes/human_chr3_4_5_7",), ("chr3_", "chr4_", "chr5_124"))
REGIONS = {
    FUNGAL_BACKGROUND: 9.0,
    Part("Ostreococcus", ("eukaryotes/o_tauri",)): 4.5,
    Part("Drosophila 2R", ("genomes/d_melanogaster_2R",)): 13.0,
    Part("Drosophila 4", ("eukaryotes/d_melanogaster_chr4", "eukaryotes/d_simulans_chr4")): 2.0,
    Part("Arabidopsis", ("eukaryotes/a_thaliana_chr1_12mb", "genomes/a_thaliana_1pct")): 14.0,
    Part("Dictyostelium", ("eukaryotes/d_discoideum",)): 5.0,
    Part("Plasmodium, AT-rich", ("eukaryotes/p_yoelii", "genomes/p_falciparum_chr1_2")): 2.5,
    Part("Plasmodium", ("eukaryotes/p_knowlesi", "eukaryotes/p_vivax")): 4.0,
    Part("Homo, gene-rich", ("eukaryotes/human_chr16_19_starts",)): 4.0,
    HUMAN_BACKGROUND: 7.0,
}
"""Sequence in which every gene is annotated, with the weight by which windows are drawn from it."""

FUNGAL_LOCI = {
    Part("Aspergillus", ("eukaryotes/a_fumigatus_loci",)): 6.5,
    Part("G3PO protists", ("eukaryotes/g3po_protists_fungi_algae",)): 1.0,
}
ANIMAL_LOCI = {
    Part("G3PO invertebrates", ("eukaryotes/g3po_invertebrates",)): 1.3,
    Part("G3PO vertebrates", ("eukaryotes/g3po_vertebrates",)): 3.5,
    Part("Genie", ("genomes/human_genie462",)): 4.0,
    Part("Burset and Guigo", ("genomes/vertebrate_burset_guigo570",)): 2.0,
}
"""Records of one gene each. They are joined by non-coding DNA from the fungal or the human background."""
MOUSE_RECORDS = ("MUS", "MM")
"""How GenBank's old locus names begin for the mouse."""

HUMAN_EXONS = "human_transcripts/coding_exons.fa.gz"
HUMAN_MRNAS = "human_transcripts/mrna.fa.gz"
REBUILT_GENES_WEIGHT = 13.0
REPEATS = ("repeats/dfam_repeatmasker/repeats.fa.gz", "repeats/drosophila_transposons/repeats.fa.gz")
REPEATS_WEIGHT = 3.5
PROTEINS = "proteins/eukaryote_proteomes_sample/proteins.fa.gz"
UNNAMED_PLANTS = "OrthoDB_plants"
"""Proteins of this source are left out, as some may be of rice."""
