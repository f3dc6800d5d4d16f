"""BED, bedGraph and GFF3, for genome browsers and bedtools."""

import math
from array import array
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import InputError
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


def _has_span(fields: list[str]) -> bool:
    return len(fields) >= 3 and fields[1].strip().isdecimal() and fields[2].strip().isdecimal()


def _thick_blocks(fields: list[str], start: float) -> list[tuple[float, float]] | None:
    """The coding parts of a BED12 row: its blocks, where they are thick. None for any other row."""
    if len(fields) < 12:
        return None
    first, last, count = _number(fields[6]), _number(fields[7]), _number(fields[9])
    sizes, offsets = ([_number(one) for one in text.strip(" ,").split(",")] for text in fields[10:12])
    if not len(sizes) == len(offsets) == count or not math.isfinite(first + last + sum(sizes + offsets)):
        return None
    blocks = [
        (max(start + at, first), min(start + at + size, last))
        for at, size in zip(offsets, sizes, strict=True)
    ]
    return [block for block in blocks if 0 <= block[0] < block[1]]


def read_track(path: PathLike) -> Track:
    """BED or bedGraph. A file is bedGraph if every row has four columns and a number in the last."""
    spans: dict[str, array[float]] = defaultdict(lambda: array("d"))
    is_bedgraph = True
    for number, line in enumerate(read_lines(path), 1):
        words = line.split()
        if not words or words[0].startswith("#") or words[0] in ("track", "browser"):
            continue
        # Any run of blanks may part the fields, but single tabs let a field hold spaces.
        fields = tabbed if _has_span(tabbed := line.rstrip("\n").split("\t")) else words
        if not _has_span(fields):
            raise InputError(wrong_kind("BED or bedGraph", line.encode()), path, number)
        start, end = float(fields[1].strip()), float(fields[2].strip())
        if start > end:
            raise InputError(f"the start {fields[1]} is past the end {fields[2]}", path, number)
        score = _number(fields[min(len(fields) - 1, 4)]) if len(fields) > 3 else math.nan
        is_bedgraph &= len(fields) == 4 and not math.isnan(score)
        blocks = _thick_blocks(fields, start)
        for block in [(start, end)] if blocks is None else blocks:
            spans[fields[0].strip()].extend((*block, score))
    return Track(
        {name: np.reshape(values, (-1, 3)) for name, values in spans.items()}, is_bedgraph and bool(spans)
    )
