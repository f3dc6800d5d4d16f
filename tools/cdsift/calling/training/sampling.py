"""Draw training sequences from variants of real genomes: reads, long records and transcripts."""

from collections import Counter

import numpy as np

from cdsift.calling.constants import DEFAULTS
from cdsift.calling.training import variation
from cdsift.calling.training.genomes import TrainingGenome
from cdsift.calling.training.samples import Samples
from cdsift.calling.training.variation import Random, log_uniform
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD, GeneticCode

SHORTEST = 24
LONGEST_READ = DEFAULTS.stretch_search.longest_whole_record
LONGEST = 10_000
_COMMON_READ_LENGTHS = (65, 200)
_COMMON_READ_SHARE = 0.55
_LONGEST_STRETCH = 3 * DEFAULTS.inputs.most_codons
_STRETCH_SHARE = 0.03
"""Of the reads. They are as long as the stretches and chains of long records, which the same networks judge."""
_COMMON_LONG_LENGTH = 2500

# The shares of a variant's sequences that get each treatment.
_STRADDLING_SHARE = 0.03
"""Reads that run over the end of a CDS or an exon."""
_LEAST_CODING_SHARE = 0.65
_FLANKED_SHARE = 0.5
"""Long records that are like transcripts: a CDS between flanks that do not code."""
_SYNTHETIC_SHARE = 0.05
_CUT_SHARE = 0.25
"""Transcripts that have lost an end."""
_LEAST_CDS_LEFT = 150
_LONG_INDEL_RATES = {(0.0, 0.0): 0.46, (0.002, 0.015): 0.34, (0.015, 0.04): 0.12, (0.04, 0.12): 0.08}
"""Long records, by the range of their rate of indels. They have up to as many substitutions."""

# The shares of a genome's variants that get each treatment.
_DRIFTED_SHARE = 0.6
_SCRAMBLED_SHARE = 0.02
_TAILED_SHARE = 0.03
_READ_ERRORS = {(0.0, 0.0): 0.84, (0.01, 0.001): 0.13, (0.01, 0.01): 0.03}
"""By the rates of substitutions and of indels."""
_STATED_CODES = dict.fromkeys((4, 6, 15, 25), 0.022) | dict.fromkeys((10, 16, 27, 29), 0.004)
"""Variants that are written in another genetic code, which the user states."""
_UNSTATED_CODES = {4: 0.04, 6: 0.012, 15: 0.008, 25: 0.008}
"""Those whose user does not know it. Such genomes are poor in GC."""
_HIGHEST_UNSTATED_GC = 0.46

_PLACING_ATTEMPTS = 9
_LONG_GAP = 1000
_COMPACT_SHARE = 0.4
"""A genome is compact if less than this share of its non-coding DNA is in long gaps."""
_AMPLE_BASES = 4_000_000


class _Source:
    """Sequences, end to end, from which spans are drawn."""

    def __init__(self, sequences: Sequences) -> None:
        self.sequences = sequences
        self._longest_first = sequences[np.argsort(-sequences.lengths, kind="stable")]
        self._sizes = self._longest_first.lengths
        self._totals = np.cumsum(self._sizes)

    def draw_starts(self, lengths: Ints, may_join: Mask, random: Random) -> Ints:
        """Uniformly among the places within one sequence where each length fits, and -1 where there is none.

        A span that `may_join`, or that fits in no sequence, may run through several.
        """
        long_enough = np.searchsorted(-self._sizes, -lengths, "right")
        starts = np.full(len(lengths), -1)
        waiting = np.flatnonzero(long_enough)
        for _ in range(_PLACING_ATTEMPTS):
            # A base of the sequences that are long enough; and another next time, if the span runs over the end.
            base = (random.random(len(waiting)) * self._totals[long_enough[waiting] - 1]).astype(np.int64)
            chosen = np.searchsorted(self._totals, base, "right")
            offset = self._totals[chosen] - 1 - base
            room = self._sizes[chosen] - lengths[waiting]
            starts[waiting] = self._longest_first.starts[chosen] + offset % (room + 1)
            waiting = waiting[offset > room]
        size = len(self.sequences.letters)
        joins = (may_join | (starts < 0)) & (lengths < size)
        starts[joins] = random.integers(0, size - lengths[joins])
        return starts


