"""Tell which sequences of a block are noisy reads of prokaryotes, and about how noisy.

A few windows are weighed under several rates of error. Most clean blocks are known as such at that first look.
Otherwise a network judges the windows, and the block's share of each class of rates is fitted to its verdicts.
"""

from dataclasses import dataclass

import numpy as np

from cdsift.calling.frameshifts.correction import Corrected
from cdsift.calling.frameshifts.decoder import Paths, Words
from cdsift.calling.frameshifts.learning import learn, mixture_shares
from cdsift.calling.frameshifts.model import FrameshiftModel, ScanRule
from cdsift.calling.frameshifts.parts import middles
from cdsift.calling.frameshifts.weights import ErrorRates, general_grammar
from cdsift.core.arrays import Floats, Ints, Mask
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL, GeneticCode
from cdsift.genes.model import GeneModel, Network
from cdsift.genes.noisy.codes import choose_codes
from cdsift.genes.noisy.evidence import (
    class_errors,
    first_look,
    noise_evidence,
    sample_windows,
    words_of,
)
from cdsift.genes.settings import GeneFinderSettings
from cdsift.genes.survey import KINDS, Survey, survey

CLEAN = 0


def _class_odds(words: Words, model: FrameshiftModel) -> Floats:
    """By window and class: log odds against clean."""
    network = Network([layer[:-1] for layer in model.layers], [layer[-1] for layer in model.layers])
    outputs = network.outputs(noise_evidence(words, model))
    odds = outputs - outputs[:, :1]
    surest = model.settings.scan.surest_window
    excess = np.maximum(odds.max(axis=1, keepdims=True) - surest, 0)
    odds[:, 1:] = np.maximum(odds[:, 1:] - excess, -surest)
    return odds


def _spares_genes(paths: Paths, rule: ScanRule) -> bool:
    """Whether more genes need no correction than if each window's corrections had fallen on it at random."""
    sizes = paths.ends - paths.starts
    window_sizes, window_joins = (
        np.bincount(paths.rows, one)[paths.rows] for one in (sizes, paths.join_counts)
    )
    by_chance = (1 - sizes / window_sizes) ** window_joins
    excess = ((paths.join_counts == 0) - by_chance)[by_chance < 0.5].sum()
    by_chance = by_chance[by_chance < 0.5]
    deviation = np.sqrt((by_chance * (1 - by_chance)).sum() + 1)
    return bool(excess > max(rule.spared_share * (1 - by_chance).sum(), rule.spared_deviations * deviation))


