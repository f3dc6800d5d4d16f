"""Scans by sliding windows, which any model can make."""

import itertools
import subprocess

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import cdsift
from cdsift.genes import regions
from tests.builders import EXAMPLE, TEST_DATA, fasta, parse_tsv, random_dna, row
from tests.platforms.support import need


def test_the_edges_of_pieces_leave_no_mark(monkeypatch, yeast):
    text = cdsift.read_sequences(EXAMPLE / "yeast.fa.gz").sequences[0][:200_000]
    model = cdsift.load_model(yeast / "model.json")
    whole = cdsift.scan([text], model)
    monkeypatch.setattr(regions, "_PIECE_BASES", 10_000)
    cut = cdsift.scan([text], model)
    assert len(cut) == len(whole) > 50
    # A region's strand is by a vote of its windows, which each piece takes apart.
    assert np.mean([ours[:5] == theirs[:5] for ours, theirs in zip(cut, whole, strict=True)]) > 0.97


def test_the_files_agree_and_are_valid(shell, yeast):
    scan = ("coding-scan", TEST_DATA / "yeast.fa.gz", "--model", yeast / "model.json")
    shell(*scan, *["--regions", "a.bed", "--gff", "a.gff3", "--track", "a.bedgraph", "--plot", "a.png"])
    bed, gff, track = (
        [line.split("\t") for line in shell.read(name).splitlines()]
        for name in ("a.bed", "a.gff3", "a.bedgraph")
    )
    assert gff.pop(0) == ["##gff-version 3"]
    assert [(int(one[1]) + 1, one[2], one[5], f"ID={one[3]}") for one in bed] == [
        (int(one[3]), one[4], one[6], one[8]) for one in gff
    ]
    assert all(500 <= int(one[4]) <= 1000 for one in bed)
    assert all(before[2] == after[1] for before, after in itertools.pairwise(track))
    subprocess.run([need("gt"), "gff3validator", "a.gff3"], cwd=shell.folder, check=True)
    assert "find no genes" in shell.fails(*scan, "--proteins", "p.faa", code=2)


def test_roc_report_counts_bases_as_scikit_learn_does(shell):
    shell.write("genome.fa", fasta({"chr": random_dna(800) + "N" * 200}))
    shell.write("genes.gff", row("CDS", 100, 400, "ID=a") + row("pseudogene", 600, 700, "ID=p"))
    shell.write(
        "scan.bed",
        "track name=x\r\nchr\t50\t300\ta\t0\t+\r\nchr\t250\t350\tb\t900\t-\r\nchr\t550\t900\tc\t10\t+\r\n",
    )
    shell.write("scan.bedgraph", "chr 0 200 -1\nchr 200 500 2.5\n")
    shell(
        "roc-report scan.bed scan.bedgraph -o out --genome genome.fa --annotation genes.gff --name bed --name graph"
    )
    bed, graph = parse_tsv(shell.read("out/metrics.tsv"))
    bases = np.r_[0:600, 700:800]
    truth = (bases >= 100) & (bases < 400)
    assert float(bed["mcc"]) == pytest.approx(
        matthews_corrcoef(truth, ((bases >= 50) & (bases < 350)) | (bases >= 550)), abs=1e-5
    )
    assert float(graph["auc"]) == pytest.approx(
        roc_auc_score(truth, np.select([bases < 200, bases < 500], [-1, 2.5], -9)), abs=1e-5
    )
    assert "--genome and --annotation" in shell.fails(
        "roc-report -o other", shell.write("b.bed", "chr\t1\t5\n")
    )
    assert "not in the genome" in shell.fails(
        "roc-report -o other --genome genome.fa --annotation genes.gff", shell.write("b.bed", "1\t1\t5\n")
    )
