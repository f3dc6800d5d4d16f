"""The same genes in each provider's dialect give the same parents, and the same Gene objects."""

import random
from dataclasses import dataclass

import pytest
from Bio.Data import CodonTable
from Bio.Seq import Seq

from cdsift.core.gene import translate_genes
from cdsift.datasets.annotated_genes import PredictedGenes, read_annotated_genes
from tests.builders import fasta, of_class, open_frame, parse_fasta, random_dna, revcomp, row


@dataclass
class Planted:
    number: int
    strand: str
    exons: list
    """Start, end and phase, in reading order, with the stop codon."""
    cds: str

    @property
    def span(self):
        return min(self.exons)[0], max(self.exons)[1]

    def rows(self, kind, attributes, stop=True, phases=True, **options):
        exons = [list(exon) for exon in self.exons]
        if not stop:
            exons[-1][self.strand == "+"] += -3 if self.strand == "+" else 3
        return "".join(
            row(
                kind,
                start,
                end,
                attributes.format(start=start),
                self.strand,
                phase if phases else ".",
                **options,
            )
            for start, end, phase in exons
        )

    def whole(self, kind, attributes):
        return row(kind, *self.span, attributes, self.strand)

    def stop(self, attributes):
        start = self.span[1] - 3 if self.strand == "+" else self.span[0]
        return row("stop_codon", start, start + 3, attributes, self.strand, 0)


