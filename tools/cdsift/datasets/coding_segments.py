"""Reduce the isoforms on one sequence to segments that hold each coding base once."""

from collections import defaultdict
from operator import attrgetter

from cdsift.datasets.segments import Segment


class GeneGroups:
    """Genes that share coding sequence in one frame are relatives, whatever the annotation calls them."""

    def __init__(self) -> None:
        self._leaders: dict[str, str] = {}

    def of(self, gene: str) -> str:
        while gene in self._leaders:
            gene = self._leaders[gene]
        return gene

    def unite(self, first: str, second: str) -> None:
        leader, other = sorted((self.of(first), self.of(second)))
        if leader != other:
            self._leaders[other] = leader


def _frame(segment: Segment) -> int:
    if segment.phase is None:
        return -1
    return (segment.start + segment.phase if segment.strand > 0 else segment.end - segment.phase) % 3


def _merge_isoforms(segments: list[Segment], groups: GeneGroups) -> list[Segment]:
    merged: list[Segment] = []
    latest: dict[tuple[int, int], Segment] = {}
    for segment in sorted(segments, key=attrgetter("start", "end", "group")):
        key = (segment.strand, _frame(segment))
        last = latest.get(key)
        if last is None or last.end <= segment.start:
            latest[key] = segment
            merged.append(latest[key])
            continue
        if last.group != segment.group:
            groups.unite(last.group, segment.group)
        if segment.end > last.end:
            last.end = segment.end
            if last.strand < 0:
                last.phase = segment.phase
    return merged


def each_base_once(segments: list[Segment], length: int) -> list[Segment]:
    """Where segments overlap, the one that starts first keeps the bases. Sorted by position."""
    covered = max((segment.end - length for segment in segments), default=0)  # by one across the origin
    kept = []
    for segment in sorted(segments, key=lambda s: (s.start, s.phase is None, -s.end, s.strand, s.group)):
        if segment.end > covered:
            kept.append(segment if segment.start >= covered else segment.narrowed(covered, segment.end))
            covered = segment.end
    return kept


def in_reading_order(segments: list[Segment]) -> list[Segment]:
    """Segments that are sorted by position, gene by gene, each gene from 5' to 3'."""
    genes: dict[tuple[str, int], list[Segment]] = defaultdict(list)
    for segment in segments:
        genes[segment.group, segment.strand].append(segment)
    return [segment for (_, strand), gene in genes.items() for segment in gene[::strand]]


def coding_segments(chains: list[list[Segment]], length: int, groups: GeneGroups) -> list[Segment]:
    """`chains` has each transcript's segments, which are changed in place."""
    segments = each_base_once(_merge_isoforms([s for chain in chains for s in chain], groups), length)
    for segment in segments:
        segment.group = groups.of(segment.group)
    return in_reading_order(segments)
