"""The CDS of transcripts and contigs, and their files. Biopython, gffread and GenomeTools give the right answers."""

import random
import re
import shutil
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from Bio.Seq import Seq
from hypothesis import given, settings
from hypothesis import strategies as st

import cdsift
from cdsift.calling.gaps import between_unknown_runs, without_gaps
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import GeneColumns
from tests.builders import fasta, parse_fasta, parse_tsv, random_dna, revcomp

LEADER = "CTCTCTTTCTCTATTTTAAATTTCTAGTTTCTTAACAAAA"
TRAILER = "".join(random.Random(1).choices("ACGT", (3, 2, 2, 3), k=200))


def protein_of(cds):
    return str(Seq(cds).translate(to_stop=True))


@pytest.fixture(scope="module")
def mrnas(genes):
    return [LEADER + gene + TRAILER for gene in genes]


def run(shell, texts, *options):
    shell.write("in.fa", fasta(texts))
    rows = parse_tsv(shell("coding-score in.fa -o - --proteins p.faa --cds c.fna --gff g.gff3", *options))
    return rows, {one["id"]: one["sequence"] for one in parse_fasta(shell.read("p.faa"))}


def require_peers_agree(shell, genome):
    """The GFF3 is valid, and spells the CDS that were written."""
    if not (shutil.which("gt") and shutil.which("gffread")):
        pytest.skip("needs GenomeTools and gffread")
    for command in ("gt gff3validator g.gff3", f"gffread g.gff3 -g {genome} -x theirs.fna -y theirs.faa"):
        subprocess.run(command.split(), cwd=shell.folder, check=True, capture_output=True)
    for ours, theirs in (("c.fna", "theirs.fna"), ("p.faa", "theirs.faa")):
        ours, theirs = (
            {one["id"]: one["sequence"] for one in parse_fasta(shell.read(name))} for name in (ours, theirs)
        )
        assert ours
        assert theirs.keys() == ours.keys()
        for name, text in ours.items():  # gffread reads GCN as alanine, and we as X
            assert re.fullmatch(text.replace("X", ".") + r"\.?", theirs[name])


def test_an_mrna_gives_one_whole_cds_on_either_strand(shell, genes, mrnas):
    rows, proteins = run(shell, [revcomp(text) if row % 2 else text for row, text in enumerate(mrnas)])
    assert list(rows[0])[-4:] == ["end", "partial", "genes", "genetic_code"]
    assert list(proteins.values()) == [protein_of(gene) for gene in genes]
    for number, (row, gene) in enumerate(zip(rows, genes, strict=True)):
        before = 200 if number % 2 else len(LEADER)
        assert (int(row["start"]), int(row["end"]), row["partial"]) == (
            before + 1,
            before + len(gene),
            "none",
        )
    assert [one["sequence"] for one in parse_fasta(shell.read("c.fna"))] == genes
    require_peers_agree(shell, "in.fa")


def test_cut_ends_are_partial(shell, genes):
    inner = [gene[30:-30] for gene in genes if "M" not in protein_of(gene)[10:60]]
    texts = [text for one in inner for text in (f"C{one}TAACC", f"{LEADER}ATG{one}GC", revcomp(f"GC{one}A"))]
    rows, proteins = run(shell, [*texts, random_dna(500, 1)])
    expected = [
        (ends, start + protein_of(one))
        for one in inner
        for ends, start in (("start", ""), ("stop", "M"), ("both", ""))
    ]
    found = [(row["partial"], proteins.get(row["id"])) for row in rows]
    assert found.pop() == ("NA", None)
    assert (
        np.mean([own == right for own, right in zip(found, expected, strict=True)]) > 0.95
    )  # a regression floor
    require_peers_agree(shell, "in.fa")


