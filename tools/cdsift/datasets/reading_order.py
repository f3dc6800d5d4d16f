"""Sort a transcript's CDS rows into proteins, and each protein's rows into the order in which they are read."""

from collections import defaultdict
from itertools import pairwise

from cdsift.formats.annotation_links import Row, Transcript

# GTF cannot say that a sequence is circular, but no intron takes up this much of one.
_LONGEST_INTRON_SHARE = 0.9


def rows_by_protein(transcript: Transcript) -> list[list[Row]]:
    """Return the CDS rows of each protein that the attributes tell apart, with its stop codon's rows."""
    proteins = _group_by_protein(transcript.cds)
    for rows in proteins if transcript.stop_codons else ():
        stops = transcript.stop_codons
        if len(proteins) > 1:
            stops = [stop for stop in stops if _is_stop_of(stop, rows)]
        outside = [stop for stop in stops if not any(row.holds(stop) for row in rows)]
        rows += [stop._replace(phase=-1) for stop in outside]
    return [_without_repeats(rows) for rows in proteins]


def _without_repeats(rows: list[Row]) -> list[Row]:
    if len({row.start for row in rows}) == len(rows):
        return rows
    return list({(row.start, row.end, row.strand): row for row in rows}.values())


def _group_by_protein(cds: list[Row]) -> list[list[Row]]:
    if all(row.attributes is cds[0].attributes for row in cds):
        return [list(cds)]
    names = [row.attributes.protein for row in cds]
    if not all(names) or len(set(names)) == 1:
        names = [row.attributes.id for row in cds]
        # Rows that share an ID are one protein. Where every row has its own, they are one protein too.
        if len(set(names)) in (1, len(cds)):
            return [list(cds)]
    proteins = defaultdict(list)
    for name, row in zip(names, cds, strict=True):
        proteins[name].append(row)
    return list(proteins.values())


def _is_stop_of(stop: Row, cds: list[Row]) -> bool:
    if stop.attributes.protein:
        return stop.attributes.protein == cds[0].attributes.protein
    if stop.strand > 0:
        return stop.start == max(row.end for row in cds)
    return stop.end == min(row.start for row in cds)


def stated_order(rows: list[Row]) -> list[Row] | None:
    """Return the rows in the order that the annotation gives them, or None if it leaves that to their positions."""
    if rows[0].attributes.qualifiers.part_number:
        by_number = {row.attributes.qualifiers.part_number: row for row in rows}
        if len(by_number) == len(rows) and 0 not in by_number:
            return [by_number[number] for number in sorted(by_number)]
    if rows[0].attributes.qualifiers.is_trans_spliced:
        return rows  # providers list the parts as they are read
    return None


def along_strand(rows: list[Row]) -> list[Row]:
    """Return rows of one strand from 5' to 3'."""
    return sorted(rows, reverse=rows[0].strand < 0)


def across_origin(rows: list[Row]) -> list[Row]:
    """Return rows of one strand from 5' to 3', taking the widest gap between them to be outside the gene."""
    rows = sorted(rows)
    gaps = [right.start - left.end for left, right in pairwise(rows)]
    first = gaps.index(max(gaps)) + 1
    rows = rows[first:] + rows[:first]
    return rows if rows[0].strand > 0 else rows[::-1]


def has_gap_too_wide_for_an_intron(rows: list[Row], length: int) -> bool:
    """Return whether two neighbouring rows have most of the sequence between them."""
    gaps = (right.start - left.end for left, right in pairwise(sorted(rows)))
    return max(gaps) > _LONGEST_INTRON_SHARE * length
