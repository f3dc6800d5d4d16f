"""Where the real genomes are. They are not part of the project, so whatever needs them can do without."""

import csv
import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CDSIFT_DATA", ROOT.parent / "shared" / "data"))


def read_tsv(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def genome_files(name):
    folder = DATA / "genomes" / name
    return folder / "genome.fa.gz", next(folder.glob("annotation.*"))


def genome_index():
    return read_tsv(DATA / "genomes" / "index.tsv")
