"""The compiled loops of the survey."""

import numpy as np

from cdsift.core.genetic_code import BACTERIAL, UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, OutMatrix, OutVector, Vector, inlined, kernel
from cdsift.genes.codon_tables import triplet_mask
from cdsift.genes.layout_kernels import BLOCK, TRIPLET_KINDS

# Where a codon is counted. A stretch is likely or sure to code, by the running score of its frame.
WITHIN_LIKELY = 0
WITHIN_SURE = 1
"""These two count only the best frame, as a gene's other frames often look a little like genes too."""
AT_END = 2
BEFORE_GENE = 3
"""At the end of a stretch, with one in another frame just beyond."""
COUPLED = 4
"""At the end of a stretch, and overlapping the start codon of another, as in an operon."""
IN_KNOWN_WORD = 5
"""In a word of a mitochondrial protein."""
OPENING = 6
"""Where a stretch becomes sure."""
AT_START = 7
"""A start codon with a sure stretch after it and none before."""
AFTER_BINDING_SITE = 8
"""The same, after a ribosome binding site."""
PLACES = 9
WORD_BITS = 25
SIEVE_SIZE = 262_139
"""A prime, by whose remainder a word is looked up."""

_REACH = 60
"""Frames are compared over this many bases to either side. It must be less than the padding between pieces."""
_BEYOND = 24
_IS_START = triplet_mask(BACTERIAL.starts)
_GOOD_PAIRING = 6
_SIMPLE_REPEAT = 10


@inlined
def _follows_binding_site(triplets: Vector[np.uint8], start: int, pairings: Vector[np.uint8]) -> bool:
    for position in range(start - 17, start - 10):
        left, middle, right = triplets[position], triplets[position + 3], triplets[position + 5]
        if pairings[np.uint16(left << 10 | middle << 4 | right & 15)] >= _GOOD_PAIRING:
            return True
    return False


@kernel
def score_triplets(
    triplets: Vector[np.uint8],
    pair_scores: Matrix[np.int8],
    block_levels: Vector[np.uint8],
    amino_acids: Vector[np.uint8],
    is_known_word: Vector[np.uint8],
    word_score: int,
    scores: OutVector[np.int8],
    is_in_word: OutVector[np.uint8],
    is_best: OutVector[np.bool_],
) -> None:
    """Score each triplet as a codon, and say whether its frame is the best of the six around it."""
    size = len(triplets)
    scores[:3] = 0
    # These trios rotate, so that the first of each is always that of the frame in hand.
    words = (np.uint32(0), np.uint32(0), np.uint32(0))
    were_known = (np.uint8(0), np.uint8(0), np.uint8(0))
    for step in range(size - 3):
        index = np.uint64(step + 3)
        word = np.uint32((words[0] << 5 | amino_acids[triplets[index]]) & (1 << WORD_BITS) - 1)
        words = (words[1], words[2], word)
        is_known = is_known_word[word % np.uint32(SIEVE_SIZE)]
        is_in_word[index] = is_known & were_known[0]  # one word alone is mostly chance
        were_known = (were_known[1], were_known[2], is_known)
        pair = np.uint64(triplets[step] * TRIPLET_KINDS + triplets[index])
        level = block_levels[index // np.uint64(BLOCK)]
        scores[index] = pair_scores[level, pair] + word_score * is_in_word[index]

    around = np.zeros(size, np.int16)
    for offset in range(-_REACH, _REACH + 1, 3):
        source = scores[_REACH + offset :]
        target = around[_REACH : size - _REACH]
        for step in range(len(target)):
            target[step] += source[step]
    strand_best = np.zeros(size, np.int16)
    for step in range(size - 2):
        strand_best[step + 1] = max(around[step], around[step + 1], around[step + 2])
    for step in range(size - 3):
        is_best[step] = around[step] >= max(strand_best[step], strand_best[np.uint64(size - 3 - step)])


@kernel
def count_coding_codons(
    triplets: Vector[np.uint8],
    strand_starts: Vector[np.int64],
    strand_ends: Vector[np.int64],
    strand_pieces: Vector[np.int64],
    all_scores: Vector[np.int8],
    is_in_word: Vector[np.uint8],
    is_best: Vector[np.bool_],
    pairings: Vector[np.uint8],
    likely: int,
    sure: int,
    ceiling: int,
    counts: OutCube[np.int32],
) -> None:
    """Count each piece's triplets by PLACES, whether or not they are stop codons.

    The evidence on either side of a codon is a running score in its frame, held between zero and `ceiling`.
    """
    downstream = np.empty((strand_ends - strand_starts).max() + _BEYOND + 3, np.uint8)
    for strand in range(len(strand_starts)):
        first = strand_starts[strand]
        size = strand_ends[strand] - first
        own = triplets[first - 3 :]
        scores = all_scores[first:]
        downstream[size:] = 0
        running = (0, 0, 0)
        for step in range(size):
            back = np.uint64(size - 1 - step)
            downstream[back] = running[0]
            running = (running[1], running[2], min(max(running[0] + scores[back], 0), ceiling))

        out = counts[strand_pieces[strand]]
        running = (0, 0, 0)
        was_sure = (False, False, False)
        for index in range(size):
            upstream = running[0]
            is_sure = was_sure[0] and upstream >= likely
            if upstream >= likely:
                triplet = own[index + 3]
                weaker = min(upstream, int(downstream[index]))
                out[WITHIN_LIKELY, triplet] += (weaker >= likely) & is_best[first + index]
                out[WITHIN_SURE, triplet] += (weaker >= sure) & is_best[first + index]
                out[IN_KNOWN_WORD, triplet] += is_in_word[first + index]
                if upstream >= sure and not is_sure:
                    out[OPENING, triplet] += 1
                    is_sure = True
                if upstream >= sure and weaker < likely:
                    beyond = index + _BEYOND
                    out[AT_END, triplet] += 1
                    out[BEFORE_GENE, triplet] += max(downstream[beyond + 1], downstream[beyond + 2]) >= sure
                    for offset in (-1, 2):
                        is_start = _IS_START[own[index + 3 + offset]]
                        out[COUPLED, triplet] += is_start and downstream[index + offset] >= likely
            elif downstream[index] >= sure and _IS_START[own[index + 3]]:
                out[AT_START, own[index + 3]] += 1
                out[AFTER_BINDING_SITE, own[index + 3]] += _follows_binding_site(
                    triplets, first + index, pairings
                )
            was_sure = (was_sure[1], was_sure[2], is_sure)
            running = (running[1], running[2], min(max(upstream + scores[index], 0), ceiling))


@kernel
def count_tetramers(
    triplets: Vector[np.uint8],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    counts: OutMatrix[np.int32],
    repeats: OutVector[np.int32],
) -> None:
    """Count each span's words of four known bases, and its long runs of one or two bases, which prokaryotes lack."""
    for span in range(len(starts)):
        own = counts[span]
        run = 0
        runs = 0
        for position in range(starts[span], ends[span]):
            left = triplets[np.uint64(position)]
            right = triplets[np.uint64(position + 1)]
            own[np.uint64((left << 2 | right & 3) & 255)] += (left | right) < UNKNOWN_CODON
            run = (run + 1) * ((left == triplets[np.uint64(position + 2)]) & (left < UNKNOWN_CODON))
            runs += run == _SIMPLE_REPEAT
        repeats[span] = runs