@dataclass(frozen=True)
class NoiseJudge:
    settings: GeneFinderSettings
    gene_model: GeneModel
    model: FrameshiftModel

    def classes(self, sequences: Sequences) -> Ints:
        """Return each sequence's class of error rate. It is CLEAN for all but noisy DNA that is dense in genes."""
        if self.settings.organism == "eukaryote" or not sequences.lengths.any():
            return np.full(len(sequences), CLEAN)
        return self._together(sequences) if self.settings.adapt else self._each_alone(sequences)

    def _suspects(self, sequences: Sequences) -> tuple[Ints, Floats]:
        """The rows whose middles look noisy at first, and their log odds by class."""
        words = words_of(middles(sequences, self.model.settings.scan.window), self.model)
        rows = np.flatnonzero(
            np.maximum(*first_look(words, self.model)) > self.model.settings.scan.suspect_odds
        )
        return rows, _class_odds(words[rows], self.model)

    def _each_alone(self, sequences: Sequences) -> Ints:
        rule = self.model.settings.scan
        classes = np.full(len(sequences), CLEAN)
        short = np.flatnonzero(sequences.lengths <= rule.window)
        rows, odds = self._suspects(sequences[short])
        best = odds.argmax(axis=1)
        is_noisy = odds.max(axis=1) > np.take(rule.noisy_odds, best)
        classes[short[rows[is_noisy]]] = best[is_noisy]
        # A few frameshifts may be natural, and a long sequence needs more than one window.
        is_unsettled = (sequences.lengths > rule.window) | (
            (classes > CLEAN) & (classes < rule.first_high_class)
        )
        for row in np.flatnonzero(is_unsettled):
            classes[row : row + 1] = self._together(sequences[row : row + 1])
        return classes

    def _together(self, sequences: Sequences) -> Ints:
        model = self.model
        rule = model.settings.scan
        classes = np.full(len(sequences), CLEAN)
        _, windows = sample_windows(sequences, rule.window, rule.sample_bases, rule.most_windows)
        words = words_of(windows, model)
        low, high = first_look(words, model)
        suspects = np.average(np.maximum(low, high) > rule.suspect_odds, weights=windows.lengths)
        if suspects < rule.fewest_suspects and np.mean(high > rule.sure_suspect_odds) < rule.noisy_minority:
            return classes
        by_class = _class_odds(words, model)
        shares, odds = mixture_shares(by_class)
        is_very_noisy = by_class[:, rule.first_high_class :].max(axis=1) > rule.minority_odds
        rank = round(np.average(np.arange(1, len(shares)), weights=shares[1:] + 1e-9))
        errors = class_errors(model)[rank]
        if odds < rule.noisy_odds[rank]:
            return classes
        is_plain = odds > rule.least_odds_a_base * windows.lengths.sum()
        if 1 - shares[CLEAN] >= rule.noisy_majority and is_plain and not self._is_natural(windows, errors):
            classes[:] = rank
            if self._plainly_clean(words, errors).any():
                words = words_of(middles(sequences, rule.window), model)
                classes[self._plainly_clean(words, errors)] = CLEAN
        elif len(sequences) > 1 and np.average(is_very_noisy, weights=windows.lengths) > rule.noisy_minority:
            rows, by_class = self._suspects(sequences)
            best = by_class.argmax(axis=1)
            is_noisy = (by_class.max(axis=1) > rule.odds_among_clean) & (best >= rule.first_high_class)
            is_noisy &= sequences.lengths[rows] <= rule.longest_read
            classes[rows[is_noisy]] = best[is_noisy]
        return classes

    def _plainly_clean(self, words: Words, errors: ErrorRates) -> Mask:
        grammar = general_grammar(self.model, "microbe", BACTERIAL)
        odds = words.likelihoods(grammar, class_errors(self.model)[CLEAN]) - words.likelihoods(
            grammar, errors
        )
        return odds > self.model.settings.scan.plainly_clean

    def _is_natural(self, windows: Sequences, errors: ErrorRates) -> bool:
        """Whether the windows' frameshifts are no more than nature makes, or are those of pseudogenes or introns."""
        rule = self.model.settings.scan
        as_given = self._survey(windows)
        if as_given.is_organism("mitochondrion").mean() > 0.5:
            return True  # whose proteins are too unlike any others for the decoder
        if errors.indels > rule.highest_natural_rate:
            return False
        code = self.settings.genetic_code or GeneticCode.numbered(
            int(np.bincount(choose_codes(windows, errors.indels, self.model)).argmax())
        )
        grammar = general_grammar(self.model, "microbe", code)
        words = Words.of(windows, grammar)
        if errors.indels <= rule.highest_intron_rate:
            # Unusual codons can pass for a few errors, until they are learned.
            grammar, errors = learn(words, grammar, errors, rule.learning_rounds + 1)
            is_recoded = (as_given.code_numbers != code.number).mean() > 0.5
            if errors.indels < rule.lowest_indels and (
                is_recoded or errors.substitutions < rule.lowest_substitutions
            ):
                return True
        paths = words.best_paths(grammar, errors, rule.path)
        if _spares_genes(paths, rule):
            return True
        if errors.indels > rule.highest_intron_rate:
            return False
        if (paths.ends - paths.starts).sum() < rule.least_coding_share * windows.lengths.sum():
            return True
        if self.settings.organism == "prokaryote":
            return False
        # Corrected reads of a prokaryote look like one again. A eukaryote's exons, once joined, still do not.
        corrected = Corrected.of(windows, np.arange(len(windows)), [paths]).sequences
        return bool(self._survey(corrected).is_organism("prokaryote").mean() < 0.5)

    def _survey(self, windows: Sequences) -> Survey:
        return survey(windows, np.zeros(len(windows), bool), np.ones(len(KINDS), bool), self.gene_model)
