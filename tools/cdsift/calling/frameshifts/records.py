"""Judge each record by itself for insertions and deletions, and correct those that have them."""

import numpy as np

from cdsift.calling.frameshifts.correction import Corrected
from cdsift.calling.frameshifts.decoder import Words
from cdsift.calling.frameshifts.model import FrameshiftModel, Source, bundled_frameshift_model
from cdsift.calling.frameshifts.parts import Parts
from cdsift.calling.frameshifts.weights import ErrorRates, general_grammar
from cdsift.core.arrays import Floats, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode

_SOURCES: tuple[Source, ...] = ("transcript", "microbe")


def _likelihoods(
    sequences: Sequences, source: Source, rates: list[ErrorRates], code: GeneticCode, model: FrameshiftModel
) -> Floats:
    """By rate and record."""
    grammar = general_grammar(model, source, code)
    parts = Parts.of(sequences, model.settings.shortest_gap)
    words = Words.of(parts.sequences, grammar)
    return np.array(
        [np.bincount(parts.rows, words.likelihoods(grammar, one), len(sequences)) for one in rates]
    )


def correct_records(
    sequences: Sequences, code: GeneticCode, rows: Ints | None = None, model: FrameshiftModel | None = None
) -> Corrected:
    """Return those of the records, or of these sorted `rows` of them, that have errors in their genes.

    A record is noisy if it is much likelier at some rate of errors than at none, whether as a eukaryote's mRNA
    or as a piece of a microbe's genome. Nothing depends on the other records.
    """
    model = model or bundled_frameshift_model()
    rule = model.settings.records
    rows = np.arange(len(sequences)) if rows is None else rows
    rows = rows[sequences.lengths[rows] >= rule.shortest]
    rates = [ErrorRates.even(rule.clean_indels, rule.clean_substitutions)]
    rates += [ErrorRates.even(indels, rule.noisy_substitutions) for indels in rule.noisy_indels]
    found = []
    if len(rows):
        first_look = _likelihoods(sequences[rows], _SOURCES[0], rates[:2], code, model)
        is_suspect = first_look[1] - first_look[0] > rule.second_look
        rows = rows[is_suspect]
    if len(rows):
        suspects = sequences[rows].packed()
        rest = _likelihoods(suspects, _SOURCES[0], rates[2:], code, model)
        as_transcripts = np.vstack((first_look[:, is_suspect], rest))
        odds = np.array((as_transcripts, _likelihoods(suspects, _SOURCES[1], rates, code, model)))
        noisy = odds[:, 1:].reshape(-1, len(rows))
        is_noisy = noisy.max(axis=0) - odds[:, 0].max(axis=0) > rule.noisy_odds
        choices = noisy.argmax(axis=0)
        for choice in np.unique(choices[is_noisy]).tolist():
            source, rate = divmod(choice, len(rule.noisy_indels))
            own = rows[is_noisy & (choices == choice)]
            grammar = general_grammar(model, _SOURCES[source], code)
            parts = Parts.of(sequences[own], model.settings.shortest_gap)
            paths = Words.of(parts.sequences, grammar).best_paths(grammar, rates[1 + rate], rule.path)
            found.append(paths.placed(own[parts.rows], parts.offsets))
    return Corrected.of(
        sequences, np.unique(np.concatenate([rows[:0], *(one.join_rows for one in found)])), found
    )
