"""The finder of eukaryotic genes, on the bundled example."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from Bio.Seq import Seq

from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD, TABLE_NUMBERS, GeneticCode
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.evaluation.genes import compare_genes
from cdsift.genes.eukaryotes import GenomeFit, find_spliced_genes, fit_to_sites, read_sample
from cdsift.genes.eukaryotes.model import Network
from cdsift.genes.spliced_fit import SplicedFinder
from tests.builders import EXAMPLE, random_dna, revcomp

SIZE = 250_000


def fit_to_genome(sample, code, threads=1):
    return fit_to_sites(read_sample(sample, code, threads), code, threads=threads)


def example(name, start):
    """A stretch of an example genome, and the genes that lie wholly in it."""
    (sequence,) = read_annotated_genes(EXAMPLE / f"{name}.fa.gz", EXAMPLE / f"{name}.gff3.gz")
    inside = [gene for gene in sequence.genes if start <= gene.start and gene.end <= start + SIZE]
    genes = [
        replace(gene, segments=tuple((a - start, b - start) for a, b in gene.segments)) for gene in inside
    ]
    return sequence.letters[start : start + SIZE].tobytes().decode(), genes


@pytest.fixture(scope="module")
def human():
    return example("human", 100_000)


@pytest.fixture(scope="module")
def yeast():
    return example("yeast", 100_000)


@pytest.fixture(scope="module")
def yeast_fit(yeast):
    return fit_to_genome(Sequences.of([yeast[0]]), STANDARD)


def find(texts, code=STANDARD, fit=None, threads=1):
    sequences = Sequences.of(texts, keep_case=True)
    return find_spliced_genes(sequences, sequences.is_lower, code, fit or GenomeFit.unfitted(), threads)


def letters(text):
    return np.frombuffer(text.encode(), np.uint8)


def cut_up(text, size=2_500, count=40):
    return [text[start : start + size] for start in range(0, count * size, size)]


def assert_well_formed(gene, text):
    strand = text if gene.strand == "+" else revcomp(text)
    exons = gene.segments
    if gene.strand == "-":
        exons = [(len(text) - end, len(text) - start) for start, end in reversed(exons)]
    assert all(0 <= start < end <= len(text) for start, end in exons)
    for (_, donor), (acceptor, _) in pairwise(exons):
        assert strand[donor : donor + 2] in ("GT", "GC")
        assert strand[acceptor - 2 : acceptor] == "AG"
    cds = "".join(strand[start:end] for start, end in exons)[gene.phase :]
    if gene.has_start:
        assert cds.startswith("ATG")
    if gene.has_stop:
        assert len(cds) % 3 == 0
        assert cds[-3:] in gene.genetic_code.stops
        cds = cds[:-3]
    assert "*" not in Seq(cds[: len(cds) // 3 * 3]).translate(gene.genetic_code.number)


def test_it_finds_human_exons(human):
    text, annotated = human
    (genes,) = find([text])
    assert compare_genes(genes, annotated, letters(text)).exon.recall > 0.7  # a regression floor


def test_it_finds_whole_yeast_genes_and_learns_that_introns_are_rare(yeast, yeast_fit):
    text, annotated = yeast
    (genes,) = find([text], fit=yeast_fit)
    assert compare_genes(genes, annotated, letters(text)).gene.f1 > 0.65  # a regression floor
    assert yeast_fit.intron_rate < -1


def test_random_dna_has_almost_no_genes_even_after_fitting():
    text = random_dna(200_000)
    (genes,) = find([text], fit=fit_to_genome(Sequences.of([text]), STANDARD))
    assert sum(end - start for gene in genes for start, end in gene.segments) < 0.01 * len(text)


def test_genes_are_well_formed_in_whole_and_cut_sequence(human, yeast):
    texts = [human[0], *cut_up(human[0], count=100), *cut_up(yeast[0])]
    found = [(gene, text) for text, genes in zip(texts, find(texts), strict=True) for gene in genes]
    for gene, text in found:
        assert_well_formed(gene, text)
    assert {gene.phase for gene, _ in found} == {0, 1, 2}
    assert len({(gene.strand, gene.has_start, gene.has_stop) for gene, _ in found}) == 8


@pytest.mark.filterwarnings("ignore:This table contains")
@pytest.mark.parametrize("number", TABLE_NUMBERS)
def test_every_genetic_code_gives_well_formed_genes(number, yeast):
    text = yeast[0][:20_000]
    (genes,) = find([text], GeneticCode.numbered(number))
    assert genes or "AGA" in GeneticCode.numbered(number).stops  # which is yeast's usual arginine
    for gene in genes:
        assert_well_formed(gene, text)


def test_a_ciliates_code_is_read_through(yeast):
    text, annotated = yeast
    plain = [gene for gene in annotated if gene.strand == "+" and len(gene.segments) == 1]
    recoded = list(text)
    for gene in plain:
        for at in range(gene.start, gene.end - 3, 3):
            if text[at : at + 3] in ("CAA", "CAG") and at % 2:
                recoded[at] = "T"
        recoded[gene.end - 3 : gene.end] = "TGA"
    (genes,) = find(["".join(recoded)], GeneticCode.numbered(6))
    last_exons = {gene.end: gene.segments[-1] for gene in genes if gene.strand == "+"}
    unbroken = [
        gene for gene in plain if gene.end in last_exons and last_exons[gene.end][0] < gene.start + 150
    ]
    assert len(unbroken) > len(plain) / 2


@pytest.mark.parametrize("beyond", ["", "N" * 100 + random_dna(500)], ids=["contig end", "gap"])
def test_cut_genes_are_partial_and_in_frame(beyond, yeast):
    text, annotated = yeast
    long = [gene for gene in annotated if gene.strand == "+" and gene.segments[0][1] - gene.start > 1_500]
    pieces = [beyond[::-1] + text[gene.start + 301 : gene.start + 1_301] + beyond for gene in long]
    expected = (((len(beyond), len(beyond) + 1_000),), "+", 2, False, False)
    found = [
        (gene.segments, gene.strand, gene.phase, gene.has_start, gene.has_stop)
        for genes in find(pieces)
        for gene in genes
    ]
    assert found.count(expected) > len(pieces) / 2


def test_an_intron_may_span_a_gap(human):
    text, _ = human
    (genes,) = find([text])
    introns = [
        (a, b)
        for gene in genes
        if gene.score > 2
        for (_, a), (b, _) in pairwise(gene.segments)
        if b - a > 600
    ]
    gapped = list(text)
    for start, end in introns:
        gapped[(start + end) // 2 : (start + end) // 2 + 50] = "N" * 50
    (genes,) = find(["".join(gapped)])
    kept = {(a, b) for gene in genes for (_, a), (b, _) in pairwise(gene.segments)}
    assert len(kept.intersection(introns)) > len(introns) / 2


def test_threads_and_grouping_change_nothing(human, yeast, yeast_fit):
    texts = [human[0][:70_000], "", *cut_up(yeast[0], count=8), yeast[0][:32_768]]
    assert find(texts, fit=yeast_fit, threads=3) == [find([text], fit=yeast_fit)[0] for text in texts]


def test_the_reverse_complement_has_the_mirrored_genes(human):
    text = human[0][:50_000] + human[0][50_000:60_000].lower() + "N" * 30 + human[0][60_000:120_000]
    genes, others = find([text, str(Seq(text).reverse_complement())])
    mirrored = [
        replace(
            gene,
            strand="+" if gene.strand == "-" else "-",
            segments=tuple((len(text) - end, len(text) - start) for start, end in reversed(gene.segments)),
        )
        for gene in others
    ]
    assert genes
    assert sorted(mirrored, key=lambda gene: (gene.start, gene.end)) == genes


def test_a_fit_depends_on_neither_order_nor_strand(yeast):
    first, second = cut_up(yeast[0], 30_000, 2)
    fit = fit_to_genome(Sequences.of([first, second]), STANDARD)
    other = fit_to_genome(Sequences.of([revcomp(second), first]), STANDARD, threads=2)
    assert fit.to_document() == other.to_document()


def test_soft_masking_counts_against_a_gene_unless_all_is_lower_case(yeast):
    text = yeast[0][:30_000]
    plain, lower, masked = find([text, text.lower(), text[:1] + text[1:].lower()])
    assert lower == plain
    assert sum(gene.score for gene in masked) < sum(gene.score for gene in plain)


@pytest.mark.parametrize("texts", [[], [""], ["A", "ATG", "ATGTAA"], ["N" * 40_000], ["AAG" * 20_000]])
def test_odd_sequences_can_be_fitted_and_scanned(texts):
    found = find(texts, fit=fit_to_genome(Sequences.of(texts), STANDARD))
    for text, genes in zip(texts, found, strict=True):
        for gene in genes:
            assert_well_formed(gene, text)


def test_a_saved_fit_gives_the_same_genes(yeast, yeast_fit):
    saved = GenomeFit.from_document(json.loads(json.dumps(yeast_fit.to_document())))
    texts = [yeast[0][:40_000]]
    assert find(texts, fit=saved) == find(texts, fit=yeast_fit) != find(texts)


def test_a_damaged_fit_is_refused(yeast_fit):
    with pytest.raises(ValueError, match="shape"):
        GenomeFit.from_document(yeast_fit.to_document() | {"motifs": [[0.0]]})


def test_a_small_genome_is_read_once_and_gives_the_genes_of_a_second_reading(yeast, monkeypatch):
    sequences = Sequences.of([yeast[0][:30_000], yeast[0][30_000:50_000]])
    codes = np.ones(2, int)
    finder = SplicedFinder()
    assert finder.fitted_to(sequences, codes, is_majority=True, threads=2) is finder
    with monkeypatch.context() as patch:
        patch.delattr(Network, "logits")
        first = finder.find_genes(sequences, codes, threads=1)
    assert first == finder.find_genes(sequences, codes, threads=1)
    assert all(first)
