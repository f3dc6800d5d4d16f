"""BED, bedGraph and GFF3, for genome browsers and bedtools."""

import math
from array import array
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.core.errors import InputError
from cdsift.formats.genes import escape_name
from cdsift.formats.inputs import PathLike, read_lines, wrong_kind
from cdsift.formats.table_writer import choice_cells, format_rows, number_cells

_STRANDS = (".", "+", "-")


def format_bed(
    names: list[str], starts: Ints, ends: Ints, ids: list[str], scores: Floats, strands: Ints
) -> bytes:
    """The score is taken for log odds, and written as 1,000 times the probability."""
    probabilities = np.exp(-np.logaddexp(0, -scores))
    places = number_cells(np.stack((starts, ends), axis=1))
    return format_rows(
        [names, places, ids, number_cells(1000 * probabilities), choice_cells(strands, _STRANDS)]
    )


def format_bedgraph(names: list[str], starts: Ints, ends: Ints, scores: Floats) -> bytes:
    return format_rows([names, number_cells(np.stack((starts, ends), axis=1)), number_cells(scores, 2)])


def format_gff3(
    names: list[str], starts: Ints, ends: Ints, ids: list[str], scores: Floats, strands: Ints
) -> bytes:
    """GFF3 requires a phase of a CDS, so these regions get a vaguer type."""
    escaped = {name: escape_name(name) for name in set(names)}
    return format_rows(
        [
            [f"{escaped[name]}\tcdsift\tbiological_region" for name in names],
            number_cells(np.stack((starts + 1, ends), axis=1)),
            number_cells(scores, 2),
            choice_cells(strands, _STRANDS),
            [f".\tID={name}" for name in ids],
        ]
    )


@dataclass(frozen=True)
class Track:
    """The rows of a BED or bedGraph file."""

    spans: dict[str, Floats]
    """For each sequence, rows of start, end and score. The score is NaN where the file has none."""
    is_bedgraph: bool


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _span_fields(line: str) -> list[str] | None:
    """Return the fields of a row that has a sequence, a start and an end, or None for any other line."""
    # Any run of blanks may part the fields, but single tabs let a field hold spaces.
    for fields in (line.rstrip("\n").split("\t"), line.split()):
        if len(fields) >= 3 and fields[1].strip().isdecimal() and fields[2].strip().isdecimal():
            return fields
    return None


def _is_header(line: str) -> bool:
    """Whether the line is blank, a comment, or for a genome browser. A sequence too may be named `track`."""
    first_word = "".join(line.split(maxsplit=1)[:1])
    if first_word in ("track", "browser"):
        return _span_fields(line) is None and not _is_gene_row(line)
    return not first_word or first_word.startswith("#")


def _is_gene_row(line: str) -> bool:
    fields = line.split("\t")
    return (
        len(fields) >= 8
        and fields[3].isdecimal()
        and fields[4].isdecimal()
        and fields[6] in ("+", "-", ".", "?")
    )


def holds_genes(path: PathLike) -> bool:
    """Return whether a file is GFF3 or GTF, going by its version line or its first row."""
    for line in read_lines(path, errors="replace"):
        if line.startswith("##gff"):
            return True
        if not _is_header(line):
            return _is_gene_row(line)
    return False


def feature_types(path: PathLike) -> set[str]:
    """Return the types, such as gene and CDS, of the rows of a GFF3 or GTF file."""
    lines = read_lines(path, errors="replace")
    return {line.split("\t")[2] for line in lines if _is_gene_row(line) and not _is_header(line)}


def _thick_blocks(fields: list[str], start: float) -> list[tuple[float, float]] | None:
    """The coding parts of a BED12 row: its blocks, where they are thick. None for any other row."""
    if len(fields) < 12:
        return None
    thick_start = _number(fields[6])
    thick_end = _number(fields[7])
    sizes = [_number(size) for size in fields[10].strip(" ,").split(",")]
    offsets = [_number(offset) for offset in fields[11].strip(" ,").split(",")]
    if not len(sizes) == len(offsets) == _number(fields[9]):
        return None
    if not all(map(math.isfinite, (thick_start, thick_end, *sizes, *offsets))):
        return None
    blocks = [
        (max(start + offset, thick_start), min(start + offset + size, thick_end))
        for offset, size in zip(offsets, sizes, strict=True)
    ]
    return [block for block in blocks if 0 <= block[0] < block[1]]


def read_track(path: PathLike) -> Track:
    """Read BED or bedGraph. A file is bedGraph if every row has four columns and a number in the last.

    Raises InputError for a line that is neither.
    """
    spans: dict[str, array[float]] = defaultdict(lambda: array("d"))
    is_bedgraph = True
    for number, line in enumerate(read_lines(path), 1):
        if _is_header(line):
            continue
        fields = _span_fields(line)
        if fields is None:
            raise InputError(wrong_kind("BED, bedGraph, GFF3 or GTF", line.encode()), path, number)
        start = float(fields[1].strip())
        end = float(fields[2].strip())
        if start > end:
            raise InputError(f"the start {fields[1]} is past the end {fields[2]}", path, number)
        # The score is bedGraph's fourth column, and BED's fifth.
        score = _number(fields[:5][-1]) if len(fields) > 3 else math.nan
        is_bedgraph &= len(fields) == 4 and not math.isnan(score)
        blocks = _thick_blocks(fields, start)
        for block in [(start, end)] if blocks is None else blocks:
            spans[fields[0].strip()].extend((*block, score))
    by_sequence = {name: np.reshape(values, (-1, 3)) for name, values in spans.items()}
    return Track(by_sequence, is_bedgraph and bool(spans))
