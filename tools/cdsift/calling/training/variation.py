"""Turn the DNA of some real genomes into that of many possible ones, as a sequencer would read it.

A network trained on a hundred species learns their quirks. Varying those quirks at random leaves it only
what coding DNA has in common, and that is what carries over to a new genus. Each function changes its samples.
"""

import numpy as np

from cdsift.calling.constants import DEFAULTS
from cdsift.calling.training import sampling_kernels
from cdsift.calling.training.samples import Samples
from cdsift.calling.training.sampling_kernels import NO_CODON
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand, rolling_codes
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import CODONS, STANDARD, STOP, GeneticCode

Random = np.random.Generator

_SIMILAR_AMINO_ACIDS = "ILVM FYW KR DE ST AS AG NQ ND QE KQ KN KE HY HQ FL AT AV AP PS NS RQ RH"
_CONSERVATIVE_ACCEPTANCE = 0.3
_NONCODING_ACCEPTANCE = 2 / 3
"""Selection refuses most changes in coding DNA, so more of those that are tried there must count."""
_GC_PRESSURE_SPREAD = 0.5
_CODON_PREFERENCE_SPREAD = 0.7
_HIGHEST_MUTATION_RATE = 0.7
_REASSIGNED_SHARES = (0.15, 0.85)
"""The range of the share of an amino acid's codons that a former stop codon takes over."""
_LONGEST_TAIL_SHARE = 0.4
_SCRAMBLED_WORD = 6
_REPEAT_SHARE = 0.8
_LONGEST_REPEAT_UNIT = 40
_LONGEST_CODON_UNIT = 30
_FEWEST_REPEAT_COPIES = 4
_MOST_REPEAT_CHANGES = 0.15


def _acceptance(old: str, new: str) -> float:
    """How readily selection lets one amino acid become another."""
    if old == new:
        return float(old != STOP)  # in another genetic code, two stop codons may differ in meaning
    is_conservative = any(old in group and new in group for group in _SIMILAR_AMINO_ACIDS.split())
    return _CONSERVATIVE_ACCEPTANCE if is_conservative else 0.0


_ACCEPTANCE = np.array(
    [[_acceptance(old, new) for new in STANDARD.amino_acids] for old in STANDARD.amino_acids]
)
"""By the old codon by the new one."""


def log_uniform(low: float, high: float, count: int, random: Random) -> Ints:
    """Return whole numbers whose logarithms are spread evenly."""
    return np.exp(random.uniform(np.log(low), np.log(high), count)).astype(np.int64)


def drift(samples: Samples, random: Random) -> None:
    """Mutate for some length of time, in favour of some codons and of some pairs of bases on both strands."""
    one_strand = random.normal(0, 1, (4, 4))
    both_strands = (one_strand + one_strand[::-1, ::-1].T) / 2**0.5
    gc_pressure = random.normal(0, _GC_PRESSURE_SPREAD) * np.array((0, 1, 1, 0))
    codon_preference = random.normal(0, random.uniform(0, _CODON_PREFERENCE_SPREAD), len(CODONS))
    trials = int(len(samples.bases) * random.uniform(0, _HIGHEST_MUTATION_RATE))
    sampling_kernels.mutate(
        random.integers(2, len(samples.bases) - 2, trials),
        random.integers(0, 4, trials, np.uint8),
        random.random(trials, np.float32),
        samples.places,
        np.exp(both_strands + gc_pressure),
        np.exp(codon_preference),
        _ACCEPTANCE,
        _NONCODING_ACCEPTANCE,
        samples.bases,
    )


def recode(samples: Samples, code: GeneticCode, random: Random) -> None:
    """Write standard genes in a code that has given some stop codons to amino acids."""
    firsts = np.flatnonzero(samples.places[:-2] == 0)
    codons = rolling_codes(samples.bases & 3, 3, 2)[firsts]
    freed = [stop for stop in STANDARD.stops if code.translate(stop) != STOP]
    share = random.uniform(*_REASSIGNED_SHARES)
    for stop in freed:
        synonyms = [CODONS.index(codon) for codon in STANDARD.codons_of(code.translate(stop))]
        is_changed = np.isin(codons, synonyms) & (random.random(len(codons)) < share / len(freed) ** 0.5)
        samples.bases[firsts[is_changed, None] + np.arange(3)] = [dna.BASES.index(base) for base in stop]


