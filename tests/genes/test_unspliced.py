"""The unspliced finder's parts, against slow and obvious versions; and its training."""

import re
from dataclasses import replace

import numpy as np
import pytest
from Bio.Data import CodonTable
from Bio.Seq import Seq
from hypothesis import given
from hypothesis import strategies as st

from cdsift.core.dna import Sequences
from cdsift.core.gene import Gene, translate_genes
from cdsift.core.genetic_code import TABLE_NUMBERS, GeneticCode
from cdsift.genes.model import GeneModel, bundled_gene_model
from cdsift.genes.unspliced.finder import Contigs, find_unspliced_genes
from tests.builders import random_dna, revcomp
from tests.shared_data import genome_files

BUNDLED = bundled_gene_model()
KEEPING_ALL = replace(BUNDLED, settings=replace(BUNDLED.settings, weakest_frame=-1e9, weakest_start=-1e9))


def contigs_of(texts, code):
    nothing = np.zeros(len(texts), bool)
    return Contigs(Sequences.of(texts), nothing, np.full(len(texts), code), nothing, nothing.astype(int))


def every_gene(text, code):
    """The 5' and 3' ends of each, on one strand."""
    for piece in re.finditer(
        r"(?:(?!N{6}).)(?:(?!N{6}).)*", re.sub("N{6,}", lambda gap: "\n" * len(gap[0]), text)
    ):
        for start in range(piece.start(), piece.end() - 2):
            codons = [text[at : at + 3] for at in range(start, piece.end() - 2, 3)]
            stop = next((number for number, codon in enumerate(codons) if codon in code.stops), None)
            length = 3 * (len(codons) if stop is None else stop + 1)
            is_at_edge = start < piece.start() + 3
            if (is_at_edge or codons[0] in code.starts) and length >= (
                60 if is_at_edge or stop is None else 90
            ):
                yield start, start + length


@given(st.integers(0, 10**6), st.integers(0, 900), st.integers(0, 12), st.sampled_from([1, 2, 4, 6, 11, 15]))
def test_the_first_look_lists_every_start_of_every_open_frame(seed, length, unknown, number):
    texts = [random_dna(length, seed) + "N" * unknown + random_dna(200, seed + 1), random_dna(130, seed + 2)]
    contigs, code = contigs_of(texts, number), GeneticCode.numbered(number)
    candidates, _ = contigs.first_look(contigs.cuts(), KEEPING_ALL)
    frames = candidates.frame_of_start
    rows, is_forward, starts = contigs.places(candidates, frames, candidates.starts)
    ends = contigs.places(candidates, frames, candidates.gene_ends[frames])[2]
    expected = []
    for row, text in enumerate(texts):
        expected += [(row, True, *ends) for ends in every_gene(text, code)]
        expected += [(row, False, len(text) - a, len(text) - b) for a, b in every_gene(revcomp(text), code)]
    assert sorted(zip(rows, is_forward, starts, ends, strict=True)) == sorted(expected)


@pytest.mark.filterwarnings("ignore::Bio.BiopythonWarning")
@pytest.mark.parametrize("number", TABLE_NUMBERS)
def test_every_table_translates_as_biopython_does(number):
    text, code = random_dna(3000, number), GeneticCode.numbered(number)
    assert code.translate(text) == str(Seq(text).translate(CodonTable.unambiguous_dna_by_id[number]))


def test_a_spliced_gene_on_the_reverse_strand_has_its_phases_and_protein():
    letters = np.frombuffer(revcomp("CC" + "GTGA" + "GTTTAG" + "AACCTTGA" + "CCC").encode(), np.uint8)
    gene = Gene(((3, 11), (17, 21)), "-", GeneticCode.numbered(11))
    assert gene.phases() == [2, 0]
    assert translate_genes([gene], [gene.cds(letters)]) == ["MKP"]
    cut = replace(gene, segments=((5, 11), (17, 20)), phase=2, has_start=False, has_stop=False)
    assert (cut.partial_ends, translate_genes([cut], [cut.cds(letters)])) == ((True, True), ["KP"])


def test_training_on_a_few_genomes_gives_a_model_that_finds_genes_in_another(real_data, tmp_path):
    pytest.importorskip("torch")
    from cdsift.evaluation.genes import compare_genes
    from cdsift.genes.training import train
    from cdsift.genes.training.examples import Assembly
    from cdsift.genes.training.genomes import Genome
    from tests.benchmarks.gene_data import read_contigs

    def first_contig(name, is_eukaryote=False):
        return next(iter(read_contigs(genome_files(name)[0].parent, is_eukaryote).values())).cut(0, 600_000)

    mitochondria = read_contigs(real_data / "small_genomes" / "mitochondria")
    genomes = [
        *(Genome(name, name, [first_contig(name)]) for name in ("s_elongatus", "h_pylori", "s_sanguinis")),
        Genome("plant", "plant", [first_contig("a_thaliana_1pct", is_eukaryote=True)]),
        *(
            Genome(name, name, [replace(mitochondria[name], organism="mitochondrion")], is_mitochondrial=True)
            for name in ("NC_012920.1", "NC_024511.2")
        ),
    ]
    made = [Assembly(genome.contigs) for genome in genomes[:3]] * 3
    model = train.with_final(train.with_draft(train.count_model(genomes), made, seed=1), made, seed=1)
    with (tmp_path / "model.npz").open("wb") as stream:
        model.write(stream)

    unseen = first_contig("f_novicida")
    given = Assembly([unseen]).as_input(model)
    (genes,) = find_unspliced_genes(given, model)
    assert [genes] == find_unspliced_genes(given, GeneModel.read(tmp_path / "model.npz"))
    assert compare_genes(genes, unseen.genes, unseen.letters).stop.f1 > 0.9  # a regression floor
