"""Turn the DNA of a few real genomes into that of many possible ones. All of it works on codes.

A network trained on two dozen species learns their quirks. Varying those quirks at random leaves it only
what coding DNA has in common, and that is what carries over to a new genus.
"""

from dataclasses import dataclass

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand, rolling_codes
from cdsift.core.old_codons import AMINO_ACIDS, TGA, TGG

Random = np.random.Generator

_ALIKE = [
    "ILVM",
    "FYW",
    "KR",
    "DE",
    "ST",
    "AS",
    "AG",
    "NQ",
    "ND",
    "QE",
    "KQ",
    "KN",
    "KE",
    "HY",
    "HQ",
    "FL",
    "AT",
    "AV",
    "AP",
    "PS",
    "NS",
    "RQ",
    "RH",
]
_ACCEPTANCE = np.array(
    [
        [1.0 if a == b else 0.3 * any(a in group and b in group for group in _ALIKE) for b in AMINO_ACIDS]
        for a in AMINO_ACIDS
    ]
)
"""How readily selection lets one codon become another: freely if silent, and sometimes if conservative."""
_SCRAMBLED_WORD = 6


def complemented(codes: Bytes) -> Bytes:
    return np.where(codes < dna.UNKNOWN, 3 - codes, codes)


def log_uniform(low: float, high: float, count: int, random: Random) -> Ints:
    return np.exp(random.uniform(np.log(low), np.log(high), count)).astype(np.int64)


@dataclass(frozen=True)
class Drift:
    """Mutation that favours some pairs of neighbouring bases, alike on both strands, for some length of time."""

    fitness: Floats
    rate: float
    codon_fitness: Floats | None = None
    """Selection for some codons over others."""

    @classmethod
    def at_random(cls, random: Random) -> "Drift":
        fitness = random.normal(0, 1, (4, 4))
        gc_pressure = random.normal(0, 0.5) * np.array((0, 1, 1, 0))
        return cls((fitness + fitness[::-1, ::-1].T) / 2**0.5 + gc_pressure, random.uniform(0, 0.6))

    def applied(self, codes: Bytes, is_coding: bool, random: Random) -> Bytes:
        """Coding DNA must be whole codons."""
        codes = codes.copy()
        for lane in range(3):  # sites three apart do not touch each other's neighbours
            sites = np.arange(3 + lane, len(codes) - 3, 3)
            sites = sites[random.random(len(sites)) < self.rate * (1.5 if is_coding else 1)]
            bases, new = codes & 3, random.integers(0, 4, len(sites), np.uint8)
            left, old, right = bases[sites - 1], bases[sites], bases[sites + 1]
            gain = (
                self.fitness[left, new]
                + self.fitness[new, right]
                - self.fitness[left, old]
                - self.fitness[old, right]
            )
            acceptance: Floats | float = 1
            if is_coding:
                codon = rolling_codes(bases, 3, 2)[sites - lane]
                mutant = codon ^ (old ^ new) << 4 - 2 * lane
                acceptance = _ACCEPTANCE[codon, mutant]
                if self.codon_fitness is not None:
                    gain += self.codon_fitness[mutant] - self.codon_fitness[codon]
            chance = 1 / (1 + np.exp(-gain)) * acceptance
            is_fixed = random.random(len(sites)) < chance
            codes[sites[is_fixed]] = new[is_fixed]
        return codes


def with_tga_for_tryptophan(codes: Bytes, random: Random) -> Bytes:
    """Genetic code 4."""
    recoded = codes.copy()
    is_changed = (rolling_codes(codes & 3, 3, 2)[::3] == TGG) & (random.random(len(codes) // 3) < 0.8)
    recoded[2::3][is_changed] = TGA & 3
    return recoded


def scrambled(codes: Bytes, size: int, random: Random) -> Bytes:
    """Short words from either strand, in any order: the composition of coding DNA with no frame."""
    words = codes[
        random.integers(0, len(codes) - _SCRAMBLED_WORD, size // _SCRAMBLED_WORD + 1)[:, None]
        + np.arange(_SCRAMBLED_WORD)
    ]
    return np.where(random.random((len(words), 1)) < 0.5, words, complemented(words)[:, ::-1]).ravel()[:size]


def made_up(lengths: Ints, random: Random) -> Bytes:
    """Tandem repeats of any period, and random DNA of any composition."""
    row, rank = expand(lengths)
    shares = random.dirichlet((4, 4, 4, 4), len(lengths)).cumsum(axis=1).astype(np.float32)
    fresh = (random.random((len(row), 1), np.float32) > shares[row, :3]).sum(axis=1).astype(np.uint8)
    periods = log_uniform(1, 40, len(lengths), random) * random.choice((1, 3), len(lengths))
    periods = np.where((random.random(len(lengths)) < 0.7) & (4 * periods < lengths), periods, lengths)
    is_mutated = random.random(len(row)) < (0.15 * random.random(len(lengths)) ** 2)[row]
    return np.where(is_mutated, fresh, fresh[np.arange(len(row)) - rank + rank % periods[row]])
