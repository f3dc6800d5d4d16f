"""A labelled stretch of a genome."""

from dataclasses import dataclass

from cdsift.core import dna


def cut(sequence: memoryview, start: int, end: int, strand: int) -> bytes | memoryview:
    """Return the letters of a span in reading order. Past the sequence's end, it goes on from the start."""
    letters: bytes | memoryview = sequence[start:end]
    if end > len(sequence):
        letters = b"".join((letters, sequence[max(start - len(sequence), 0) : end - len(sequence)]))
    return dna.reverse_complement(bytes(letters)) if strand < 0 else letters


@dataclass(slots=True)
class Segment:
    """A span of one class on one strand: zero-based and half-open."""

    class_name: str
    start: int
    end: int
    """Past the sequence's length for a segment across the origin."""
    strand: int
    """1 or -1."""
    group: str
    """Its gene or block. Cross-validation keeps a group in one fold."""
    phase: int | None = None
    """Bases before the first whole codon, where the frame is known to be right."""

    def __len__(self) -> int:
        return self.end - self.start

    def letters(self, sequence: memoryview) -> bytes | memoryview:
        """Return its letters in reading order, cut from those of its sequence."""
        return cut(sequence, self.start, self.end, self.strand)

    def narrowed(self, start: int, end: int) -> "Segment":
        """Return the part from `start` to `end`, with the phase that it has there."""
        skipped = start - self.start if self.strand > 0 else self.end - end
        phase = None if self.phase is None else (self.phase - skipped) % 3
        return Segment(self.class_name, start, end, self.strand, self.group, phase)
