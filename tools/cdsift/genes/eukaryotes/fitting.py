"""Fit to a genome by learning from its own surest genes, a few times over.

The network stays as it is, and every table is drawn towards zero. So a sample with few genes changes little.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from cdsift.core.arrays import Floats, Ints, expand
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import UNKNOWN_CODON, GeneticCode
from cdsift.core.parallel import map_threads
from cdsift.genes.eukaryotes import alphabet
from cdsift.genes.eukaryotes import site_kernels as kernels
from cdsift.genes.eukaryotes.decoder import Decoder
from cdsift.genes.eukaryotes.genome_fit import GenomeFit, usual_intron_lengths
from cdsift.genes.eukaryotes.model import Settings, bundled_model
from cdsift.genes.eukaryotes.sites import Sites, read_sites

_DECIMALS = 3


def read_sample(sample: Sequences, code: GeneticCode, threads: int = 1) -> list[Sites]:
    """Return the strands of a few Mb of a genome, as `fit_to_sites` takes them. Any soft-masking is used."""
    return list(read_sites(sample, sample.is_lower, code, bundled_model(), threads, "Fitting to the genome"))


def fit_to_sites(
    strands: Sequence[Sites], code: GeneticCode, settings: Settings | None = None, threads: int = 1
) -> GenomeFit:
    """Return a genome's codon usage, signals, intron lengths and gene density, whatever the order of the strands."""
    settings = settings or bundled_model().settings
    strands = sorted(strands, key=lambda own: (own.strand.triplets.tobytes(), own.strand.is_lower.tobytes()))
    background = np.zeros((UNKNOWN_CODON, UNKNOWN_CODON))
    for sites in strands:
        background += _pair_counts(alphabet.words_of(sites.strand.triplets))
    fit = GenomeFit.unfitted(settings)
    for _ in range(settings.fitting_rounds if strands else 0):
        find_examples = partial(_Examples, decoder=Decoder(code, fit, settings), settings=settings)
        fit = _learn(list(map_threads(find_examples, strands, threads)), background, code, settings, threads)
    return fit


