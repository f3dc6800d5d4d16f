"""Sequence files as users have them, through every executable that reads sequences."""

import gzip

import pysam
import pytest

import cdsift
from tests.builders import TEST_DATA, fasta, parse_tsv, random_dna

TEXTS = {
    "sp|a|1": random_dna(200, 1),
    "empty": "",
    "b": random_dna(130, 2) + "NRY" + random_dna(70, 3),
    "c": "ACG",
}
CLEAN = fasta(TEXTS)
FASTQ = "".join(f"@{name} note\n{text}\n+\n{'@' * len(text)}\n" for name, text in TEXTS.items())


def bgzip(folder):
    with pysam.BGZFile(str(folder / "made"), "wb") as file:
        file.write(CLEAN.encode())
    return (folder / "made").read_bytes()


def unaligned_bam(folder):
    with pysam.AlignmentFile(folder / "made", "wb", header={"HD": {"VN": "1.6"}}) as file:
        for name, text in TEXTS.items():
            read = pysam.AlignedSegment()
            read.query_name, read.query_sequence, read.flag = name, text, 4
            file.write(read)
    return (folder / "made").read_bytes()


FORMS = {
    "gzip": gzip.compress(CLEAN.encode()),
    "bgzip": bgzip,
    "bam": unaligned_bam,
    "fastq": FASTQ,
    "fastq, gzip": gzip.compress(FASTQ.encode()),
    "fastq from windows": "\ufeff" + FASTQ.replace("\n", "\r\n") + "\r\n",
    "wrapped fastq": "".join(
        f"@{name}\n{text[:50]}\n{text[50:]}\n+\n{'I' * len(text)}\n" for name, text in TEXTS.items()
    ),
    "fastq, no final newline": FASTQ.rstrip(),
    "fasta from windows": "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
    "comments": "# exported\n\n; by a script\n" + CLEAN,
    "fastq after a comment": "# exported\n" + FASTQ,
    "ragged": "\n"
    + fasta({f"{name} a > b": f"{text[:7]}\n\n{text[7:90]}\n{text[90:]}" for name, text in TEXTS.items()}),
    "lower-case rna": fasta({name: text.lower().replace("t", "u") for name, text in TEXTS.items()}),
}
BAD = {
    "protein": (">p\nMKVLEEQ\n", ["line 2", "protein"]),
    "joined": (">a\nACGT>b\nACGT\n", ["line 2", "'>' inside"]),
    "truncated gzip": (gzip.compress(fasta([random_dna(400_000)]).encode())[:-30], ["truncated"]),
    "truncated fastq gzip": (gzip.compress((FASTQ * 500).encode())[:-30], ["truncated"]),
    "damaged gzip": (gzip.compress(CLEAN.encode())[:-8] + bytes(8), ["damaged"]),
    "truncated fastq": (FASTQ[:300], ["truncated"]),
    "fastq with no quality": (FASTQ[:150], ["truncated"]),
    "truncated bam": (
        lambda folder: gzip.compress(gzip.decompress(unaligned_bam(folder))[:-20]),
        ["truncated"],
    ),
    "html": ("<!DOCTYPE html>\n<html>404</html>", ["line 1", "HTML"]),
    "utf-16": (CLEAN.encode("utf-16"), ["UTF-16"]),
    "annotation": ("##gff-version 3\n", ["GFF"]),
    "endless header": (">" + "x" * 1_100_000, ["limit"]),
}


@pytest.fixture(params=["profile-eami", "profile-ar", "coding-score"])
def reader(request):
    return request.param


def content_of(form, shell):
    content = form(shell.folder) if callable(form) else form
    return content if isinstance(content, bytes) else content.encode()


