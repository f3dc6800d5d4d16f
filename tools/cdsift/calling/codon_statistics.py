"""Count and sum, in one pass over each sequence, all that the networks' inputs are made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling import statistics_kernels
from cdsift.calling.frames import FRAMES, REVERSE_CODON
from cdsift.calling.statistics_kernels import LAGS, PAIR_ODDS, SUMS
from cdsift.calling.tables import Tables
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import CODONS


def needs_flipping(sequences: Sequences) -> Mask:
    """Return whether each sequence's reverse complement comes first in alphabetical order.

    A sequence is read from that canonical strand, so that it scores the same whichever strand is given.
    """
    is_flipped = np.empty(len(sequences), bool)
    statistics_kernels.compare_strands(sequences.letters, sequences.starts, sequences.ends, is_flipped)
    return is_flipped


@dataclass(frozen=True)
class CodonStatistics:
    """A row for each sequence. Frames are those of its canonical strand; see `flip_frames`."""

    lengths: Ints
    is_flipped: Mask
    gc_shares: Floats
    triplets: Ints
    """How many runs of three known bases it has, at any offset."""
    counts: Ints
    """By offsets by codons."""
    sums: Ints
    """By the kinds of sum, such as PAIR_ODDS, by frames."""
    same_bases: Ints
    """By lags: how many bases equal the one that far on."""

    @classmethod
    def of(cls, sequences: Sequences, is_flipped: Mask, tables: Tables) -> "CodonStatistics":
        """Measure sequences, each from its reverse strand where `is_flipped` says so."""
        rows = len(sequences)
        found = cls(
            lengths=sequences.lengths,
            is_flipped=is_flipped,
            gc_shares=np.zeros(rows),
            triplets=np.zeros(rows, np.int64),
            counts=np.zeros((rows, 3, len(CODONS)), np.int32),
            sums=np.zeros((rows, SUMS, FRAMES), np.int64),
            same_bases=np.zeros((rows, LAGS), np.int32),
        )
        statistics_kernels.count_and_sum(
            sequences.letters,
            sequences.starts,
            found.lengths,
            is_flipped,
            tables.gc_bin_of_percent,
            tables.pair_odds_by_strand,
            tables.links_by_strand,
            tables.motifs_by_strand,
            np.array((tables.class_of_codon, tables.class_of_codon[REVERSE_CODON])),
            tables.amino_acid_of_codon,
            found.gc_shares,
            found.triplets,
            found.counts,
            found.sums,
            found.same_bases,
        )
        return found

    @cached_property
    def likeliest_frames(self) -> Ints:
        """Each sequence's frame with the best pair odds."""
        return self.sums[:, PAIR_ODDS].argmax(axis=1)

    def flip_frames(self, frames: Ints) -> Ints:
        """Convert a frame of each sequence from its canonical strand to the strand given, or back."""
        on_other_strand = np.where(frames < 3, 3, 0) + (self.lengths - frames) % 3
        return np.where(self.is_flipped, on_other_strand, frames)
