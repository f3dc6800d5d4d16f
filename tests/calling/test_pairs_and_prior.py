"""Pairs of reads, the records that are kept, and the share of a sample that codes."""

import gzip
import json
import math

import numpy as np
import pysam
import pytest

import cdsift
from cdsift.core import dna
from tests.builders import EXAMPLE, parse_fasta, parse_tsv

LINES = gzip.decompress((EXAMPLE / "reads.fastq.gz").read_bytes()).decode().splitlines()
READS = list(zip(LINES[::4], LINES[1::4], strict=True))
CODING = [letters for name, letters in READS if "noncoding" not in name]
NONCODING = [letters for name, letters in READS if "noncoding" in name]


def reverse_complement(letters):
    return dna.reverse_complement(letters.encode()).decode()


FRAGMENTS = CODING[:150] + NONCODING[:150]
FIRSTS = [letters[:70] for letters in FRAGMENTS]
SECONDS = [reverse_complement(letters)[:70] for letters in FRAGMENTS]


def fastq(reads, mate):
    """A text for each read, with qualities of its own."""
    return [
        f"@p{row} {mate}:N:0:AC\n{own}\n+\n{chr(40 + row % 40) * len(own)}\n" for row, own in enumerate(reads)
    ]


def interleaved(firsts, seconds):
    return [one for pair in zip(firsts, seconds, strict=True) for one in pair]


@pytest.fixture
def pairs(shell):
    """The same pairs as two files, as one, and as BAM."""
    firsts, seconds = fastq(FIRSTS, 1), fastq(SECONDS, 2)
    shell.write("r1.fq", "".join(firsts))
    shell.write("r2.fq", "".join(seconds))
    shell.write("both.fq", "".join(interleaved(firsts, seconds)))
    pysam.samtools.fqimport(
        "-1",
        f"{shell.folder}/r1.fq",
        "-2",
        f"{shell.folder}/r2.fq",
        "-R",
        "lane",
        "-o",
        f"{shell.folder}/both.bam",
        catch_stdout=False,
    )
    return firsts, seconds


def test_pairs_give_one_table_however_they_come(shell, pairs):
    table = shell("coding-score r1.fq --mates r2.fq -o -")
    assert table == shell("coding-score both.fq -o - --threads 2") == shell("coding-score both.bam -o -")
    rows = parse_tsv(table)
    assert [row["id"] for row in rows[:3]] == ["p0/1", "p0/2", "p1/1"]
    calls = cdsift.score(FIRSTS, mates=SECONDS)
    assert [float(row["score"]) for row in rows] == calls.score.tolist()
    assert calls.score[::2].tolist() == calls.score[1::2].tolist()
    alone = cdsift.score(interleaved(FIRSTS, SECONDS)).score
    assert [float(row["own_score"]) for row in rows] == calls.own_score.tolist() == alone.tolist()
    truth = np.repeat(np.arange(len(FRAGMENTS)) < 150, 2)
    assert ((calls.score > 0) != truth).sum() < ((alone > 0) != truth).sum()


def test_kept_and_discarded_pairs_are_the_input_s_own_text(shell, pairs):
    options = "--kept k1.fq --kept-mates k2.fq --discarded d.fq"
    calls = [row["call"] for row in parse_tsv(shell(f"coding-score r1.fq --mates r2.fq -o - {options}"))][::2]
    kept, rest = (
        [[own[row] for row, call in enumerate(calls) if (call == "coding") == wanted] for own in pairs]
        for wanted in (True, False)
    )
    assert kept[0]
    assert rest[0]
    assert [shell.read("k1.fq"), shell.read("k2.fq")] == ["".join(own) for own in kept]
    assert shell.read("d.fq") == "".join(interleaved(*rest))
    shell("coding-score both.fq -o - --kept k.fq")
    assert shell.read("k.fq") == "".join(interleaved(*kept))


