"""Reduce the isoforms on one sequence to segments that hold each coding base once."""

from collections import defaultdict
from operator import attrgetter

from cdsift.datasets.segments import Segment


class GeneGroups:
    """Genes that share coding sequence in one frame are relatives, whatever the annotation calls them."""

    def __init__(self) -> None:
        self._merged_into: dict[str, str] = {}

    def of(self, gene: str) -> str:
        """Return the name of a gene's group: that of its alphabetically first gene."""
        while gene in self._merged_into:
            gene = self._merged_into[gene]
        return gene

    def unite(self, first: str, second: str) -> None:
        """Put two genes and their relatives in one group."""
        kept, merged = sorted((self.of(first), self.of(second)))
        if kept != merged:
            self._merged_into[merged] = kept


def coding_segments(exons: list[Segment], length: int, groups: GeneGroups) -> list[Segment]:
    """Return the coding segments of a sequence, from the exons of all its transcripts, which are changed."""
    if len(exons) < 2:  # as on most contigs of a metagenome
        return exons
    segments = each_base_once(_merge_isoforms(exons, groups), length)
    for segment in segments:
        segment.group = groups.of(segment.group)
    return in_reading_order(segments)


def _frame(segment: Segment) -> int | None:
    """Return the position of a segment's codons on the sequence, modulo 3."""
    if segment.phase is None:
        return None
    if segment.strand > 0:
        return (segment.start + segment.phase) % 3
    return (segment.end - segment.phase) % 3


def _merge_isoforms(segments: list[Segment], groups: GeneGroups) -> list[Segment]:
    merged: list[Segment] = []
    latest: dict[tuple[int, int | None], Segment] = {}
    for segment in sorted(segments, key=attrgetter("start", "end", "group")):
        strand_and_frame = (segment.strand, _frame(segment))
        last = latest.get(strand_and_frame)
        if last is None or last.end <= segment.start:
            latest[strand_and_frame] = segment
            merged.append(segment)
            continue
        if last.group != segment.group:
            groups.unite(last.group, segment.group)
        if segment.end > last.end:
            last.end = segment.end
            if last.strand < 0:
                last.phase = segment.phase
    return merged


def _precedence(segment: Segment) -> tuple[int, bool, int, int, str]:
    return segment.start, segment.phase is None, -segment.end, segment.strand, segment.group


def each_base_once(segments: list[Segment], length: int) -> list[Segment]:
    """Return the segments by position. Where they overlap, the one that starts first keeps the bases."""
    covered = max((segment.end - length for segment in segments), default=0)  # by one across the origin
    kept = []
    for segment in sorted(segments, key=_precedence):
        if segment.end <= covered:
            continue
        rest = segment if segment.start >= covered else segment.narrowed(covered, segment.end)
        covered = segment.end
        if rest.start >= length:  # all that is left of it lies after the origin
            rest.start -= length
            rest.end -= length
        kept.append(rest)
    return kept


def in_reading_order(segments: list[Segment]) -> list[Segment]:
    """Return segments that are sorted by position gene by gene, each gene from 5' to 3'."""
    genes: dict[tuple[str, int], list[Segment]] = defaultdict(list)
    for segment in segments:
        genes[segment.group, segment.strand].append(segment)
    return [segment for (_, strand), gene in genes.items() for segment in gene[::strand]]
