"""Introns and untranslated exons."""

from itertools import groupby, pairwise

from cdsift.datasets.coding_segments import GeneGroups
from cdsift.datasets.intervals import Coverage, Span, unwrapped
from cdsift.datasets.reading_frames import CodingSequence
from cdsift.datasets.segments import Segment
from cdsift.formats.labelled import INTRON, UTR3, UTR5

# No intron takes up this much of a sequence: a transcript with such a gap has a UTR across the origin.
_LONGEST_INTRON_SHARE = 0.9


def introns_and_utrs(coding: list[CodingSequence], groups: GeneGroups, length: int) -> list[Segment]:
    """Return those of every CDS on a sequence of this length. A trans-spliced gene has none."""
    segments = []
    for _, of_transcript in groupby(coding, key=lambda cds: id(cds.transcript)):
        siblings = list(of_transcript)
        for cds in siblings:
            if spans := cds.spans(length):
                exons = Coverage(spans + _exons(cds, spans, siblings, length))
                segments += _parts(exons, spans, cds.rows[0].strand, groups.of(cds.gene), length)
    return segments


def _exons(cds: CodingSequence, spans: list[Span], siblings: list[CodingSequence], length: int) -> list[Span]:
    """Return the exon rows of a CDS, without those of other genes that have its transcript's id."""
    first = spans[0][0]
    last = spans[-1][1]
    exons = [row[:2] for row in cds.transcript.exons if row.strand == cds.rows[0].strand]
    if last > length or any(end > length for _, end in exons):
        return []  # around the origin, positions do not tell which side of the CDS an exon is on
    left = 0
    right = length
    for other in siblings:
        if other.gene == cds.gene:
            continue
        other_first = min(other.rows).start
        other_last = max(other.rows).end
        if other_last <= first:
            left = max(left, _border(exons, other_last, first))
        elif last <= other_first:
            right = min(right, _border(exons, last, other_first))
    return [(max(start, left), min(end, right)) for start, end in exons]


def _border(exons: list[Span], start: int, end: int) -> int:
    """Return where one gene gives way to the next, between two CDS: in the widest gap between exons."""
    gap_start, gap_end = max(
        Coverage(exons).gaps(start, end), key=lambda gap: gap[1] - gap[0], default=(start, end)
    )
    return (gap_start + gap_end) // 2


def _parts(exons: Coverage, coding: list[Span], strand: int, group: str, length: int) -> list[Segment]:
    if (
        exons.starts[0] == 0
        and exons.ends[-1] == length
        and length - len(exons) > _LONGEST_INTRON_SHARE * length
    ):
        exons = Coverage(coding)
    first = coding[0][0]
    last = coding[-1][1]
    introns = [(end, start) for (_, end), (start, _) in pairwise(exons)]
    parts = [Segment(INTRON, start, end, strand, group) for start, end in unwrapped(introns, length)]
    for start, end in exons:
        if start < first:
            parts.append(Segment(UTR5 if strand > 0 else UTR3, start, min(end, first), strand, group))
        if end > last:
            parts.append(Segment(UTR3 if strand > 0 else UTR5, max(start, last), end, strand, group))
    return parts


def merge_overlapping(segments: list[Segment]) -> list[Segment]:
    """Return one segment for each run of overlapping ones from the same gene."""
    merged: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: (segment.group, segment.strand, segment.start)):
        last = merged[-1] if merged else None
        if (
            last
            and last.group == segment.group
            and last.strand == segment.strand
            and segment.start <= last.end
        ):
            last.end = max(last.end, segment.end)
        else:
            merged.append(segment)
    return merged
