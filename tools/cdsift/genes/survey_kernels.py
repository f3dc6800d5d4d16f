"""The compiled loops of the survey."""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, Matrix, OutMatrix, Vector, kernel
from cdsift.genes.layout_kernels import BLOCK, TRIPLET_KINDS

ACCOUNTS = 8
"""How many accounts of a sequence are tried at once. They fill one vector register."""


@kernel
def score_accounts(
    triplets: Vector[np.uint8],
    strand_starts: Vector[np.int64],
    strand_ends: Vector[np.int64],
    pair_odds: Cube[np.float32],
    block_levels: Vector[np.uint8],
    closing_odds: Matrix[np.float32],
    opening_cost: float,
    totals: OutMatrix[np.float32],
) -> None:
    """Give each strand, by each account, the total score of the best coding stretches in its three frames."""
    cost = np.float32(opening_cost)
    inside = np.empty((3, ACCOUNTS), np.float32)
    outside = np.empty((3, ACCOUNTS), np.float32)
    for strand in range(len(strand_starts)):
        inside[:] = 0  # a gene may be under way where the sequence begins
        outside[:] = 0
        for first in range(strand_starts[strand], strand_ends[strand] + 3, 3):
            level = block_levels[np.uint64(first // BLOCK)]
            for frame in range(3):
                triplet = triplets[np.uint64(first + frame)]
                pair = np.uint64(triplets[np.uint64(first + frame - 3)] * TRIPLET_KINDS + triplet)
                for account in range(len(totals[0])):
                    before = inside[frame, account]
                    closed = max(outside[frame, account], before + closing_odds[triplet, account])
                    outside[frame, account] = closed
                    inside[frame, account] = max(before + pair_odds[level, pair, account], closed - cost)
        for account in range(ACCOUNTS):
            totals[strand, account] = outside[0, account] + outside[1, account] + outside[2, account]


@kernel
def count_tetramers(
    triplets: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    counts: OutMatrix[np.int32],
) -> None:
    """Count each span's words of four known bases."""
    for span in range(len(starts)):
        own = counts[span]
        for position in range(starts[span], ends[span]):
            left = triplets[np.uint64(position)]
            right = triplets[np.uint64(position + 1)]
            own[np.uint64((left << 2 | right & 3) & 255)] += (left | right) < UNKNOWN_CODON
