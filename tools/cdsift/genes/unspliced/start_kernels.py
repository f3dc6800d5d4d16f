"""Compiled loops over the words around a start codon, and over the genes around it."""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, OutMatrix, OutVector, Vector, kernel
from cdsift.genes.unspliced.frame_kernels import squash

TRIPLET_OFFSETS = np.arange(-45, 28, 3)
PENTAMER_OFFSETS = np.arange(-36, -4)
PENTAMERS_A_BAND = 4
"""A ribosome binding site or a promoter may lie a few bases further either way, so near offsets share their words."""
PAIRING_OFFSETS = np.arange(-21, -7)
"""Where eight bases that pair with the ribosome may begin."""
PAIRING_LEVELS = 16
FIRST_PAIRING_COLUMN = len(TRIPLET_OFFSETS) + len(PENTAMER_OFFSETS)
START_WORDS = FIRST_PAIRING_COLUMN + len(PAIRING_OFFSETS) + 1
_FIRST_PAIRING_WORD = 64 * len(TRIPLET_OFFSETS) + 1024 * len(PENTAMER_OFFSETS) // PENTAMERS_A_BAND
_FIRST_BEST_PAIRING_WORD = _FIRST_PAIRING_WORD + PAIRING_LEVELS * len(PAIRING_OFFSETS)
NO_WORD = _FIRST_BEST_PAIRING_WORD + PAIRING_LEVELS * len(PAIRING_OFFSETS)
"""The last index. It stands for any word with an unknown base."""
NEIGHBOUR_MEASURES = 17

_FAR = 2000
_STRAND_REACH = 4


