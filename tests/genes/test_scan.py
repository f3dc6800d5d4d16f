import gzip
import itertools
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.metrics import matthews_corrcoef, roc_auc_score

import cdsift
from cdsift.formats.labelled import Locus
from cdsift.genes import regions
from tests.builders import EXAMPLE, STOPS, TEST_DATA, fasta, parse_tsv, random_dna, revcomp, row
from tests.shared_data import genome_files


def load(genome, annotation):
    """The first sequence, and each base's class: 1, 0, or -1 for neither."""
    found = cdsift.read_sequences(genome)
    truth = np.full(len(found.sequences[0]), -1)
    for label in cdsift.parents(genome, annotation).labels:
        if (locus := Locus.parse(label.locus)).sequence == found.labels[0].id:
            truth[locus.start : locus.end] = label.class_name == "coding"
    return found.sequences[0], truth


def example(name):
    return load(EXAMPLE / f"{name}.fa.gz", EXAMPLE / f"{name}.gff3.gz")


def mcc(found, truth):
    called = np.zeros(len(truth), bool)
    for region in found:
        called[region.start : region.end] = True
    return matthews_corrcoef(truth[truth >= 0], called[truth >= 0])


@pytest.mark.parametrize(("name", "least"), [("yeast", 0.9), ("methanosarcina", 0.82), ("human", 0.6)])
def test_accuracy_and_the_gain_from_adapting(name, least):
    text, truth = example(name)
    adapted = mcc(cdsift.scan([text]), truth)
    assert adapted > least
    assert adapted > mcc(cdsift.scan([text], adapt=False), truth)


def test_regions_are_open_frames_in_the_phase_given():
    text = example("yeast")[0][:300_000]
    found = cdsift.scan([text])
    assert all(before.start <= after.start for before, after in itertools.pairwise(found))
    stops = 0
    for region in found:
        own = (str if region.strand == "+" else revcomp)(text[region.start : region.end])
        stops += sum(own[start : start + 3] in STOPS for start in range(region.phase + 3, len(own) - 5, 3))
    assert stops < 0.05 * len(found)


def test_a_short_contig_and_a_mixed_assembly_come_to_no_harm():
    genomes = [example("yeast"), example("methanosarcina")]
    contigs = [
        (text[start : start + 5000], truth[start : start + 5000])
        for text, truth in genomes
        for start in range(0, 600_000, 5000)
    ]

    def overall(found_by_contig):
        moved = [
            one._replace(start=one.start + 5000 * n, end=one.end + 5000 * n)
            for n, found in enumerate(found_by_contig)
            for one in found
        ]
        return mcc(moved, np.concatenate([truth for _, truth in contigs]))

    def by_contig(found):
        return [[one for one in found if one.row == n] for n in range(len(contigs))]

    texts = [text for text, _ in contigs]
    general = overall(by_contig(cdsift.scan(texts, adapt=False)))
    assert overall([cdsift.scan([text]) for text in texts]) > general - 0.01
    assert overall(by_contig(cdsift.scan(texts))) > max(general, 0.85)


def test_random_dna_repeats_and_gaps_hold_next_to_nothing():
    texts = [random_dna(300_000), "CAG" * 2000, "GAAGAT" * 500, "N" * 5000, "", "ACGT"]
    found = cdsift.scan(texts)
    assert {region.row for region in found} <= {0}
    assert sum(region.end - region.start for region in found) < 0.02 * 300_000


def test_genetic_code_4_is_recognised(real_data):
    text, truth = load(*genome_files("m_genitalium"))
    found = cdsift.scan([text])
    assert mcc(found, truth) > 0.6
    assert np.median([region.end - region.start for region in found]) > 700


@pytest.mark.parametrize("by_windows", [False, True])
def test_the_edges_of_pieces_leave_no_mark(monkeypatch, yeast, by_windows):
    text, model = (
        example("yeast")[0][:200_000],
        cdsift.load_model(yeast / "model.json") if by_windows else None,
    )
    whole = cdsift.scan([text], model)
    monkeypatch.setattr(regions, "_PIECE_BASES", 10_000)
    cut = cdsift.scan([text], model)
    assert len(cut) == len(whole)
    # The local GC content is measured on a grid that moves with the piece, which may shift a close call.
    assert np.mean([ours[:5] == theirs[:5] for ours, theirs in zip(cut, whole, strict=True)]) > 0.97


def test_the_files_agree_and_are_valid(shell):
    genome = gzip.decompress((TEST_DATA / "yeast.fa.gz").read_bytes()).replace(b">BK006938.2", b">chr;1=a")
    shell.write("genome.fa", genome + b">tiny\nACGT\n")
    shell(
        "coding-scan genome.fa --regions a.bed --gff a.gff3 --track a.bedgraph --plot a.png --locus chr;1=a:1,000-9,000"
    )
    assert shell("coding-scan - --regions - --threads 2", input=genome) == shell.read("a.bed")
    bed, gff, track = (
        [line.split("\t") for line in shell.read(name).splitlines()]
        for name in ("a.bed", "a.gff3", "a.bedgraph")
    )
    assert gff.pop(0) == ["##gff-version 3"]
    assert [(int(one[1]) + 1, one[2], one[5], f"ID={one[3]}") for one in bed] == [
        (int(one[3]), one[4], one[6], one[8]) for one in gff
    ]
    assert {one[0] for one in gff} == {"chr%3B1%3Da"}
    assert {len(one) for one in bed} == {6}
    assert all(500 <= int(one[4]) <= 1000 for one in bed)
    assert all(before[2] == after[1] for before, after in itertools.pairwise(track))
    assert (shell.folder / "a.png").read_bytes().startswith(b"\x89PNG")
    if shutil.which("bedtools"):
        for name in ("a.bed", "a.gff3", "a.bedgraph"):
            assert subprocess.run(
                ["bedtools", "merge", "-i", name], cwd=shell.folder, check=True, capture_output=True
            ).stdout
    assert "no sequence absent" in shell.fails(
        "coding-scan genome.fa --regions b.bed --plot b.png --locus absent"
    )
    assert "duplicate" in shell.fails("coding-scan - --regions b.bed", input=genome * 2)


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
