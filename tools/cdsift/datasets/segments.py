"""A labelled stretch of a genome."""

from dataclasses import dataclass

import numpy as np

from cdsift import dna
from cdsift.arrays import Bytes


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

    def letters(self, sequence: Bytes) -> Bytes:
        """In reading order."""
        letters = sequence[self.start : self.end]
        if self.end > len(sequence):
            letters = np.concatenate((letters, sequence[: self.end - len(sequence)]))
        if self.strand < 0:
            return np.frombuffer(dna.reverse_complement(letters.tobytes()), np.uint8)
        return letters

    def narrowed(self, start: int, end: int) -> "Segment":
        skipped = start - self.start if self.strand > 0 else self.end - end
        phase = None if self.phase is None else (self.phase - skipped) % 3
        return Segment(self.class_name, start, end, self.strand, self.group, phase)
