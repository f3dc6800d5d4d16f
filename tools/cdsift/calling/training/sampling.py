"""Draw training sequences from variants of real genomes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cdsift.calling.constants import VERSION_1
from cdsift.calling.training import variation
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.variation import Random, log_uniform
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand
from cdsift.core.dna import Sequences

SHORTEST = 24
LONGEST_READ = VERSION_1.stretch_search.longest_whole_record
LONGEST = 6000
_COMMON_READ_LENGTHS = (70, 260)
_CDS_LENGTHS = (240, 2400)
_TIE_BREAK_LENGTHS = (55, VERSION_1.tie_break.longest_record + 1)
_LONG_SHARE = 0.12
_SYNTHETIC_SHARE = 0.04

# The shares of a genome's variants that get each treatment.
_DRIFTED_SHARE = 0.75
_SCRAMBLED_SHARE = 0.03
_NOISY_SHARE = 0.08
_RECODED_SHARE = 0.08

_HIGHEST_RECODED_GC = 0.44
_SUBSTITUTION_RATE = 0.01
_INDEL_RATE = 0.001
_CODON_PREFERENCE_SPREAD = 0.7
_PLACING_ATTEMPTS = 9
_LONG_GAP = 1000
_COMPACT_SHARE = 0.4
"""A genome is compact if less than this share of its non-coding DNA is in long gaps."""
_AMPLE_BASES = 4_000_000

_LETTERS = np.frombuffer(b"ACGTN", np.uint8)


@dataclass(frozen=True)
class Samples:
    """Sequences of one class, end to end, each with the part that codes on its forward strand."""

    bases: Bytes
    """As from `dna.encode`."""
    lengths: Ints
    coding_starts: Ints
    """A codon boundary, as an offset."""
    coding_ends: Ints
    """Zero where nothing codes."""
    is_synthetic: bool = False

    @classmethod
    def noncoding(cls, bases: Bytes, lengths: Ints, is_synthetic: bool = False) -> "Samples":
        return cls(bases, lengths, np.zeros_like(lengths), np.zeros_like(lengths), is_synthetic)

    @property
    def is_coding(self) -> bool:
        return bool(self.coding_ends.any())

    @property
    def starts(self) -> Ints:
        return _starts_of(self.lengths)

    def sequences(self) -> Sequences:
        return Sequences.joined(_LETTERS[self.bases], self.lengths)


def _starts_of(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def _positions(starts: Ints, lengths: Ints) -> Ints:
    """Every position of each span, in order."""
    row, rank = expand(lengths)
    return starts[row] + rank


def _draw_starts(source: Sequences, lengths: Ints, random: Random) -> Ints:
    """Uniformly among the places within one sequence where each length fits, and -1 where there is none."""
    longest_first = np.argsort(-source.lengths, kind="stable")
    sizes = source.lengths[longest_first]
    totals = np.cumsum(sizes)
    long_enough = np.searchsorted(-sizes, -lengths, "right")
    starts = np.full(len(lengths), -1)
    waiting = np.flatnonzero(long_enough)
    for _ in range(_PLACING_ATTEMPTS):
        # A base of the sequences that are long enough; and another next time, if the span runs over the end.
        base = (random.random(len(waiting)) * totals[long_enough[waiting] - 1]).astype(np.int64)
        chosen = np.searchsorted(totals, base, "right")
        offset = totals[chosen] - 1 - base
        room = sizes[chosen] - lengths[waiting]
        starts[waiting] = source.starts[longest_first[chosen]] + offset % (room + 1)
        waiting = waiting[offset > room]
    return starts


def _draw_noncoding_starts(source: Sequences, lengths: Ints, random: Random) -> Ints:
    starts = _draw_starts(source, lengths, random)
    spans_gaps = starts < 0
    # In a compact genome the few long gaps mostly hold genes that were missed, so join short ones instead.
    if source.lengths[source.lengths > _LONG_GAP].sum() < _COMPACT_SHARE * len(source.letters):
        spans_gaps |= lengths > 2 * LONGEST_READ
    spans_gaps &= lengths < len(source.letters)
    starts[spans_gaps] = random.integers(0, len(source.letters) - lengths[spans_gaps])
    return starts


def _draw_lengths(count: int, random: Random) -> Ints:
    any_reads = log_uniform(SHORTEST, LONGEST_READ, count, random)
    common_reads = random.integers(*_COMMON_READ_LENGTHS, count)
    reads = np.where(random.random(count) < 0.5, any_reads, common_reads)
    is_long = random.random(count) < _LONG_SHARE
    return np.where(is_long, log_uniform(LONGEST_READ + 2, LONGEST, count, random), reads)


def _cut_codons(genome: TrainingGenome, starts: Ints, lengths: Ints) -> tuple[Bytes, Ints]:
    """Runs of whole codons, end to end, in which each length fits at any phase; and where each run starts."""
    run_lengths = (lengths + 4) // 3 * 3
    bases = dna.encode(genome.coding.letters[_positions(starts - starts % 3, run_lengths)])
    return bases, _starts_of(run_lengths)


def _sometimes_recoded(coding: Bytes, random: Random) -> Bytes:
    """Genomes in which a stop codon has come to stand for tryptophan are poor in GC."""
    gc_share = ((coding == 1) | (coding == 2)).mean()
    if gc_share < _HIGHEST_RECODED_GC and random.random() < _RECODED_SHARE:
        return variation.recoded(coding, random)
    return coding


def _with_sequencing_errors(samples: Samples, random: Random) -> Samples:
    """Substitutions, and at most one indel a sequence. After an indel, the longer side's frame counts."""
    bases = samples.bases.copy()
    substituted = random.integers(0, len(bases), int(len(bases) * _SUBSTITUTION_RATE))
    bases[substituted] ^= np.uint8(random.integers(1, 4))

    indel_chances = samples.lengths.clip(max=LONGEST_READ) * _INDEL_RATE
    rows = np.flatnonzero(random.random(len(indel_chances)) < indel_chances)
    offsets = random.integers(0, samples.lengths[rows])
    changes = random.choice((-1, 1), len(rows))
    copies = np.ones(len(bases), np.int64)
    copies[samples.starts[rows] + offsets] += changes
    lengths = samples.lengths.copy()
    lengths[rows] += changes
    is_early = 2 * offsets < samples.coding_starts[rows] + samples.coding_ends[rows]
    coding_starts = samples.coding_starts.copy()
    coding_starts[rows] += np.where(is_early, changes % 3, 0)
    return Samples(
        np.repeat(np.minimum(bases, dna.UNKNOWN), copies), lengths, coding_starts, samples.coding_ends
    )


