"""Training examples: windows of real genomes, and of the genomes that they might have been."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cdsift.calling.evidence import LONGEST_WHOLE, REFEREED_LENGTHS
from cdsift.calling.training import variation
from cdsift.calling.training.genomes import Genome
from cdsift.calling.training.variation import Random, log_uniform
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand
from cdsift.core.dna import Sequences

SHORTEST, LONGEST = 24, 6000
_LONG_SHARE, _MADE_UP_SHARE = 0.12, 0.04
# The shares of a genome's variants that get each treatment.
_DRIFTED, _SCRAMBLED, _FAULTY, _CODE_4 = 0.75, 0.03, 0.08, 0.08
_SUBSTITUTIONS, _INDELS = 0.01, 0.001

_LETTERS = np.frombuffer(b"ACGTN", np.uint8)


@dataclass(frozen=True)
class Windows:
    """Sequences end to end, as codes, each with the part that codes on its forward strand."""

    codes: Bytes
    lengths: Ints
    coding_starts: Ints
    """A codon boundary, as an offset."""
    coding_ends: Ints
    """Equal to the start where nothing codes."""
    is_real: bool = True

    @classmethod
    def noncoding(cls, codes: Bytes, lengths: Ints, is_real: bool = True) -> "Windows":
        return cls(codes, lengths, np.zeros_like(lengths), np.zeros_like(lengths), is_real)

    @property
    def is_coding(self) -> bool:
        return bool(self.coding_ends.any())

    def sequences(self) -> Sequences:
        return Sequences.joined(_LETTERS[self.codes], self.lengths)


def _draw_starts(source: Sequences, lengths: Ints, random: Random) -> Ints:
    """Uniformly among the places within one sequence where each length fits, and -1 where there is none."""
    order = np.argsort(-source.lengths, kind="stable")
    sizes = source.lengths[order]
    totals, starts = np.cumsum(sizes), np.full(len(lengths), -1)
    fitting = np.searchsorted(-sizes, -lengths, "right")
    waiting = np.flatnonzero(fitting)
    for attempts_left in range(8, -1, -1):
        # By length among those that fit, and again if the window then runs over the end.
        spot = (random.random(len(waiting)) * totals[fitting[waiting] - 1]).astype(np.int64)
        chosen = np.searchsorted(totals, spot, "right")
        offset, room = totals[chosen] - 1 - spot, sizes[chosen] - lengths[waiting]
        starts[waiting] = source.starts[order[chosen]] + offset % (room + 1)
        waiting = waiting[(offset > room) & bool(attempts_left)]
    return starts


def _cut(letters: Bytes, starts: Ints, lengths: Ints) -> Bytes:
    row, rank = expand(lengths)
    return dna.encode(letters[starts[row] + rank])


def _with_errors(windows: Windows, random: Random) -> Windows:
    """As from a sequencer. After an indel, the longer side's frame counts."""
    codes, ends = windows.codes.copy(), np.cumsum(windows.lengths)
    codes[random.integers(0, len(codes), int(len(codes) * _SUBSTITUTIONS))] ^= np.uint8(random.integers(1, 4))
    rows = np.flatnonzero(random.random(len(ends)) < windows.lengths.clip(max=LONGEST_WHOLE) * _INDELS)
    offsets, changes = random.integers(0, windows.lengths[rows]), random.choice((-1, 1), len(rows))
    copies = np.ones(len(codes), np.int64)
    copies[ends[rows] - windows.lengths[rows] + offsets] += changes
    lengths, coding_starts = windows.lengths.copy(), windows.coding_starts.copy()
    lengths[rows] += changes
    is_early = 2 * offsets < windows.coding_starts[rows] + windows.coding_ends[rows]
    coding_starts[rows] += is_early * (changes % 3)
    return Windows(
        np.repeat(np.minimum(codes, dna.UNKNOWN), copies), lengths, coding_starts, windows.coding_ends
    )


def _lengths(count: int, random: Random) -> Ints:
    any_read, common_read = (
        log_uniform(SHORTEST, LONGEST_WHOLE, count, random),
        random.integers(70, 260, count),
    )
    short = np.where(random.random(count) < 0.5, any_read, common_read)
    return np.where(
        random.random(count) < _LONG_SHARE, log_uniform(LONGEST_WHOLE + 2, LONGEST, count, random), short
    )


