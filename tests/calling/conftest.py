import re

import pytest
from Bio.Seq import Seq

import cdsift
from tests.builders import EXAMPLE


@pytest.fixture(scope="session")
def parents():
    return cdsift.parents(EXAMPLE / "yeast.fa.gz", EXAMPLE / "yeast.gff3.gz")


@pytest.fixture(scope="session")
def genes(parents):
    """Whole yeast CDS."""
    whole = [
        text
        for label, text in zip(parents.labels, parents.sequences, strict=True)
        if label.class_name == "coding" and len(text) % 3 == 0
    ]
    return [text for text in whole if re.fullmatch(r"M[^*]{150,}\*", str(Seq(text).translate()))][:60]