def add_errors(samples: Samples, substitution_rates: Floats, indel_rates: Floats, random: Random) -> None:
    """Add each sequence's sequencing errors. An inserted base repeats its neighbour more often than by chance."""

    def draw_sites(rates: Floats) -> tuple[Ints, Ints]:
        rows = np.repeat(np.arange(len(rates)), random.poisson(rates * samples.lengths))
        return rows, samples.starts[rows] + random.integers(0, samples.lengths[rows])

    _, sites = draw_sites(substitution_rates)
    changed = samples.bases[sites] ^ random.integers(1, 4, len(sites), np.uint8)
    samples.bases[sites] = np.minimum(changed, dna.UNKNOWN)

    rows, sites = draw_sites(indel_rates)
    sites, firsts = np.unique(sites, return_index=True)
    rows = rows[firsts]
    is_lost = random.random(len(sites)) < 0.5
    gained = sites[~is_lost]
    is_copy = random.random(len(gained)) < 0.3
    inserted = np.where(is_copy, samples.bases[gained], random.integers(0, 4, len(gained)))
    lost = sites[is_lost] + np.searchsorted(gained, sites[is_lost])
    samples.bases = np.delete(np.insert(samples.bases, gained, inserted), lost)
    samples.places = np.delete(np.insert(samples.places, gained, NO_CODON), lost)
    changes = np.bincount(rows, np.where(is_lost, -1, 1), len(samples.lengths))
    samples.lengths = samples.lengths + changes.astype(np.int64)


def add_tails(samples: Samples, random: Random) -> None:
    """Replace the end of each sequence with an adapter and then poly-G, or with poly-G or poly-A alone."""
    assert DEFAULTS.tails is not None
    longest = int(samples.lengths.max())
    choices = [adapter + "G" * longest for adapter in DEFAULTS.tails.adapters]
    choices += ["G" * longest, "A" * longest] * (len(choices) // 2)
    tails = Sequences.of(choices)[random.integers(0, len(choices), len(samples.lengths))]
    lengths = (samples.lengths * random.uniform(0, _LONGEST_TAIL_SHARE, len(tails))).astype(np.int64)
    targets = samples.starts + samples.lengths - lengths
    samples.write(targets, Sequences(tails.letters, tails.starts, tails.starts + lengths))


def scramble_noncoding(samples: Samples, random: Random) -> None:
    """Make the non-coding half of short words from the coding half: its composition, with no frame."""
    size = samples.lengths[samples.is_coding].sum()
    starts = random.integers(0, size - _SCRAMBLED_WORD, size // _SCRAMBLED_WORD + 1)
    words = samples.bases[starts[:, None] + np.arange(_SCRAMBLED_WORD)]
    reverse_complements = np.where(words < dna.UNKNOWN, 3 - words, words)[:, ::-1]
    is_forward = random.random((len(words), 1)) < 0.5
    samples.bases[size:] = np.where(is_forward, words, reverse_complements).ravel()[:size]


def make_last_synthetic(samples: Samples, count: int, random: Random) -> None:
    """Replace the last sequences, which must not code, with tandem repeats and random DNA."""
    if count:
        samples.bases[samples.starts[-count] :] = _repeats_and_random_dna(samples.lengths[-count:], random)
        samples.is_synthetic[-count:] = True


def repeat_codons(samples: Samples, count: int, random: Random) -> None:
    """Replace the first non-coding sequences with copies of a few codons of a gene: the repeats most like genes."""
    firsts = np.flatnonzero(samples.places[: -_LONGEST_CODON_UNIT * 3] == 0)
    for row in np.flatnonzero(~samples.is_coding)[:count]:
        length = samples.lengths[row]
        (codons,) = log_uniform(1, min(_LONGEST_CODON_UNIT, length // (3 * _FEWEST_REPEAT_COPIES)), 1, random)
        start = random.choice(firsts)
        copies = np.resize(samples.bases[start : start + 3 * codons], length)
        changed = random.integers(0, length, int(length * _MOST_REPEAT_CHANGES * random.random() ** 3))
        copies[changed] = random.integers(0, 4, len(changed))
        samples.bases[samples.starts[row] : samples.starts[row] + length] = copies
        samples.is_synthetic[row] = True


def _repeats_and_random_dna(lengths: Ints, random: Random) -> Bytes:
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
