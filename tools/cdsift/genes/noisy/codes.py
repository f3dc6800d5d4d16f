"""Choose the genetic code of noisy sequences, whose false stop codons would mislead the survey."""

import numpy as np

from cdsift.calling.frameshifts.learning import mixture_shares
from cdsift.calling.frameshifts.model import FrameshiftModel
from cdsift.calling.frameshifts.weights import ErrorRates
from cdsift.core.arrays import Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL
from cdsift.genes.noisy.evidence import CODES, ODD_CODES, code_odds, sample_windows, words_of


def choose_codes(sequences: Sequences, indels: float, model: FrameshiftModel) -> Ints:
    """Return the number of each sequence's code. They are taken to be mostly of one genome, and lean on each other."""
    rule = model.settings.scan
    if indels > rule.highest_rate_for_codes:
        return np.full(len(sequences), BACTERIAL.number)
    errors = ErrorRates.even(indels, max(indels * rule.substitutions_an_indel, rule.substitutions_for_codes))
    _, windows = sample_windows(sequences, rule.window, rule.code_sample_bases, rule.most_windows)
    odds = code_odds(words_of(windows, model), CODES, errors, model)
    codes = [BACTERIAL]
    for rank, code in enumerate(ODD_CODES, 1):
        if mixture_shares(odds[:, [0, rank]])[1] > rule.odd_code_odds:
            codes.append(code)
    if len(codes) == 1:
        return np.full(len(sequences), BACTERIAL.number)
    odds = code_odds(words_of(sequences, model), codes, errors, model)
    shares, _ = mixture_shares(odds)
    # Each sequence helped to set the shares, so a rare code would otherwise vouch for itself.
    priors = rule.code_prior_weight * np.log(shares + 1e-9)
    return np.array([code.number for code in codes])[(odds + priors).argmax(axis=1)]
