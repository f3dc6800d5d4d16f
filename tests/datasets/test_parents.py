"""Annotations as providers write them, through the executable."""

import hashlib
import random

import pytest

import cdsift
from tests.builders import STOPS, fasta, of_class, open_frame, parse_fasta, random_dna, revcomp, row
from tests.shared_data import genome_files, read_tsv

GENE = open_frame(100)
# Exons at 100-200 and 300-500 hold GENE.
GENOME = random_dna(100, 1) + GENE[:100] + random_dna(100, 2) + GENE[100:] + random_dna(500, 3)
GFF = (
    row("gene", 50, 600, "ID=g")
    + row("mRNA", 50, 600, "ID=t;Parent=g")
    + row("CDS", 100, 200, "ID=c;Parent=t", phase=0)
    + row("CDS", 300, 500, "ID=c;Parent=t", phase=2)
)
IDS = 'gene_id "g"; transcript_id "t";'
GTF = (
    row("CDS", 100, 200, IDS, phase=0)
    + row("CDS", 300, 497, IDS, phase=2)
    + row("stop_codon", 497, 500, IDS, phase=0)
)


@pytest.fixture
def parents(shell):
    def run(annotation, genome=GENOME, *options):
        shell.write("genome.fa", fasta(genome if isinstance(genome, dict) else {"chr": genome}))
        shell.write("genes.dat", annotation)
        return parse_fasta(shell("gtf-to-parents genome.fa genes.dat -o -", *options))

    return run


def test_a_spliced_gene(parents):
    records = parents(GFF)
    assert [(r["class"], r["locus"], r["phase"]) for r in records] == [
        ("coding", "chr:101-200(+)", "0"),
        ("coding", "chr:301-500(+)", "2"),
        ("noncoding", "chr:1-100(+)", "NA"),
        ("noncoding", "chr:201-300(+)", "NA"),
        ("noncoding", "chr:501-1000(+)", "NA"),
    ]
    assert "".join(of_class(records, "coding")) == GENE
    assert of_class(records, "noncoding") == [GENOME[:100], GENOME[200:300], GENOME[500:]]


SAME_AS_GFF = {
    "gtf": GTF,
    "unsorted": "".join(reversed(GFF.splitlines(True))),
    "comments": "track name=x\nbrowser hide all\n\n# note\n" + GFF.replace("\n", "\n###\n\n"),
    "windows": "\ufeff" + GFF.replace("\n", "\r\n").rstrip(),
    "latin-1": GFF.replace("ID=g", "ID=g;Note=é").encode("latin-1"),
    "quoted semicolon": GTF.replace('gene_id "g";', 'note "a; gene_id x; pseudo true"; gene_id "g";'),
    "empty transcript id": GTF.replace('"t"', '""'),
    "spaces in the source": GFF.replace("test", "Protein Homology"),
    "escapes": GFF.replace("ID=g", "ID=g;Note=é%3B pseudouridine%2C"),
    "fasta section": "##FASTA-like comment\n" + GFF + "##FASTA\n>chr\nACGT\n",
    "odd strand on an unused row": GFF + row("repeat_region", 0, 50, "ID=r", strand="?"),
    "two parents": GFF.replace("Parent=t", "Parent=t,u") + row("mRNA", 50, 600, "ID=u;Parent=g"),
    "stop codon twice": GFF + row("stop_codon", 497, 500, "Parent=t"),
    "wrong later phase": GFF.replace("\t2\t", "\t0\t"),
    "repeated rows": GFF + GFF,
    "an id for each row": GFF.replace("ID=c", "ID=c1", 1),
}


@pytest.mark.parametrize("name", SAME_AS_GFF)
def test_other_spellings_give_the_same_parents(parents, name):
    assert parents(SAME_AS_GFF[name]) == parents(GFF)


def test_the_minus_strand_is_in_reading_order(parents):
    rows = (
        row("CDS", 503, 700, IDS, "-", 2)
        + row("CDS", 800, 900, IDS, "-", 0)
        + row("stop_codon", 500, 503, IDS, "-")
    )
    records = parents(rows, revcomp(GENOME))
    assert of_class(records, "coding") == [GENE[:100], GENE[100:]]
    assert [record["phase"] for record in records[:2]] == ["0", "2"]


def test_a_stop_codon_split_by_an_intron(parents):
    genome = GENE[:-2] + "GTCCCCCCAG" + GENE[-2:] + "CCCC"
    rows = (
        row("CDS", 0, 297, IDS, phase=0) + row("stop_codon", 297, 298, IDS) + row("stop_codon", 308, 310, IDS)
    )
    assert of_class(parents(rows, genome), "coding") == [GENE[:-2], GENE[-2:]]