def _noncoding_starts(source: Sequences, lengths: Ints, random: Random) -> Ints:
    starts = _draw_starts(source, lengths, random)
    # In a compact genome the few long gaps mostly hold genes that were missed, so join short ones instead.
    is_compact = source.lengths[source.lengths > 1000].sum() < 0.4 * len(source.letters)
    is_joined = ((starts < 0) | (is_compact & (lengths > 2 * LONGEST_WHOLE))) & (
        lengths < len(source.letters)
    )
    starts[is_joined] = random.integers(0, len(source.letters) - lengths[is_joined])
    return starts


def _sometimes_code_4(coding: Bytes, random: Random) -> Bytes:
    is_recoded = ((coding == 1) | (coding == 2)).mean() < 0.44 and random.random() < _CODE_4
    return variation.with_tga_for_tryptophan(coding, random) if is_recoded else coding


def draw_windows(genome: Genome, count: int, random: Random) -> Iterator[Windows]:
    """Up to `count` of each class from one variant of the genome, with the same lengths in both classes."""
    lengths = _lengths(count, random)
    # Half of the long positives are like transcripts: a coding core between flanks that do not code.
    is_flanked = (lengths > LONGEST_WHOLE) & (random.random(count) < 0.5)
    cores = np.where(is_flanked, np.minimum(lengths, log_uniform(240, 2400, count, random)), lengths)
    coding_at, noncoding_at = (
        _draw_starts(genome.coding, cores + 4, random),
        _noncoding_starts(genome.noncoding, lengths, random),
    )
    fits = (coding_at >= 0) & (noncoding_at >= 0)
    if not fits.any():
        return
    lengths, cores, coding_at, noncoding_at = (
        values[fits] for values in (lengths, cores, coding_at, noncoding_at)
    )

    spans = (cores + 4) // 3 * 3
    coding = _cut(genome.coding.letters, coding_at - coding_at % 3, spans)
    noncoding = _cut(genome.noncoding.letters, noncoding_at, lengths)
    if random.random() < _DRIFTED:
        drift = variation.Drift.at_random(random)
        coding, noncoding = drift.applied(coding, True, random), drift.applied(noncoding, False, random)
    if random.random() < _SCRAMBLED:
        noncoding = variation.scrambled(coding, len(noncoding), random)
    coding = _sometimes_code_4(coding, random)

    skipped, left = random.integers(0, 3, len(lengths)), random.integers(0, lengths - cores + 1)
    row, rank = expand(cores)
    flanked = noncoding.copy()
    flanked[(np.cumsum(lengths) - lengths + left)[row] + rank] = coding[
        (np.cumsum(spans) - spans + skipped)[row] + rank
    ]
    invented, real = np.split(lengths, [int(len(lengths) * _MADE_UP_SHARE)])
    is_faulty = random.random() < _FAULTY
    for windows in (
        Windows(flanked, lengths, left + -skipped % 3, left + cores),
        Windows.noncoding(noncoding[invented.sum() :], real),
    ):
        yield _with_errors(windows, random) if is_faulty else windows
    if len(invented):
        yield Windows.noncoding(variation.made_up(invented, random), invented, is_real=False)


def draw_coding_reads(genome: Genome, count: int, random: Random) -> Iterator[Windows]:
    """For the referee: up to `count` short reads, from a variant that also has its own codon usage."""
    lengths = random.integers(REFEREED_LENGTHS.start, REFEREED_LENGTHS.stop, count)
    starts = _draw_starts(genome.coding, lengths + 4, random)
    lengths, starts = lengths[starts >= 0], starts[starts >= 0]
    if not len(lengths):
        return
    spans = (lengths + 4) // 3 * 3
    coding = _cut(genome.coding.letters, starts - starts % 3, spans)
    if random.random() < _DRIFTED:
        drift = replace(variation.Drift.at_random(random), codon_fitness=random.normal(0, 0.7, 64))
        coding = drift.applied(coding, True, random)
    skipped, (row, rank) = random.integers(0, 3, len(lengths)), expand(lengths)
    codes = _sometimes_code_4(coding, random)[(np.cumsum(spans) - spans + skipped)[row] + rank]
    yield Windows(codes, lengths, -skipped % 3, lengths)


def shares_of(genomes: list[Genome]) -> Floats:
    """A small genome gets fewer examples, as its few sequences would be learned by heart.

    One with much non-coding DNA gets more: there are fewer such genomes, and their frames are harder to tell.
    """
    coding, noncoding = np.array([(len(one.coding.letters), len(one.noncoding.letters)) for one in genomes]).T
    weights = np.sqrt(np.minimum(coding, 4 * noncoding).clip(max=4_000_000)) * (
        1 + noncoding / (coding + noncoding)
    )
    return weights / weights.sum()