class _Examples:
    """The surest genes of one strand."""

    def __init__(self, sites: Sites, decoder: Decoder, settings: Settings) -> None:
        decoder.add_fit(sites)
        calls = decoder.decode(sites)
        self.sites = sites
        is_sure = calls.is_kept & (calls.log_odds >= settings.surest_examples)
        exons = np.flatnonzero(is_sure[calls.genes])
        self.gene_count = int(is_sure.sum())
        self.coding_bases = int(calls.lengths[is_sure].sum())
        before_intron = np.setdiff1d(exons, calls.last_exons)
        self.intron_lengths = calls.starts[before_intron + 1] - calls.ends[before_intron]

        first_codons = calls.starts[exons] + -sites.integers[calls.openers[exons], kernels.PHASE] % 3
        owners, ranks = expand(np.maximum((calls.ends[exons] - first_codons) // 3 - 1, 0))
        pairs = sites.strand.triplets[(first_codons[owners] + 3 * ranks)[:, None] + np.array([0, 3])]
        pairs = pairs[(pairs < UNKNOWN_CODON).all(axis=1)].astype(np.int64)
        self.words = pairs[:, 0] * UNKNOWN_CODON + pairs[:, 1]

        self.is_used = np.zeros(len(sites.integers), bool)
        self.is_used[calls.openers[exons]] = True
        self.is_used[calls.closers[exons]] = True
        positions = sites.integers[:, kernels.POSITION]
        begun = np.searchsorted(calls.starts[calls.first_exons[is_sure]] - settings.example_flank, positions)
        ended = np.searchsorted(calls.ends[calls.last_exons[is_sure]] + settings.example_flank, positions)
        self.is_near_gene = begun > ended


def _pair_counts(words: Ints) -> Ints:
    return np.bincount(words, minlength=alphabet.WORD_COUNT)[: alphabet.UNKNOWN_WORD].reshape(
        UNKNOWN_CODON, -1
    )


def _learn(
    examples: list[_Examples], background: Floats, code: GeneticCode, settings: Settings, threads: int
) -> GenomeFit:
    kinds = range(len(alphabet.SITE_OUTPUTS))
    coding_bases = sum(own.coding_bases for own in examples)
    intron_lengths = np.concatenate([own.intron_lengths for own in examples])
    usual_coding_bases = settings.usual_coding_share * background.sum() / 2
    coding_prior = settings.usual_coding_share * settings.sample_prior
    usual_introns = coding_bases / settings.usual_bases_an_intron
    coding_pairs = _pair_counts(np.concatenate([own.words for own in examples]))
    learned = {
        "codon_pairs": _codon_pair_odds(coding_pairs, background, code, settings),
        "motifs": np.array(list(map_threads(lambda kind: _motif(examples, kind, settings), kinds, threads))),
        "intron_lengths": _intron_length_odds(intron_lengths, settings),
        "coding_share": np.log((coding_bases + coding_prior) / (usual_coding_bases + coding_prior)),
        "intron_rate": np.log(
            (len(intron_lengths) + settings.intron_prior) / (usual_introns + settings.intron_prior)
        ),
        "example_genes": sum(own.gene_count for own in examples),
    }
    return GenomeFit(**{name: np.round(value, _DECIMALS) for name, value in learned.items()})


def _shares(counts: Floats | Ints, expected: Floats, prior: float) -> Floats:
    """Along the last axis, as if `prior` more had been counted that are spread as `expected`."""
    return (counts + prior * expected) / (counts.sum(axis=-1, keepdims=True) + prior)


def _codon_pair_odds(coding: Ints, background: Floats, code: GeneticCode, settings: Settings) -> Floats:
    # The decoder bars stop codons by itself, so their absence is no evidence.
    is_sense = ~code.is_stop[:UNKNOWN_CODON]
    coding = coding[:, is_sense]
    background = background[:, is_sense]
    triplets = _shares(
        background.sum(axis=0), np.full(is_sense.sum(), 1 / is_sense.sum()), settings.codon_prior
    )
    codons = _shares(coding.sum(axis=0), triplets, settings.codon_prior)
    anywhere = _shares(background, triplets, settings.codon_pair_prior)
    expected = anywhere * codons / triplets
    in_genes = _shares(coding, expected / expected.sum(axis=1, keepdims=True), settings.codon_pair_prior)
    odds = np.zeros((UNKNOWN_CODON, UNKNOWN_CODON))
    odds[:, is_sense] = np.log(in_genes / anywhere)
    return odds * coding.sum() / (coding.sum() + settings.codons_for_half_trust)


def _motif(examples: list[_Examples], kind: int, settings: Settings) -> Floats:
    """What tells the sites that the genes use from the other candidates near them, beyond what the network knows."""
    features = []
    logits = []
    is_used = []
    for own in examples:
        rows = np.flatnonzero(own.is_near_gene & (own.sites.integers[:, kernels.KIND] == kind))
        features.append(np.empty((len(rows), kernels.MOTIF_COLUMNS), np.int16))
        positions = own.sites.integers[rows, kernels.POSITION]
        kernels.motif_features(own.sites.strand.triplets, positions, settings.motif_bands[kind], features[-1])
        logits.append(own.sites.evidence[rows, kernels.LOGIT])
        is_used.append(own.is_used[rows])
    weights = np.zeros(kernels.MOTIF_FEATURES)
    kernels.regress_motif(
        np.concatenate(features),
        np.concatenate(logits),
        np.concatenate(is_used),
        settings.motif_penalty,
        settings.motif_steps,
        weights,
    )
    return weights


def _intron_length_odds(lengths: Ints, settings: Settings) -> Floats:
    limit = settings.short_intron_limit
    usual = usual_intron_lengths(settings)
    short = np.arange(1, limit)
    spread = np.exp(-0.5 * (np.log(short[:, None] / short) / settings.intron_smoothing) ** 2)
    smoothed = (spread / spread.sum(axis=0) * np.bincount(lengths[lengths < limit], minlength=limit)[1:]).sum(
        axis=1
    )

    means = np.array(settings.long_intron_means)
    log_densities = np.log(usual[limit:] / means) - (lengths[lengths >= limit, None] - limit) / means
    densities = np.exp(log_densities - log_densities.max(axis=1, keepdims=True))
    long = (densities / densities.sum(axis=1, keepdims=True)).sum(axis=0)
    return np.log(_shares(np.concatenate(([0], smoothed, long)), usual, settings.intron_prior) / usual)
