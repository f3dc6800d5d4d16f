"""roc-report on scans of a genome: BED, bedGraph, and gene finders' GFF3 and GTF."""

import json
import random
import tracemalloc

import numpy as np
import pandas
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import cdsift
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.evaluation.scans import judge_scans, read_scan
from tests.builders import fasta, open_frame, parse_tsv, random_dna, revcomp, row

REFERENCE = "--genome genome.fa --annotation genes.gff"


def write_one_gene(shell, name="chr", length=1000):
    shell.write("genome.fa", fasta({name: random_dna(100) + open_frame(100) + random_dna(length - 400)}))
    shell.write("genes.gff", row("CDS", 100, 400, "ID=a", sequence=name))


@pytest.mark.parametrize("name", ["track", "browser", "track1"])
def test_a_sequence_may_be_named_like_a_header_line(shell, name):
    write_one_gene(shell, name)
    shell.write("a.bed", f"browser position x:1-9\ntrack name=x\n{name}\t100\t400\n")
    shell.write("b.gff", row("CDS", 100, 400, "ID=a", sequence=name))
    shell(f"roc-report a.bed b.gff -o out {REFERENCE}")
    assert [float(one["mcc"]) for one in parse_tsv(shell.read("out/metrics.tsv"))] == [1, 1]


def test_each_track_has_its_own_threshold(shell):
    write_one_gene(shell)
    shell.write("calls.bed", "chr\t100\t400\n")
    shell.write("odds.bedgraph", "chr 0 1000 -2\nchr 100 400 0.25\n")
    shell.write("probability.bedgraph", "chr 0 1000 0.1\nchr 100 400 0.9\n")
    shell(f"roc-report calls.bed odds.bedgraph probability.bedgraph -o out {REFERENCE}")
    rows = parse_tsv(shell.read("out/metrics.tsv"))
    assert [one["threshold"] for one in rows] == ["NA", "0.000000", "0.500000"]
    assert [float(one["mcc"]) for one in rows] == [1, 1, 1]
    assert not (shell.folder / "out" / "genes.tsv").exists()


def test_overlapping_rows_give_each_base_its_highest_score_in_little_memory(shell):
    length = 20_000
    write_one_gene(shell, length=length)
    generator = random.Random(1)
    rows = [(*sorted(generator.sample(range(length), 2)), generator.random()) for _ in range(10_000)]
    # Short rows score highest, so that every size of row shows in the result.
    rows = [(start, end, round(noise - np.log(end - start), 3)) for start, end, noise in rows]
    shell.write("scan.bedgraph", "".join(f"chr\t{start}\t{end}\t{score}\n" for start, end, score in rows))
    scan = read_scan(shell.folder / "scan.bedgraph", "scan")
    genome = list(read_annotated_genes(shell.folder / "genome.fa", shell.folder / "genes.gff"))
    tracemalloc.start()
    judge_scans([scan], genome)
    result = scan.result(None)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1000 * len(rows)

    highest = np.full(length, -99.0)
    for start, end, score in rows:
        highest[start:end] = np.maximum(highest[start:end], score)
    assert result.metrics.auc == pytest.approx(
        roc_auc_score(np.isin(range(length), range(100, 400)), highest)
    )


SPLICED = open_frame(60, 3)
GENOME = "".join(
    [
        open_frame(50, 1)[49:],  # 0 to 101, cut by the edge, with two bases before its first whole codon
        random_dna(99),
        revcomp("ATG" + "GCA" * 9 + open_frame(40, 2)),  # 200 to 350, with a second ATG at 320
        random_dna(50),
        SPLICED[:61] + "GT" + random_dna(55) + "AG" + SPLICED[61:],  # 400 to 461, and 520 to 639
        random_dna(61),
        open_frame(30, 4),  # 700 to 790, a pseudogene
        random_dna(10),
        open_frame(30, 5),  # 800 to 890, not annotated
        random_dna(110),
    ]
)
ANNOTATION = [
    row("CDS", 0, 101, "ID=edge", phase=2),
    row("CDS", 200, 350, "ID=reverse", "-", 0),
    row("CDS", 400, 461, "Parent=spliced", phase=0),
    row("CDS", 520, 639, "Parent=spliced", phase=2),
    row("pseudogene", 700, 790, "ID=dead"),
]
PRODIGAL = [
    "##gff-version  3\n",
    '# Sequence Data: seqnum=1;seqlen=1000;seqhdr="chr"\n',
    row("CDS", 2, 101, "ID=1_1;partial=10;start_type=Edge;", phase=0),
    row("CDS", 200, 320, "ID=1_2;partial=00;start_type=ATG;", "-", 0),
    row("CDS", 700, 790, "ID=1_3;partial=00;start_type=ATG;", phase=0),
    row("CDS", 800, 890, "ID=1_4;partial=00;start_type=ATG;", phase=0),
]
IDS = 'transcript_id "g1.t1"; gene_id "g1";'
AUGUSTUS = [
    "# This output was generated with AUGUSTUS.\n",
    row("gene", 400, 639, "g1"),
    row("transcript", 400, 639, "g1.t1"),
    row("CDS", 400, 461, IDS, phase=0),
    row("CDS", 520, 636, IDS, phase=2),
    row("stop_codon", 636, 639, IDS, phase=0),
]