@pytest.mark.parametrize("name", FORMS)
def test_every_form_reads_as_the_clean_file(shell, reader, name):
    content = content_of(FORMS[name], shell)
    expected = shell(reader, "-o", "-", shell.write("clean.fa", CLEAN))
    assert [row["id"] for row in parse_tsv(expected)] == list(TEXTS)
    assert shell(reader, "-o", "-", shell.write("dataset_12.dat", content)) == expected
    assert shell(reader, "-o", "-", "-", input=content) == expected


@pytest.mark.parametrize("name", BAD)
def test_bad_files_are_named(shell, reader, name):
    form, words = BAD[name]
    message = shell.fails(reader, "-o", "out.tsv", shell.write("in.dat", content_of(form, shell)))
    assert all(word in message for word in ["in.dat", *words]), message


def test_an_empty_file_gives_the_header_only(shell, reader):
    assert shell(reader, "-o", "-", shell.write("empty.fa.gz", "")).count("\n") == 1


def test_reads_with_one_id_get_a_row_each(shell, reader):
    assert len(parse_tsv(shell(reader, "-o", "-", shell.write("in.fa", CLEAN * 2)))) == 2 * len(TEXTS)


def test_threads_change_no_byte(shell, reader):
    shell.write("in.fa", fasta([random_dna(500 + n, n) for n in range(50)]) * 200)
    assert shell(reader, "in.fa", "-o", "-", "--threads", "2") == shell(reader, "in.fa", "-o", "-")


@pytest.fixture(scope="module")
def other_readers(yeast):
    """The rest of the tools that read sequences: a command, and the clean file that it reads as {}."""
    genome = TEST_DATA / "yeast.fa.gz"
    annotation, fragments = TEST_DATA / "yeast.gff3", yeast / "fragments.fa"
    return {
        "gtf-to-parents": (f"gtf-to-parents {{}} {annotation} -o -", genome),
        "fragment-sampler": ("fragment-sampler {} -o - --count 20", fragments),
        "bamm-train": ("bamm-train {} -o - --scheme gt --order 2", fragments),
        "bamm-search": ("bamm-search {} -o - --level 1", fragments),
        "frame-train": ("frame-train {} -o - --examples 4000 --epochs 1", TEST_DATA / "parents.fa.gz"),
        "coding-scan": ("coding-scan {} --regions -", genome),
    }


OTHER_READERS = (
    "gtf-to-parents",
    "fragment-sampler",
    "bamm-train",
    "bamm-search",
    "frame-train",
    "coding-scan",
)


@pytest.mark.parametrize("tool", OTHER_READERS)
def test_every_other_tool_reads_a_file_with_all_the_quirks_at_once(shell, other_readers, tool):
    command, clean = other_readers[tool]
    found = cdsift.read_sequences(clean)
    spellings = (text.lower().replace("t", "u") for text in found.sequences)
    quirky = fasta(
        {str(label): f"{text[:7]}\n\n{text[7:]}" for label, text in zip(found.labels, spellings, strict=True)}
    )
    content = gzip.compress(("\ufeff" + quirky.replace("\n", "\r\n").rstrip()).encode())
    assert shell(command.format("-"), input=content) == shell(command.format(clean))


@pytest.mark.parametrize("tool", OTHER_READERS)
def test_every_other_tool_names_a_bad_file(shell, other_readers, tool):
    for name in ("protein", "joined", "truncated gzip", "html"):
        form, words = BAD[name]
        message = shell.fails(other_readers[tool][0].format(shell.write("in.dat", form)))
        assert all(word in message for word in ["in.dat", *words]), message
    if tool != "coding-scan":
        assert "empty" in shell.fails(other_readers[tool][0].format(shell.write("in.dat", "")))


def test_split_keeps_every_record_in_order(shell):
    shell("cdsift split -o chunks --bases 200", shell.write("in.fastq", FASTQ))
    chunks = sorted((shell.folder / "chunks").glob("*.fa"))
    assert len(chunks) == 3
    assert "".join(path.read_text() for path in chunks).replace(" note", "") == CLEAN
