"""Put a sequencer's errors into DNA."""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.frameshifts.weights import ErrorRates
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints

_LETTERS = np.frombuffer(dna.BASES.encode(), np.uint8)


@dataclass(frozen=True)
class NoisyRead:
    letters: Bytes
    origins: Ints
    """For each base, the place in the true sequence of the base that it is, or was inserted after."""


def with_errors(
    letters: Bytes, errors: ErrorRates, random: np.random.Generator, in_runs: bool = False
) -> NoisyRead:
    """With `in_runs`, insertions and deletions mostly change the length of a run of one base, as Nanopore's do."""
    size = len(letters)
    weights = np.ones(size)
    if in_runs:
        firsts = np.flatnonzero(np.diff(letters, prepend=0))
        runs = np.diff(firsts, append=size)
        weights = np.minimum(runs, 6).repeat(runs) ** 2.5
        weights /= weights.mean()
    draws = random.random(size) / weights
    copies = 1 - (draws < errors.deletions) + ((draws >= errors.deletions) & (draws < errors.indels))
    origins = np.arange(size).repeat(copies)
    read = letters[origins]
    if not in_runs:
        inserted = np.flatnonzero(np.diff(origins) == 0) + 1
        read[inserted] = random.choice(_LETTERS, len(inserted))
    wrong = np.flatnonzero(random.random(len(read)) < errors.substitutions)
    read[wrong] = _LETTERS[(dna.encode(read[wrong]) + random.integers(1, 4, len(wrong))) % 4]
    return NoisyRead(read, origins)
