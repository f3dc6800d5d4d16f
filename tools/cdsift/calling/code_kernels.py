"""The loop of code_choice.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.cds_kernels import read_codons
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, Matrix, OutMatrix, OutVector, Vector, kernel

HYPOTHESES = 5
"""As a constant, it lets their chains be computed side by side."""
_CODONS_UNSCALED = 128
"""Too few for a likelihood to overflow."""


@kernel
def weigh_codes(
    letters: Vector[np.uint8],
    starts: Vector[np.int64],
    lengths: Vector[np.int64],
    is_reverse: Vector[np.bool_],
    gc_bins: Vector[np.int64],
    ratios: Cube[np.float32],
    endings: Matrix[np.float64],
    is_standard_stop: Vector[np.bool_],
    switch_chance: float,
    every_row: bool,
    likelihoods: OutMatrix[np.float64],
    has_stop: OutVector[np.bool_],
) -> None:
    """The forward algorithm along each span of whole codons, for each hypothesis, against its not coding at all.

    `endings` is by codons and hypotheses: the likelihood ratio of a CDS that ends there.
    """
    if not len(starts):
        return
    codons = np.empty(lengths.max() // 3, np.uint8)
    inside = np.empty(HYPOTHESES)
    outside = np.empty(HYPOTHESES)
    for row in range(len(starts)):
        count = lengths[row] // 3
        read_codons(letters, starts[row], count, is_reverse[row], codons)
        stops = 0
        for place in range(count):
            stops += is_standard_stop[codons[uint64(place)]]
        has_stop[row] = stops > 0
        if not (every_row or stops):
            continue
        gc_bin = uint64(gc_bins[row])
        inside[:] = 1
        outside[:] = 1
        likelihoods[row] = 0
        previous = UNKNOWN_CODON
        for place in range(count):
            codon = int(np.int64(codons[uint64(place)]))
            pair = uint64((UNKNOWN_CODON + 1) * previous + codon)
            for number in range(HYPOTHESES):
                ended = inside[number] * (endings[uint64(codon), number] + switch_chance)
                inside[number] = (inside[number] + outside[number] * switch_chance) * ratios[
                    gc_bin, pair, number
                ]
                outside[number] += ended
            if place % _CODONS_UNSCALED == _CODONS_UNSCALED - 1 or place == count - 1:
                for number in range(HYPOTHESES):
                    total = inside[number] + outside[number]
                    inside[number] /= total
                    outside[number] /= total
                    likelihoods[row, number] += np.log(total)
            previous = codon
