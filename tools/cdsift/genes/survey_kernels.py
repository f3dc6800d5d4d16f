"""The compiled loops of the survey."""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, OutMatrix, Vector, kernel
from cdsift.genes.layout_kernels import BLOCK, TRIPLET_KINDS

WITHIN_LIKELY, WITHIN_SURE, AT_END, BEFORE_GENE, IN_KNOWN_WORD, OPENING, PLACES = range(7)
"""Where a codon is counted: with coding DNA on both sides, at two levels of certainty; with it only upstream; there,
but with another frame's just beyond; in a word of a mitochondrial protein; and where a sure stretch begins."""
WORD_BITS = 25
SIEVE_SIZE = 262_139
"""A prime, by whose remainder a word is looked up."""

_BEYOND = 24


@kernel
def count_coding_codons(
    triplets: Vector[np.uint8],
    strand_starts: Vector[np.int64],
    strand_ends: Vector[np.int64],
    strand_pieces: Vector[np.int64],
    pair_scores: Matrix[np.int8],
    block_levels: Vector[np.uint8],
    amino_acids: Vector[np.uint8],
    is_known_word: Vector[np.uint8],
    word_score: int,
    likely: int,
    sure: int,
    ceiling: int,
    counts: OutCube[np.int32],
) -> None:
    """Count each piece's triplets by PLACES, whether or not they are stop codons.

    The evidence on either side of a codon is a running score in its frame, held between zero and `ceiling`.
    """
    longest = (strand_ends - strand_starts).max()
    scores = np.empty(longest, np.int8)
    is_in_word = np.empty(longest, np.uint8)
    downstream = np.empty(longest + _BEYOND + 3, np.uint8)
    for strand in range(len(strand_starts)):
        first = strand_starts[strand]
        size = strand_ends[strand] - first
        own = triplets[first - 3 :]
        # These trios rotate, so that the first of each is always that of the frame in hand.
        words = (np.uint32(0), np.uint32(0), np.uint32(0))
        were_known = (np.uint8(0), np.uint8(0), np.uint8(0))
        for index in range(size):
            triplet = own[index + 3]
            word = np.uint32((words[0] << 5 | amino_acids[triplet]) & (1 << WORD_BITS) - 1)
            words = (words[1], words[2], word)
            is_known = is_known_word[word % np.uint32(SIEVE_SIZE)]
            is_in_word[index] = is_known & were_known[0]  # one word alone is mostly chance
            were_known = (were_known[1], were_known[2], is_known)
            level = block_levels[np.uint64(first + index) // np.uint64(BLOCK)]
            pair = np.uint64(own[index] * TRIPLET_KINDS + triplet)
            scores[index] = pair_scores[level, pair] + word_score * is_in_word[index]

        downstream[size:] = 0
        running = (0, 0, 0)
        for step in range(size):
            index = np.uint64(size - 1 - step)
            downstream[index] = running[0]
            running = (running[1], running[2], min(max(running[0] + scores[index], 0), ceiling))

        out = counts[strand_pieces[strand]]
        running = (0, 0, 0)
        was_sure = (False, False, False)
        for index in range(size):
            upstream = running[0]
            is_sure = was_sure[0] and upstream >= likely
            if upstream >= likely:
                triplet = own[index + 3]
                weaker = min(upstream, np.int64(downstream[index]))
                out[WITHIN_LIKELY, triplet] += weaker >= likely
                out[WITHIN_SURE, triplet] += weaker >= sure
                out[IN_KNOWN_WORD, triplet] += is_in_word[index]
                if upstream >= sure and not is_sure:
                    out[OPENING, triplet] += 1
                    is_sure = True
                if upstream >= sure and weaker < likely:
                    beyond = index + _BEYOND
                    out[AT_END, triplet] += 1
                    out[BEFORE_GENE, triplet] += max(downstream[beyond + 1], downstream[beyond + 2]) >= sure
            was_sure = (was_sure[1], was_sure[2], is_sure)
            running = (running[1], running[2], min(max(upstream + scores[index], 0), ceiling))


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
