"""The loop of first_release.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.statistics_kernels import VECTOR, WIDTH, by_strand, encode_bases, encode_codons
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Matrix, OutCube, Vector, kernel


@kernel
def sum_links_and_motifs(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_flipped: Vector[np.bool_],
    links: Matrix[np.int64],
    motifs: Matrix[np.int16],
    classes: Matrix[np.int64],
    sums: OutCube[np.int64],
) -> None:
    """Fills in each sequence's sum of links, and then of motifs, in each frame. `classes` is by strands by codons."""
    bases = np.empty((lengths.max() if len(lengths) else 0) + 2 * VECTOR, np.uint8)
    codons = np.empty_like(bases)
    mask = motifs.shape[1] - 1
    for row in range(len(starts)):
        size = lengths[row]
        padded = size + -size % VECTOR
        encode_bases(letters, starts[row], size, padded, is_flipped[row], bases)
        encode_codons(bases, padded, codons)
        for offset in range(3):
            # Where the tables' rows for the last four codons start.
            back1 = back2 = back3 = back4 = WIDTH * uint64(UNKNOWN_CODON)
            forward_motif = reverse_motif = link_sum = forward_sum = reverse_sum = 0
            for place in range((size - offset) // 3):
                codon = uint64(codons[uint64(offset + 3 * place)])
                link_sum += links[0, back1 + codon] + links[1, back2 + codon]
                link_sum += links[2, back3 + codon] + links[3, back4 + codon]
                back4 = back3
                back3 = back2
                back2 = back1
                back1 = WIDTH * codon
                if codon < UNKNOWN_CODON:
                    forward_motif = (forward_motif << 2 | classes[0, codon]) & mask
                    reverse_motif = (reverse_motif << 2 | classes[1, codon]) & mask
                    forward_sum += motifs[0, forward_motif]
                    reverse_sum += motifs[1, reverse_motif]
            sums[row, 0, offset], sums[row, 0, 3 + offset] = by_strand(link_sum)
            sums[row, 1, offset] = forward_sum
            sums[row, 1, 3 + offset] = reverse_sum
