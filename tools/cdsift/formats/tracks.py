"""BED, bedGraph and GFF3, for genome browsers and bedtools."""

import math
from array import array
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np

from cdsift.arrays import Floats, Ints
from cdsift.errors import InputError
from cdsift.formats.inputs import PathLike, read_lines, wrong_kind
from cdsift.formats.table_writer import choice_cells, format_rows, number_cells

GFF3_HEADER = b"##gff-version 3\n"
_STRANDS = (".", "+", "-")


def format_bed(
    names: list[str], starts: Ints, ends: Ints, ids: list[str], probabilities: Floats, strands: Ints
) -> bytes:
    """BED's score runs from 0 to 1000."""
    places = number_cells(np.stack((starts, ends), axis=1))
    return format_rows(
        [names, places, ids, number_cells(1000 * probabilities), choice_cells(strands, _STRANDS)]
    )


def format_bedgraph(names: list[str], starts: Ints, ends: Ints, scores: Floats) -> bytes:
    return format_rows([names, number_cells(np.stack((starts, ends), axis=1)), number_cells(scores, 2)])


def format_gff3(
    names: list[str], starts: Ints, ends: Ints, ids: list[str], scores: Floats, strands: Ints, phases: Ints
) -> bytes:
    """GFF3 requires a phase of a CDS, so a region with none gets a vaguer type."""
    escaped = {name: quote(name, safe=".:^*$@!+_?-|") for name in set(names)}
    return format_rows(
        [
            [f"{escaped[name]}\tcdsift" for name in names],
            choice_cells((phases < 0).astype(np.int64), ("CDS", "biological_region")),
            number_cells(np.stack((starts + 1, ends), axis=1)),
            number_cells(scores, 2),
            choice_cells(strands, _STRANDS),
            choice_cells(phases, ("0", "1", "2", ".")),
            [f"ID={name}" for name in ids],
        ]
    )


@dataclass(frozen=True)
class Track:
    spans: dict[str, Floats]
    """For each sequence, rows of start, end and score."""
    is_bedgraph: bool


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def read_track(path: PathLike) -> Track:
    """BED or bedGraph. A file is bedGraph if every row has four columns and a number in the last."""
    spans: dict[str, array[float]] = defaultdict(lambda: array("d"))
    is_bedgraph = True
    for number, line in enumerate(read_lines(path), 1):
        fields = line.rstrip("\n").split("\t") if "\t" in line else line.split()
        if not line.strip() or fields[0].startswith("#") or line.split()[0] in ("track", "browser"):
            continue
        if len(fields) < 3 or not (fields[1].strip().isdecimal() and fields[2].strip().isdecimal()):
            raise InputError(wrong_kind("BED or bedGraph", line.encode()), path, number)
        start, end = float(fields[1].strip()), float(fields[2].strip())
        if start > end:
            raise InputError(f"the start {fields[1]} is past the end {fields[2]}", path, number)
        score = _number(fields[min(len(fields) - 1, 4)]) if len(fields) > 3 else math.nan
        is_bedgraph &= len(fields) == 4 and not math.isnan(score)
        spans[fields[0]].extend((start, end, score))
    return Track(
        {name: np.reshape(values, (-1, 3)) for name, values in spans.items()}, is_bedgraph and bool(spans)
    )
