"""Small inputs, and slow obvious helpers that share no code with the product."""

import csv
import io
import random
from itertools import product
from pathlib import Path

import cdsift

EXAMPLE = Path(cdsift.__file__).parent / "resources" / "example"
TEST_DATA = Path(__file__).parent.parent / "galaxy" / "test-data"
STOPS = ("TAA", "TAG", "TGA")
SENSE_CODONS = [codon for codon in map("".join, product("ACGT", repeat=3)) if codon not in STOPS]


def random_dna(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


def open_frame(codons, seed=0):
    return "ATG" + "".join(random.Random(seed).choices(SENSE_CODONS, k=codons - 2)) + "TAA"


def revcomp(text):
    return text.translate(str.maketrans("ACGT", "TGCA"))[::-1]


def fasta(records):
    records = (
        records.items() if isinstance(records, dict) else ((f"s{n}", text) for n, text in enumerate(records))
    )
    return "".join(f">{name}\n{text}\n" for name, text in records)


def parse_fasta(text):
    """Each record as a dict of its header's words, with `id` and `sequence`."""
    records = []
    for entry in ("\n" + text).split("\n>")[1:]:
        header, _, body = entry.partition("\n")
        name, *words = header.split()
        records.append(
            {
                "id": name,
                "sequence": "".join(body.split()),
                **dict(w.split("=", 1) for w in words if "=" in w),
            }
        )
    return records


def of_class(records, name):
    return [record["sequence"] for record in records if record["class"] == name]


def parse_tsv(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def row(kind, start, end, attributes, strand="+", phase=".", sequence="chr", source="test"):
    """An annotation row, from a zero-based half-open span."""
    return f"{sequence}\t{source}\t{kind}\t{start + 1}\t{end}\t.\t{strand}\t{phase}\t{attributes}\n"