def draw_both_classes(genome: TrainingGenome, count: int, random: Random) -> Iterator[Samples]:
    """Yield up to `count` sequences of each class from one variant of the genome, with the same lengths in both."""
    lengths = _draw_lengths(count, random)
    # Half of the long coding ones are like transcripts: a CDS between flanks that do not code.
    is_flanked = (lengths > LONGEST_READ) & (random.random(count) < 0.5)
    cds_lengths = np.where(
        is_flanked, np.minimum(lengths, log_uniform(*_CDS_LENGTHS, count, random)), lengths
    )
    coding_starts = _draw_starts(genome.coding, cds_lengths + 4, random)
    noncoding_starts = _draw_noncoding_starts(genome.noncoding, lengths, random)
    fits = (coding_starts >= 0) & (noncoding_starts >= 0)
    if not fits.any():
        return
    lengths = lengths[fits]
    cds_lengths = cds_lengths[fits]

    coding, run_starts = _cut_codons(genome, coding_starts[fits], cds_lengths)
    noncoding = dna.encode(genome.noncoding.letters[_positions(noncoding_starts[fits], lengths)])
    if random.random() < _DRIFTED_SHARE:
        drift = variation.Drift.at_random(random)
        coding = drift.applied(coding, True, random)
        noncoding = drift.applied(noncoding, False, random)
    if random.random() < _SCRAMBLED_SHARE:
        noncoding = variation.scrambled(coding, len(noncoding), random)
    coding = _sometimes_recoded(coding, random)

    skipped = random.integers(0, 3, len(lengths))
    left_flanks = random.integers(0, lengths - cds_lengths + 1)
    flanked = noncoding.copy()
    cds = coding[_positions(run_starts + skipped, cds_lengths)]
    flanked[_positions(_starts_of(lengths) + left_flanks, cds_lengths)] = cds
    synthetic_lengths, real_lengths = np.split(lengths, [int(len(lengths) * _SYNTHETIC_SHARE)])
    is_noisy = random.random() < _NOISY_SHARE
    for samples in (
        Samples(flanked, lengths, left_flanks + -skipped % 3, left_flanks + cds_lengths),
        Samples.noncoding(noncoding[synthetic_lengths.sum() :], real_lengths),
    ):
        yield _with_sequencing_errors(samples, random) if is_noisy else samples
    if len(synthetic_lengths):
        bases = variation.repeats_and_random_dna(synthetic_lengths, random)
        yield Samples.noncoding(bases, synthetic_lengths, is_synthetic=True)


def draw_coding_reads(genome: TrainingGenome, count: int, random: Random) -> Iterator[Samples]:
    """Yield, for the tie-breaker, up to `count` short reads from a variant that also has its own codon usage."""
    lengths = random.integers(*_TIE_BREAK_LENGTHS, count)
    starts = _draw_starts(genome.coding, lengths + 4, random)
    fits = starts >= 0
    if not fits.any():
        return
    lengths = lengths[fits]
    coding, run_starts = _cut_codons(genome, starts[fits], lengths)
    if random.random() < _DRIFTED_SHARE:
        drift = variation.Drift.at_random(random)
        drift = replace(drift, codon_fitness=random.normal(0, _CODON_PREFERENCE_SPREAD, 64))
        coding = drift.applied(coding, True, random)
    skipped = random.integers(0, 3, len(lengths))
    coding = _sometimes_recoded(coding, random)
    yield Samples(coding[_positions(run_starts + skipped, lengths)], lengths, -skipped % 3, lengths)


def genome_shares(genomes: list[TrainingGenome]) -> Floats:
    """Return each genome's share of the training sequences.

    A small genome gets fewer, as its few sequences would be learned by heart. One with much non-coding DNA gets
    more: there are fewer such genomes, and their frames are harder to tell.
    """
    coding = np.array([len(genome.coding.letters) for genome in genomes])
    noncoding = np.array([len(genome.noncoding.letters) for genome in genomes])
    usable = np.minimum(coding, 4 * noncoding).clip(max=_AMPLE_BASES)
    weights = np.sqrt(usable) * (1 + noncoding / (coding + noncoding))
    return weights / weights.sum()
