from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdsift.core import limits
from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError
from cdsift.formats import fasta, sequences
from cdsift.formats.labelled import Label


def read(path):
    batches = list(sequences.read_records(path))
    return [(header, letters.tobytes().decode()) for records in batches for header, letters in records]


@given(
    records=st.lists(
        st.tuples(st.text("ab> |é", max_size=8), st.text("ACGTNRacgtu", max_size=40)), max_size=6
    ),
    width=st.integers(1, 50),
    ending=st.sampled_from(["\n", "\r\n", "\r", " \n\n"]),
    final_newline=st.booleans(),
    block=st.integers(1, 30),
)
def test_fasta_is_read_alike_wherever_blocks_end(
    tmp_path_factory, records, width, ending, final_newline, block
):
    lines = [
        line
        for name, text in records
        for line in (f">x{name}", *(text[i : i + width] for i in range(0, len(text), width)))
    ]
    path = tmp_path_factory.mktemp("fasta") / "in.fa"
    path.write_bytes((ending.join(lines) + ending * final_newline).encode())
    with patch.object(fasta, "BLOCK_BYTES", block), patch.object(sequences, "_HEAD_BYTES", 4):
        found = [(header.rstrip(), text) for header, text in read(path)]
    assert found == [(f"x{name}".rstrip(), text.upper().replace("U", "T")) for name, text in records]


def test_the_line_of_a_bad_letter_is_right_in_a_later_block(tmp_path):
    (tmp_path / "in.fa").write_text("\n>a\n" + "ACGT\n" * 30_000 + "AC7T\n")
    with patch.object(fasta, "BLOCK_BYTES", 1000), pytest.raises(InputError, match=r"'7' is not.*line 30003"):
        read(tmp_path / "in.fa")


def test_a_record_past_the_limit_is_refused(tmp_path, monkeypatch):
    (tmp_path / "in.fa").write_text(">big\n" + "A" * 200_000)
    monkeypatch.setattr(limits, "MAX_RECORD_BASES", 100_000)
    monkeypatch.setattr(fasta, "BLOCK_BYTES", 1000)
    with pytest.raises(InputError, match="big is longer than the limit"):
        read(tmp_path / "in.fa")


@given(st.text(min_size=1, alphabet=st.characters(codec="utf-8")))
def test_any_species_name_survives_a_header(name):
    label = Label("id", "coding", species=name, group=name)
    assert Label.parse(str(label)) == label
    assert len(str(label).splitlines()) == 1


def cased(sequences):
    return [letters.tobytes().decode() for letters in sequences.with_case()]


def test_soft_masking_is_kept_on_request(shell):
    shell.write("in.fa", ">a\nACgu\nnT\n>b\nttA\n>c\nG\n")
    batches = list(sequences.read_genome_batches(shell.folder / "in.fa", keep_case=True))
    assert [text for batch in batches for text in batch.sequences.texts()] == ["ACGTNT", "TTA", "G"]
    assert batches[0].sequences.is_lower.nonzero()[0].tolist() == [2, 3, 4, 6, 7]
    shell("cdsift split in.fa -o .")
    assert shell.read("chunk_00001.fa") == ">a\nACgtnT\n>b\nttA\n>c\nG\n"

    given = Sequences.of(["ACgtnT", "ttA", "G"], keep_case=True)
    assert cased(given[1:].trimmed()) == ["ttA", "G"]
    assert cased(given[::-1].packed().reverse_complement()) == ["C", "Taa", "AnacGT"]
    assert Sequences.of(["acgt"]).is_lower is None


def test_blocks_are_joined_into_batches_with_their_case(tmp_path, monkeypatch):
    texts = ["ACgt" * (n % 7) + "a" * 300 * (n == 40) for n in range(90)]
    (tmp_path / "in.fa").write_text("".join(f">r{n}\n{text}\n" for n, text in enumerate(texts)))
    monkeypatch.setattr(sequences, "_HEAD_BYTES", 4)
    monkeypatch.setattr(fasta, "BLOCK_BYTES", 30)
    monkeypatch.setattr("cdsift.formats.records.BATCH_BASES", 200)
    batches = list(sequences.read_genome_batches(tmp_path / "in.fa", keep_case=True))
    assert 5 < len(batches) < 15
    assert [name for batch in batches for name in batch.ids] == [f"r{n}" for n in range(90)]
    assert [one.tobytes().decode() for batch in batches for one in batch.sequences.with_case()] == texts


@pytest.mark.parametrize("repeated", [0, 31, 62, 89])
def test_a_name_from_any_earlier_batch_is_a_duplicate(tmp_path, monkeypatch, repeated):
    (tmp_path / "in.fa").write_text("".join(f">r{n}\nACGT\n" for n in [*range(90), repeated]))
    monkeypatch.setattr(sequences, "_HEAD_BYTES", 4)
    monkeypatch.setattr(fasta, "BLOCK_BYTES", 20)
    monkeypatch.setattr("cdsift.formats.records.BATCH_BASES", 30)
    with pytest.raises(InputError, match=f"duplicate sequence name 'r{repeated}'"):
        list(sequences.read_genome_batches(tmp_path / "in.fa"))
