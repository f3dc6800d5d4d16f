"""Count and sum all that the networks' inputs are made from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.calling import statistics_kernels
from cdsift.calling.constants import PEPTIDE_TABLES
from cdsift.calling.frames import FRAMES
from cdsift.calling.statistics_kernels import LAGS
from cdsift.calling.tables import PEPTIDE_STEP, Tables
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
    """A row for each sequence. Frames are those of its canonical strand; see `frames.flip_frames`."""

    sequences: Sequences
    is_flipped: Mask
    tables: Tables
    gc_shares: Floats
    triplets: Ints
    """How many runs of three known bases it has, at any offset."""
    counts: Ints
    """By offsets by codons."""
    pair_odds: Ints
    """By frames: the sum of the tables' `by_gc`."""
    same_bases: Ints
    """By lags: how many bases equal the one that far on."""

    @classmethod
    def of(cls, sequences: Sequences, is_flipped: Mask, tables: Tables) -> "CodonStatistics":
        """Measure sequences, each from its reverse strand where `is_flipped` says so."""
        rows = len(sequences)
        found = cls(
            sequences,
            is_flipped,
            tables,
            gc_shares=np.empty(rows),
            triplets=np.empty(rows, np.int64),
            counts=np.zeros((rows, 3, len(CODONS)), np.int32),
            pair_odds=np.empty((rows, FRAMES), np.int64),
            same_bases=np.empty((rows, LAGS), np.int32),
        )
        statistics_kernels.count_codons(
            sequences.letters,
            sequences.starts,
            sequences.lengths,
            is_flipped,
            tables.gc_bin_of_percent,
            tables.pair_odds_by_strand,
            found.gc_shares,
            found.triplets,
            found.counts,
            found.pair_odds,
            found.same_bases,
        )
        return found

    @cached_property
    def likeliest_frames(self) -> Ints:
        """Each sequence's frame with the best pair odds."""
        return self.pair_odds.argmax(axis=1)

    def peptide_odds(self, rows: Ints) -> Floats:
        """Return how like a protein each frame's translation is, in nats: by `rows` by peptide tables by frames."""
        tables = self.tables
        some = self.sequences[rows]
        sums = np.empty((PEPTIDE_TABLES, len(rows), FRAMES), np.int64)
        for table, words in enumerate(tables.constants.peptides):
            statistics_kernels.sum_peptide_odds(
                some.letters,
                some.starts,
                some.lengths,
                self.is_flipped[rows],
                tables.peptide_classes[table],
                len(words.classes),
                words.length,
                tables.peptides[table],
                sums[table],
            )
        return sums.transpose(1, 0, 2) * (PEPTIDE_STEP / tables.steps_per_nat)

    def changes_from_repeat(self, rows: Ints) -> Floats:
        """Return the share of each of `rows` that breaks the tandem repeat which fits it best."""
        repeats = self.tables.constants.repeats
        some = self.sequences[rows]
        shares = np.empty(len(rows))
        statistics_kernels.compare_with_tandem_repeats(
            some.letters, some.starts, some.lengths, repeats.fewest_copies, repeats.longest_unit, shares
        )
        return shares
