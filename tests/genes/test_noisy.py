"""coding-scan and coding-score on reads with insertions and deletions, as users meet them."""

import random
import re

import pysam
import pytest
from Bio.Seq import Seq

import cdsift
from cdsift.datasets.annotated_genes import read_annotated_genes
from tests.builders import EXAMPLE, fasta, parse_fasta, random_dna, revcomp
from tests.platforms.support import need


def example(name, bases):
    """The start of an example genome, and the CDS of the genes on it."""
    sequence = next(read_annotated_genes(EXAMPLE / f"{name}.fa.gz", EXAMPLE / f"{name}.gff3.gz"))
    genes = [gene.cds(sequence.letters).decode() for gene in sequence.genes if gene.end <= bases]
    return sequence.letters[:bases].tobytes().decode(), genes


ARCHAEON, ARCHAEON_GENES = example("methanosarcina", 200_000)
YEAST, YEAST_GENES = example("yeast", 130_000)


def noisy(text, indels, substitutions=0.0, seed=0):
    chance = random.Random(seed)
    bases = []
    for base in text:
        draw = chance.random()
        if draw < indels / 2:
            bases += [base, chance.choice("ACGT")]
        elif draw >= indels:
            bases.append(chance.choice("ACGT".replace(base, "")) if chance.random() < substitutions else base)
    return "".join(bases)


def reads_of(genome, indels, substitutions=0.0):
    text = noisy(genome, indels, substitutions)
    return [text[start : start + 5000] for start in range(0, len(text), 5000)]


def peptides(proteins):
    return {protein[at : at + 8] for protein in proteins for at in range(len(protein) - 7)}


def found_share(proteins, genes):
    true = peptides(str(Seq(gene).translate()) for gene in genes)
    return len(peptides(proteins) & true) / len(true)


def rate_in(text):
    return float(re.search(r"error rate.* about ([\d.]+)% indels", text)[1]) / 100


@pytest.mark.parametrize(("indels", "floor"), [(0.002, 0.85), (0.01, 0.6), (0.03, 0.3)])
def test_the_rate_is_inferred_and_proteins_are_corrected(indels, floor):
    found = cdsift.find_genes(reads_of(ARCHAEON, indels))
    assert rate_in(str(found)) == pytest.approx(indels, rel=0.3)
    assert {one.kind for one in found.sequences} == {("prokaryote", 11)}
    assert found_share(found.proteins, ARCHAEON_GENES) > floor  # a regression floor


@pytest.mark.parametrize("indels", [0.003, 0.02])
def test_other_programs_read_the_corrected_genes(shell, indels):
    need("gt")
    need("gffread")
    reads = shell.write("reads.fa", fasta(reads_of(ARCHAEON, indels, 0.01)))
    shell("coding-scan", reads, "-o", "genes.gff3", "--proteins", "genes.faa", "--cds", "genes.ffn")
    gff = shell.read("genes.gff3")
    assert rate_in(gff.splitlines()[1]) == rate_in(shell.summary)
    assert "exception=low-quality sequence region" in gff
    assert shell.call("gt gff3validator genes.gff3").returncode == 0
    assert shell.call("gffread -g reads.fa -x theirs.ffn genes.gff3").returncode == 0
    ours, theirs = (
        {one["id"]: one["sequence"] for one in parse_fasta(shell.read(name))}
        for name in ("genes.ffn", "theirs.ffn")
    )
    assert ours == theirs
    proteins = parse_fasta(shell.read("genes.faa"))
    assert sum(int(one.get("corrections", 0)) for one in proteins) > 300
    for one in proteins:
        assert one["sequence"][1:] == Seq(ours[one["id"]]).translate(to_stop=True)[1:]


@pytest.mark.parametrize("indels", [0.003, 0.02])
def test_the_other_strand_gives_mirrored_genes(indels):
    text = noisy(ARCHAEON, indels)
    reads = [
        text[:40_001],
        text[50_000:53_000] + "N" * 20 + text[53_007:56_000],
        "",
        "AC",
        "N" * 50,
        text[60_000:99_000],
    ]
    found = cdsift.find_genes(reads)
    opposite = cdsift.find_genes([revcomp(read) for read in reads])
    assert any(gene.corrections for gene in found)
    assert not any(gene.start < 3010 < gene.end for gene in found.sequences[1].genes)
    for read, ours, theirs in zip(reads, found.sequences, opposite.sequences, strict=True):
        mirrored = [
            tuple((len(read) - end, len(read) - start) for start, end in gene.segments[::-1])
            for gene in theirs.genes
        ]
        assert sorted(mirrored) == sorted(gene.segments for gene in ours.genes)
    assert sorted(found.proteins) == sorted(opposite.proteins)


