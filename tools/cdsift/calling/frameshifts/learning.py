"""Learn a sample's own codon usage and rates of error from the decoder's expected counts."""

import numpy as np

from cdsift.calling.frameshifts import decoder_kernels as kernels
from cdsift.calling.frameshifts.decoder import Words
from cdsift.calling.frameshifts.model import FrameshiftSettings, Usage
from cdsift.calling.frameshifts.weights import ONE_SUBSTITUTION, ErrorRates, GeneGrammar
from cdsift.core.arrays import Floats

REVERSE_HEXAMER = np.arange(kernels.HEXAMERS).reshape((4,) * 6)[(slice(None, None, -1),) * 6].T.ravel()
_MIXTURE_ROUNDS = 60


def mixture_shares(odds: Floats) -> tuple[Floats, float]:
    """Fit the share of each class to rows of log odds against the first. Return them, and the fit's own log odds."""
    highest = odds.max(axis=1, keepdims=True)
    likelihoods = np.exp(odds - highest)
    shares = np.full(odds.shape[1], 1 / odds.shape[1])
    for _ in range(_MIXTURE_ROUNDS):
        shares = shares * (likelihoods / (likelihoods @ shares)[:, None]).mean(axis=0)
    return shares, float(np.log(likelihoods @ shares).sum() + highest.sum())


def _tilted(shares: Floats, tilts: Floats) -> Floats:
    tilted = shares * tilts.astype(np.float32)
    return tilted / tilted.sum(axis=(1, 2), keepdims=True)


def _learned_pairs(counts: Floats, usual: Floats, settings: FrameshiftSettings) -> Floats:
    """Return the share of each pair of triplets, by level of GC content.

    Few counts move the shares of single triplets, and many those of pairs. Each level keeps its difference from
    the others, so a gene that came from another genome, and has its GC content, is still known.
    """
    counts = counts.reshape(usual.shape)
    sizes = counts.sum(axis=(1, 2)) + 1e-3
    shares = _tilted(usual + 1e-9, np.ones(1))

    def tilts(found: Floats, expected: Floats, imagined: float) -> Floats:
        prior = imagined * expected / expected.sum(axis=-1, keepdims=True)
        return (found + prior) / (expected + prior)

    singles = tilts(counts.sum(axis=(0, 1)), sizes @ shares.sum(axis=1), settings.codon_prior)
    shares = _tilted(shares, np.outer(singles, singles))
    expected = np.tensordot(sizes, shares, 1)
    return _tilted(shares, tilts(counts.sum(axis=0), expected, settings.pair_prior))


def learned_errors(counts: Floats, grammar: GeneGrammar, expected: ErrorRates) -> ErrorRates:
    """Return the rates of error that `Words.expected_counts` show."""
    steps = counts[: kernels.GAP_COUNTS].sum(axis=1)
    bases = 3 * steps.sum()
    imagined = grammar.settings.rate_prior
    # Other substitutions look too much like an unusual choice of codons, so only those that make a stop are counted.
    is_stop = grammar.code.is_stop[:64]
    false_stops = counts[kernels.SUBSTITUTED_COUNTS].reshape(-1, 64)[:, is_stop].sum()
    codons = counts[kernels.INTACT_COUNTS].reshape(-1, 64).sum(axis=0) + ~is_stop
    stop_share = max((codons @ ONE_SUBSTITUTION)[is_stop].sum() / codons.sum(), 1e-6)
    # A codon with several errors is counted once.
    damaged = min(1 - (steps[kernels.INTACT_COUNTS] + 1) / (steps.sum() + 2), 0.9)
    bases *= damaged / -np.log1p(-damaged)
    return ErrorRates(
        float((steps[kernels.INSERTED_COUNTS] + imagined * expected.insertions) / (bases + imagined)),
        float((steps[kernels.DELETED_COUNTS] + imagined * expected.deletions) / (bases + imagined)),
        float((false_stops + imagined * expected.substitutions) / (bases * stop_share + imagined)),
    )


def learned_grammar(counts: Floats, general: GeneGrammar) -> GeneGrammar:
    """Return a grammar between what `Words.expected_counts` show and what is usual."""
    usual = general.usage
    settings = general.settings
    by_level = counts.reshape(kernels.COUNTS, -1, kernels.HEXAMERS)
    coding = _learned_pairs(by_level[kernels.INTACT_COUNTS], usual.coding, settings)
    gaps = (by_level[kernels.GAP_COUNTS] + by_level[kernels.GAP_COUNTS][:, REVERSE_HEXAMER]) / 2
    noncoding = _learned_pairs(gaps, usual.noncoding, settings)

    background = noncoding.reshape(len(noncoding), -1)
    sites = by_level[kernels.UPSTREAM_COUNTS]
    by_chance = (sites.sum(axis=1) + 1e-3) @ background
    imagined = settings.upstream_prior * by_chance / by_chance.sum()
    upstream = (sites.sum(axis=0) + imagined * usual.upstream) / (by_chance + imagined)
    upstream /= (upstream * background).sum(axis=1, keepdims=True)
    return GeneGrammar.of(Usage(coding, noncoding, upstream), general.code, general.layout, settings)


def learn(
    sample: Words, general: GeneGrammar, errors: ErrorRates, rounds: int
) -> tuple[GeneGrammar, ErrorRates]:
    """Return the grammar and the rates of error of some sequences of one genome, by expectation maximisation."""
    grammar = general
    for left in range(rounds, 0, -1):
        # Early rounds are rough whatever they see, so they see less.
        counts = sample[::left].expected_counts(grammar, errors)
        errors = learned_errors(counts, grammar, errors)
        grammar = learned_grammar(counts, general)
    return grammar, errors
