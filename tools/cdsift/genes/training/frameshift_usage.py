"""Count the tables of the frameshift model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cdsift.calling.frameshifts.decoder_kernels import HEXAMERS, UPSTREAM_NEAREST, UPSTREAM_PLACES
from cdsift.calling.frameshifts.learning import REVERSE_HEXAMER
from cdsift.calling.frameshifts.model import GC_LEVELS, FrameshiftSettings, Usage
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, rolling_codes
from cdsift.core.genetic_code import STANDARD, codon_indices
from cdsift.genes.codon_tables import standard_synonyms
from cdsift.genes.training.genomes import Contig, Genome

_MOST_BASES = 1_500_000
"""A larger group of relatives counts for no more, or a few would set the tables."""
_SITE_ROUNDS = 4
_PLAIN_SITE_SHARE = 0.4
"""Of genes: those that are taken to have no ribosome binding site."""


def _levels(bases: Bytes, reach: int) -> Ints:
    """The level of GC content around each base."""
    strong = np.cumsum(np.append(0, (bases == 1) | (bases == 2)))
    low = np.maximum(np.arange(len(bases)) - reach, 0)
    high = np.minimum(np.arange(len(bases)) + reach, len(bases))
    shares = (strong[high] - strong[low]) / (high - low)
    return np.searchsorted((GC_LEVELS[1:] + GC_LEVELS[:-1]) / 2, shares)


def _words(contig: Contig, reach: int) -> tuple[Ints, Ints]:
    """The level and hexamer of each pair of codons, and of each place outside genes."""
    bases = dna.encode(contig.letters)
    levels = _levels(bases, reach)
    is_used = bases == dna.UNKNOWN
    for start, end in contig.doubtful:
        is_used[start:end] = True
    coding = [np.empty(0, np.int64)]
    for gene in contig.genes:
        for start, end in gene.segments:
            is_used[start:end] = True
        cds = np.frombuffer(gene.cds(contig.letters), np.uint8)
        codons = standard_synonyms(contig.code)[codon_indices(cds)].astype(np.int64)[1:-1]
        # A spliced gene is met as its mRNA, and any other among its neighbours.
        is_spliced = contig.organism == "eukaryote"
        own = (
            _levels(dna.encode(cds), reach)[6:-3:3]
            if is_spliced
            else levels[(gene.start + gene.end) // 2 % len(bases)]
        )
        coding.append(own * HEXAMERS + (codons[:-1] << 6 | codons[1:]))
    noncoding = levels[5:] * HEXAMERS + rolling_codes(bases & 3, 6, 2)
    return np.concatenate(coding), noncoding[rolling_codes(is_used, 6, 0) == 0]


def _shares_by_level(counts: Floats) -> Floats:
    """Each level borrows from the others, whose counts are first tilted to its own GC content."""
    strong = np.isin(np.unravel_index(np.arange(HEXAMERS), (4,) * 6), (1, 2)).sum(axis=0)
    logits = np.log(GC_LEVELS / (1 - GC_LEVELS))
    tables = []
    for level, logit in enumerate(logits):
        tilted = counts * np.exp(0.8 * np.outer(logit - logits, strong))
        tilted *= counts.sum(axis=1, keepdims=True) / (tilted.sum(axis=1, keepdims=True) + 1e-9)
        near = 0.4 ** np.abs(np.arange(len(logits)) - level) @ tilted + 0.5
        tables.append(near / near.sum())
    return np.reshape(tables, (-1, 64, 64))


def _site_odds(genomes: Sequence[Genome], noncoding: Floats) -> Floats:
    """Fit a model in which one of the hexamers before each start codon is a site, and the others are background."""
    span = UPSTREAM_NEAREST + UPSTREAM_PLACES + 2
    windows, levels = [], []
    for contig in (contig for genome in genomes for contig in genome.contigs if contig.has_true_starts):
        bases = dna.encode(contig.letters) & 3
        level = np.abs(GC_LEVELS - np.isin(bases, (1, 2)).mean()).argmin()
        for gene in contig.genes[:1500]:
            before = (
                bases[gene.start - span : gene.start]
                if gene.strand == "+"
                else 3 - bases[gene.end : gene.end + span][::-1]
            )
            if len(before) == span:
                windows.append(before)
                levels.append(level)
    words = np.lib.stride_tricks.sliding_window_view(np.array(windows), 6, axis=1)[:, :UPSTREAM_PLACES]
    hexamers = words @ 4 ** np.arange(5, -1, -1)
    background = noncoding.reshape(len(GC_LEVELS), -1)
    by_chance = np.bincount(levels, minlength=len(GC_LEVELS)) @ background
    odds = np.ones(HEXAMERS)
    for _ in range(_SITE_ROUNDS):
        shares = odds[hexamers] / odds[hexamers].sum(axis=1, keepdims=True)
        odds = (np.bincount(hexamers.ravel(), shares.ravel(), HEXAMERS) + 2) / (by_chance + 2)
    return _PLAIN_SITE_SHARE + (1 - _PLAIN_SITE_SHARE) * odds / (background @ odds)[:, None]


def _usage(genomes: Sequence[Genome], reach: int) -> Usage:
    group_sizes: Counter[str] = Counter()
    for genome in genomes:
        group_sizes[genome.group] += genome.bases
    counts = np.zeros((2, len(GC_LEVELS) * HEXAMERS))
    for genome in genomes:
        words = zip(*(_words(contig, reach) for contig in genome.contigs), strict=True)
        for side, own in enumerate(words):
            weight = min(1, _MOST_BASES / group_sizes[genome.group])
            counts[side] += weight * np.bincount(np.concatenate(own), minlength=counts.shape[1])
    coding, noncoding = counts.reshape(2, len(GC_LEVELS), HEXAMERS)
    is_open = ~STANDARD.is_stop[:64]
    return Usage(
        _shares_by_level(coding) * np.outer(is_open, is_open),
        _shares_by_level(noncoding + noncoding[:, REVERSE_HEXAMER]),
        np.ones((len(GC_LEVELS), HEXAMERS)),
    )


def count_usages(
    genomes: Sequence[Genome], mrnas: Sequence[Genome], settings: FrameshiftSettings
) -> dict[str, Usage]:
    """Return the usage of each source, by its name."""
    microbes = [genome for genome in genomes if genome.organism == "prokaryote"]
    eukaryotes = [genome for genome in genomes if genome.organism == "eukaryote"]
    microbe = _usage(microbes, settings.microbe.gc_reach)
    return {
        "microbe": Usage(microbe.coding, microbe.noncoding, _site_odds(microbes, microbe.noncoding)),
        "transcript": _usage([*eukaryotes, *mrnas], settings.transcript.gc_reach),
    }
