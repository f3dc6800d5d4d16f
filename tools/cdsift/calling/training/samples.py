"""Training sequences, with the place of every base in its codon, so that their frames are known after any change."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.training import sampling_kernels
from cdsift.calling.training.sampling_kernels import NO_CODON
from cdsift.core.arrays import Bytes, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD, GeneticCode

_LETTERS = b"ACGTN".ljust(256)


@dataclass
class Samples:
    """Sequences end to end. Those that code do so on their forward strand."""

    bases: Bytes
    """As from `dna.encode`."""
    places: Bytes
    """Of each base in its codon, or NO_CODON."""
    lengths: Ints
    is_coding: Mask
    is_synthetic: Mask
    stated_code: GeneticCode = STANDARD
    """What their user would say."""

    @classmethod
    def blank(cls, lengths: Ints, is_coding: Mask) -> "Samples":
        """Return sequences that are yet to be written."""
        size = lengths.sum()
        places = np.full(size, NO_CODON, np.uint8)
        return cls(np.zeros(size, np.uint8), places, lengths, is_coding, np.zeros(len(lengths), bool))

    @property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    def write(self, targets: Ints, spans: Sequences, first_places: Ints | int = NO_CODON) -> None:
        """Copy each span to its target in `bases`. `first_places` are those of their first bases."""
        first_places = np.broadcast_to(first_places, len(targets))
        sampling_kernels.copy_spans(
            spans.letters, spans.starts, spans.lengths, targets, first_places, self.bases, self.places
        )

    def sequences(self) -> Sequences:
        return Sequences.joined(self.bases.tobytes().translate(_LETTERS), self.lengths)

    def frames_of(self, spans: Sequences) -> Ints:
        """Return the frame in which most codons lie, for spans of `sequences`."""
        frames = np.empty(len(spans), np.int64)
        sampling_kernels.vote_on_frames(self.places, spans.starts, spans.ends, frames)
        return frames
