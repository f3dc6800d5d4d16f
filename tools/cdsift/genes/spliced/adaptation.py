"""Fit the decoder to a genome, from the regions in it of which the network is sure.

Codon pairs are learned apart for each level of GC content, so isochores, and the species of a mixed assembly,
get tables of their own. Every estimate starts from the general model and moves only as far as its counts warrant,
so one short contig changes almost nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from cdsift.calling.constants import GC_BINS
from cdsift.calling.frames import PAIRS, REVERSE_CODON, REVERSE_PAIR
from cdsift.calling.model import FrameModel
from cdsift.calling.splice_sites import ACCEPTOR_INTRON, DONOR_WIDTH, EXON_FLANK, SITE_WIDTH
from cdsift.calling.training.counting import next_codon_shares
from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, expand, rolling_codes
from cdsift.core.dna import Sequences
from cdsift.core.parallel import map_threads
from cdsift.genes.spliced import decoder_kernels as decoder
from cdsift.genes.spliced.decoder_kernels import (
    AT_CODON,
    AT_LONG_INTRON,
    AT_SHORT_INTRON,
    ENTRY,
    EXIT,
    GC_STEP,
)
from cdsift.genes.spliced.frame_scan import judged_segments
from cdsift.genes.spliced.genome_model import (
    REASSIGNED_STOP,
    STARTS,
    STOP_READ_THROUGH_COST,
    TRYPTOPHAN,
    GenomeModel,
)

_ROUNDS = 2
_SURE_NATS = 2
_MOST_ADAPTED, _CODONS_FOR_HALF = 0.65, 20_000
_CODONS_TO_TELL_THE_CODE = 5000


@dataclass
class _Counts:
    pairs: Floats
    """Coding and non-coding, by regional GC bins, by pairs."""
    starts: Floats
    """By codon."""
    exits: Floats
    """By the way in which a segment ends."""
    sites: Floats

    def __add__(self, other: "_Counts") -> "_Counts":
        return _Counts(
            *(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True))
        )


def _site_counts(codes: Ints, firsts: Ints, lasts: Ints, is_reverse: Ints) -> Floats:
    """Positions by bases, for introns from `firsts` to `lasts`."""
    donor, acceptor = (
        np.arange(DONOR_WIDTH) - EXON_FLANK,
        np.arange(SITE_WIDTH - DONOR_WIDTH) - ACCEPTOR_INTRON,
    )
    forward = np.hstack((firsts[:, None] + donor, lasts[:, None] + acceptor))
    reverse = np.hstack((lasts[:, None] - 1 - donor, firsts[:, None] - 1 - acceptor))
    bases = codes.take(np.where(is_reverse[:, None], reverse, forward), mode="clip") ^ (
        3 * is_reverse[:, None]
    )
    return (bases[:, :, None] == np.arange(4)).sum(axis=0).astype(float)


def _count(genome: GenomeModel, pieces: Sequences) -> _Counts:
    """The pieces lie end to end."""
    segments, regions = judged_segments(genome, pieces)
    spans, is_reverse = regions.within(pieces), (regions.strands < 0).astype(np.int64)
    codes = np.append(dna.encode(pieces.letters), np.full(6, dna.UNKNOWN, np.uint8))
    pairs = rolling_codes(codes & 3, 6, 2)
    bin_of_percent = genome.frame_model.tables.gc_bin_of_percent
    bins = np.concatenate(
        [
            decoder.gc_bins(dna.encode(one), decoder.REGIONAL_STEPS, bin_of_percent).repeat(GC_STEP)[
                : len(one)
            ]
            for one in pieces
        ]
        + [[0]]
    )
    is_known = rolling_codes(codes == dna.UNKNOWN, 6, 0) == 0

    is_sure = regions.scores > _SURE_NATS
    firsts = spans.starts + (regions.lanes - regions.starts) % 3
    # Start and stop codons are left out.
    segment, rank = expand(np.maximum((spans.ends - firsts) // 3 - 3, 0) * is_sure)
    places = firsts[segment] + 3 * (rank + 1)
    coding = (
        bins[places] * PAIRS + np.where(is_reverse[segment], REVERSE_PAIR[pairs[places]], pairs[places])
    )[is_known[places]]
    depth = np.zeros(len(pairs) + 1, np.int8)
    np.add.at(depth, spans.starts[regions.scores > 0], 1)
    np.add.at(depth, spans.ends[regions.scores > 0], -1)
    noncoding = (bins * PAIRS + pairs)[is_known & (np.cumsum(depth[:-1], dtype=np.int8) == 0)]
    counts = np.array(
        [
            np.bincount(index, minlength=GC_BINS * PAIRS).reshape(GC_BINS, PAIRS)
            for index in (coding, noncoding)
        ],
        float,
    )
    counts[1] += counts[1][:, REVERSE_PAIR]

    has_start = is_sure & (np.where(is_reverse, segments[:, EXIT], segments[:, ENTRY]) == AT_CODON)
    first_codons = np.where(is_reverse, REVERSE_CODON[pairs[spans.ends - 3] >> 6], pairs[spans.starts] >> 6)
    is_spliced = np.isin(segments[1:, ENTRY], (AT_SHORT_INTRON, AT_LONG_INTRON)) & is_sure[1:] & is_sure[:-1]
    exits = np.bincount(segments[is_sure, EXIT], minlength=5).astype(float)
    exits[[AT_SHORT_INTRON, AT_LONG_INTRON]] = np.bincount(segments[1:, ENTRY][is_spliced], minlength=5)[
        [AT_SHORT_INTRON, AT_LONG_INTRON]
    ]
    sites = _site_counts(
        codes, spans.ends[:-1][is_spliced], spans.starts[1:][is_spliced], is_reverse[1:][is_spliced]
    )
    return _Counts(counts, np.bincount(first_codons[has_start], minlength=64).astype(float), exits, sites)


def _refitted(general: GenomeModel, counts: _Counts) -> GenomeModel:
    # Neighbouring bins lend each other their counts, as a genome's GC content straddles them.
    nearness = 0.3 ** (np.subtract.outer(np.arange(GC_BINS), np.arange(GC_BINS)) ** 2)
    pairs = (nearness @ counts.pairs).reshape(2, GC_BINS, 64, 64)
    coding, noncoding = next_codon_shares(pairs, np.full(64, 1 / 64), 100)
    amounts = np.minimum(*pairs.sum(axis=(2, 3)))
    adapted = np.log(coding / noncoding).clip(-6, 6).reshape(GC_BINS, PAIRS)

    codons = pairs[0].sum(axis=1)
    # In genetic code 4, TGA is about as common inside genes as TGG.
    tga_costs = np.where(
        amounts < _CODONS_TO_TELL_THE_CODE,
        general.tga_costs,
        np.where(codons[:, REASSIGNED_STOP] > 0.25 * codons[:, TRYPTOPHAN], 0, STOP_READ_THROUGH_COST),
    )

    coding_bases, noncoding_bases = 3 * counts.pairs[0].sum(), counts.pairs[1].sum() / 2

    def cost(events: Floats, chances: float, prior_cost: Floats, offset: Floats | float) -> Floats:
        """The offset less the log rate, starting from three imagined events at the general rate."""
        prior_chances = 3 * np.exp(prior_cost - offset)
        return offset - np.log((events + 3) / (chances + prior_chances))

    starts = cost(
        counts.starts[STARTS],
        2 * noncoding_bases / 64,
        general.start_costs,
        2.0,
    )
    introns = cost(
        counts.exits[[AT_SHORT_INTRON, AT_LONG_INTRON]],
        coding_bases,
        general.intron_costs,
        np.log(decoder.INTRON_MEANS),
    )
    sites = None
    if general.site_shares is not None:
        sites = (counts.sites + 50 * general.site_shares) / (counts.sites.sum(axis=1, keepdims=True) + 50)
    bases = counts.pairs[1].sum(axis=0).reshape(4, -1).sum(axis=1) + 1000
    return replace(
        general,
        adapted=adapted,
        adapted_shares=_MOST_ADAPTED * amounts / (amounts + _CODONS_FOR_HALF),
        start_costs=starts,
        tga_costs=tga_costs,
        anywhere_cost=float(max(general.anywhere_cost, starts[0] + 4)),
        intron_costs=introns,
        site_shares=sites,
        density=(coding_bases + 5000) / (coding_bases + noncoding_bases + 10_000),
        base_shares=bases / bases.sum(),
    )


def adapt(model: FrameModel, sample: Sequence[Sequences], threads: int = 1) -> GenomeModel:
    genome = general = GenomeModel.general(model)
    for _ in range(_ROUNDS if sample else 0):
        first, *others = map_threads(partial(_count, genome), sample, threads)
        genome = _refitted(general, sum(others, first))
    return genome
