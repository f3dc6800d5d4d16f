"""A damaged file is refused, and never read as a shorter or different one."""

import bz2
import gzip
import lzma
from unittest.mock import patch

import pysam
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from cdsift.core.errors import InputError
from cdsift.formats import fastq, sequences
from cdsift.formats.inputs import read_document, read_lines
from tests.builders import TEST_DATA, fasta, random_dna


def read(path):
    batches = list(sequences.read_records(path))
    return [(header, letters.tobytes().decode()) for records in batches for header, letters in records]


def zstd(content, folder):
    with xopen(folder / "made.zst", "wb", threads=0) as file:
        file.write(content)
    return (folder / "made.zst").read_bytes()


def bgzip(content, folder):
    with pysam.BGZFile(str(folder / "made"), "wb") as file:
        file.write(content)
    return (folder / "made").read_bytes()


def first_blocks(content, count):
    end = 0
    for _ in range(count):
        end += int.from_bytes(content[end + 16 : end + 18], "little") + 1
    return content[:end]


CODECS = {
    "gzip": lambda content, folder: gzip.compress(content),
    "bzip2": lambda content, folder: bz2.compress(content),
    "xz": lambda content, folder: lzma.compress(content),
    "zstd": zstd,
    "bgzip": bgzip,
}


@pytest.mark.parametrize("codec", CODECS)
def test_joined_streams_are_read_whole_and_anything_else_is_refused(tmp_path, codec):
    first, second = (
        CODECS[codec](text, tmp_path) for text in (b">a\n" + b"ACGT" * 50_000 + b"\n", b">b\nTT\n")
    )
    path = tmp_path / "in.dat"
    path.write_bytes(first + second)
    assert read(path) == [("a", "ACGT" * 50_000), ("b", "TT")]
    for damaged in (first + b">c\nGG\n", first + b"x", first + b"text\n" + second, first + second[:-3]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="the compressed file is"):
            read(path)


def test_padding_between_xz_streams_and_gzip_after_bgzip_are_sound(tmp_path):
    path = tmp_path / "in.dat"
    for content in (
        lzma.compress(b">a\nA\n") + bytes(8) + lzma.compress(b">b\nT\n") + bytes(4),
        bgzip(b">a\nA\n", tmp_path) + gzip.compress(b">b\nT\n"),
    ):
        path.write_bytes(content)
        assert read(path) == [("a", "A"), ("b", "T")]


@pytest.mark.parametrize("reader", [read, read_document, lambda path: list(read_lines(path))])
def test_bgzip_cut_between_blocks_is_refused_by_every_reader(tmp_path, reader):
    (tmp_path / "cut").write_bytes(first_blocks(bgzip(fasta([random_dna(200_000)]).encode(), tmp_path), 2))
    with pytest.raises(InputError, match="lacks the end-of-file block"):
        reader(tmp_path / "cut")


def test_a_piped_bam_or_annotation_cut_between_blocks_is_refused(shell):
    with pysam.AlignmentFile(shell.folder / "whole.bam", "wb", header={"HD": {"VN": "1.6"}}) as file:
        for number in range(2000):
            segment = pysam.AlignedSegment()
            segment.query_name = f"r{number}"
            segment.flag = 4
            segment.query_sequence = random_dna(100, number)
            file.write(segment)
    cut = first_blocks((shell.folder / "whole.bam").read_bytes(), 2)
    assert "lacks the end-of-file block" in shell.fails("profile-eami - -o out", input=cut)

    cut = first_blocks(bgzip((TEST_DATA / "yeast.gff3").read_bytes(), shell.folder), 1)
    command = f"gtf-to-parents {TEST_DATA / 'yeast.fa.gz'} - -o out"
    assert "lacks the end-of-file block" in shell.fails(command, input=cut)


READS = st.lists(st.text("ACGTN", min_size=1, max_size=12), min_size=2, max_size=6)


def fastq_lines(texts, quality):
    return [line for n, text in enumerate(texts) for line in (f"@r{n}", text, "+", quality * len(text))]


def read_in_blocks(folder, content, block):
    (folder / "in.fq").write_bytes(content)
    with patch.object(fastq, "BLOCK_BYTES", block), patch.object(sequences, "_HEAD_BYTES", 1):
        return read(folder / "in.fq")


@given(
    texts=st.lists(st.text("ACGTN", max_size=12), min_size=1, max_size=6),
    quality=st.sampled_from("I@+C"),
    width=st.sampled_from([3, 100]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
    block=st.integers(1, 200),
)
def test_fastq_is_read_alike_wherever_blocks_end(tmp_path_factory, texts, quality, width, ending, block):
    lines = [
        line[start : start + width]
        for line in fastq_lines(texts, quality)
        for start in range(0, len(line) or 1, width)
    ]
    found = read_in_blocks(tmp_path_factory.mktemp("fastq"), ending.join(lines).encode(), block)
    assert found == [(f"r{n}", text) for n, text in enumerate(texts)]


@given(texts=READS, quality=st.sampled_from("I@+C"), block=st.integers(1, 200), data=st.data())
def test_fastq_with_a_lost_line_is_refused(tmp_path_factory, texts, quality, block, data):
    lines = fastq_lines(texts, quality)
    del lines[data.draw(st.integers(1, len(lines) - 1))]
    with pytest.raises(InputError, match=r"in\.fq, line \d+"):
        read_in_blocks(tmp_path_factory.mktemp("fastq"), "\n".join(lines).encode() + b"\n", block)


def test_the_next_read_cannot_pass_for_lost_qualities(tmp_path):
    with pytest.raises(InputError, match=r"11 bases but 2 qualities.*line 4"):
        read_in_blocks(tmp_path, b"@a\nACGTACGTACG\n+\n@b\nACGT\n+\nIIII\n", 100)


@pytest.mark.parametrize("record", ["@name\nACGT\n+\nIIII\n", ">name\nACGT\nACGT\nACGT\n"])
def test_zeros_from_one_header_to_another_are_refused(shell, record):
    content = bytearray(record.encode() * 10)
    start = 2 * len(record) + 2
    content[start : start + 3 * len(record)] = bytes(3 * len(record))
    message = shell.fails("profile-eami -o out", shell.write("in.dat", bytes(content)))
    assert "zero bytes" in message
    assert message.endswith("(in.dat, line 9)\n")


def test_the_line_of_a_fault_is_right_after_many_sound_blocks(tmp_path):
    with pytest.raises(InputError, match=r"last read is incomplete.*line 4001\)"):
        read_in_blocks(tmp_path, b"@r\nACGT\n+\nIIII\n" * 1000 + b"@cut", 100)
