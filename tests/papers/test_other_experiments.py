import json
import random

import pytest

from tests.builders import EXAMPLE, fasta, open_frame, parse_tsv, random_dna
from tests.builders import row as annotation_row


def run(shell, species, **settings):
    rows = "".join(f"{name}\t{EXAMPLE / name}.fa.gz\t{EXAMPLE / name}.gff3.gz\n" for name in species)
    shell.write("samples.tsv", "species\tgenome\tannotation\n" + rows)
    shell(
        "cdsift run -o out --threads 2",
        shell.write("e.yaml", json.dumps({"samples": "samples.tsv", **settings})),
    )
    return parse_tsv(shell.read("out/metrics.tsv"))


def m_values(rows):
    return {(row["model"], row["sampling"]): float(row["m_value"]) for row in rows}


def beats_chance(row):
    return float(row["auc_low"]) > 0.5


def test_length_counts_only_until_it_is_matched(shell):
    found = m_values(
        run(shell, ["human"], experiment="bamm-schemes", schemes=["gt", "dup"], order=4, search=[1])
    )
    assert found["length only", "whole"] > found["length only", "length-matched"]
    assert found["length only", "length-matched"] == pytest.approx(0.5, abs=0.02)
    assert (shell.folder / "out" / "models" / "001_human" / "ba1.yaml").exists()


def test_stop_codons_tell_only_in_frame(shell):
    found = m_values(run(shell, ["human"], experiment="bamm-frames", schemes="stop:4"))
    assert max(found, key=found.get) == ("stop_o4, frame 0", "whole")


@pytest.mark.parametrize(
    ("settings", "count"),
    [
        ({"experiment": "bamm-orders", "orders": [2, 3]}, 6),
        ({"experiment": "bamm-best-k"}, 3),
    ],
)
def test_stacks(shell, settings, count):
    rows = run(shell, ["human"], schemes=["ba2", "dup"], **settings)
    assert len(rows) == count
    assert beats_chance(max(rows, key=lambda row: float(row["auc"])))


@pytest.mark.parametrize(("settings", "flag"), [({}, ""), ({"match_lengths": False}, "--no-match-lengths")])
def test_the_stack_equals_the_tools_run_by_hand(shell, settings, flag):
    rows = run(shell, ["human"], experiment="bamm-stack", schemes=["ba2", "ap3"], bases=60_000, **settings)
    assert ("length only" in [row["model"] for row in rows]) == bool(flag)
    files = EXAMPLE / "human.fa.gz", EXAMPLE / "human.gff3.gz"
    shell("gtf-to-parents -o parents.fa --classes coding,intron --species human", *files)
    shell(f"fragment-sampler parents.fa -o segments.fa --whole --bases 60000 {flag}")
    shell("bamm-train segments.fa -o bamm.json --scores bamm.tsv --order 5 --scheme ba2 ap3")
    shell("profile-eami segments.fa -o ami.tsv --profile ami")
    shell("svm-train bamm.tsv ami.tsv -o stack.json --scores stack.tsv --kernel poly")
    assert ("length alone has AUC" in shell.summary) == bool(flag)
    shell("roc-report bamm.tsv stack.tsv -o by_hand")
    assert shell.read("by_hand/metrics.tsv") == shell.read("out/metrics.tsv")
    assert shell.read("stack.json") == shell.read("out/models/001_human/stack.json")


def test_utrs_are_told_from_introns_where_they_differ(shell):
    """The 5' UTRs are made rich in G and T. The 3' UTRs are as random as the introns, and only shorter."""
    generator = random.Random(0)
    genome = ""
    rows = []
    for gene in range(240):
        start = len(genome)
        utr5 = "".join(generator.choices("ACGT", weights=(1, 1, 4, 4), k=generator.randrange(90, 150)))
        intron = "GT" + random_dna(generator.randrange(300, 400), 3 * gene) + "AG"
        utr3 = random_dna(generator.randrange(90, 150), 3 * gene + 1)
        coding_start = start + len(utr5 + intron)
        genome += utr5 + intron + open_frame(50, gene) + utr3
        ids = f'gene_id "g{gene}"; transcript_id "t{gene}";'
        rows.append(annotation_row("exon", start, start + len(utr5), ids))
        rows.append(annotation_row("exon", coding_start, len(genome), ids))
        rows.append(annotation_row("CDS", coding_start, coding_start + 150, ids, phase=0))
        genome += random_dna(50, 3 * gene + 2)
    shell.write("genome.fa", fasta({"chr": genome}))
    shell.write("genes.gtf", "".join(rows))
    shell.write("samples.tsv", "species\tgenome\tannotation\nmade\tgenome.fa\tgenes.gtf\n")
    shell.write("e.yaml", "experiment: bamm-utrs\nsamples: samples.tsv\nschemes: gt\norder: 1\n")
    shell("cdsift run e.yaml -o out")
    found = {(row["model"], row["sampling"]): row for row in parse_tsv(shell.read("out/metrics.tsv"))}
    assert len(found) == 8
    assert float(found["utr5: stack", "length-matched"]["auc"]) == pytest.approx(1, abs=0.01)
    assert not beats_chance(found["utr3: stack", "length-matched"])
    assert float(found["utr3: length only", "whole"]["auc"]) == 1


def test_utrs_need_an_annotation_that_has_them(shell):
    with pytest.raises(AssertionError, match="no record has the class 'utr5'"):
        run(shell, ["human"], experiment="bamm-utrs", schemes="gt")


def test_signal_features_do_better_together(shell):
    auc = {
        row["model"]: float(row["auc"])
        for row in run(shell, ["yeast"], experiment="ar-mixtures", lengths=180, orders=3, count=400)
    }
    assert auc["ar_paired_p3+hybrid-gmm"] > auc["ar_paired_p3-gmm"] > 0.5


def test_the_comparison_gives_every_family_the_same_fragments(shell):
    rows = run(
        shell,
        ["yeast", "methanosarcina"],
        experiment="comparison",
        lengths=[120, 50_000],
        count=300,
        folds=2,
        frame_examples=10_000,
    )
    assert len(rows) == 7 * 4
    assert {(row["positives"], row["negatives"]) for row in rows} == {("300", "300")}
    assert max(rows, key=lambda row: float(row["auc"]))["model"] == "frame"
    assert len(parse_tsv(shell.read("out/speed.tsv"))) == 7
    assert "50,000 bp was left out" in shell.read("out/report.html")
