"""Sets of positions on one sequence, as sorted spans."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

Span = tuple[int, int]


class Coverage:
    """The union of some half-open spans."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(spans):
            if self.ends and start <= self.ends[-1]:
                self.ends[-1] = max(end, self.ends[-1])
            elif start < end:
                self.starts.append(start)
                self.ends.append(end)

    def __iter__(self) -> Iterator[Span]:
        return zip(self.starts, self.ends, strict=True)

    def __len__(self) -> int:
        """Return how many positions are covered."""
        return sum(self.ends) - sum(self.starts)

    def gaps(self, start: int, end: int) -> Iterator[Span]:
        """Yield the stretches from `start` to `end` that are not covered."""
        index = bisect_right(self.ends, start)
        while index < len(self.starts) and self.starts[index] < end:
            if start < self.starts[index]:
                yield start, self.starts[index]
            start = self.ends[index]
            index += 1
        if start < end:
            yield start, end


def unwrapped(spans: Iterable[Span], length: int) -> Iterator[Span]:
    """Yield the spans, with whatever runs past the end of a circular sequence moved to its start."""
    for start, end in spans:
        if start < length:
            yield start, min(end, length)
        if end > length:
            yield max(start - length, 0), min(end - length, length)