def test_kept_bam_has_the_header_flags_and_tags(shell, pairs):
    rows = parse_tsv(shell("coding-score both.bam -o - --kept k.bam --discarded d.bam"))
    given, kept, rest = (
        pysam.view("--no-PG", "-h", f"{shell.folder}/{name}.bam").splitlines() for name in ("both", "k", "d")
    )
    header, reads = given[: -len(rows)], given[-len(rows) :]
    assert "RG:Z:lane" in reads[0]
    assert kept == header + [read for read, row in zip(reads, rows, strict=True) if row["call"] == "coding"]
    assert rest == header + [read for read, row in zip(reads, rows, strict=True) if row["call"] != "coding"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("r1.fq --kept k.fa.gz", "does not fit FASTQ"),
        ("both.bam --kept k.fq", "does not fit BAM"),
        ("both.bam --coding-fasta k.bam", "does not fit FASTA"),
        ("both.fq --kept k.fq --kept-mates k2.fq", "needs --mates"),
        ("r1.fq --mates r1.fq", "the first file again"),
        ("r1.fq --prior 1", "between 0 and 1"),
        ("r1.fq --prior nan", "between 0 and 1"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(shell, pairs, options, cause):
    before = set(shell.folder.iterdir())
    assert cause in shell.fails(f"coding-score {options} -o calls.tsv", code=2)
    assert set(shell.folder.iterdir()) == before


def test_a_mate_that_is_too_short_follows_the_other_and_gets_no_protein():
    calls = cdsift.score([CODING[0], "ACGT"], mates=["", ""], proteins=True)
    (alone,) = cdsift.score(CODING[:1]).score
    assert calls.score[:2].tolist() == [alone, alone]
    assert calls.call.tolist() == ["coding", "coding", "uncertain", "uncertain"]
    assert [bool(protein) for protein in calls.protein] == [True, False, False, False]


def test_mates_in_another_order_are_refused():
    with pytest.raises(cdsift.InputError, match="another order"):
        cdsift.score({"a": CODING[0], "b": CODING[1]}, mates={"b": CODING[1], "a": CODING[0]})


def test_in_stranded_data_the_second_mate_lies_on_the_other_strand():
    found = cdsift.score(CODING[:100], proteins=True)
    sense = [
        read if strand == "+" else reverse_complement(read)
        for read, strand in zip(CODING, found.strand, strict=False)
    ]
    antisense = list(map(reverse_complement, sense))
    calls = cdsift.score(sense, mates=antisense, strand="forward", proteins=True)
    is_coding = calls.protein[::2] != ""
    assert is_coding.mean() > 0.8
    assert calls.protein[::2].tolist() == calls.protein[1::2].tolist()
    assert set(calls.strand[1::2][is_coding]) == {"-"}
    assert (calls.start[1::2] == 150 - calls.end[::2]).all()
    assert (cdsift.score(antisense, mates=sense, strand="forward").call == "coding").mean() < 0.1


def test_the_prior_moves_probability_and_call_by_bayes_rule_and_no_score():
    even = cdsift.score(FRAGMENTS)
    rare = cdsift.score(FRAGMENTS, prior=0.02, proteins=True)
    assert rare.score.tolist() == even.score.tolist()
    assert (
        (rare.call == "coding").tolist()
        == (even.score > math.log(49)).tolist()
        == (rare.protein != "").tolist()
    )
    odds = np.exp(even.score) / 49
    assert rare.probability == pytest.approx(odds / (1 + odds), abs=0.03)


def test_prior_auto_reads_all_of_a_pipe_and_multiqc_gets_the_share(shell):
    reads = NONCODING[:50] + CODING[:200]
    text = "".join(f">r{row}\n{letters}\n" for row, letters in enumerate(reads)).encode()
    options = "--prior auto --multiqc a_mqc.json --sample <b> --kept kept.fa"
    rows = parse_tsv(shell(f"coding-score - -o - {options}", input=text))
    calls = cdsift.score(reads, prior="auto")
    assert [row["call"] for row in rows] == calls.call.tolist() != cdsift.score(reads).call.tolist()
    assert len(parse_fasta(shell.read("kept.fa"))) == (calls.call == "coding").sum()
    ((name, row),) = json.loads(shell.read("a_mqc.json"))["data"].items()
    assert (name, row["records"]) == ("&lt;b&gt;", 250)
    assert row["coding_share"] == pytest.approx(100 * calls.coding_share, abs=0.01)
    assert calls.coding_share == pytest.approx(0.8, abs=0.08)


def test_chunks_keep_pairs_together(shell, pairs):
    shell("cdsift split both.fq -o chunks --bases 10010")
    firsts = [parse_fasta(chunk.read_text())[0]["id"] for chunk in sorted(shell.folder.glob("chunks/*.fa"))]
    assert len(firsts) > 2
    assert all(name.endswith("/1") for name in firsts)