def test_fastq_bam_and_threads_give_the_same_genes(shell):
    reads = reads_of(ARCHAEON, 0.01)
    shell.write(
        "reads.fq", "".join(f"@s{row}\n{read}\n+\n{'5' * len(read)}\n" for row, read in enumerate(reads))
    )
    with pysam.AlignmentFile(shell.folder / "reads.bam", "wb", header={"HD": {"VN": "1.6"}}) as bam:
        for row, read in enumerate(reads):
            record = pysam.AlignedSegment()
            record.query_name, record.query_sequence, record.flag = f"s{row}", read, 4
            bam.write(record)
    genes = shell("coding-scan reads.fq -o -")
    assert "corrections=" in genes
    assert shell("coding-scan reads.bam -o - --threads 2") == genes


def test_clean_dna_is_not_corrected():
    recoded = "".join(
        re.sub("...", lambda codon: codon[0].replace("TGG", "TGA"), gene[:-3]) + "TAA" + random_dna(60, row)
        for row, gene in enumerate(ARCHAEON_GENES)
    )
    with_introns = "".join(
        gene[:200] + "GT" + random_dna(51, row) + "AG" + gene[200:] + random_dna(400, row)
        for row, gene in enumerate(YEAST_GENES)
    )
    decayed = "".join(
        noisy(gene, 0.01 * (row % 3 == 0), 0, row) + random_dna(60, row)
        for row, gene in enumerate(ARCHAEON_GENES)
    )
    for genome in (
        [ARCHAEON],
        reads_of(ARCHAEON, 0),
        [recoded],
        [with_introns],
        [decayed],
        [random_dna(50_000)],
    ):
        found = cdsift.find_genes(genome)
        assert "error rate" not in str(found)
        assert not any(gene.corrections for gene in found)


@pytest.mark.parametrize("noisy_bases", [50_000, 160_000])
def test_clean_contigs_among_noisy_reads_stay_clean(noisy_bases):
    reads = reads_of(ARCHAEON[:noisy_bases], 0.015)
    contigs = reads_of(ARCHAEON[noisy_bases:], 0)
    is_noisy = [one.indel_rate > 0 for one in cdsift.find_genes(reads + contigs).sequences]
    assert sum(is_noisy[: len(reads)]) > 0.5 * len(reads)
    assert sum(is_noisy[len(reads) :]) < 0.3 * len(contigs)


def test_without_adapting_a_read_has_the_same_genes_alone():
    reads = reads_of(ARCHAEON[:50_000], 0.015)
    together = cdsift.find_genes(reads, adapt=False).sequences
    assert sum(one.indel_rate > 0 for one in together) > len(reads) / 2
    for read, one in zip(reads, together, strict=True):
        assert list(cdsift.find_genes([read], adapt=False)) == one.genes


def test_a_corrected_gene_crosses_the_origin():
    gene = max(ARCHAEON_GENES, key=lambda gene: len(gene) * (gene in ARCHAEON))
    middle = ARCHAEON.index(gene) + len(gene) // 2
    circle = noisy(ARCHAEON[middle:] + ARCHAEON[:middle], 0.002)
    found = cdsift.find_genes([circle], circular=True)
    assert max(one.end for one in found) > len(circle)
    assert not any("*" in protein for protein in found.proteins)


def test_scores_of_noisy_mrnas_stand_alone_and_their_proteins_are_corrected(shell):
    genes = [gene for gene in YEAST_GENES if len(gene) > 600]
    mrnas = [
        noisy(random_dna(50, row) + gene + random_dna(150, row), 0.01, seed=row)
        for row, gene in enumerate(genes)
    ]
    mrnas[::2] = map(revcomp, mrnas[::2])
    shell(
        "coding-score", shell.write("mrnas.fa", fasta(mrnas)), "-o", "scores.tsv", "--proteins", "mrnas.faa"
    )
    assert rate_in(shell.summary) == pytest.approx(0.01, rel=0.3)
    proteins = [one["sequence"] for one in parse_fasta(shell.read("mrnas.faa"))]
    assert not any("*" in protein for protein in proteins)
    assert found_share(proteins, genes) > 0.55  # a regression floor
    assert cdsift.score(mrnas).score[:5].tolist() == [cdsift.score([mrna]).score[0] for mrna in mrnas[:5]]

    shell("coding-score", shell.write("clean.fa", fasta(genes)), "-o", "scores.tsv")
    assert "error" not in shell.summary
