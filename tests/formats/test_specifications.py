"""Rare corners of GFF3, GTF, BED, BAM and FASTQ."""

import pysam
import pytest

from cdsift.core.errors import InputError
from cdsift.formats.annotations import Annotation
from cdsift.formats.sequences import read_records
from cdsift.formats.tracks import read_track
from tests.builders import random_dna, row


def annotation_of(folder, *rows):
    (folder / "annotation").write_text("".join(rows))
    return Annotation(folder / "annotation").pop("chr")


def test_a_gff3_type_may_be_an_accession_number(tmp_path):
    named, numbered = (
        annotation_of(tmp_path, row(cds, 0, 90, "ID=a"), row(pseudogene, 100, 200, "ID=b"))
        for cds, pseudogene in (("CDS", "pseudogene"), ("SO:0000316", "SO:0000336"))
    )
    assert named == numbered
    assert len(named.transcripts) == len(named.pseudogenes) == 1


def test_a_landmark_of_any_type_may_be_circular(tmp_path):
    rows = row("plasmid", 0, 500, "ID=chr;Is_circular=true"), row("CDS", 450, 540, "ID=a")
    assert annotation_of(tmp_path, *rows).is_circular


def test_a_comment_after_gtf_attributes_says_nothing(tmp_path):
    found = annotation_of(
        tmp_path, row("CDS", 0, 90, 'gene_id "g#1"; transcript_id "t"; # once pseudogene 7')
    )
    assert [(one.gene, one.is_pseudogene) for one in found.transcripts] == [("g#1", False)]


@pytest.mark.parametrize(
    ("line", "spans"),
    [
        ("c 10\t\t20  a \t7", [[10, 20, 7]]),
        ("c\t10\t20\ttwo words\t7", [[10, 20, 7]]),
        ("c\t100\t400\tmRNA\t7\t+\t120\t350\t0\t3\t10,50,100,\t0,15,200,", [[120, 165, 7], [300, 350, 7]]),
        ("c\t100\t400\tlncRNA\t7\t+\t400\t400\t0\t1\t300\t0", []),
        ("c\t10\t20\ta\t7\t+\tsix\tcolumns\tof\ta\tuser's\town", [[10, 20, 7]]),
    ],
)
def test_bed_rows(tmp_path, line, spans):
    (tmp_path / "bed").write_text(line + "\n")
    assert [span for own in read_track(tmp_path / "bed").spans.values() for span in own.tolist()] == spans


def test_a_bam_file_that_ends_between_blocks_is_refused(tmp_path):
    with pysam.AlignmentFile(tmp_path / "whole.bam", "wb", header={"HD": {"VN": "1.6"}}) as file:
        for number in range(2000):
            read = pysam.AlignedSegment()
            read.query_name, read.flag, read.query_sequence = f"r{number}", 4, random_dna(100, number)
            file.write(read)
    content, end = (tmp_path / "whole.bam").read_bytes(), 0
    for _ in range(2):  # the header's block, and one of reads
        end += int.from_bytes(content[end + 16 : end + 18], "little") + 1
    (tmp_path / "cut.bam").write_bytes(content[:end])
    assert sum(map(len, read_records(tmp_path / "whole.bam"))) == 2000
    with pytest.raises(InputError, match="truncated"):
        list(read_records(tmp_path / "cut.bam"))


def test_fastq_with_carriage_returns_alone_is_refused(tmp_path):
    (tmp_path / "reads").write_bytes(b"@a\rACGT\r+\rIIII\r@b\rACGT\r+\rIIII\r")
    with pytest.raises(InputError, match="carriage returns"):
        list(read_records(tmp_path / "reads"))