@pytest.mark.parametrize("strand", "+-")
@pytest.mark.parametrize("style", ["past the end", "two rows"])
def test_a_cds_across_the_origin(parents, strand, style):
    gene = GENE if strand == "+" else revcomp(GENE)
    genome = gene[200:] + random_dna(5000) + gene[:200]
    if style == "past the end":
        rows = row("region", 0, 5300, "ID=chr;Is_circular=true") + row("CDS", 5100, 5400, "ID=c", strand, 0)
    else:
        first, second = (0, 1) if strand == "+" else (2, 0)
        rows = row("CDS", 5100, 5300, IDS, strand, first) + row("CDS", 0, 100, IDS, strand, second)
    records = parents(rows, genome)
    assert [(record["sequence"], record["phase"]) for record in records] == [
        (GENE, "0"),
        (genome[100:5100], "NA"),
    ]


def test_parts_on_both_strands_and_a_frameshift(parents):
    rows = row("CDS", 100, 200, "Parent=t", "+", 0) + row("CDS", 300, 500, "Parent=t", "-", 2)
    assert of_class(parents(rows), "coding") == [GENOME[100:200], revcomp(GENOME[300:500])]
    rows = row("CDS", 100, 200, "ID=c", phase=0) + row("CDS", 199, 400, "ID=c", phase=0)
    assert "".join(of_class(parents(rows), "coding")) == GENOME[100:400]


def test_cds_with_no_parent_or_sharing_one_are_all_kept(parents):
    genome = GENE + "CCCC" + GENE + "CCCC" + GENE
    rows = (
        row("CDS", 0, 300, "ID=a;Parent=t", phase=0)
        + row("CDS", 304, 604, "ID=b;Parent=t", phase=0)
        + row("CDS", 608, 908, ".", phase=0)
    )
    assert [(r["sequence"], r["phase"]) for r in parents(rows, genome)[:3]] == [(GENE, "0")] * 3


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (row("pseudogene", 700, 800, "ID=p"), "100 bases of pseudogenes"),
        (row("CDS", 700, 800, "ID=p;pseudo=true"), "1 CDS of pseudogenes"),
        (
            row("gene", 700, 800, "ID=p;biotype=processed_pseudogene") + row("CDS", 700, 790, "Parent=p"),
            "1 CDS of pseudogenes",
        ),
        (row("CDS", 700, 800, "ID=p", strand="?"), "1 CDS with no strand"),
        (row("tRNA", 700, 800, "ID=r") + row("CDS", 700, 800, "Parent=r"), "1 CDS of non-coding RNA"),
    ],
)
def test_what_is_in_neither_class(parents, shell, rows, reason):
    records = parents(GFF + rows)
    assert "".join(of_class(records, "coding")) == GENE
    assert of_class(records, "noncoding")[-2:] == [GENOME[500:700], GENOME[800:]]
    assert reason in shell.summary


def test_a_cds_that_does_not_translate_has_no_phase(parents):
    broken = GENOME[:130] + "TAG" + GENOME[133:]
    assert [record["phase"] for record in parents(GFF, broken)[:2]] == ["NA", "NA"]


def test_a_partial_match_of_names_is_reported(parents, shell):
    records = parents(GFF + row("CDS", 0, 9, "ID=x", sequence="absent"), {"chr": GENOME, "bare": "ACGT" * 50})
    assert all(record["locus"].startswith("chr:") for record in records)
    assert "1 sequences with no annotation, 1 annotated sequences not in the genome (absent)" in shell.summary


@pytest.mark.parametrize(
    ("annotation", "words"),
    [
        (GFF.replace("chr\t", "1\t"), ["the annotation names 1", "the genome names chr"]),
        (GFF + row("CDS", 900, 1200, "ID=x"), ["line 5", "1200", "1000 bases", "another assembly"]),
        (row("gene", 0, 10, "ID=g"), ["no CDS row"]),
        ("", ["no CDS row"]),
        (fasta([GENOME]), ["FASTA", "swapped"]),
        ("chr\t100\t200\tg\t0\t+\n", ["BED"]),
        ("chr\t100\t200\tg\t0\t+\t100\t200\t0\t1\t100,\t0,\n", ["BED"]),
        ("LOCUS       chr 1000 bp\n", ["GenBank"]),
        (GFF + "chr test CDS 1 9 . + 0 ID=x\n", ["line 5", "tab-separated"]),
        (GFF.replace("\t101\t", "\t1,01\t"), ["line 3", "whole numbers"]),
        (GFF + row("CDS", 20, 10, "ID=x"), ["line 5", "21 to 10"]),
    ],
)
def test_bad_annotations_are_named(shell, annotation, words):
    files = shell.write("genome.fa", fasta({"chr": GENOME})), shell.write("genes.gff", annotation)
    message = shell.fails("gtf-to-parents -o out.fa", *files)
    assert all(word in message for word in ["genes.gff", *words]), message