def plant(layouts):
    """A genome with a gene for each strand and list of exon lengths."""
    genome = random_dna(150)
    genes = []
    for number, (strand, sizes) in enumerate(layouts):
        cds = open_frame(sum(sizes) // 3, number)
        text = ""
        exons = []
        for index, size in enumerate(sizes):
            done = sum(sizes[:index])
            text += f"GT{random_dna(60, 10 * number + index)}AG" if index else ""
            exons.append((len(text), len(text) + size, -done % 3))
            text += cds[done : done + size]
        if strand == "-":
            exons = [(len(text) - end, len(text) - start, phase) for start, end, phase in exons]
            text = revcomp(text)
        exons = [(start + len(genome), end + len(genome), phase) for start, end, phase in exons]
        genes.append(Planted(number, strand, exons, cds))
        genome += text + random_dna(200, 100 + number)
    return genome, genes


GENOME, GENES = plant(
    [
        ("+", [100, 45, 155]),
        ("+", [200, 100]),
        ("-", [101, 46, 153]),
        ("-", [90, 210]),
        ("+", [300]),
        ("+", [240]),
    ]
)


def gff3(gene, name=None, transcript=None, parent="{}"):
    name = name or f"g{gene.number}"
    transcript = transcript or f"t{gene.number}"
    return (
        gene.whole("gene", f"ID={name}")
        + gene.whole("mRNA", f"ID={transcript};Parent={name}")
        + gene.rows("exon", f"Parent={parent.format(transcript)}", phases=False)
        + gene.rows("CDS", f"ID=c{transcript};Parent={parent.format(transcript)}")
    )


def gtf(gene, ids, stop_row=True):
    stop = gene.stop(ids) if stop_row else ""
    return gene.rows("exon", ids, phases=False) + gene.rows("CDS", ids, stop=False) + stop


def jgi(gene, name):
    return (
        gene.rows("exon", f'name "{name}"; transcriptId {gene.number}', phases=False)
        + gene.rows("CDS", f'name "{name}"; proteinId {100 + gene.number}; exonNumber {{start}}')
        + gene.stop(f'name "{name}"')
    )


def exonerate(gene):
    start, end = gene.span
    start, end = (start, end - 3) if gene.strand == "+" else (start + 3, end)
    return (
        "C4 Alignment:\n  1 : MetAla : 2\nvulgar: p 0 2 . chr 0 6 + 9 M 2 6\n# --- START OF GFF DUMP ---\n"
        + row("gene", start, end, f"gene_id 1 ; sequence p{gene.number} ; gene_orientation +", gene.strand)
        + gene.rows("cds", "", stop=False, phases=False)
        + gene.rows("exon", "insertions 0 ; deletions 0", stop=False, phases=False)
        + row("similarity", start, end, f"alignment_id 1 ; Query p{gene.number}", gene.strand)
    )


def snap(gene):
    kinds = ["Esngl"] if len(gene.exons) == 1 else ["Einit", *["Exon"] * (len(gene.exons) - 2), "Eterm"]
    return "".join(
        row(kind, start, end, f"chr-snap.{gene.number}", gene.strand, source="SNAP")
        for kind, (start, end, _) in zip(kinds, gene.exons, strict=True)
    )


DIALECTS = {
    "gff3": gff3,
    "gtf": lambda g: gtf(g, f'gene_id "g{g.number}"; transcript_id "t{g.number}";'),
    "gtf with no stop codons": lambda g: g.rows(
        "CDS", f'gene_id "g{g.number}"; transcript_id "t";', stop=False
    ),
    "augustus": lambda g: (
        g.whole("gene", f"g{g.number}")
        + g.whole("transcript", f"g{g.number}.t1")
        + g.rows("CDS", f'transcript_id "g{g.number}.t1"; gene_id "g{g.number}";')
    ),
    "snap": snap,
    "jgi": lambda g: jgi(g, f"fgenesh1_pg.{g.number}"),
    "jgi, one name for all": lambda g: jgi(g, "fgenesh1_pg"),
    "wormbase": lambda g: (
        g.whole("CDS", f'CDS "w{g.number}" ; Gene "WBGene{g.number}"')
        + g.rows("coding_exon", f'CDS "w{g.number}"')
    ),
    "wormbase transcripts": lambda g: (
        g.whole("Transcript", f'Transcript "w{g.number}.1" ; Gene "WBGene{g.number}" ; CDS "w{g.number}"')
        + g.whole("CDS", f'CDS "w{g.number}" ; Gene "WBGene{g.number}"')
        + g.rows("exon", f'Transcript "w{g.number}.1"', phases=False)
        + g.rows("coding_exon", f'Transcript "w{g.number}.1" ; CDS "w{g.number}"')
    ),
    "a CDS that spans its exons": lambda g: (
        g.whole("CDS", f"Parent=t{g.number}") + g.rows("exon", f"Parent=t{g.number}", phases=False)
    ),
    "locus_tag": lambda g: g.whole("gene", f"locus_tag=L{g.number}") + gtf(g, f"locus_tag=L{g.number}"),
    "locus_tag and an ID a row": lambda g: g.rows("CDS", f"ID=c{{start}};locus_tag=L{g.number}"),
    "protein_id": lambda g: (
        g.rows("CDS", f"protein_id=P{g.number}", stop=False) + g.stop(f"protein_id=P{g.number}")
    ),
    "an ID a row, in an mRNA": lambda g: g.whole("mRNA", f"ID=t{g.number}") + g.rows("CDS", "ID=c{start}"),
    "exonerate": exonerate,
    "a comma after Parent": lambda g: gff3(g, parent="{},"),
    "commas around Parent": lambda g: gff3(g, parent=", {},,"),
    "a comma in an id": lambda g: gff3(g, transcript=f"kinase,{g.number}"),
    "TAIR's protein as a parent": lambda g: gff3(g, parent="{0},{0}-Protein"),
    "one gene id for all": lambda g: gff3(g, name="g"),
    "one id for all": lambda g: gff3(g, "g", "t"),
    "one id for all, gtf": lambda g: gtf(g, 'gene_id "g"; transcript_id "t";'),
    "one id for all, no stop codons": lambda g: g.rows("CDS", 'gene_id "g"; transcript_id "t";', stop=False),
    "one ID for all CDS": lambda g: g.rows("CDS", "ID=c"),
}


@pytest.fixture
def files(tmp_path):
    def write(annotation, genome=GENOME):
        (tmp_path / "genome.fa").write_text(fasta(genome if isinstance(genome, dict) else {"chr": genome}))
        (tmp_path / "genes.gff").write_text(annotation)
        return tmp_path / "genome.fa", tmp_path / "genes.gff"

    return write


@pytest.fixture
def parents(shell, files):
    def run(*contents):
        return parse_fasta(shell("gtf-to-parents -o - --classes coding,intron,noncoding", *files(*contents)))

    return run


def written(dialect, is_shuffled=False):
    text = "".join(map(DIALECTS[dialect], GENES))
    if dialect == "exonerate":
        text = f"Command line: [exonerate -m protein2genome]\nHostname: [x]\n{text}-- completed exonerate analysis\n"
    elif is_shuffled:
        lines = text.splitlines(True)
        text = "".join(random.Random(0).sample(lines, len(lines)))
    return text


def by_group(records, class_name):
    groups = {}
    for record in records:
        if record["class"] == class_name:
            groups.setdefault(record["group"], []).append(record)
    return list(groups.values())


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_planted_genes_and_introns(parents, dialect):
    records = parents(written(dialect))
    groups = by_group(records, "coding")
    assert ["".join(record["sequence"] for record in group) for group in groups] == [
        gene.cds for gene in GENES
    ]
    phases = [[record["phase"] for record in group] for group in groups]
    assert phases == [[str(phase) for _, _, phase in gene.exons] for gene in GENES]
    assert [len(group) for group in by_group(records, "intron")] == [2, 1, 2, 1]
    assert {(text[:2], len(text), text[-2:]) for text in of_class(records, "intron")} == {("GT", 64, "AG")}
    assert list(map(len, of_class(records, "noncoding"))) == [150] + [200] * len(GENES)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_each_dialect_gives_the_planted_gene_objects_in_any_order(files, dialect):
    (sequence,) = read_annotated_genes(*files(written(dialect, is_shuffled=True)))
    found = {(gene.segments, gene.strand): gene for gene in sequence.genes}
    assert list(found) == [(tuple(sorted(exon[:2] for exon in gene.exons)), gene.strand) for gene in GENES]
    assert all(gene.has_start and gene.has_stop and gene.translates for gene in sequence.genes)
    assert len({gene.gene_id for gene in sequence.genes}) == len(GENES)


def test_an_id_on_two_sequences_is_two_groups(parents):
    rows = gff3(GENES[0])
    records = parents(rows + rows.replace("chr\t", "other\t"), {"chr": GENOME, "other": GENOME})
    assert len(by_group(records, "coding")) == 2


@pytest.mark.parametrize(
    ("annotation", "words"),
    [
        ("".join(gene.rows("CDS", ".") for gene in GENES), ["cannot be linked", "line 1"]),
        ("".join(gene.rows("CDS", "ID=c{start}") for gene in GENES), ["cannot be linked"]),
        (GENES[0].whole("CDS", 'CDS "w0"'), ["WormBase", "coding_exon"]),
        (GENES[4].rows("CDS", "ID=c;transl_table=7"), ["no genetic code 7", "line 1"]),
        (GENES[4].rows("CDS", 'gene_id "g"; transcript_id "t"; transl_table "x";'), ["no genetic code x"]),
        (row("CDS", len(GENOME) - 9, len(GENOME) + 9, "ID=c"), ["[topology=circular]", "FASTA header"]),
    ],
)
def test_what_cannot_be_read_rightly_is_refused(shell, files, annotation, words):
    message = shell.fails("gtf-to-parents -o out.fa", *files(annotation))
    assert all(word in message for word in words), message


@pytest.mark.parametrize("marks", ["circular", "parts", "nothing"])
@pytest.mark.parametrize("gene", [GENES[0], GENES[2]], ids=["+", "-"])
@pytest.mark.parametrize("origin_in", ["exon", "intron"])
def test_a_spliced_gene_across_the_origin(parents, files, gene, marks, origin_in):
    if (origin_in, marks) == ("intron", "nothing"):
        marks = "header"
    origin = min(gene.exons)[0] + 50 if origin_in == "exon" else min(gene.exons)[1] + 30
    genome = {"chr [topology=circular]" if marks == "header" else "chr": GENOME[origin:] + GENOME[:origin]}
    pieces = []
    for start, end, _ in gene.exons:
        halves = [(start, origin), (origin, end)] if start < origin < end else [(start, end)]
        pieces += halves if gene.strand == "+" else halves[::-1]
    rows = []
    done = 0
    for number, (start, end) in enumerate(pieces, 1):
        moved = (start - origin) % len(GENOME)
        attributes = f"ID=c;part={number}" if marks == "parts" else "ID=c"
        rows.append(row("CDS", moved, moved + end - start, attributes, gene.strand, -done % 3))
        done += end - start
    if marks == "circular":
        rows.append(row("region", 0, len(GENOME), "ID=chr;Is_circular=true"))
    annotation = "".join(sorted(rows))

    records = parents(annotation, genome)
    assert sum(map(len, of_class(records, "intron"))) == 2 * 64
    assert sum(map(len, of_class(records, "noncoding"))) == len(GENOME) - 300 - 2 * 64
    (sequence,) = read_annotated_genes(*files(annotation, genome))
    assert sequence.is_circular
    assert [found.cds(sequence.letters).decode() for found in sequence.genes] == [gene.cds]


def test_a_trans_spliced_gene_follows_its_part_numbers_and_has_no_intron(parents, files):
    cds = open_frame(100)
    genome = cds[100:] + random_dna(500) + cds[:100] + random_dna(50)
    attributes = "ID=c;exception=trans-splicing;part="
    rows = row("CDS", 0, 200, attributes + "2", phase=2) + row("CDS", 700, 800, attributes + "1", phase=0)
    found = [(record["class"], record["phase"]) for record in parents(rows, genome)]
    assert found == [("coding", "2"), ("coding", "0"), ("noncoding", "NA"), ("noncoding", "NA")]
    (sequence,) = read_annotated_genes(*files(rows, genome))
    assert (sequence.genes, sequence.other_coding) == ([], [(0, 200), (700, 800)])


def in_code(table, seed):
    """A gene that uses every sense codon of an NCBI table."""
    code = CodonTable.unambiguous_dna_by_id[table]
    codons = random.Random(seed).sample(sorted(code.forward_table) * 2, 2 * len(code.forward_table))
    return "ATG" + "".join(codons) + code.stop_codons[seed % len(code.stop_codons)]


def one_a_sequence(genes, attributes=""):
    rows = "".join(
        row("CDS", 9, 9 + len(cds), f"ID=c{n}{attributes.format(name)}", phase=0, sequence=name)
        for n, (name, cds) in enumerate(genes.items())
    )
    return rows, {name: f"CCCCCCCCC{cds}CCCCCCCCC" for name, cds in genes.items()}


def test_every_ncbi_table_is_followed(parents, files):
    genes = {str(table): in_code(table, 0) for table in CodonTable.unambiguous_dna_by_id}
    contents = one_a_sequence(genes, ";transl_table={}")
    assert [record["phase"] for record in parents(*contents) if record["class"] == "coding"] == ["0"] * len(
        genes
    )
    for sequence in read_annotated_genes(*files(*contents)):
        (gene,) = sequence.genes
        if int(sequence.name) not in (27, 28, 31):  # Biopython refuses their stops, which also code
            protein = Seq(genes[sequence.name]).translate(int(sequence.name), cds=True)
            assert translate_genes([gene], [gene.cds(sequence.letters)]) == [protein]


@pytest.mark.parametrize("table", [2, 4, 6, 15])
def test_with_no_table_the_code_that_fits_is_used(parents, shell, table):
    records = parents(*one_a_sequence({f"s{seed}": in_code(table, seed) for seed in range(8)}))
    assert [record["phase"] for record in records if record["class"] == "coding"] == ["0"] * 8
    assert f"genetic code {table} inferred for 8 sequences" in shell.summary


@pytest.mark.parametrize("tables", [(1, 4), (4, 1)])
def test_each_sequence_may_have_its_own_code(files, tables):
    rows = ""
    genome = {}
    for table in tables:
        genes = [in_code(table, seed) for seed in range(12)]
        size = len(genes[0])
        genome[f"s{table}"] = "".join(genes)
        rows += "".join(
            row("CDS", n * size, (n + 1) * size, f"ID=c{n}", phase=0, sequence=f"s{table}") for n in range(12)
        )
    found = [
        {gene.genetic_code.number for gene in one.genes} for one in read_annotated_genes(*files(rows, genome))
    ]
    assert found == [{table} for table in tables]


SELENOPROTEIN = open_frame(100)[:30] + "TGA" + open_frame(100)[33:]


@pytest.mark.parametrize(
    ("strand", "attributes", "other_rows", "phase"),
    [
        ("+", "ID=c;transl_except=(pos:31..33%2Caa:Sec)", "", "0"),
        ("-", 'gene_id "g"; transcript_id "t"; transl_except "(pos:complement(268..270),aa:Sec)";', "", "0"),
        ("+", 'gene_id "g"; transcript_id "t";', row("Selenocysteine", 30, 33, 'gene_id "g";'), "0"),
        ("+", "ID=c;transl_except=(pos:61..63%2Caa:Sec)", "", "NA"),
        ("+", "ID=c", "", "NA"),
    ],
)
def test_only_a_stop_that_the_annotation_explains_is_read_through(
    parents, strand, attributes, other_rows, phase
):
    genome = SELENOPROTEIN if strand == "+" else revcomp(SELENOPROTEIN)
    assert parents(row("CDS", 0, 300, attributes, strand, 0) + other_rows, genome)[0]["phase"] == phase


@pytest.mark.parametrize(
    ("span", "strand", "attributes", "phase", "expected"),
    [
        ((0, 300), "+", "ID=1_1;partial=10", 0, (0, False, True)),
        ((0, 300), "-", "ID=1_1;partial=10", 0, (0, True, False)),
        ((0, 300), "-", "ID=c;partial=true;end_range=300,.", 0, (0, False, True)),
        ((0, 300), "+", 'gene_id "g"; transcript_id "t"; tag "cds_start_NF";', 0, (0, False, True)),
        ((4, 300), "+", "ID=c", 2, (2, False, True)),
        ((4, 300), "+", "ID=c", ".", (2, False, True)),
        ((0, 200), "+", "ID=c", 0, (0, True, False)),
    ],
)
def test_partial_ends_are_known_from_attributes_or_codons(files, span, strand, attributes, phase, expected):
    genome = open_frame(100) if strand == "+" else revcomp(open_frame(100))
    (sequence,) = read_annotated_genes(*files(row("CDS", *span, attributes, strand, phase), genome))
    assert [(gene.phase, gene.has_start, gene.has_stop) for gene in sequence.genes] == [expected]


def test_a_gene_finder_may_find_nothing(files):
    (sequence,) = read_annotated_genes(*files(written("gff3") + row("pseudogene", 0, 90, "ID=p")))
    assert sequence.pseudogenes == [(0, 90)]
    assert PredictedGenes(files("##gff-version 3\n")[1]).pop("chr", sequence.letters) == []
    found = PredictedGenes(files(written("snap"))[1]).pop("chr", sequence.letters)
    assert [gene.segments for gene in found] == [gene.segments for gene in sequence.genes]


def test_a_partial_cds_keeps_its_end_in_a_file_that_includes_stop_codons(parents):
    partial = GENES[4].rows("CDS", "ID=partial", stop=False)
    assert of_class(parents(gff3(GENES[0]) + partial), "coding")[-1] == GENES[4].cds[:-3]


def test_what_is_left_of_a_cds_after_the_origin_lies_at_the_start(parents):
    genome = random_dna(1000)
    rows = row("CDS", 900, 1030, "ID=a", phase=0) + row("CDS", 980, 1200, "ID=b", "-", 0)
    records = parents(rows, {"chr circular=true": genome})
    assert [(record["locus"], record["sequence"]) for record in records[:2]] == [
        ("chr:901-1030(+)", genome[900:] + genome[:30]),
        ("chr:31-200(-)", revcomp(genome[30:200])),
    ]


def test_a_row_inside_another_of_its_cds_makes_no_utr(shell, files):
    rows = row("CDS", 500, 1050, "ID=a", phase=0) + row("CDS", 600, 700, "ID=a", phase=0)
    written_files = files(rows, {"chr circular=true": random_dna(1000)})
    records = parse_fasta(shell("gtf-to-parents -o - --classes coding,utr3,intron", *written_files))
    assert [record["locus"] for record in records] == ["chr:501-1050(+)"]
