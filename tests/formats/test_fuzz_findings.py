"""Inputs that a fuzzer found, each of which once ended in a traceback."""

import pytest

from cdsift.core.errors import InputError
from cdsift.formats.table_reader import read_table
from cdsift.formats.tracks import read_track


@pytest.mark.parametrize("content", ["\x0b", "\xa0\n", '"",""\n'])
def test_a_table_of_blank_cells_is_empty(tmp_path, content):
    (tmp_path / "table").write_text(content)
    with pytest.raises(InputError, match="the table is empty"):
        read_table(tmp_path / "table")


def test_any_blank_may_pad_a_coordinate(tmp_path):
    (tmp_path / "track").write_text("c\t\x1c0\t10 \t1.5\n")
    assert read_track(tmp_path / "track").spans["c"].tolist() == [[0, 10, 1.5]]
