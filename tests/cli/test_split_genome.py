"""`cdsift split --genome`. tests/platforms/test_nextflow.py compares the scan of its chunks with that of the whole."""

from cdsift.formats.sequences import read_genome_batches
from cdsift.genes.blocks import BLOCK_BASES, blocks_of
from tests.builders import fasta, parse_fasta


def test_the_chunks_are_the_blocks_of_a_scan(shell):
    sequences = {"one_short": "N" * (BLOCK_BASES - 1), "last_base": "A", "empty": "", "next": "acGT"}
    shell("cdsift split --genome -o chunks", shell.write("in.fa", fasta(sequences)))
    chunks = [parse_fasta(path.read_text()) for path in sorted(shell.folder.glob("chunks/*.fa"))]
    expected = [["one_short", "last_base"], ["empty", "next"]]
    assert [[record["id"] for record in chunk] for chunk in chunks] == expected
    assert [block.ids for block in blocks_of(read_genome_batches(shell.folder / "in.fa"))] == expected


def test_a_name_in_two_chunks_is_an_error(shell):
    shell.write("in.fa", fasta({"chr1": "N" * BLOCK_BASES, "chr1 again": "ACGT"}))
    assert "duplicate sequence name 'chr1'" in shell.fails("cdsift split in.fa --genome -o chunks")


def test_the_size_cannot_be_chosen(shell):
    shell.write("in.fa", fasta(["ACGT"]))
    assert "drop --bases" in shell.fails("cdsift split in.fa --genome --bases 9 -o chunks", code=2)
