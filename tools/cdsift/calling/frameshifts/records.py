"""Judge the coding records of `coding-score` for insertions and deletions, and correct those that have them.

One mRNA says little of its errors. So the first records of a sample say how much proof each needs; and if most are
noisy, they teach the sample's own rates of error and codons. No score depends on any of this.
"""

from dataclasses import dataclass, replace

import numpy as np

from cdsift.calling.frameshifts.correction import Corrected
from cdsift.calling.frameshifts.decoder import Paths, Words
from cdsift.calling.frameshifts.learning import learn, mixture_shares
from cdsift.calling.frameshifts.model import FrameshiftModel, Source, bundled_frameshift_model
from cdsift.calling.frameshifts.parts import Parts, middles
from cdsift.calling.frameshifts.weights import ErrorRates, GeneGrammar, general_grammar
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL, STANDARD, GeneticCode

_SOURCES: tuple[Source, ...] = ("transcript", "microbe")
_OTHER_CODE = GeneticCode.numbered(4)
"""A record that is clean under this code is not corrected: its stop codons are those of a wrong code."""


def _likelihoods(sequences: Sequences, grammar: GeneGrammar, rates: list[ErrorRates]) -> Floats:
    """By rate and record."""
    parts = Parts.of(sequences, grammar.settings.shortest_gap)
    words = Words.of(parts.sequences, grammar)
    return np.array(
        [np.bincount(parts.rows, words.likelihoods(grammar, one), len(sequences)) for one in rates]
    )


def _paths(sequences: Sequences, rows: Ints, grammar: GeneGrammar, errors: ErrorRates) -> Paths:
    parts = Parts.of(sequences[rows], grammar.settings.shortest_gap)
    paths = Words.of(parts.sequences, grammar).best_paths(grammar, errors, grammar.settings.records.path)
    return paths.placed(rows[parts.rows], parts.offsets)


def _rates(model: FrameshiftModel) -> list[ErrorRates]:
    """From clean to noisiest."""
    rule = model.settings.records
    return [ErrorRates.even(indels, rule.substitutions) for indels in rule.indel_classes]


def _grammar(model: FrameshiftModel, source: Source, code: GeneticCode) -> GeneGrammar:
    """Code 1 lacks the microbes' other start codons, and is the default for them too."""
    return general_grammar(model, source, BACTERIAL if (source, code) == ("microbe", STANDARD) else code)


def _length_costs(sequences: Sequences, model: FrameshiftModel) -> Floats:
    rule = model.settings.records
    return rule.cost_a_base * np.maximum(sequences.lengths - rule.free_bases, 0)


def _noisy_odds(sequences: Sequences, code: GeneticCode, model: FrameshiftModel) -> Floats:
    """By source, rate above clean, and record: log odds against being clean, as whichever source suits that best."""
    odds = np.array([_likelihoods(sequences, _grammar(model, one, code), _rates(model)) for one in _SOURCES])
    recoded = [
        _likelihoods(sequences, _grammar(model, one, _OTHER_CODE), _rates(model)[:1])[0] for one in _SOURCES
    ]
    return odds[:, 1:] - np.max([*odds[:, 0], *recoded], axis=0) - _length_costs(sequences, model)


def _first_look(sequences: Sequences, code: GeneticCode, model: FrameshiftModel) -> Floats:
    clean, _, noisy, *_ = _rates(model)
    as_clean, as_noisy = _likelihoods(sequences, _grammar(model, _SOURCES[0], code), [clean, noisy])
    return as_noisy - as_clean - _length_costs(sequences, model)


@dataclass(frozen=True)
class Noise:
    """What a sample's first coding records say of the errors in all of them."""

    is_clean: bool = False
    """Whether many were seen, and next to none was noisy."""
    errors: ErrorRates | None = None
    grammar: GeneGrammar | None = None
    source: Source = "transcript"
    """These three are learned if most were noisy."""

    @classmethod
    def of_sample(
        cls,
        sequences: Sequences,
        code: GeneticCode,
        model: FrameshiftModel | None = None,
        coding_share: float = 1,
    ) -> "Noise":
        """`sequences` are the long records that are called coding, which are `coding_share` of all the long ones."""
        if not len(sequences):
            return cls()
        model = model or bundled_frameshift_model()
        rule = model.settings.records
        sample = middles(sequences[sequences.lengths >= rule.shortest], rule.window)
        sample = sample[np.cumsum(sample.lengths) <= rule.learning_bases].packed()
        if len(sample) < rule.fewest_records:
            return cls()
        few = sample[:: 1 + int(sample.lengths.sum()) // rule.sample_bases]
        odds = _noisy_odds(few, code, model)
        classes = odds.reshape(-1, len(few)).T
        shares, fit = mixture_shares(np.column_stack((np.zeros(len(few)), classes - rule.handicap)))
        if (
            1 - shares[0] < rule.noisy_share
            or fit < rule.noisy_sample_odds
            or coding_share < rule.least_coding_share
        ):
            is_noisy = classes.max(axis=1) > rule.noisy_odds
            return cls(len(few) >= rule.fewest_clean_records and float(is_noisy.mean()) < rule.clean_share)
        by_class = shares[1:].reshape(odds.shape[:2])
        source = _SOURCES[by_class.sum(axis=1).argmax()]
        general = _grammar(model, source, code)
        general = replace(
            general, layout=replace(general.layout, evidence_weight=rule.learned_evidence_weight)
        )
        errors = _rates(model)[1 + by_class.sum(axis=0).argmax()]
        grammar, errors = learn(Words.of(sample, general), general, errors, rule.learning_rounds)
        return cls(False, errors, grammar, source)


def _paths_alone(
    sequences: Sequences, rows: Ints, code: GeneticCode, least_odds: float, model: FrameshiftModel
) -> list[Paths]:
    """The paths of the rows that are noisy by their own evidence."""
    rule = model.settings.records
    rows = rows[_first_look(sequences[rows], code, model) > rule.first_look_share * least_odds]
    if not len(rows):
        return []
    odds = _noisy_odds(sequences[rows].packed(), code, model)
    classes = odds.reshape(-1, len(rows))
    choices = np.where(classes.max(axis=0) > least_odds, classes.argmax(axis=0), -1)
    found = []
    for choice in np.unique(choices[choices >= 0]).tolist():
        source, rate = divmod(choice, odds.shape[1])
        grammar = _grammar(model, _SOURCES[source], code)
        found.append(_paths(sequences, rows[choices == choice], grammar, _rates(model)[1 + rate]))
    return found


def correct_records(
    sequences: Sequences, code: GeneticCode, noise: Noise = Noise(), model: FrameshiftModel | None = None
) -> Corrected:
    """Return those of the records that have errors in their genes, corrected."""
    model = model or bundled_frameshift_model()
    rule = model.settings.records
    rows = np.flatnonzero(sequences.lengths >= rule.shortest)
    if noise.grammar and noise.errors:
        grammar = noise.grammar
        if code.amino_acids != grammar.code.amino_acids:
            grammar = _grammar(model, noise.source, code)
        clean, noisy = _likelihoods(sequences[rows], grammar, [_rates(model)[0], noise.errors])
        found = [_paths(sequences, rows[noisy - clean > rule.odds_among_noisy], grammar, noise.errors)]
    else:
        found = _paths_alone(
            sequences, rows, code, rule.odds_among_clean if noise.is_clean else rule.noisy_odds, model
        )
    return Corrected.of(
        sequences, np.unique(np.concatenate([rows[:0], *(one.join_rows for one in found)])), found
    )