@pytest.fixture
def finders(shell):
    shell.write("genome.fa", fasta({"chr": GENOME}))
    for name, rows in {"genes.gff": ANNOTATION, "prodigal.gff": PRODIGAL, "augustus.gtf": AUGUSTUS}.items():
        shell.write(name, "".join(rows))
    return shell


def test_gene_finders_side_by_side(finders):
    finders.write("nothing.gff3", "##gff-version 3\n")
    finders.write("regions.bed", "chr\t0\t101\n")
    finders(f"roc-report prodigal.gff augustus.gtf nothing.gff3 regions.bed -o out {REFERENCE}")
    rows = parse_tsv(finders.read("out/genes.tsv"))
    counts = {
        (one["model"], one["level"]): [int(one[name]) for name in ("annotated", "called", "found")]
        for one in rows
    }
    assert counts == {
        ("augustus", "stop"): [3, 1, 1],
        ("augustus", "exon"): [4, 2, 2],
        ("augustus", "gene"): [3, 1, 1],
        ("nothing", "stop"): [3, 0, 0],
        ("nothing", "exon"): [4, 0, 0],
        ("nothing", "gene"): [3, 0, 0],
        ("prodigal", "stop"): [3, 3, 2],
        ("prodigal", "exon"): [4, 3, 1],
        ("prodigal", "gene"): [3, 3, 1],
    }
    assert [float(rows[1][name]) for name in ("precision", "recall", "f1")] == [1, 0.5, 0.666667]

    bases = np.r_[0:700, 790:1000]
    mcc = matthews_corrcoef(
        np.isin(bases, np.r_[0:101, 200:350, 400:461, 520:639]),
        np.isin(bases, np.r_[2:101, 200:320, 800:890]),
    )
    multiqc = json.loads(finders.read("out/metrics_mqc.json"), parse_constant=pytest.fail)["data"]
    assert multiqc["prodigal | bases"]["mcc"] == pytest.approx(mcc, abs=1e-6)
    assert multiqc["prodigal | bases"]["stop_f1"] == 0.666667
    assert "stop_f1" not in multiqc["regions | bases"]
    assert "<dt>Stop codons</dt>" in finders.read("out/report.html")
    assert (finders.folder / "out" / "genes.png").read_bytes().startswith(b"\x89PNG")


def test_python_gives_the_tools_figures_for_genes_from_a_pipe(finders):
    finders(f"roc-report - -o out {REFERENCE}", input="".join(AUGUSTUS).encode())
    expected = pandas.read_csv(finders.folder / "out" / "genes.tsv", sep="\t").drop(columns="model")
    reference = finders.folder / "genome.fa", finders.folder / "genes.gff"
    for called in (finders.folder / "augustus.gtf", {"chr": [Gene(((400, 461), (520, 639)), "+", STANDARD)]}):
        pandas.testing.assert_frame_equal(
            cdsift.evaluate_genes(called, *reference).to_dataframe(), expected, atol=1e-6
        )


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([*PRODIGAL, row("CDS", 0, 90, "ID=x", sequence="plasmid")], "'plasmid' is not in the genome"),
        ([row("CDS", 900, 1200, "ID=x")], "another assembly"),
        ([row("exon", 0, 90, "ID=x")], "no CDS row"),
    ],
)
def test_a_finders_file_that_cannot_be_judged(finders, rows, words):
    assert words in finders.fails(f"roc-report -o out {REFERENCE}", finders.write("bad.gff", "".join(rows)))


def test_genes_need_a_genome(finders):
    assert "--genome and --annotation" in finders.fails("roc-report prodigal.gff -o out")
