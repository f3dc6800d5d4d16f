"""coding-scan and `cdsift.find_genes`, as users meet them."""

import os
import random
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import cdsift
from cdsift.datasets.annotated_genes import read_annotated_genes
from cdsift.genes import blocks
from cdsift.genes.finder import GeneFinder
from cdsift.genes.scanning import ScanFiles, ScanJob, write_scan
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.unspliced import finder
from tests.builders import EXAMPLE, SENSE_CODONS, fasta, parse_fasta, random_dna, revcomp
from tests.platforms.support import need
from tests.shared_data import DATA, genome_files


def example(name, bases):
    """The start of an example genome, and the genes annotated on it."""
    sequence = next(read_annotated_genes(EXAMPLE / f"{name}.fa.gz", EXAMPLE / f"{name}.gff3.gz"))
    return sequence.letters[:bases].tobytes().decode(), [gene for gene in sequence.genes if gene.end <= bases]


ARCHAEON, ARCHAEON_GENES = example("methanosarcina", 300_000)
YEAST, YEAST_GENES = example("yeast", 130_000)
LONG_GENES = [gene for gene in ARCHAEON_GENES if gene.end - gene.start > 1500 and gene.strand == "+"][2:]


def places(genes):
    return [(gene.segments, gene.strand, gene.partial) for gene in genes]


def stops(genes):
    return {(gene.strand, gene.end if gene.strand == "+" else gene.start) for gene in genes}


def f1(found, expected):
    return 2 * len(found & expected) / (len(found) + len(expected))


def gff_rows(text):
    rows = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return [(*row[:8], dict(pair.split("=") for pair in row[8].split(";"))) for row in rows]


@pytest.fixture(scope="module")
def assembly():
    """Two organisms, odd names, gaps, and records too short for a gene."""
    gapped = ARCHAEON[200_000:220_000] + "N" * 100 + ARCHAEON[220_500:240_000]
    return {"chr;1=a": ARCHAEON[:200_000], "tiny": "ACGT", "gapped": gapped, "empty": "", "yeast": YEAST}