def _choose_code(shares: dict[int, float], random: Random) -> GeneticCode:
    chances = [*shares.values(), 1 - sum(shares.values())]
    return GeneticCode.numbered(random.choice([*shares, STANDARD.number], p=chances))


def _vary_code(samples: Samples, own_code: GeneticCode, random: Random) -> None:
    if own_code is not STANDARD:
        samples.stated_code = own_code if random.random() < 0.3 else STANDARD
        return
    code = samples.stated_code = _choose_code(_STATED_CODES, random)
    if code is STANDARD and ((samples.bases == 1) | (samples.bases == 2)).mean() < _HIGHEST_UNSTATED_GC:
        code = _choose_code(_UNSTATED_CODES, random)
    if code is not STANDARD:
        variation.recode(samples, code, random)


def _add_long_read_errors(samples: Samples, random: Random) -> None:
    count = len(samples.lengths)
    rates = random.uniform(
        *random.choice(list(_LONG_INDEL_RATES), count, p=list(_LONG_INDEL_RATES.values())).T
    )
    variation.add_errors(samples, rates * random.random(count), rates, random)


class GenomeSampler:
    """Draws from one genome. Each call makes a new variant of it."""

    def __init__(self, genome: TrainingGenome, noncoding: Sequences) -> None:
        self.genome = genome
        self._coding = _Source(genome.coding)
        self._noncoding = _Source(noncoding)
        in_long_gaps = noncoding.lengths[noncoding.lengths > _LONG_GAP].sum()
        self._is_compact = in_long_gaps < _COMPACT_SHARE * len(noncoding.letters)
        self.longest = min(len(noncoding.letters), len(genome.coding.letters)) - 1
        """No longer sequence can be drawn in both classes."""

    def _place_cds(self, lengths: Ints, cds_lengths: Ints, random: Random) -> tuple[Sequences, Ints]:
        """A span of coding DNA for each sequence, at most as long as wanted, and its offset in the sequence."""
        genes = self.genome.coding
        is_flanked = cds_lengths < lengths
        starts = self._coding.draw_starts(np.where(is_flanked, 1, lengths), np.zeros_like(is_flanked), random)
        gene = genes[np.searchsorted(genes.ends, starts, "right")]
        cds_lengths = np.where(is_flanked, np.minimum(cds_lengths, gene.lengths), lengths)
        flanks = lengths - cds_lengths
        is_first = random.random(len(lengths)) < 0.5
        # The end of a gene comes before the flank, or its start after it; or else the cut is anywhere, as an exon's.
        spare = gene.lengths - cds_lengths
        is_exon = random.random(len(lengths)) < 0.25
        skipped = np.where(is_exon, spare * random.random(len(lengths)), spare * is_first).astype(np.int64)
        starts = np.where(is_flanked, gene.starts + skipped, starts)
        offsets = np.where(is_exon | (spare == 0), random.integers(0, flanks + 1), flanks * ~is_first)
        return Sequences(genes.letters, starts, starts + cds_lengths), offsets

    def _draw(self, lengths: Ints, cds_lengths: Ints, random: Random) -> Samples:
        """A coding sequence of each length, and then a non-coding one of each."""
        noncoding = self._noncoding.sequences.letters
        lengths = np.minimum(lengths, self.longest)
        both = np.tile(lengths, 2)
        samples = Samples.blank(both, np.arange(len(both)) < len(lengths))
        # In a compact genome the few long gaps mostly hold genes that were missed, so join short ones instead.
        starts = self._noncoding.draw_starts(both, self._is_compact & (both > 2 * LONGEST_READ), random)
        rows = np.flatnonzero(np.append(cds_lengths < lengths, np.ones(len(lengths), bool)))
        samples.write(samples.starts[rows], Sequences(noncoding, starts, starts + both)[rows])
        cds, offsets = self._place_cds(lengths, cds_lengths, random)
        samples.write(samples.starts[: len(lengths)] + offsets, cds, cds.starts % 3)

        if random.random() < _DRIFTED_SHARE:
            variation.drift(samples, random)
        if random.random() < _SCRAMBLED_SHARE:
            variation.scramble_noncoding(samples, random)
        _vary_code(samples, self.genome.code, random)
        variation.make_last_synthetic(samples, int(len(lengths) * _SYNTHETIC_SHARE), random)
        return samples

    def reads(self, count: int, random: Random) -> Samples:
        """Return `count` short sequences of each class, with the same lengths in both."""
        lots = random.random(count)
        lengths = np.select(
            (lots < _STRETCH_SHARE, lots < _STRETCH_SHARE + _COMMON_READ_SHARE),
            (
                random.integers(LONGEST_READ, _LONGEST_STRETCH, count),
                random.integers(*_COMMON_READ_LENGTHS, count),
            ),
            random.integers(SHORTEST, LONGEST_READ, count),
        )
        shares = np.where(
            random.random(count) < _STRADDLING_SHARE, random.uniform(_LEAST_CODING_SHARE, 1, count), 1
        )
        samples = self._draw(lengths, (lengths * shares).astype(np.int64), random)
        if random.random() < _TAILED_SHARE:
            variation.add_tails(samples, random)
        rates = random.choice(list(_READ_ERRORS), p=list(_READ_ERRORS.values()))
        if rates.any():
            variation.add_errors(samples, np.full(2 * count, rates[0]), np.full(2 * count, rates[1]), random)
        return samples

    def long_records(self, count: int, random: Random) -> Samples:
        """Return `count` long sequences of each class, with the same lengths in both."""
        longest = LONGEST if random.random() < 0.4 else _COMMON_LONG_LENGTH
        lengths = log_uniform(LONGEST_READ + 1, longest, count, random)
        shares = np.where(random.random(count) < _FLANKED_SHARE, random.uniform(0.4, 1, count), 1)
        samples = self._draw(lengths, (lengths * shares).astype(np.int64), random)
        variation.repeat_codons(samples, int(count * _SYNTHETIC_SHARE), random)
        _add_long_read_errors(samples, random)
        return samples

    def transcripts(self, count: int, is_coding: bool, random: Random) -> Samples:
        """Return up to `count` of the genome's real mRNAs or non-coding RNAs, some of them cut."""
        source = self.genome.mrnas if is_coding else self.genome.ncrnas
        rows = random.integers(0, len(source), count)
        whole = source[rows]
        lost = (whole.lengths * random.uniform(0, 0.5, count) * (random.random(count) < _CUT_SHARE)).astype(
            int
        )
        is_start_lost = random.random(count) < 0.6
        kept = Sequences(
            source.letters, whole.starts + lost * is_start_lost, whole.ends - lost * ~is_start_lost
        )
        if is_coding:
            cds_starts, cds_ends = whole.starts + self.genome.mrna_cds[rows].T
            cds = Sequences(
                source.letters, np.maximum(cds_starts, kept.starts), np.minimum(cds_ends, kept.ends)
            )
            is_usable = cds.lengths >= np.minimum(_LEAST_CDS_LEFT, cds_ends - cds_starts)
            kept = kept[is_usable]
        samples = Samples.blank(kept.lengths, np.full(len(kept), is_coding))
        samples.write(samples.starts, kept)
        if is_coding:
            cds = cds[is_usable]
            samples.write(
                samples.starts + cds.starts - kept.starts, cds, (cds.starts - cds_starts[is_usable]) % 3
            )
        _add_long_read_errors(samples, random)
        return samples


def genome_shares(genomes: list[TrainingGenome]) -> Floats:
    """Return each genome's share of the training sequences.

    A small genome gets fewer, as its few sequences would be learned by heart, and so does one of many in a genus.
    One with much non-coding DNA gets more: there are fewer such genomes, and their frames are harder to tell.
    """
    coding = np.array([len(genome.coding.letters) for genome in genomes])
    noncoding = np.array([len(genome.noncoding.letters) for genome in genomes])
    genera = Counter(genome.genus for genome in genomes)
    usable = np.minimum(coding, 4 * noncoding).clip(max=_AMPLE_BASES) / [genera[one.genus] for one in genomes]
    weights = np.sqrt(usable) * (1 + noncoding / (coding + noncoding))
    return weights / weights.sum()