@kernel
def list_start_words(
    triplets: Vector[np.uint8],
    starts: Vector[np.int64],
    pairings: Vector[np.uint8],
    words: OutMatrix[np.uint16],
) -> None:
    """Write the index of each of the START_WORDS words around each start. Each offset or band has its own indices.

    They are triplets, pentamers, the level of `pairings` at each offset, and the best such level with its offset.
    """
    for row in range(len(starts)):
        for column in range(len(TRIPLET_OFFSETS)):
            triplet = triplets[np.uint64(starts[row] + TRIPLET_OFFSETS[column])]
            words[row, column] = 64 * column + triplet if triplet < UNKNOWN_CODON else NO_WORD
        for index in range(len(PENTAMER_OFFSETS)):
            position = starts[row] + PENTAMER_OFFSETS[index]
            left = triplets[np.uint64(position)]
            right = triplets[np.uint64(position + 2)]
            word = 64 * len(TRIPLET_OFFSETS) + 1024 * (index // PENTAMERS_A_BAND) + (left << 4 | right & 15)
            words[row, len(TRIPLET_OFFSETS) + index] = word if (left | right) < UNKNOWN_CODON else NO_WORD
        best = 0
        for index in range(len(PAIRING_OFFSETS)):
            position = starts[row] + PAIRING_OFFSETS[index]
            left = triplets[np.uint64(position)]
            middle = triplets[np.uint64(position + 3)]
            right = triplets[np.uint64(position + 5)]
            is_known = (left | middle | right) < UNKNOWN_CODON
            level = pairings[np.uint16(left << 10 | middle << 4 | right & 15)] if is_known else 0
            word = level * len(PAIRING_OFFSETS) + index
            words[row, FIRST_PAIRING_COLUMN + index] = _FIRST_PAIRING_WORD + word if is_known else NO_WORD
            best = max(best, word)
        words[row, START_WORDS - 1] = _FIRST_BEST_PAIRING_WORD + best


@kernel
def sum_weights(words: Matrix[np.uint16], weights: Matrix[np.float32], out: OutMatrix[np.float32]) -> None:
    """Add up the rows of `weights` that each start's words name."""
    for row in range(len(words)):
        for first in range(0, weights.shape[1], 4):  # four sums at once stay in registers
            a = b = c = d = np.float32(0)
            for column in range(words.shape[1]):
                word = words[row, column]
                a += weights[word, np.uint64(first)]
                b += weights[word, np.uint64(first + 1)]
                c += weights[word, np.uint64(first + 2)]
                d += weights[word, np.uint64(first + 3)]
            out[row, first : first + 4] = (a, b, c, d)


@kernel
def count_words(
    words: Matrix[np.uint16],
    tables: Vector[np.int64],
    shares: Matrix[np.float32],
    counts: OutCube[np.float32],
) -> None:
    """Add each start's two `shares`, of being true and of being false, to its words in its table."""
    for row in range(len(words)):
        own = counts[tables[row]]
        true = shares[row, 0]
        false = shares[row, 1]
        for column in range(words.shape[1] if true + false else 0):
            own[words[row, column], 0] += true
            own[words[row, column], 1] += false


@kernel
def sum_odds(
    words: Matrix[np.uint16],
    tables: Vector[np.int64],
    odds: Matrix[np.float32],
    part_ends: Vector[np.int64],
    out: OutMatrix[np.float32],
) -> None:
    """Add up each start's words' odds in its table, apart for each run of columns that `part_ends` marks."""
    for row in range(len(words)):
        own = odds[tables[row]]
        first = 0
        for part in range(len(part_ends)):
            total = np.float32(0)
            for column in range(first, part_ends[part]):
                total += own[words[row, np.uint64(column)]]
            out[row, part] = total
            first = part_ends[part]


@kernel
def choose_apart(
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    size: int,
    longest_overlap: int,
    is_kept: OutVector[np.bool_],
) -> None:
    """Keep each span in turn, unless those kept before it cover too much of it on either strand."""
    is_covered = np.zeros(size // 2, np.uint8)
    for row in range(len(starts)):
        is_forward = starts[row] < size // 2
        left = starts[row] if is_forward else size - ends[row]
        own = is_covered[left : left + ends[row] - starts[row]]
        is_kept[row] = own.sum() <= min(2 * longest_overlap, len(own) // 3)
        if is_kept[row]:
            own[:] = 1


@kernel
def describe_neighbours(
    firsts: Vector[np.int64],
    starts: Vector[np.int64],
    frame_ends: Vector[np.int64],
    frame_strands: Vector[np.int64],
    strand_genes: Vector[np.int64],
    genes: Matrix[np.int64],
    gene_scores: Vector[np.float32],
    column: int,
    out: OutMatrix[np.float32],
) -> None:
    """Write NEIGHBOUR_MEASURES of how each start's gene would lie among the others, from `column` on.

    A row of `genes` has a start, an end, and the gene's frame, or -1 if it lies on the opposite strand.
    They are sorted, and those beside strand i are rows `strand_genes[i]` to `strand_genes[i + 1]`.
    """
    gene_starts = genes[:, 0].copy()
    for frame in range(len(frame_ends)):
        end = frame_ends[frame]
        low = strand_genes[frame_strands[frame]]
        high = strand_genes[frame_strands[frame] + 1]
        here = low + np.searchsorted(gene_starts[low:high], starts[firsts[frame]])
        after = here
        while after < high and (genes[after, 1] <= end or genes[after, 2] == frame):
            after += 1
        same_strand = 0.0
        for gene in range(max(here - _STRAND_REACH, low), min(after + _STRAND_REACH, high)):
            if genes[gene, 2] != frame:
                same_strand += 1 if genes[gene, 2] >= 0 else -1

        for start in range(firsts[frame], firsts[frame + 1]):
            position = starts[start]
            before = -1
            overlaps = (0.0, 0.0)
            rival = 0.0
            for gene in range(max(here - 2, low), min(after + 1, high)):
                if genes[gene, 2] == frame:
                    continue
                if genes[gene, 0] < position and (before < 0 or genes[gene, 1] > genes[before, 1]):
                    before = gene
                overlap = max(min(genes[gene, 1], end) - max(genes[gene, 0], position), 0)
                is_same = genes[gene, 2] >= 0
                overlaps = (overlaps[0] + overlap * is_same, overlaps[1] + overlap * (not is_same))
                rival += overlap * gene_scores[gene]

            row = out[start, column : column + NEIGHBOUR_MEASURES]
            row[:] = 0
            for side, gene in enumerate((before, after if after < high else -1)):
                if gene >= 0:
                    distance = genes[gene, 0] - end if side else position - genes[gene, 1]
                    is_same = genes[gene, 2] >= 0
                    row[6 * side + is_same] = 1
                    row[6 * side + 2] = squash(max(min(distance, _FAR), -_FAR))
                    row[6 * side + 3] = max(min(distance, 30), -30)
                    row[6 * side + 4] = is_same and distance in (-4, -1)  # the stop and the start share bases
                    row[6 * side + 5] = gene_scores[gene]
            row[12] = squash(overlaps[0])
            row[13] = squash(overlaps[1])
            row[14] = (overlaps[0] + overlaps[1]) / (end - position)
            row[15] = rival / (end - position)
            row[16] = same_strand