def test_the_files_agree_with_each_other_and_with_other_programs(shell, assembly):
    shell.write("in.fa", fasta(assembly))
    shell("coding-scan in.fa -o a.gff3 --proteins a.faa --cds a.fna --regions a.bed")
    for words in ("prokaryote or virus, genetic code 11", "eukaryote, genetic code 1 (", "genes a Mb"):
        assert words in shell.summary
        assert words in shell.read("a.gff3").splitlines()[1]
    checked = subprocess.run([need("gt"), "gff3validator", "a.gff3"], cwd=shell.folder, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")

    rows = gff_rows(shell.read("a.gff3"))
    cds_rows = [row for row in rows if row[2] == "CDS"]
    assert {(unquote(row[0]), row[8]["transl_table"]) for row in cds_rows} == {
        ("chr;1=a", "11"),
        ("gapped", "11"),
        ("yeast", "1"),
    }
    bed = [line.split("\t") for line in shell.read("a.bed").splitlines()]
    assert sorted((name, int(start) + 1, int(end), mrna) for name, start, end, mrna, _, _ in bed) == sorted(
        (unquote(row[0]), int(row[3]), int(row[4]), row[8]["Parent"]) for row in cds_rows
    )

    proteins, coding = (parse_fasta(shell.read(name)) for name in ("a.faa", "a.fna"))
    assert [one["id"] for one in proteins] == [row[8]["ID"] for row in rows if row[2] == "mRNA"]
    for protein, cds in zip(proteins, coding, strict=True):
        expected = str(Seq(cds["sequence"]).translate(int(cds["transl_table"]), cds=cds["partial"] == "none"))
        assert protein["sequence"][1:] == expected.removesuffix("*")[1:]
        assert protein["sequence"][0] == ("M" if cds["partial"] in ("none", "stop") else expected[0])
        assert "*" not in protein["sequence"]

    # gffread does not undo the escapes in a name, and writes a start codon as any other.
    shell.write(
        "escaped.fa",
        fasta({"chr%3B1%3Da" if "=" in name else name: text for name, text in assembly.items() if text}),
    )
    subprocess.run(
        [need("gffread"), "-g", "escaped.fa", "-y", "b.faa", "a.gff3"], cwd=shell.folder, check=True
    )
    theirs = {one["id"]: one["sequence"][1:].rstrip(".") for one in parse_fasta(shell.read("b.faa"))}
    assert theirs == {one["id"]: one["sequence"][1:] for one in proteins}

    assert shell("coding-scan - -o - --threads 2", input=fasta(assembly).encode()) == shell.read("a.gff3")
    cdsift.find_genes(assembly).write(gff=shell.folder / "b.gff3", proteins=shell.folder / "c.faa")
    assert (shell.read("b.gff3"), shell.read("c.faa")) == (shell.read("a.gff3"), shell.read("a.faa"))


def test_the_reverse_complement_has_the_same_genes_mirrored(assembly, monkeypatch):
    monkeypatch.setattr(finder, "_CORE_BASES", 70_000)
    forward = cdsift.find_genes(assembly).by_sequence
    reverse = cdsift.find_genes({name: revcomp(text) for name, text in assembly.items()}).by_sequence
    for name, text in assembly.items():
        mirrored = [
            (tuple((len(text) - end, len(text) - start) for start, end in gene.segments[::-1]), gene.score)
            for gene in reverse[name]
        ]
        assert sorted(mirrored) == sorted((gene.segments, gene.score) for gene in forward[name])


def test_regression_floor_on_the_example():
    """The model was trained on this species, so this shows only that nothing is broken."""
    assert f1(stops(cdsift.find_genes([ARCHAEON])), stops(ARCHAEON_GENES)) > 0.85


def test_the_edges_of_pieces_leave_no_mark(monkeypatch):
    whole = places(cdsift.find_genes([ARCHAEON], adapt=False))
    monkeypatch.setattr(finder, "_CORE_BASES", 50_000)
    cut = places(cdsift.find_genes([ARCHAEON], adapt=False))
    assert len(set(cut)) == len(cut)
    # The local GC content is measured on a grid that moves with the piece, which may shift a close call.
    assert f1(set(cut), set(whole)) > 0.98


def test_genes_cut_by_an_edge_or_a_gap_are_partial(shell):
    gene = LONG_GENES[0]
    middle = gene.start + 750
    records = {
        "head": ARCHAEON[gene.start - 3000 : middle + 1],
        "tail": ARCHAEON[middle - 2 : gene.end + 3000],
        "inside": ARCHAEON[gene.start + 300 : gene.start + 1200],
        "gap": ARCHAEON[gene.start - 3000 : middle] + "N" * 10 + ARCHAEON[middle : gene.end + 3000],
    }
    found = gff_rows(shell("coding-scan - -o - --organism prokaryote", input=fasta(records).encode()))
    partial = {
        (row[0], row[8].get("start_range"), row[8].get("end_range"))
        for row in found
        if row[2] == "CDS" and row[6] == "+" and row[8].get("partial")
    }
    assert partial >= {
        ("head", None, "3750,."),
        ("tail", ".,3", None),
        ("inside", ".,1", "900,."),
        ("gap", None, "3750,."),
        ("gap", ".,3761", None),
    }


@pytest.mark.parametrize("turn", [str, revcomp])
@pytest.mark.parametrize("how", ["c circular=true", "c [topology=circular]", "c"])
def test_a_gene_across_the_origin_is_whole(shell, how, turn):
    gene = LONG_GENES[1]
    ring = ARCHAEON[gene.start + 700 : gene.start + 20_000] + ARCHAEON[gene.start - 20_000 : gene.start + 700]
    shell.write("in.fa", fasta({how: turn(ring)}))
    shell(
        "coding-scan in.fa -o a.gff3 --cds a.fna --regions a.bed --organism prokaryote",
        *["--circular"] * (how == "c"),
    )
    subprocess.run([need("gt"), "gff3validator", "a.gff3"], cwd=shell.folder, check=True)
    coding = parse_fasta(shell.read("a.fna"))
    (across,) = [one for one in coding if int(one["end"]) > len(ring)]
    assert across["sequence"].endswith(ARCHAEON[gene.start + 300 : gene.end])
    assert {one["partial"] for one in coding} == {"none"}
    assert shell.read("a.bed").count(across["id"]) == 2


def recoded(text, genes, freed, stop):
    """`freed` maps codons to the stop codons that take over their meaning."""
    letters, choose = list(text), random.Random(0)
    for gene in genes:
        turn = str if gene.strand == "+" else revcomp
        own = turn("".join(letters[gene.start : gene.end]))
        codons = [own[first : first + 3] for first in range(0, len(own), 3)]
        last = stop if codons[-1] in freed.values() else codons[-1]
        body = [freed.get(codon, codon) if choose.random() < 0.7 else codon for codon in codons[:-1]]
        letters[gene.start : gene.end] = turn("".join([*body, last]))
    return "".join(letters)


RECODINGS = {
    4: ({"TGG": "TGA"}, "TAA"),
    25: ({"GGA": "TGA", "GGT": "TGA"}, "TAA"),
    15: ({"CAG": "TAG"}, "TAA"),
    6: ({"CAA": "TAA", "CAG": "TAG"}, "TGA"),
}


@pytest.mark.parametrize("code", RECODINGS)
def test_the_genetic_code_is_inferred_for_each_contig(code):
    text = recoded(ARCHAEON, ARCHAEON_GENES, *RECODINGS[code])
    found = cdsift.find_genes({"plain": ARCHAEON, "recoded": text})
    assert [one.kind for one in found.sequences] == [("prokaryote", 11), ("prokaryote", code)]
    assert {gene.genetic_code.number for gene in found.by_sequence["recoded"]} == {code}
    plain, odd = (f1(stops(one.genes), stops(ARCHAEON_GENES)) for one in found.sequences)
    assert odd > plain - 0.05
    assert not any("*" in protein for protein in found.proteins)


def test_a_given_code_and_organism_override_the_inferred(shell):
    shell.write("in.fa", fasta([ARCHAEON[:50_000]]))
    rows = gff_rows(shell("coding-scan in.fa -o - --genetic-code 25 --organism eukaryote --strand forward"))
    assert {(row[6], row[8]["transl_table"]) for row in rows if row[2] == "CDS"} == {("+", "25")}
    assert "eukaryote, genetic code 25" in shell.summary
    assert "no genetic code 7" in shell.fails("coding-scan in.fa -o a.gff3 --genetic-code 7", code=2)
    assert "name a file to write" in shell.fails("coding-scan in.fa", code=2)


def test_real_codes_are_recognised(real_data):
    """These were trained on, so this is a guard and not a measure."""
    found = cdsift.find_genes(DATA / "small_genomes" / "mitochondria" / "genome.fa.gz")
    codes = {one.name: one.kind.code_number for one in found.sequences}
    assert [codes[name] for name in ("NC_012920.1", "NC_024511.2", "NC_008815.1", "NC_001823.1")] == [
        2,
        5,
        9,
        11,
    ]
    assert "genetic code 4" in str(cdsift.find_genes(genome_files("m_genitalium")[0]))


def test_no_gene_lies_in_ribosomal_rna(real_data):
    genome = cdsift.read_sequences(genome_files("e_coli_k12")[0]).sequences[0][200_000:250_000]
    genes = list(cdsift.find_genes([genome]))
    assert len(genes) > 30
    for start, end in ((23_771, 25_312), (25_759, 28_662)):  # rrsH and rrlH
        assert not [gene for gene in genes if gene.start < end - 50 and gene.end > start + 50]


def test_no_gene_lies_in_a_crispr_array_but_a_repetitive_protein_stays():
    gene = LONG_GENES[0]
    # Both are made of a real gene's codons, in one open frame.
    spacers = [ARCHAEON[gene.start + first : gene.start + first + 36] for first in range(90, 1200, 36)]
    repeat = ARCHAEON[gene.start + 30 : gene.start + 60]
    choose = random.Random(0)
    domains = [repeat + spacers[0][:30] + "".join(choose.choices(SENSE_CODONS, k=2)) for _ in range(8)]

    def genes_in(insert):
        text = (
            ARCHAEON[gene.start - 5000 : gene.start + 900]
            + insert
            + ARCHAEON[gene.start + 900 : gene.end + 5000]
        )
        found = cdsift.find_genes([text], organism="prokaryote")
        return [one for one in found if one.start < 5900 + len(insert) - 100 and one.end > 6000]

    assert not genes_in("".join(repeat + spacer for spacer in spacers))
    assert genes_in("".join(domains))


def test_random_dna_repeats_and_gaps_hold_next_to_nothing():
    texts = [random_dna(100_000), "N" * 5000, "", "ACGT", "A" * 300 + "N" * 300, "AT" * 2000]
    found = cdsift.scan(texts)
    assert {region.row for region in found} <= {0}
    assert sum(region.end - region.start for region in found) < 0.03 * 100_000


@pytest.mark.parametrize("organism", ["prokaryote", "eukaryote"])
def test_a_satellite_is_no_gene(organism):
    satellites = ["CAG" * 1000, "TTAGGG" * 500, ARCHAEON[:10_000] + "GGAAT" * 1000 + ARCHAEON[10_000:20_000]]
    alone, telomere, inside = cdsift.find_genes(satellites, organism=organism).sequences
    assert alone.genes == telomere.genes == []
    assert not [cds for cds in inside.coding_sequences if len(cds) > 4500]


def test_the_circular_option_does_not_make_a_eukaryote_a_prokaryote():
    (found,) = cdsift.find_genes([YEAST], circular=True).sequences
    assert (found.kind, found.is_circular) == (("eukaryote", 1), False)


def test_without_adapting_no_contig_depends_on_another():
    contigs = [ARCHAEON[first : first + 3000 + first // 50] for first in range(0, 100_000, 10_000)]
    together = cdsift.find_genes(contigs, adapt=False).sequences
    assert [places(one.genes) for one in together] == [
        places(cdsift.find_genes([one], adapt=False)) for one in contigs
    ]


def test_chunks_scanned_apart_with_one_fit_give_the_genes_of_one_process(shell, monkeypatch):
    records = {"a": ARCHAEON[:60_000], "b": YEAST[:30_000], "c": YEAST[30_000:80_000], "d": YEAST[80_000:]}
    shell.write("in.fa", fasta(records))
    shell("cdsift split in.fa -o chunks --bases 55000")
    monkeypatch.setattr(blocks, "BLOCK_BASES", 55_000)
    monkeypatch.chdir(shell.folder)
    write_scan(ScanJob("in.fa", ScanFiles(proteins="whole.faa")))
    write_scan(ScanJob("in.fa", ScanFiles(fit="fit.json")))
    parts = []
    for chunk in sorted(shell.folder.glob("chunks/*.fa")):
        write_scan(ScanJob(chunk, ScanFiles(proteins="part.faa"), fit="fit.json"))
        parts.append(shell.read("part.faa"))
    assert len(parts) == 3
    assert "".join(parts) == shell.read("whole.faa")
    assert "not a fit" in shell.fails("coding-scan in.fa -o a.gff3 --fit", EXAMPLE.parent / "model.json")


@pytest.mark.parametrize("yeast_at", [None, 0, 3])
def test_worker_processes_give_the_genes_of_one_process(shell, monkeypatch, yeast_at):
    """The first turn with a eukaryote makes the fit, though a later one may reach a worker first."""
    contigs = [ARCHAEON[start : start + 12_000] for start in range(0, 96_000, 12_000)]
    if yeast_at is not None:
        contigs[yeast_at:yeast_at] = [YEAST[:15_000], YEAST[15_000:30_000]]
        contigs.append(YEAST[30_000:45_000])
    shell.write("in.fa", fasta(contigs))
    monkeypatch.setattr(blocks, "BLOCK_BASES", 24_000)
    monkeypatch.chdir(shell.folder)
    scanned_here = []
    scan_turn = GeneFinder.scan_turn
    monkeypatch.setattr(GeneFinder, "scan_turn", lambda *given: scanned_here.append(1) or scan_turn(*given))
    results = []
    for threads in (1, 2):
        scanned_here.clear()
        files = ScanFiles(gff="a.gff3", proteins="a.faa", fit="a.json")
        summary = write_scan(ScanJob("in.fa", files, GeneFinderSettings(threads=threads)))
        results.append((summary, *map(shell.read, ("a.gff3", "a.faa", "a.json"))))
    assert results[0] == results[1]
    assert ("eukaryote" in summary) == (yeast_at is not None)
    assert len(scanned_here) < len(contigs) or not hasattr(os, "memfd_create")


def test_stray_eukaryotic_contigs_leave_the_fit_to_the_assembly_s_own_eukaryote(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BASES", 100_000)
    mixed = {"archaeon": ARCHAEON[:90_000], "stray": YEAST[:12_000]}
    own = {"yeast": YEAST[20_000:]}
    together = cdsift.find_genes(mixed | own).by_sequence
    assert together == cdsift.find_genes(mixed).by_sequence | cdsift.find_genes(own).by_sequence
    assert all(together.values())


def test_the_picture_and_the_track(shell):
    shell.write("in.fa", fasta({"first": ARCHAEON[:9000], "second": ARCHAEON[9000:30_000]}))
    shell.write("genes.gff", "second\tx\tCDS\t1001\t1900\t.\t+\t0\tID=a\n")
    shell(
        "coding-scan in.fa --track a.bedgraph --plot a.svg --locus second:1,000-9,000 --annotation genes.gff"
    )
    assert "<svg" in shell.read("a.svg")
    assert shell.read("a.bedgraph").splitlines()[-1].split()[:3] == ["second", "20940", "21000"]
    assert "the names are first, second" in shell.fails("coding-scan in.fa --plot b.png --locus third")
    assert "past the end" in shell.fails("coding-scan in.fa --plot b.png --locus first:9500-9900")
    assert "no gene on first" in shell.fails("coding-scan in.fa --plot b.png --annotation genes.gff")
    assert "duplicate" in shell.fails("coding-scan - -o b.gff3", input=shell.read("in.fa").encode() * 2)


def test_an_empty_file_gives_empty_outputs(shell):
    assert shell("coding-scan - -o - --proteins a.faa", input=b"") == "##gff-version 3\n"
    assert shell.read("a.faa") == ""


def test_python_takes_records_and_columns_and_gives_a_table():
    text = ARCHAEON[:20_000]
    table = cdsift.find_genes([SeqRecord(Seq(text), id="one")]).to_dataframe()
    assert table.id[0] == "one.g1.t1"
    assert list(table.protein) == cdsift.find_genes(pd.Series([text.lower()])).proteins
    assert list(zip(table.start, table.end, strict=True)) == [region[1:3] for region in cdsift.scan([text])]
    assert cdsift.find_genes([]).to_dataframe().empty
    with pytest.raises(cdsift.InputError, match="in a list"):
        cdsift.find_genes(text)
    with pytest.raises(cdsift.UsageError, match="organism"):
        cdsift.find_genes([text], organism="yeast")


def test_a_eukaryote_leaves_nothing_in_the_home_folder_but_our_own_cache(shell):
    """ONNX Runtime would keep an identifier there, and report its use."""
    (home := shell.folder / "home").mkdir()
    cache = (
        os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache")
    )
    dropped = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME")
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment.update(HOME=str(home), NUMBA_CACHE_DIR=cache)
    shell("coding-scan - -o - --organism eukaryote", input=fasta([YEAST[:5000]]).encode(), env=environment)
    assert [
        path for path in home.rglob("*") if path.is_file() and "cdsift" not in path.relative_to(home).parts
    ] == []
