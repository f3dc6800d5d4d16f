import numpy as np
import pandas as pd
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from cdsift.core.dna import Sequences
from cdsift.core.errors import InputError


@pytest.mark.parametrize(
    "items",
    [
        ["acgu", None],
        [b"AC GT", b""],
        [Seq("ACGT"), Seq("")],
        {"a": SeqRecord(Seq("ACGT")), "b": SeqRecord(None)},
        pd.Series(["ACGT", np.nan], index=[7, 3]),
        pd.Series(["ACGT", pd.NA], dtype="string"),
        np.array(["ACGT", ""]),
    ],
)
def test_what_python_users_hold_is_taken(items):
    assert Sequences.of(items).texts() == ["ACGT", ""]


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        ("ACGT", "single sequence"),
        (Seq("ACGT"), "single sequence"),
        (SeqRecord(Seq("ACGT")), "single sequence"),
        (pd.DataFrame({"dna": ["ACGT"]}), "whole table"),
        (["ACGT", 7], "sequence 2 is of type int"),
        (["ACGT", "MEEP"], r"protein sequence \(in sequence 2\)"),
    ],
)
def test_anything_else_is_refused(items, cause):
    with pytest.raises(InputError, match=cause):
        Sequences.of(items)