def test_a_sample_of_cut_transcripts_is_not_begun_at_inner_methionines(genes):
    """Each has a methionine near its edge, which alone would pass for a start."""
    near = [
        gene[3 * place - 12 :]
        for gene in genes
        for place in range(20, 140)
        if gene[3 * place :].startswith("ATG")
    ][:20]
    near = [text for text in near if len(text) > 330]
    others = [gene[cut:] for gene in genes for cut in (30, 60, 90, 120)]
    alone = cdsift.score(near)
    together = cdsift.score(near + others)
    np.testing.assert_array_equal(alone.score, together.score[: len(near)])
    assert (together.partial[: len(near)] == "start").mean() > max(0.8, (alone.partial == "start").mean())


def test_a_run_of_a_takes_no_start_or_stop_codon_and_gives_no_residue(genes):
    whole = ["A" * 25 + gene + "A" * 30 for gene in genes]
    calls = cdsift.score(whole + [revcomp(text) for text in whole], proteins=True)
    assert np.mean(calls.protein == [protein_of(gene) for gene in genes] * 2) > 0.9  # a regression floor
    cut = cdsift.score([gene[:420] + "A" * 30 for gene in genes], proteins=True)
    assert all(protein in protein_of(gene) for protein, gene in zip(cut.protein, genes, strict=True))


def test_a_near_miss_has_its_orf_but_no_protein(genes):
    texts = [LEADER + gene[:size] + "TAA" + TRAILER for gene in genes for size in (90, 120, 150)]
    calls = cdsift.score(texts, proteins=True)
    near = np.flatnonzero((calls.score > -2) & (calls.score < 0))
    assert len(near)
    assert not any(calls.protein[near]) and not any(calls.genes[near])
    assert any((calls.start[row], calls.end[row]) == (len(LEADER), len(texts[row]) - 200) for row in near)


def test_a_record_with_several_genes_gives_all_in_one_row(shell, genes, mrnas):
    joined = "".join(revcomp(text) if row % 3 == 0 else text for row, text in enumerate(mrnas[:8]))
    (row,), proteins = run(shell, [joined], "--genetic-code", 1)
    assert list(proteins) == ["s0", *(f"s0.p{number}" for number in range(2, 9))]
    assert sorted(text[-200:] for text in proteins.values()) == sorted(
        protein_of(gene)[-200:] for gene in genes[:8]
    )
    main = joined[int(row["start"]) - 1 : int(row["end"])]
    assert protein_of(main if row["strand"] == "+" else revcomp(main)) == proteins["s0"]
    assert row["genes"] == "8"
    require_peers_agree(shell, "in.fa")


def test_alignment_gaps_change_only_coordinates(shell, mrnas):
    generator = random.Random(1)
    plain = [*mrnas[:9], *(revcomp(text[100:250]) for text in mrnas[:9]), random_dna(400, 2), ""]
    gapped = [
        "--" + "".join(base + generator.choice([""] * 40 + ["-", "..", "---"]) for base in text)
        for text in plain
    ]
    expected, expected_proteins = run(shell, plain)
    rows, proteins = run(shell, gapped)
    assert proteins == expected_proteins
    for row, right, text in zip(rows, expected, gapped, strict=True):
        assert int(row["length"]) == len(text)
        places = ["", *(str(place) for place, letter in enumerate(text, 1) if letter not in "-.")]
        moved = {name: places[int(right[name])] for name in ("start", "end") if right[name] != "NA"}
        assert row == right | moved | {"length": row["length"]}
    require_peers_agree(shell, "in.fa")


@pytest.mark.parametrize("size", [10, 30, 101])
def test_no_residue_after_a_run_of_n_is_from_a_wrong_frame(shell, genes, size):
    long = [gene for gene in genes if len(gene) > 900]
    texts = [LEADER + gene[: 400 + row] + "N" * size + gene[450:] for row, gene in enumerate(long)]
    _, proteins = run(shell, [revcomp(text) if row % 2 else text for row, text in enumerate(texts)])
    assert len(proteins) == len(long)
    for row, (gene, protein) in enumerate(zip(long, proteins.values(), strict=True)):
        whole = protein_of(gene)
        assert re.fullmatch(f"{whole[: (400 + row) // 3]}X+{whole[150:]}", protein)
    require_peers_agree(shell, "in.fa")


