"""Turn the DNA of a few real genomes into that of many possible ones. Bases are as from `dna.encode`.

A network trained on two dozen species learns their quirks. Varying those quirks at random leaves it only
what coding DNA has in common, and that is what carries over to a new genus.
"""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.constants import VERSION_1
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand, rolling_codes
from cdsift.core.genetic_code import CODONS, STANDARD, GeneticCode

Random = np.random.Generator

_SIMILAR_AMINO_ACIDS = "ILVM FYW KR DE ST AS AG NQ ND QE KQ KN KE HY HQ FL AT AV AP PS NS RQ RH"
_CONSERVATIVE_ACCEPTANCE = 0.3
_GC_PRESSURE_SPREAD = 0.5
_HIGHEST_MUTATION_RATE = 0.6
_CODING_RATE_FACTOR = 1.5
"""Selection refuses most changes in coding DNA, so more are tried."""
_RECODED_CODON_SHARE = 0.8
_SCRAMBLED_WORD = 6
_REPEAT_SHARE = 0.7
_LONGEST_REPEAT_UNIT = 40
_FEWEST_REPEAT_COPIES = 4
_MOST_REPEAT_CHANGES = 0.15


def _acceptance(old: str, new: str) -> float:
    """How readily selection lets one amino acid become another."""
    if old == new:
        return 1.0
    is_conservative = any(old in group and new in group for group in _SIMILAR_AMINO_ACIDS.split())
    return _CONSERVATIVE_ACCEPTANCE if is_conservative else 0.0


_ACCEPTANCE = np.array(
    [[_acceptance(old, new) for new in STANDARD.amino_acids] for old in STANDARD.amino_acids]
)
"""By the old codon by the new one."""


def log_uniform(low: float, high: float, count: int, random: Random) -> Ints:
    """Return whole numbers whose logarithms are spread evenly."""
    return np.exp(random.uniform(np.log(low), np.log(high), count)).astype(np.int64)


@dataclass(frozen=True)
class Drift:
    """Mutation that favours some pairs of neighbouring bases, alike on both strands, for some length of time."""

    pair_fitness: Floats
    rate: float
    codon_fitness: Floats | None = None
    """Selection for some codons over others."""

    @classmethod
    def at_random(cls, random: Random) -> "Drift":
        one_strand = random.normal(0, 1, (4, 4))
        both_strands = (one_strand + one_strand[::-1, ::-1].T) / 2**0.5
        gc_pressure = random.normal(0, _GC_PRESSURE_SPREAD) * np.array((0, 1, 1, 0))
        return cls(both_strands + gc_pressure, random.uniform(0, _HIGHEST_MUTATION_RATE))

    def applied(self, bases: Bytes, is_coding: bool, random: Random) -> Bytes:
        """Return a mutated copy. Coding DNA must be whole codons."""
        mutated = bases.copy()
        rate = self.rate * _CODING_RATE_FACTOR if is_coding else self.rate
        for offset in range(3):  # sites three apart do not touch each other's neighbours
            sites = np.arange(3 + offset, len(mutated) - 3, 3)
            sites = sites[random.random(len(sites)) < rate]
            known = mutated & 3
            left = known[sites - 1]
            old = known[sites]
            right = known[sites + 1]
            new = random.integers(0, 4, len(sites), np.uint8)
            fitness = self.pair_fitness
            gain = fitness[left, new] + fitness[new, right] - fitness[left, old] - fitness[old, right]
            acceptance: Floats | float = 1
            if is_coding:
                old_codon = rolling_codes(known, 3, 2)[sites - offset]
                new_codon = old_codon + (new.astype(np.int64) - old) * 4 ** (2 - offset)
                acceptance = _ACCEPTANCE[old_codon, new_codon]
                if self.codon_fitness is not None:
                    gain += self.codon_fitness[new_codon] - self.codon_fitness[old_codon]
            is_fixed = random.random(len(sites)) < 1 / (1 + np.exp(-gain)) * acceptance
            mutated[sites[is_fixed]] = new[is_fixed]
        return mutated


def recoded(bases: Bytes, random: Random) -> Bytes:
    """Return whole codons as Mycoplasma would write them, with most tryptophans spelt by a standard stop codon."""
    (usual,) = STANDARD.codons_of("W")
    (reassigned,) = set(
        GeneticCode.numbered(VERSION_1.stretch_search.gc_poor_genetic_code).codons_of("W")
    ) - {usual}
    is_usual = rolling_codes(bases & 3, 3, 2)[::3] == CODONS.index(usual)
    is_changed = is_usual & (random.random(len(bases) // 3) < _RECODED_CODON_SHARE)
    changed = bases.copy()
    changed[2::3][is_changed] = dna.BASES.index(reassigned[2])  # the two differ in their last base only
    return changed


def scrambled(bases: Bytes, size: int, random: Random) -> Bytes:
    """Return short words from either strand, in any order: the composition of coding DNA with no frame."""
    starts = random.integers(0, len(bases) - _SCRAMBLED_WORD, size // _SCRAMBLED_WORD + 1)
    words = bases[starts[:, None] + np.arange(_SCRAMBLED_WORD)]
    reverse_complements = np.where(words < dna.UNKNOWN, 3 - words, words)[:, ::-1]
    return np.where(random.random((len(words), 1)) < 0.5, words, reverse_complements).ravel()[:size]


def repeats_and_random_dna(lengths: Ints, random: Random) -> Bytes:
    """Return sequences of these lengths, end to end: tandem repeats of any period, and DNA of any composition."""
    count = len(lengths)
    row, rank = expand(lengths)
    cumulative_shares = random.dirichlet((4, 4, 4, 4), count).cumsum(axis=1).astype(np.float32)
    lots = random.random((len(row), 1), np.float32)
    random_dna = (lots > cumulative_shares[row, :3]).sum(axis=1).astype(np.uint8)

    # Half of the units are whole codons, as those look most like coding DNA.
    periods = log_uniform(1, _LONGEST_REPEAT_UNIT, count, random) * random.choice((1, 3), count)
    is_repeat = (random.random(count) < _REPEAT_SHARE) & (_FEWEST_REPEAT_COPIES * periods < lengths)
    periods = np.where(is_repeat, periods, lengths)
    copies = random_dna[np.arange(len(row)) - rank + rank % periods[row]]
    is_mutated = random.random(len(row)) < (_MOST_REPEAT_CHANGES * random.random(count) ** 2)[row]
    return np.where(is_mutated, random_dna, copies)
