"""A labelled stretch of a genome."""

from dataclasses import dataclass

from cdsift.core import dna


@dataclass(slots=True)
class Segment:
    class_name: str
    start: int
    end: int
    """Past the sequence's length for a segment across the origin."""
    strand: int
    group: str
    phase: int | None = None
    """Bases before the first whole codon, where the frame is known to be right."""

    def __len__(self) -> int:
        return self.end - self.start

    def letters(self, sequence: memoryview) -> bytes | memoryview:
        """In reading order."""
        letters: bytes | memoryview = sequence[self.start : self.end]
        if self.end > len(sequence):
            letters = b"".join((letters, sequence[: self.end - len(sequence)]))
        return dna.reverse_complement(bytes(letters)) if self.strand < 0 else letters

    def narrowed(self, start: int, end: int) -> "Segment":
        skipped = start - self.start if self.strand > 0 else self.end - end
        phase = None if self.phase is None else (self.phase - skipped) % 3
        return Segment(self.class_name, start, end, self.strand, self.group, phase)