@pytest.mark.parametrize(("table", "changes"), [(4, {"TGG": "TGA"})])
def test_reads_of_an_unstated_code_get_whole_peptides(genes, table, changes):
    generator = random.Random(1)
    reads = [gene[start : start + 150] for gene in genes for start in range(0, len(gene) - 153, 90)]
    recoded = [
        "".join(
            changes.get(codon, codon) if generator.random() < 0.6 else codon
            for codon in re.findall("...", read)
        )
        for read in reads
    ]
    calls = cdsift.score(recoded, proteins=True)
    rows = np.flatnonzero((calls.call == "coding") & (calls.strand == "+") & (calls.frame == 0))
    changed = [row for row in rows if recoded[row] != reads[row]]
    assert len(changed) > 50
    assert {calls.genetic_code[row] for row in changed} == {table}
    assert [calls.protein[row] for row in changed] == [protein_of(reads[row]) for row in changed]


def test_a_contig_shows_its_code_by_all_its_genes(genes):
    recoded = [
        "".join(codon.replace("TGG", "TGA") for codon in re.findall("...", gene[:-3])) + "TAA"
        for gene in genes[:12]
    ]
    longest = max(genes, key=len)  # which is scored, and has no TGA
    calls = cdsift.score([LEADER + LEADER.join([*recoded, longest[:-3] + "TAA"])], proteins=True)
    assert calls.genetic_code[0] == 4
    assert {protein[-100:] for _, protein in calls.all_genes[0]} >= {
        protein_of(gene)[-100:] for gene in genes[:12]
    }


def test_sequencing_errors_do_not_pass_for_another_code(genes):
    generator = random.Random(1)
    reads = [gene[start : start + 150] for gene in genes for start in range(0, len(gene) - 153, 30)]
    noisy = [
        "".join(generator.choice("ACGT") if generator.random() < 0.03 else base for base in read)
        for read in reads
    ]
    assert set(cdsift.score(noisy).genetic_code) <= {0, 1}


def spliced_genome(mrnas):
    """A genome with each mRNA in three exons, and a GTF like StringTie's. Every third has one exon and no strand."""
    chromosomes = {"chr1": "", "chr2": ""}
    rows = []
    for number, mrna in enumerate(mrnas):
        name = f"chr{number % 2 + 1}"
        strand = "+-."[number % 3]
        text = mrna if number % 6 in (0, 2, 3) else revcomp(mrna)
        for start, end in pairwise([0, len(text)] if strand == "." else [0, 41, 302 + number, len(text)]):
            chromosomes[name] += "GT" + random_dna(60, number) + "AG"
            first = len(chromosomes[name]) + 1
            chromosomes[name] += text[start:end]
            ids = f'gene_id "STRG.{number // 4}.{number % 2}"; transcript_id "t{number}";'
            rows.append(
                f"{name}\tStringTie\texon\t{first}\t{len(chromosomes[name])}\t1000\t{strand}\t.\t{ids}\n"
            )
    return "".join(f">{name}\n{text}\n" for name, text in chromosomes.items()), "".join(rows)


