"""Pairs stay together, and records are kept as the file had them, wherever blocks and batches happen to end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdsift.core.errors import InputError
from cdsift.formats import fasta, fastq, records, sequences
from cdsift.formats.pairs import read_pairs

READS = st.lists(st.text("ACGTacgtNUx", min_size=1, max_size=40), min_size=1, max_size=12)


def as_text(kind, name, letters, line_end="\n"):
    if kind == "FASTQ":
        return f"@{name}\n{letters}\n+{name}\n{'@' * len(letters)}\n".replace("\n", line_end)
    lines = [f">{name}", *(letters[start : start + 15] for start in range(0, len(letters), 15)), ""]
    return line_end.join(lines)


def read(folder, texts, size):
    """Each record's id, whether it is a second mate, and its original."""
    paths = [folder / f"reads{number}" for number in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    rows = []
    with pytest.MonkeyPatch.context() as patch:
        for module, name in ((fasta, "BLOCK_BYTES"), (fastq, "BLOCK_BYTES"), (records, "BATCH_BASES")):
            patch.setattr(module, name, size)
        patch.setattr(sequences, "_HEAD_BYTES", 8)
        for batch in read_pairs(*paths, on_format=lambda _: None):
            for part in batch.split(3):
                marks = [False] * len(part) if part.is_second_mate is None else part.is_second_mate.tolist()
                assert not marks[0]
                rows += zip(part.ids, marks, [text.decode() for text in part.originals], strict=True)
    return rows


@given(
    READS,
    st.sampled_from(["FASTA", "FASTQ"]),
    st.sampled_from(["\n", "\r\n"]),
    st.integers(5, 300),
    st.data(),
)
def test_interleaved_pairs_among_single_reads(tmp_path_factory, reads, kind, line_end, size, data):
    expected = []
    for number, letters in enumerate(reads):
        for suffix in data.draw(st.sampled_from([("/1", "/2"), ("/1",), ("/2",), ("",)])):
            name = f"r{number}{suffix}"
            is_second = bool(expected) and suffix == "/2" and expected[-1][0] == f"r{number}/1"
            expected.append((name, is_second, as_text(kind, f"{name} note", letters, line_end)))
    text = "".join(original for _, _, original in expected)
    assert read(tmp_path_factory.mktemp("pairs"), [text], size) == expected


@given(READS, st.sampled_from(["FASTA", "FASTQ"]), st.booleans(), st.integers(5, 300))
def test_two_files_whose_batches_end_at_different_reads(tmp_path_factory, reads, kind, is_numbered, size):
    files = [
        [
            as_text(kind, f"r{row}" + f"/{mate}" * is_numbered, letters * mate)
            for row, letters in enumerate(reads)
        ]
        for mate in (1, 2)
    ]
    expected = [
        (f"r{row}/{mate}", mate == 2, files[mate - 1][row]) for row in range(len(reads)) for mate in (1, 2)
    ]
    texts = ["".join(own).removesuffix("\n") for own in files]
    assert read(tmp_path_factory.mktemp("pairs"), texts, size) == expected


@pytest.mark.parametrize(
    ("firsts", "seconds", "cause"),
    [
        ("a b c", "a b", "end after 2 reads"),
        ("a b", "a b c", "more mates than the 2"),
        ("a b c", "a c b", "read 2 is 'b' in the first file, and 'c'"),
        ("a/1 b/1", "a/1 b/1", "the same mate"),
    ],
)
def test_files_that_are_not_mates_are_refused(tmp_path, firsts, seconds, cause):
    texts = ["".join(as_text("FASTQ", name, "ACGT") for name in names.split()) for names in (firsts, seconds)]
    with pytest.raises(InputError, match=cause):
        read(tmp_path, texts, 1000)


@pytest.mark.parametrize(("stem", "is_pair"), [("SRR12.7", True), ("MSTRG.7", False), ("SRR12", False)])
def test_an_archive_s_mates_are_a_pair_but_isoforms_and_single_reads_are_not(tmp_path, stem, is_pair):
    text = "".join(as_text("FASTQ", f"{stem}.{number}", "ACGT") for number in (1, 2))
    assert [is_second for _, is_second, _ in read(tmp_path, [text], 1000)] == [False, is_pair]
