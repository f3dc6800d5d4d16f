import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cdsift.core.errors import InputError
from cdsift.formats.table_reader import read_table
from cdsift.formats.table_writer import (
    first_word_cells,
    format_rows,
    format_table,
    number_cells,
    optional_cells,
    text_cells,
)
from tests.builders import fasta, random_dna


@given(
    arrays(float, (3, 2), elements=st.floats(-1e17, 1e17) | st.floats(-2, 2) | st.just(np.nan)),
    st.integers(0, 7),
)
def test_numbers_are_written_as_python_would_round_them(values, decimals):
    for line, expected in zip(
        format_rows([number_cells(values, decimals)]).decode().splitlines(), values, strict=True
    ):
        for cell, value in zip(line.split("\t"), expected, strict=True):
            if np.isnan(value):
                assert cell == "NA"
            else:
                assert abs(float(cell) - value) <= 0.5001 * 10.0**-decimals + 1e-15 * abs(value)
                assert cell == f"{float(cell):.{decimals}f}" or abs(value) > 1e7


@given(st.lists(st.text("a=+-@'\"\t\n;,é", min_size=1).filter(lambda text: text == text.strip()), max_size=5))
def test_any_text_is_read_back_and_never_starts_a_formula(tmp_path_factory, texts):
    path = tmp_path_factory.mktemp("table") / "table.tsv"
    path.write_bytes(format_table({"id": text_cells(texts), "n": ["1"] * len(texts)}))
    assert read_table(path).text["id"] == texts
    with path.open(newline="", encoding="utf-8") as file:
        assert not any(cells[0].startswith(tuple("=+-@")) for cells in csv.reader(file, "excel-tab"))


def test_a_name_that_spells_no_value_is_told_from_no_value(tmp_path):
    names = ["NA", None, "None", "'NA", "NAT", ""]
    (tmp_path / "table").write_bytes(
        format_table({"id": text_cells(["NA", "'NA"] * 3), "x": optional_cells(names)})
    )
    table = read_table(tmp_path / "table")
    assert table.optional("x") == ["NA", "", "None", "'NA", "NAT", ""]
    assert table.require("id") == ["NA", "'NA"] * 3


def test_a_species_class_and_group_named_na_reach_the_model_and_the_report(shell):
    records = {
        f"r{n} class={'NA' if n % 2 else 'coding'} species=NA group={n or 'NA'}": random_dna(100, n)
        for n in range(40)
    }
    shell("profile-eami --profile ami --max-lag 2 -o profiles.tsv", shell.write("in.fa", fasta(records)))
    shell("svm-train profiles.tsv -o model.json --scores cv.tsv")
    assert json.loads(shell.read("model.json"))["trained_on"]["classes"] == ["coding", "NA"]
    assert read_table(shell.folder / "cv.tsv").optional("group")[0] == "NA"
    shell("roc-report cv.tsv -o .")
    assert read_table(shell.folder / "metrics.tsv").optional("tested_on") == ["NA"]


def test_a_title_above_the_header_is_named(tmp_path):
    (tmp_path / "table").write_text("My scores,,\nid,label,score\na,1,0.5\n")
    with pytest.raises(InputError, match="3 cells, but the header has 1; if line 1 is a title"):
        read_table(tmp_path / "table")


@given(st.lists(st.text("abc/1", min_size=1) | st.text("ab=@'\" \t\n\x0b\0\xa0é"), max_size=5))
def test_the_quick_way_to_write_ids_agrees_with_the_general_one(headers):
    if (cells := first_word_cells(headers)) is not None:
        assert format_rows([cells]) == format_rows([text_cells([header.split()[0] for header in headers])])


def test_the_names_of_reads_take_the_quick_way():
    cells = first_word_cells(["A00:1:HX:1101:2-3 1:N:0:AC+GT", "SRR1.10\té", "r"])
    assert format_rows([cells]) == b"A00:1:HX:1101:2-3\nSRR1.10\nr\n"
