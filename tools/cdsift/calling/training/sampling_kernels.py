"""The loops of samples.py and variation.py."""

import numpy as np
from numpy import uint64

from cdsift.calling.frames import BASE_OF_LETTER
from cdsift.core.dna import UNKNOWN
from cdsift.core.kernels import Matrix, OutVector, Vector, kernel

NO_CODON = 3
"""The place of a base that does not code. The others have their place in their codon: 0, 1 or 2."""


@kernel
def copy_spans(
    letters: Vector[np.uint8],
    sources: Vector[np.int64],
    lengths: Vector[np.int64],
    targets: Vector[np.int64],
    first_places: Vector[np.int64],
    bases: OutVector[np.uint8],
    places: OutVector[np.uint8],
) -> None:
    """Encodes spans of `letters` into `bases`, and notes each base's place in its codon."""
    for row in range(len(sources)):
        place = first_places[row]
        for position in range(lengths[row]):
            target = uint64(targets[row] + position)
            bases[target] = BASE_OF_LETTER[letters[uint64(sources[row] + position)]]
            places[target] = place
            place = 0 if place == 2 else place + (place < 2)


@kernel
def mutate(
    sites: Vector[np.int64],
    new_bases: Vector[np.uint8],
    lots: Vector[np.float32],
    places: Vector[np.uint8],
    pair_fitness: Matrix[np.float64],
    codon_fitness: Vector[np.float64],
    acceptance: Matrix[np.float64],
    noncoding_acceptance: float,
    bases: OutVector[np.uint8],
) -> None:
    """Tries each new base at its site, two or more from either end. A change is likelier the fitter its result."""
    for trial in range(len(sites)):
        site = sites[trial]
        old = np.int64(bases[site])
        new = np.int64(new_bases[trial])
        if old == UNKNOWN:
            continue
        left = bases[site - 1] & 3
        right = bases[site + 1] & 3
        old_fitness = pair_fitness[left, old] * pair_fitness[old, right]
        new_fitness = pair_fitness[left, new] * pair_fitness[new, right]
        chance = noncoding_acceptance
        if places[site] != NO_CODON:
            place = np.int64(places[site])
            first = site - place
            old_codon = (bases[first] & 3) << 4 | (bases[first + 1] & 3) << 2 | bases[first + 2] & 3
            new_codon = old_codon + (new - old) * (16 >> 2 * place)
            chance = acceptance[old_codon, new_codon]
            old_fitness *= codon_fitness[old_codon]
            new_fitness *= codon_fitness[new_codon]
        is_fixed = lots[trial] * (old_fitness + new_fitness) < chance * new_fitness
        bases[site] = new if is_fixed else old


@kernel
def vote_on_frames(
    places: Vector[np.uint8], starts: Vector[np.int64], ends: Vector[np.int64], frames: OutVector[np.int64]
) -> None:
    """Finds the forward frame in which most of each span's codons lie."""
    votes = np.empty(3, np.int64)
    for row in range(len(starts)):
        for offset in range(3):
            count = 0
            for position in range(starts[row] + offset, ends[row], 3):
                count += places[uint64(position)] == 0
            votes[offset] = count
        frames[row] = votes.argmax()
