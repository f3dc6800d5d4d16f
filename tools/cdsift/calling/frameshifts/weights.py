"""Turn the usage of codons, a genetic code and rates of error into the weights of the decoder's steps."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from cdsift.calling.frameshifts import decoder_kernels as kernels
from cdsift.calling.frameshifts.model import FrameshiftModel, FrameshiftSettings, GeneLayout, Source, Usage
from cdsift.core.arrays import Floats
from cdsift.core.genetic_code import CODONS, STANDARD, STOP, GeneticCode, codon_mask

_BASES = np.array(np.unravel_index(np.arange(len(CODONS)), (4, 4, 4))).T
ONE_SUBSTITUTION = ((_BASES[:, None] != _BASES).sum(axis=2) == 1).astype(np.float32) / 9
"""The chance that a codon with one wrong base is read as each other."""


@dataclass(frozen=True)
class ErrorRates:
    """The chance of each kind of error at a base."""

    insertions: float
    deletions: float
    substitutions: float

    @classmethod
    def even(cls, indels: float, substitutions: float) -> "ErrorRates":
        return cls(indels / 2, indels / 2, substitutions)

    @property
    def indels(self) -> float:
        return self.insertions + self.deletions


@cache
def _recoding(code: GeneticCode, share: float) -> Floats:
    """The chance that each codon of the standard code is written as each codon of this one."""
    standard = np.array(list(STANDARD.amino_acids))
    own = np.array(list(code.amino_acids))
    is_same_acid = (standard[:, None] == own) & (own != STOP)
    is_new = is_same_acid & (standard != own)
    kept = np.diag((standard == own) * (own != STOP))
    chances = np.where(kept.any(axis=1, keepdims=True), kept * (1 - share), is_same_acid)
    chances = chances + share * is_new / np.maximum(is_new.sum(axis=1, keepdims=True), 1)
    return (chances / np.maximum(chances.sum(axis=1, keepdims=True), 1e-9)).astype(np.float32)


def recoded(usage: Usage, code: GeneticCode, settings: FrameshiftSettings) -> Usage:
    """Return the usage that the same proteins would have under another code."""
    chances = _recoding(code, settings.freed_stop_share)
    return replace(usage, coding=chances.T @ usage.coding @ chances)


def _shares(counts: Floats) -> Floats:
    return counts / counts.sum(axis=-1, keepdims=True)


def _damaged_odds(codons: Floats, background: Floats) -> tuple[Floats, Floats]:
    """By level: the odds of each 4 bases as a codon with an insertion, and of each 2 as one with a deletion."""
    by_base = codons.reshape(-1, 4, 4, 4)
    four = (background.reshape(-1, 16) @ np.ones(16, np.float32)).reshape(-1, 4, 4, 4, 4)
    extra = four.sum(axis=(2, 3, 4))
    inserted = sum(
        np.einsum(f"lxyz,le->l{order}", by_base, extra) for order in ("exyz", "xeyz", "xyez", "xyze")
    )
    deleted = by_base.sum(axis=1) + by_base.sum(axis=2) + by_base.sum(axis=3)
    return (inserted / 4 / four).reshape(-1, 256), (deleted / 3 / four.sum(axis=(3, 4))).reshape(-1, 16)


def _coupled_odds(starts: Floats, stops: Floats, code: GeneticCode, by_four: float) -> Floats:
    """By level and hexamer, whose second to fourth bases are the stop. The arguments are odds by level and codon."""
    hexamers = np.flatnonzero(codon_mask(code.stops)[np.arange(kernels.HEXAMERS) >> 4 & 63])
    first, stop, last = hexamers >> 6, hexamers >> 4 & 63, hexamers & 63
    # The bases that the two codons share are no further coincidence.
    by_length = (by_four * 4 * (code.is_stop[stop] & ~code.is_stop[last]), (1 - by_four) / 4 * stops[:, stop])
    odds = np.zeros((len(starts), kernels.HEXAMERS), np.float32)
    odds[:, hexamers] = by_length[0] * starts[:, first] + by_length[1] * starts[:, last]
    return odds


def step_odds(usage: Usage, code: GeneticCode, layout: GeneLayout, settings: FrameshiftSettings) -> Floats:
    """Return a row for each word, with its odds as each kind of step. Those as a CODON are of one with no error."""
    is_stop = code.is_stop[: len(CODONS)]
    pairs = usage.coding * ~is_stop
    codons = _shares(pairs.sum(axis=1))
    following = _shares(pairs + 1e-6 * codons[:, None])  # after a stop codon, any codon is as common as ever
    background = usage.noncoding / usage.noncoding.sum(axis=(1, 2), keepdims=True)
    by_chance = _shares(background)
    triplets = background.sum(axis=1)
    is_methionine = np.isin(CODONS, code.codons_of("M"))
    starts = _shares(np.where(is_methionine, 1, layout.other_start_weight) * code.is_start[: len(CODONS)])
    stops = _shares(triplets * np.isin(CODONS, code.stops))
    inserted, deleted = _damaged_odds(codons, background)

    def tempered(chances: Floats) -> Floats:
        return _shares(by_chance * (chances / by_chance) ** np.float32(layout.evidence_weight)) / by_chance

    odds = np.empty((kernels.COLUMNS, len(pairs), 64, 64), np.float32)
    odds[kernels.CODON] = tempered(following)
    odds[kernels.SUBSTITUTED] = following @ ONE_SUBSTITUTION / by_chance
    odds[kernels.START] = starts.astype(np.float32) / by_chance
    odds[kernels.STOP] = stops[:, None] / by_chance
    odds[kernels.INSERTED].reshape(-1, 16, 256)[:] = inserted[:, None]
    odds[kernels.DELETED].reshape(-1, 256, 16)[:] = deleted[:, None]
    coupled = _coupled_odds(starts / triplets, stops / triplets, code, settings.coupled_by_four)
    odds[kernels.COUPLED] = coupled.reshape(-1, 64, 64)
    odds[kernels.UPSTREAM] = usage.upstream.reshape(-1, 64, 64)
    return odds.reshape(kernels.COLUMNS, -1).T.copy()


@dataclass(frozen=True, eq=False)
class GeneGrammar:
    """All that the decoder knows of genes, apart from the rates of error."""

    usage: Usage
    code: GeneticCode
    layout: GeneLayout
    settings: FrameshiftSettings
    odds: Floats

    @classmethod
    def of(
        cls, usage: Usage, code: GeneticCode, layout: GeneLayout, settings: FrameshiftSettings
    ) -> "GeneGrammar":
        return cls(usage, code, layout, settings, step_odds(usage, code, layout, settings))


@lru_cache(maxsize=12)
def general_grammar(model: FrameshiftModel, source: Source, code: GeneticCode) -> GeneGrammar:
    """Return the grammar for sequences of any species."""
    usage = recoded(model.usages[source], code, model.settings)
    return GeneGrammar.of(usage, code, model.layout(source), model.settings)


@lru_cache(maxsize=4)
def step_weights(grammar: GeneGrammar, errors: ErrorRates) -> tuple[Floats, Floats, float]:
    """Return the decoder's flat table of weights, those of its gaps, and that of a gene at a sequence's end.

    A step from one state to another has the same weight in both directions, so that both strands share the model.
    """
    layout = grammar.layout
    ends = 3 / layout.gene_length
    damaged = 3 * np.array([errors.substitutions, errors.insertions, errors.deletions])
    intact = np.exp(-damaged.sum())
    damaged *= (1 - intact) / damaged.sum()
    factors = np.ones(kernels.COLUMNS, np.float32)
    factors[kernels.CODON : kernels.DELETED + 1] = (1 - ends) * np.array([intact, *damaged])
    factors[kernels.COUPLED] = ends * layout.coupled_share * intact**2
    weights = grammar.odds.reshape(-1, 64 * kernels.COLUMNS) * np.tile(factors, 64)
    columns = weights.reshape(-1, kernels.COLUMNS).T
    columns[kernels.CODON] += columns[kernels.SUBSTITUTED]
    columns[kernels.START] += np.float32(1 / intact - 1 + layout.odd_start_share)
    columns[kernels.STOP] += np.float32(1 / intact - 1 + layout.odd_stop_share)

    lengths = np.array([layout.tandem_gap, layout.facing_gap, layout.parting_gap])
    shares = np.array([layout.tandem_share, 1 - layout.tandem_share, 1 - layout.tandem_share])
    shares *= 1 - layout.coupled_share
    bases = shares * lengths / 2
    period = layout.gene_length + bases.sum() + bases[kernels.TANDEM]
    gaps = np.array([1 - 1 / lengths, np.sqrt(ends * shares / lengths) * intact, np.sqrt(bases / period)])
    return weights.ravel(), gaps, float(np.sqrt(layout.gene_length / period / 6))
