"""Compiled loops over open reading frames and their starts.

A frame's starts are rows `firsts[frame]` to `firsts[frame + 1]` of the starts, from the furthest upstream on.
"""

import numpy as np

from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutMatrix, OutVector, Vector, inlined, kernel
from cdsift.genes.layout_kernels import BLOCK, EDGE

START, STOP = 1, 2
"""The roles of a triplet. Any other has 0."""
FLANK = 16
"""The codons before and after a start that are scored apart from the rest."""
WORD_MEASURES = 6


@inlined
def squash(value: float) -> float:
    """Grows as the square root does, with the sign kept, and has no kink at zero."""
    return value / np.sqrt(abs(value) + 1)


@kernel
def find_frames(
    triplets: Vector[np.uint8],
    strand_starts: Vector[np.int64],
    strand_ends: Vector[np.int64],
    roles: Matrix[np.uint8],
    synonyms: Matrix[np.uint8],
    strand_codes: Vector[np.int64],
    pair_odds: Matrix[np.float32],
    block_tables: Vector[np.uint8],
    shortest: int,
    shortest_partial: int,
    weakest_frame: float,
    weakest_start: float,
    frames: OutMatrix[np.int64],
    starts: OutVector[np.int64],
    scores: OutVector[np.float32],
) -> int:
    """List the frames that may code, with their plausible starts and those starts' scores. Return how many frames.

    A row of `frames` has the strand, where the frame opens, where its stop codon or edge is, and the end of its starts.
    A frame that opens at an edge also has a start there.
    """
    most = (strand_ends - strand_starts).max() // 3 + 4
    places = np.empty(most, np.int64)
    totals = np.empty(most, np.float32)
    frame_count = 0
    start_count = 0
    for strand in range(len(strand_starts)):
        role_of = roles[strand_codes[strand]]
        synonym_of = synonyms[strand_codes[strand]]
        for shift in range(3):
            opening = strand_starts[strand] + shift
            while opening < strand_ends[strand]:
                opens_at_edge = triplets[opening - 3] == EDGE
                places[0] = opening
                totals[0] = 0
                count = 1 if opens_at_edge and role_of[triplets[opening]] != START else 0
                position = np.uint64(opening)
                total = np.float32(0)
                previous = np.uint64(synonym_of[UNKNOWN_CODON])
                while role_of[triplets[position]] != STOP:
                    places[np.uint64(count)] = position
                    totals[np.uint64(count)] = total
                    count += int(role_of[triplets[position]])
                    codon = np.uint64(synonym_of[triplets[position]])
                    table = block_tables[position // np.uint64(BLOCK)]
                    total += pair_odds[table, previous << np.uint64(6) | codon]
                    previous = codon
                    position += np.uint64(3)
                end = np.int64(position)

                has_stop = triplets[end] < UNKNOWN_CODON
                last_start = end + 3 - shortest if has_stop else end - shortest_partial
                if opens_at_edge and opening <= end + 3 * has_stop - shortest_partial:
                    last_start = max(last_start, opening)
                usable = 0
                lowest = np.float32(np.inf)
                while usable < count and places[usable] <= last_start:
                    lowest = min(lowest, totals[usable])
                    usable += 1
                if total - lowest > weakest_frame and triplets[end] <= EDGE:
                    for index in range(usable):
                        if lowest - totals[index] > weakest_start:
                            starts[start_count] = places[index]
                            scores[start_count] = total - totals[index]
                            start_count += 1
                    frames[frame_count] = (strand, opening, end, start_count)
                    frame_count += 1
                opening = end + 3
    return frame_count


@kernel
def copy_codons(
    triplets: Vector[np.uint8],
    synonyms: Matrix[np.uint8],
    codes: Vector[np.int64],
    origins: Vector[np.int64],
    offsets: Vector[np.int64],
    codons: OutVector[np.uint8],
) -> None:
    """Copy each frame's codons from its origin on, as standard synonyms, to between its offset and the next."""
    for frame in range(len(origins)):
        synonym_of = synonyms[codes[frame]]
        source = triplets[origins[frame] :]
        out = codons[offsets[frame] : offsets[frame + 1]]
        for index in range(len(out)):
            out[index] = synonym_of[source[3 * index]]


@kernel
def score_words(
    codons: Vector[np.uint8],
    offsets: Vector[np.int64],
    firsts: Vector[np.int64],
    start_codons: Vector[np.int64],
    letters: Vector[np.uint8],
    bits: int,
    odds: Matrix[np.float32],
    tables: Vector[np.int64],
    column: int,
    out: OutMatrix[np.float32],
) -> None:
    """Write WORD_MEASURES of each start's gene, by the `odds` of its words, from `column` on.

    `start_codons` says which of its frame's codons each start is. The start codon itself is not scored.
    """
    totals = np.empty(np.diff(offsets).max() + 1, np.float32)
    mask = np.uint64(odds.shape[1] - 1)
    for frame in range(len(tables)):
        own = codons[offsets[frame] : offsets[frame + 1]]
        table = odds[tables[frame]]
        word = np.uint64(0)
        total = np.float32(0)
        for index in range(len(own)):
            word = (word << np.uint64(bits) | letters[own[index]]) & mask
            total += table[word]
            totals[index] = total
        lowest = totals[start_codons[firsts[frame]]]
        for start in range(firsts[frame], firsts[frame + 1]):
            lowest = min(lowest, totals[start_codons[start]])
        lowest_upstream = totals[start_codons[firsts[frame]]]
        for start in range(firsts[frame], firsts[frame + 1]):
            at = start_codons[start]
            lowest_upstream = min(lowest_upstream, totals[at])
            out[start, column] = squash(total - totals[at])
            out[start, column + 1] = (total - totals[at]) / (len(own) - at)
            out[start, column + 2] = squash(lowest - totals[at])
            out[start, column + 3] = squash(lowest_upstream - totals[at])
            out[start, column + 4] = totals[min(at + FLANK, len(own) - 1)] - totals[at]
            out[start, column + 5] = totals[at - 1] - totals[at - FLANK]


@kernel
def count_pairs(
    triplets: Vector[np.uint8],
    synonyms: Matrix[np.uint8],
    codes: Vector[np.int64],
    starts: Vector[np.int64],
    ends: Vector[np.int64],
    step: int,
    bins: Vector[np.int64],
    counts: OutMatrix[np.int32],
) -> None:
    """Count, for each span's bin, the pair of standard synonyms that starts at every `step`-th base of the span."""
    for span in range(len(starts)):
        synonym_of = synonyms[codes[span]]
        own = counts[bins[span]]
        for position in range(starts[span], ends[span] - 5, step):
            first = triplets[np.uint64(position)]
            second = triplets[np.uint64(position + 3)]
            own[np.uint64(synonym_of[first] << 6 | synonym_of[second])] += (first | second) < UNKNOWN_CODON
