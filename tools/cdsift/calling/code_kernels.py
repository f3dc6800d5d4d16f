"""The loop of code_choice.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.cds_kernels import read_codons
from cdsift.core.genetic_code import UNKNOWN_CODON
from cdsift.core.kernels import Cube, Matrix, OutMatrix, OutVector, Vector, kernel

_LARGE = 1e100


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
        for number in range(likelihoods.shape[1]):
            inside = outside = 1.0
            scale = 0.0
            previous = UNKNOWN_CODON
            for place in range(count):
                codon = np.int64(codons[uint64(place)])
                ratio = ratios[gc_bin, uint64((UNKNOWN_CODON + 1) * previous + codon), uint64(number)]
                ended = inside * (endings[uint64(codon), uint64(number)] + switch_chance)
                inside = (inside + outside * switch_chance) * ratio
                outside += ended
                if inside > _LARGE:
                    inside /= _LARGE
                    outside /= _LARGE
                    scale += np.log(_LARGE)
                previous = codon
            likelihoods[row, number] = scale + np.log(inside + outside)
