import pysam
import pytest

from cdsift.formats.sequences import read_records
from tests.builders import open_frame, parse_fasta, parse_tsv


def fastq(headers, text="ACGT"):
    return "".join(f"@{header}\n{text}\n+\n{'I' * len(text)}\n" for header in headers)


def ids_of(path):
    return [name for records in read_records(path) for name in records.ids]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (" 1:N:0:ACGT", " 2:N:0:ACGT"),
        ("\t1:Y:18:1", "\t2:Y:18:1"),
        ("/1", "/2"),
        (" 1", " 2"),
        (" HWI:1:2#0/1 length=4", " HWI:1:2#0/2 length=4"),
        (" 1 length=4", " 1 length=4"),
        ("", ""),
    ],
)
def test_interleaved_mates_are_numbered(tmp_path, first, second):
    (tmp_path / "in").write_text(fastq(name + mate for name in "ab" for mate in (first, second)))
    assert ids_of(tmp_path / "in") == ["a/1", "a/2", "b/1", "b/2"]


def test_a_read_that_lost_its_mate_keeps_its_own_number(tmp_path):
    (tmp_path / "in").write_text(fastq(["a 2:N:0:1", "b 1:N:0:1", "b 2:N:0:1"]))
    assert ids_of(tmp_path / "in") == ["a/2", "b/1", "b/2"]


@pytest.mark.parametrize(
    "headers", [["a 1:N:0:1", "b 1:N:0:1"], ["a 2:N:0:1", "b 2:N:0:1"], list("aabc"), list("aaaa")]
)
def test_other_ids_are_unchanged(tmp_path, headers):
    (tmp_path / "in").write_text(fastq(headers))
    assert ids_of(tmp_path / "in") == [header[0] for header in headers]


@pytest.mark.parametrize(
    ("comment", "expected"),
    [(" {}:N:0:ACGT", ["a/1", "a/2", "b/1", "b/2"]), (" {}", list("aabb")), ("", list("aabb"))],
)
def test_in_fasta_only_the_comments_of_illumina_make_mates(tmp_path, comment, expected):
    (tmp_path / "in").write_text(
        "".join(f">{name}{comment.format(mate)}\nACGT\n" for name in "ab" for mate in "12")
    )
    assert ids_of(tmp_path / "in") == expected


def test_mates_in_a_bam_file_are_numbered_by_their_flags(tmp_path):
    with pysam.AlignmentFile(tmp_path / "in", "wb", header={"HD": {"VN": "1.6"}}) as file:
        for name, flag in (("a", 141), ("single", 4), ("a", 77), ("b/1", 77)):
            read = pysam.AlignedSegment()
            read.query_name = name
            read.flag = flag
            read.query_sequence = "ACGT"
            file.write(read)
    assert ids_of(tmp_path / "in") == ["a/2", "single", "a/1", "b/1"]


def test_every_output_has_the_numbers(shell):
    gene = "ATG" + "GCTGAAGAACTGAAAGATCGTATTGCTCAGGGTGTTACCGAC" + open_frame(200)[3:]
    shell.write("in.fq", fastq(["a 1:N:0:1", "a 2:N:0:1"], gene))
    table = shell("coding-score in.fq -o - --proteins p.faa --coding-fasta c.fa")
    shell("cdsift split in.fq -o .")
    for records in (
        parse_tsv(table),
        *(parse_fasta(shell.read(name)) for name in ("p.faa", "c.fa", "chunk_00001.fa")),
    ):
        assert [record["id"] for record in records] == ["a/1", "a/2"]
