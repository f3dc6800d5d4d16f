"""Where coding-score puts a CDS, and how it translates it. Biopython gives the right proteins."""

import random

import numpy as np
import pandas as pd
import pytest
from Bio.Data import CodonTable
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import cdsift
from cdsift.core.dna import Sequences
from cdsift.core.gene import translate_genes
from tests.builders import fasta, parse_fasta, parse_tsv, random_dna, revcomp


def codons_of(gene):
    return [gene[start : start + 3] for start in range(0, len(gene), 3)]


def on_both_strands(texts):
    return [revcomp(text) if row % 2 else text for row, text in enumerate(texts)]


def run(shell, texts, *options):
    rows = parse_tsv(
        shell("coding-score -o - --proteins p.faa", shell.write("in.fa", fasta(texts)), *options)
    )
    return rows, parse_fasta(shell.read("p.faa"))


@pytest.fixture(scope="module")
def mixed(genes):
    """Reads and long records, with flanks, substitutions and unknown bases."""
    generator = random.Random(1)
    texts = []
    for row, gene in enumerate(genes):
        letters = list(random_dna(100, row) + gene + random_dna(100, -row))
        for position in generator.sample(range(len(letters)), len(letters) // 60):
            letters[position] = generator.choice("ACGTACGTACGTN")
        text = "".join(letters)
        texts += [text, text[60:260], text[-260:-60], text[300 + row : 450]]
    return on_both_strands(texts[:-1] + texts[:9])


@pytest.mark.parametrize("table", CodonTable.unambiguous_dna_by_id)
@pytest.mark.filterwarnings("ignore:This table contains")
def test_every_table_gives_proteins_with_no_stop(mixed, table):
    calls = cdsift.score(mixed, genetic_code=table, proteins=True)
    if table in (1, 11):  # any other code is told to the model
        np.testing.assert_array_equal(calls.score, cdsift.score(mixed).score)
    known = CodonTable.unambiguous_dna_by_id[table]
    called = np.flatnonzero(calls.call == "coding")
    assert len(called) > 100
    for row in called:
        cds = "".join(mixed[row][start:end] for start, end in calls.all_genes[row][0][0].segments)
        codons = codons_of(cds if calls.strand[row] == "+" else revcomp(cds))
        expected = "".join("X" if "N" in codon else known.forward_table.get(codon, "*") for codon in codons)
        expected = expected.removesuffix("*")
        assert "*" not in expected
        assert calls.protein[row][1:] == expected[1:]
        assert calls.protein[row][0] in expected[0] + (
            "M" if codons[0] in [*known.start_codons, "GTG", "TTG"] else ""
        )


def test_proteins_are_those_of_the_same_genes_in_a_scan(mixed):
    calls = cdsift.score(mixed, genetic_code=11, proteins=True)
    found = [
        (gene, gene.cds(letters), protein)
        for letters, own in zip(Sequences.of(mixed), calls.all_genes, strict=True)
        for gene, protein in own
    ]
    genes, coding_sequences, proteins = zip(*found, strict=True)
    assert list(proteins) == translate_genes(genes, coding_sequences)


def test_a_gene_ends_at_its_tga_though_the_frame_goes_on(shell, genes):
    """The DNA is poor in GC, where the network allows for TGA inside genes."""
    rows, proteins = run(shell, [gene[:-3] + "TGA" + gene[90:180] + "TAA" for gene in genes])
    assert [int(row["end"]) for row in rows] == [len(gene) for gene in genes]
    assert [one["sequence"] for one in proteins] == [Seq(gene).translate(to_stop=True) for gene in genes]


def test_a_read_is_cut_at_its_stop(shell, genes):
    reads = [gene[-153:] + random_dna(30, row) for row, gene in enumerate(genes)]
    rows, proteins = run(shell, on_both_strands(reads))
    in_frame = [
        row
        for number, row in enumerate(rows)
        if (row["call"], row["strand"], row["frame"]) == ("coding", "+-"[number % 2], "0")
    ]
    assert in_frame
    by_id = {one["id"]: one["sequence"] for one in proteins}
    for row in in_frame:
        assert by_id[row["id"]] == Seq(reads[int(row["id"][1:])]).translate(to_stop=True)


@pytest.mark.parametrize("start", ["GTG", "TTG"])
def test_bacterial_starts_are_found_and_written_m(shell, genes, start):
    # No other start codon comes early, so this is the only right answer.
    plain = [gene for gene in genes if not {"ATG", "GTG", "TTG"} & set(codons_of(gene)[1:30])]
    assert plain
    texts = [flank + start + gene[3:] for gene in plain for flank in ("", "", "CCCTAACCC", "CCCTAACCC")]
    _, proteins = run(shell, on_both_strands(texts), "--genetic-code", 11)
    expected = [Seq(gene).translate(to_stop=True) for gene in plain for _ in range(4)]
    assert [one["sequence"] for one in proteins] == expected


def test_a_read_from_inside_a_gene_keeps_its_first_residue(genes):
    reads = ["GTG" + gene[93:240] for gene in genes]
    calls = cdsift.score(reads, genetic_code=11, proteins=True)
    in_frame = (calls.call == "coding") & (calls.strand == "+") & (calls.frame == 0)
    assert {protein[0] for protein in calls.protein[in_frame]} == {"V"}


def test_mycoplasma_is_whole_with_its_code_or_none_and_marked_with_a_wrong_one(shell, genes):
    with_tryptophan = [gene for gene in genes if "TGG" in codons_of(gene)[50:-50]]
    recoded = [gene[:-3] for gene in with_tryptophan]
    recoded = ["".join(codon.replace("TGG", "TGA") for codon in codons_of(gene)) + "TAA" for gene in recoded]
    expected = [str(Seq(gene).translate(to_stop=True)) for gene in with_tryptophan]

    _, proteins = run(shell, recoded, "--genetic-code", 4)
    assert [one["sequence"] for one in proteins] == expected
    assert "genetic-code" not in shell.summary

    _, proteins = run(shell, recoded)
    assert len(proteins) > 0.9 * len(expected)  # an inferred code has no say in the call
    assert all(one["sequence"] == expected[int(one["id"][1:])] for one in proteins)
    assert {one["transl_table"] for one in proteins} == {"4"}
    assert "inferred genetic code 4" in shell.summary

    _, proteins = run(shell, recoded, "--genetic-code", 1)
    main = [one for one in proteins if ".p" not in one["id"]]
    assert (
        np.mean([one.get("doubtful_stop") == "TGA" or "corrections" in one for one in main]) > 0.8
    )  # a regression floor
    assert "if TGA is no stop in this organism, --genetic-code 1 is wrong" in shell.summary


def test_a_selenoprotein_is_cut(shell, genes):
    gene = max(genes, key=len)
    _, (protein,) = run(shell, [gene[:-303] + "TGA" + gene[-300:]])
    assert protein["sequence"] == Seq(gene[:-303]).translate()


@pytest.mark.parametrize("table", ["7", "0", "99"])
def test_an_unknown_table_is_an_error(shell, table):
    command = f"coding-score -o out.tsv --genetic-code {table}"
    assert f"no genetic code {table}" in shell.fails(command, shell.write("in.fa", ">a\nACGT\n"), code=2)
    with pytest.raises(cdsift.UsageError):
        cdsift.translate(["ATG"], int(table))


def test_a_gene_on_the_strand_ruled_out_is_not_coding(shell, genes):
    rows, _ = run(shell, genes + [revcomp(gene) for gene in genes], "--strand", "forward")
    assert [row["call"] for row in rows] == ["coding"] * len(genes) + ["noncoding"] * len(genes)


def test_mates_are_told_apart_in_every_output(shell, genes):
    reads = "".join(f"@pair {mate}:N:0\n{genes[0][30:330]}\n+\n{'I' * 300}\n" for mate in (1, 2))
    rows = parse_tsv(
        shell("coding-score -o - --proteins p.faa --coding-fasta c.fa", shell.write("in.fq", reads))
    )
    for records in (rows, parse_fasta(shell.read("p.faa")), parse_fasta(shell.read("c.fa"))):
        assert [record["id"] for record in records] == ["pair/1", "pair/2"]


@pytest.mark.parametrize("strand", ["both", "forward", "given"])
def test_the_call_gives_the_table_and_the_proteins_of_the_tool(shell, mixed, strand):
    texts = [*mixed, "", "NNNN"]
    shell.write("in.fa", fasta(texts))
    shell(f"coding-score in.fa -o calls.tsv --proteins p.faa --genetic-code 11 --strand {strand}")
    table = pd.read_csv(shell.folder / "calls.tsv", sep="\t", index_col="id").drop(columns="length")
    column = pd.Series(texts, table.index)
    found = cdsift.score(column, strand=strand, genetic_code=11, proteins=True).to_dataframe()
    found["start"] += 1
    pd.testing.assert_frame_equal(found[table.columns].astype(table.dtypes), table, atol=1e-4)
    proteins = {one["id"]: one["sequence"] for one in parse_fasta(shell.read("p.faa"))}
    assert found["protein"].dropna().to_dict() == {
        name: proteins[name] for name in proteins if ".p" not in name
    }


def test_translate_takes_any_kind_of_sequence():
    sequences = ["GTGTGAaaNuu", SeqRecord(Seq("ATGTAG")), None]
    assert cdsift.translate(sequences) == ["V*X", "M*", ""]
    assert cdsift.translate(sequences, 4) == ["VWX", "M*", ""]
    assert cdsift.score([], proteins=True).to_dataframe().empty
