"""No output harms an input or a user's file, and none is left unwritten by a job that succeeds."""

import bz2
import gzip
import lzma
import os
import shutil
import subprocess

import pytest
from xopen import xopen

from tests.builders import TEST_DATA, fasta, open_frame, parse_fasta, random_dna
from tests.shared_data import ROOT

PROFILE = "profile-eami --profile ami --max-lag 2"
READS = fasta([random_dna(100, seed) for seed in range(5)])


def bash(shell, line):
    return subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=shell.folder, capture_output=True)


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "in.fa -o link.fa",
        "in.fa -o hard.fa",
        "- -o in.fa < in.fa",
        "/dev/stdin -o in.fa < in.fa",
        "in.fa -o - >> in.fa",
        "in.fa -o /dev/stdout >> in.fa",
        "- -o - < in.fa >> hard.fa",
    ],
)
def test_the_output_cannot_be_the_input(shell, arguments):
    shell.write("in.fa", READS)
    (shell.folder / "link.fa").symlink_to("in.fa")
    (shell.folder / "hard.fa").hardlink_to(shell.folder / "in.fa")
    finished = bash(shell, f"{PROFILE} {arguments}")
    assert finished.returncode == 2
    assert b"both an input and an output" in finished.stderr
    assert shell.read("in.fa") == READS


@pytest.mark.parametrize(
    "arguments", ["-o - --proteins p > p", "-o - --proteins /dev/stdout", "-o p --proteins ./p"]
)
def test_two_outputs_cannot_share_a_file(shell, arguments):
    shell.write("in.fa", READS)
    finished = bash(shell, f"coding-score in.fa {arguments}")
    assert finished.returncode == 2
    assert b"two outputs" in finished.stderr


def test_a_closed_pipe_leaves_the_other_outputs_whole(shell):
    count = 40_000  # the table must outgrow the buffers
    shell.write("in.fa", fasta([open_frame(60)] * count))
    shell("coding-score in.fa -o table.tsv --coding-fasta expected.fa")
    shell.write("kept.fa", "old")
    assert bash(shell, "coding-score in.fa -o - --coding-fasta kept.fa | head -1").returncode == 0
    assert shell.read("kept.fa") == shell.read("expected.fa")


def test_a_pipe_that_closes_before_any_write_leaves_the_other_outputs_whole(shell):
    genome = TEST_DATA / "yeast.fa.gz"
    shell("coding-scan --regions regions.bed --gff expected.gff3", genome)
    assert bash(shell, f"coding-scan {genome} --regions - --gff genes.gff3 | true").returncode == 0
    assert shell.read("genes.gff3") == shell.read("expected.gff3")


@pytest.mark.parametrize(
    ("suffix", "opener"),
    [("gz", gzip.open), ("GZ", gzip.open), ("bz2", bz2.open), ("xz", lzma.open), ("zst", xopen)],
)
def test_an_output_is_compressed_as_its_name_says(shell, suffix, opener):
    expected = shell(PROFILE, "-o", "-", shell.write("in.fa", READS))
    shell(PROFILE, "in.fa", "-o", f"out.{suffix}")
    with opener(shell.folder / f"out.{suffix}", "rt") as file:
        assert file.read() == expected


def test_a_compression_that_cannot_be_written_is_refused(shell):
    assert ".zip cannot be written" in shell.fails(
        PROFILE, shell.write("in.fa", READS), "-o", "x.zip", code=2
    )


def test_a_full_device_is_named(shell):
    shell.write("in.fa", READS)
    assert shell.fails(PROFILE, "in.fa", "-o", "/dev/full").endswith("No space left on device (/dev/full)\n")
    assert (
        b"No space left on device (standard output)" in bash(shell, f"{PROFILE} in.fa -o - >/dev/full").stderr
    )


@pytest.mark.parametrize(
    "command",
    [
        f"{PROFILE} loop -o out",
        f"{PROFILE} in.fa -o loop",
        f"{PROFILE} in.fa -o loop/out",
        "cdsift split in.fa -o loop",
    ],
)
def test_a_symlink_loop_is_named(shell, command):
    shell.write("in.fa", READS)
    (shell.folder / "loop").symlink_to("loop")
    assert "Too many levels of symbolic links (" in shell.fails(command)


def test_file_names_may_be_latin_1(shell):
    name = os.fsdecode("données".encode("latin-1"))
    shell.write(f"{name}.fa", READS)
    shell(PROFILE, f"{name}.fa", "-o", f"{name}.tsv")
    assert shell.read(f"{name}.tsv") == shell(PROFILE, "-o", "-", shell.write("in.fa", READS))
    shell("cdsift split in.fa -o", name)
    assert "No such file" in shell.fails(PROFILE, f"{name}.absent", "-o", "out")

    shell.write(f"{name}.csv", "label,score\n" + "1,2\n0,-1\n" * 5)
    shell("roc-report -o report", f"{name}.csv")
    assert "donn\ufffdes" in shell.read("report/metrics.tsv")


def test_a_second_run_clears_the_first_and_keeps_the_users_files(shell):
    shell.write("in.fa", READS)
    shell.write("notes.txt", "mine")
    shell("cdsift split in.fa -o . --bases 100")
    assert len(list(shell.folder.glob("chunk_*.fa"))) == 5
    shell("cdsift split in.fa -o . --bases 300")
    assert names_in(shell.folder) == {"in.fa", "notes.txt", "chunk_00001.fa", "chunk_00002.fa"}
    assert len(parse_fasta(shell.read("chunk_00001.fa"))) == 3


def test_a_file_that_the_user_wrote_or_changed_is_not_replaced(shell):
    shell("cdsift split -o chunks", shell.write("in.fa", READS))
    for folder in ("chunks", "."):
        shell.write(f"{folder}/chunk_00001.fa", "mine")
        assert "chunk_00001.fa would be overwritten" in shell.fails("cdsift split in.fa -o", folder, code=2)
        assert shell.read(f"{folder}/chunk_00001.fa") == "mine"


def test_a_report_and_chunks_share_a_folder_with_a_users_matrix(shell):
    shell.write("matrix.tsv", "mine")
    shell("cdsift split -o .", shell.write("in.fa", READS))
    for _ in range(2):
        shell("roc-report -o .", TEST_DATA / "cv.tsv")
    assert shell.read("matrix.tsv") == "mine"
    assert shell.read("chunk_00001.fa") == READS


def test_a_folder_of_the_first_release_is_cleared(shell):
    # What `cdsift run` 0.1.0 wrote, with the figures cut short both in their files and in the page.
    folder = shutil.copytree(
        ROOT / "tests" / "cli" / "folder-0.1.0", shell.folder / "old", copy_function=shutil.copy
    )
    shell.write("old/lags.png", "mine")
    shell.write("old/models/mine.json", "mine")
    shell("roc-report -o old", TEST_DATA / "cv.tsv")
    shell("roc-report -o new", TEST_DATA / "cv.tsv")
    assert names_in(folder) == names_in(shell.folder / "new") | {"lags.png", "models/mine.json"}


@pytest.mark.parametrize(
    "command", ["coding-score -o new/", "coding-score -o t --proteins=new/", "coding-scan --cds new/"]
)
def test_a_name_that_ends_in_a_slash_is_not_written_as_a_file(shell, command):
    assert "takes a file, not a folder" in shell.fails(command, shell.write("in.fa", ">a\nACGT\n"), code=2)