def test_transcripts_of_a_gtf_get_genome_coordinates(shell, genes, mrnas):
    genome, gtf = spliced_genome([*mrnas[:12], revcomp(mrnas[12])])
    shell.write("genome.fa", genome)
    shell.write(
        "in.gtf", gtf + 'chrUn\tStringTie\texon\t1\t90\t.\t+\t.\tgene_id "g"; transcript_id "lost";\n'
    )
    table = shell(
        "coding-score genome.fa --transcripts in.gtf -o - --proteins p.faa --cds c.fna --gff g.gff3"
    )
    assert "left out 1 transcript on sequences that are not in the genome (chrUn)" in shell.summary
    calls = {row["id"]: row["call"] for row in parse_tsv(table)}
    assert calls == {f"t{number}": "coding" for number in range(12)} | {
        "t12": "noncoding"
    }  # which is antisense
    proteins = {one["id"]: one["sequence"] for one in parse_fasta(shell.read("p.faa"))}
    assert proteins == {f"t{number}": protein_of(genes[number]) for number in range(12)}
    require_peers_agree(shell, "genome.fa")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1\ts\texon\t1\t9", "the annotation names 1; the genome names chr1"),
        ("chr1\ts\texon\t1\t99", "an exon ends at 99, past the end of chr1"),
        ("chr1\ts\tgene\t1\t9", "no exon or CDS row"),
    ],
)
def test_a_gtf_that_does_not_fit_is_an_error(shell, row, cause):
    shell.write("genome.fa", ">chr1\nACGTACGTACGT\n")
    shell.write("in.gtf", f'{row}\t.\t+\t.\tgene_id "g"; transcript_id "t";\n')
    assert cause in shell.fails("coding-score genome.fa --transcripts in.gtf -o out.tsv")


def test_gff_needs_unique_names(shell, genes):
    shell.write("in.fa", f">a\n{genes[0]}\n>a\n{genes[1]}\n")
    assert "duplicate sequence name 'a'" in shell.fails("coding-score in.fa -o out.tsv --gff g.gff3")


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text("AC-N", max_size=12), max_size=5), st.integers(1, 3))
def test_gaps_are_found_as_by_a_regular_expression(texts, shortest):
    sequences = Sequences.of(texts)
    rows, pieces = between_unknown_runs(sequences, shortest)
    expected = [
        (row, piece) for row, text in enumerate(texts) for piece in re.split(f"N{{{shortest},}}", text)
    ]
    assert list(zip(rows, pieces.texts(), strict=True)) == expected

    bases, blocks = without_gaps(sequences)
    assert bases.texts() == [text.replace("-", "") for text in texts]
    if blocks:
        rows = np.flatnonzero(bases.lengths)
        lengths = bases.lengths[rows]
        halves = GeneColumns.of_spans(lengths // 2, lengths, lengths < 0, 0.0 * lengths).in_rows(rows)
        for row, gene in zip(rows, halves.through(blocks).genes(), strict=True):
            assert (
                "".join(texts[row][start:end] for start, end in gene.segments)
                == bases.texts()[row][bases.lengths[row] // 2 :]
            )


def test_clean_mrnas_after_a_noisy_sample_are_left_whole(genes, mrnas):
    noisy = [LEADER + "A".join(re.findall(".{1,45}", gene)) + TRAILER for gene in genes]
    filler = [""] * 4000  # which ends the sample
    calls = cdsift.score(noisy + filler + mrnas, proteins=True)
    found = calls.protein[-len(genes) :]
    assert np.mean(found == [protein_of(gene) for gene in genes]) > 0.9  # a regression floor


def test_a_frameshifted_mrna_gives_a_corrected_cds(shell, genes):
    long = [gene for gene in genes if len(gene) > 1800][:6]
    texts = [LEADER + "A".join(re.findall(".{1,250}", gene)) + TRAILER for gene in long]
    rows, proteins = run(shell, [revcomp(text) if row % 2 else text for row, text in enumerate(texts)])
    for row, gene in zip(rows, long, strict=True):
        words = re.findall(".{5}", protein_of(gene))
        assert np.mean([word in proteins[row["id"]] for word in words]) > 0.5  # one frame holds a third
    assert all(one["corrections"] for one in parse_fasta(shell.read("p.faa")) if ".p" not in one["id"])
    for cds in parse_fasta(shell.read("c.fna")):
        assert protein_of(cds["sequence"]) == proteins[cds["id"]]