def test_duplicate_names_in_a_genome(shell):
    files = shell.write("genome.fa", fasta({"chr": GENOME}) * 2), shell.write("genes.gff", GFF)
    assert "duplicate sequence name 'chr'" in shell.fails("gtf-to-parents -o out.fa", *files)


def test_introns_and_utrs_yield_to_any_isoform(parents):
    exons = row("exon", 50, 200, "Parent=t") + row("exon", 300, 600, "Parent=t")
    other = (
        row("mRNA", 230, 520, "ID=u;Parent=g")
        + row("exon", 230, 520, "Parent=u")
        + row("CDS", 260, 520, "Parent=u")
    )
    records = parents(GFF + exons + other, GENOME, "--classes", "intron,utr5,utr3,noncoding")
    assert [(record["class"], record["locus"]) for record in records] == [
        ("utr5", "chr:51-100(+)"),
        ("utr5", "chr:231-260(+)"),
        ("utr3", "chr:521-600(+)"),
        ("intron", "chr:201-230(+)"),
        ("noncoding", "chr:1-50(+)"),
        ("noncoding", "chr:601-1000(+)"),
    ]


@pytest.mark.parametrize("seed", range(5))
def test_random_overlapping_genes_label_each_base_once(parents, seed):
    generator, genome = random.Random(seed), random_dna(3000, seed)
    rows, coding = "", set()
    for transcript in range(25):
        first, strand = generator.randrange(2700), generator.choice("+-")
        edges = sorted(generator.sample(range(first, first + 300), 6))
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            rows += row("exon", start, end, f"Parent=t{transcript}", strand)
            if end - start > 10:
                rows += row("CDS", start + 5, end, f"Parent=t{transcript}", strand, 0)
                coding |= set(range(start + 5, end))
    labelled = []
    for record in parents(rows, genome, "--classes", "coding,noncoding,intron,utr5,utr3"):
        start, end = map(int, record["locus"][4:-3].split("-"))
        text = genome[start - 1 : end]
        assert record["sequence"] == (text if "+" in record["locus"] else revcomp(text))
        labelled += [(position, record["class"] == "coding") for position in range(start - 1, end)]
    assert sorted(labelled) == [(position, position in coding) for position in range(3000)]


def test_the_paper_protocol_keeps_rows_as_they_are(parents):
    genomes = {"chr": GENOME, "mt Mitochondrion": GENOME}
    isoform = row("CDS", 150, 200, 'gene_id "g"; transcript_id "u";') + row("CDS", 0, 90, IDS, sequence="mt")
    records = parents(GTF + isoform, genomes, "--protocol", "paper")
    assert of_class(records, "coding") == [GENOME[100:200], GENOME[150:200], GENOME[300:497]]
    assert of_class(records, "noncoding") == [GENOME[:100], GENOME[200:300], GENOME[497:]]


@pytest.mark.parametrize(("large", "kept"), [(10_000, 5), (4500, 3)])
def test_the_paper_protocol_keeps_three_sequences_of_a_large_genome(shell, monkeypatch, large, kept):
    monkeypatch.setattr("cdsift.datasets.parents.PAPER_LARGE_GENOME", large)
    shell.write("genome.fa", fasta([GENOME] * 5))
    shell.write("genes.gff", "".join(row("CDS", 0, 90, "ID=c", sequence=f"s{n}") for n in range(5)))
    found = cdsift.parents(
        shell.folder / "genome.fa", shell.folder / "genes.gff", ["coding"], protocol="paper"
    )
    assert [label.locus for label in found.labels] == [f"s{n}:1-90(+)" for n in range(kept)]


def test_the_paper_protocol_reproduces_the_published_parents(shell, real_data):
    reference = read_tsv(real_data / "reference" / "parents.tsv")
    assert len(reference) == 16
    for expected in reference:
        records = parse_fasta(shell("gtf-to-parents -o - --protocol paper", *genome_files(expected["name"])))
        for name in ("coding", "noncoding"):
            parent = "".join(of_class(records, name)).encode()
            found = str(len(parent)), hashlib.sha256(parent).hexdigest()
            assert found == (expected[f"{name}_length"], expected[f"{name}_sha256"]), expected["name"]


@pytest.mark.parametrize("name", ["p_falciparum_chr1_2", "a_thaliana_1pct", "human_chr20"])
def test_real_phases_give_open_frames(shell, real_data, name):
    records = parse_fasta(shell("gtf-to-parents -o - --classes coding", *genome_files(name)))
    phased = [record for record in records if record["phase"] != "NA"]
    assert len(phased) > 0.98 * len(records)
    for record in phased:
        text = record["sequence"][int(record["phase"]) :]
        assert not {text[i : i + 3] for i in range(0, len(text) - 5, 3)} & set(STOPS), record["locus"]
