"""Introns and untranslated exons."""

from itertools import pairwise

from cdsift.datasets.intervals import Coverage
from cdsift.datasets.segments import Segment
from cdsift.formats.annotations import Transcript
from cdsift.formats.labelled import INTRON, UTR3, UTR5


def noncoding_parts(transcript: Transcript, group: str, length: int) -> list[Segment]:
    """Those of one coding transcript. One that is trans-spliced or crosses the origin has none."""
    coding = transcript.cds + transcript.stop_codons
    parts = coding + transcript.exons
    strand = coding[0].strand
    if any(part.strand != strand or part.end > length for part in parts):
        return []
    exons = Coverage(part[:2] for part in parts)
    if exons.starts[0] == 0 and exons.ends[-1] == length and len(exons) < 0.1 * length:
        return []
    first, last = min(part.start for part in coding), max(part.end for part in coding)
    left, right = (UTR5, UTR3)[::strand]
    return [
        *(Segment(INTRON, a[1], b[0], strand, group) for a, b in pairwise(exons)),
        *(Segment(left, start, min(end, first), strand, group) for start, end in exons if start < first),
        *(Segment(right, max(start, last), end, strand, group) for start, end in exons if end > last),
    ]


def merge_overlapping(segments: list[Segment]) -> list[Segment]:
    """One segment for each run of overlapping ones from the same gene."""
    merged: list[Segment] = []
    for segment in sorted(segments, key=lambda s: (s.group, s.strand, s.start)):
        last = merged[-1] if merged else None
        if (
            last
            and (last.group, last.strand) == (segment.group, segment.strand)
            and segment.start <= last.end
        ):
            last.end = max(last.end, segment.end)
        else:
            merged.append(segment)
    return merged
