"""What is measured of a window of DNA to judge its rate of errors."""

from collections.abc import Sequence

import numpy as np

from cdsift.calling.frameshifts.decoder import Words
from cdsift.calling.frameshifts.decoder_kernels import HEXAMERS
from cdsift.calling.frameshifts.model import FrameshiftModel
from cdsift.calling.frameshifts.weights import ErrorRates, general_grammar
from cdsift.core.arrays import Floats, Ints, expand, segment_sums
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import BACTERIAL, STANDARD, GeneticCode
from cdsift.genes.layout import canonical_strands

ODD_CODES = tuple(map(GeneticCode.numbered, (4, 15, 6)))
"""Those with other stop codons that a prokaryote or its viruses may have."""
CODES = (BACTERIAL, *ODD_CODES)


def class_errors(model: FrameshiftModel) -> list[ErrorRates]:
    """Return the rates that stand for each class, from clean to noisiest."""
    rule = model.settings.scan
    return [ErrorRates.even(rate, rate * rule.substitutions_an_indel) for rate in rule.indel_classes]


def sample_windows(sequences: Sequences, window: int, bases: int, most: int) -> tuple[Ints, Sequences]:
    """Return windows with about this many bases, from all over the sequences, and the row of each.

    They are the same whichever strand of a sequence is given.
    """
    lengths = sequences.lengths
    counts = -(-lengths // window)
    rows, rank = expand(counts)
    wanted = min(len(rows), most, max(1, len(rows) * bases // max(int(lengths.sum()), 1)))
    chosen = (2 * np.arange(wanted) + 1) * len(rows) // max(2 * wanted, 1)
    rows, rank = rows[chosen], rank[chosen]
    starts, ends = (lengths[rows] * (rank + step) // counts[rows] for step in range(2))
    is_reversed = canonical_strands(sequences[rows])
    offsets = sequences.starts[rows] + np.where(is_reversed, lengths[rows] - ends, starts)
    return rows, Sequences(sequences.letters, offsets, offsets + ends - starts)


def words_of(windows: Sequences, model: FrameshiftModel) -> Words:
    return Words.of(windows, general_grammar(model, "microbe", BACTERIAL))


def first_look(words: Words, model: FrameshiftModel) -> tuple[Floats, Floats]:
    """Return each window's log odds under a low rate of errors, and under a high one, against none."""
    grammar = general_grammar(model, "microbe", BACTERIAL)
    errors = class_errors(model)
    clean, low, high = (words.likelihoods(grammar, errors[rank]) for rank in (0, 1, -2))
    return low - clean, high - clean


def likeliest_codes(words: Words, errors: ErrorRates, model: FrameshiftModel) -> Ints:
    """Return, for each window alone, the index in CODES of the genetic code that explains it best."""
    return code_odds(words, CODES, errors, model).argmax(axis=1)


def code_odds(
    words: Words, codes: Sequence[GeneticCode], errors: ErrorRates, model: FrameshiftModel
) -> Floats:
    """By sequence and code: log odds against the first, which is code 11."""
    rule = model.settings.scan
    weights = min(errors.indels / rule.full_handicap_rate, 1) * words.lengths
    odds = np.column_stack(
        [
            words.likelihoods(general_grammar(model, "microbe", code), errors)
            - rule.code_handicaps.get(code.number, 0) * weights
            for code in codes
        ]
    )
    return odds - odds[:, :1]


def likelihoods_by_code(
    words: Words, codes: Ints, rates: Sequence[ErrorRates], model: FrameshiftModel
) -> Floats:
    """By rate and window, with each window under its own of CODES."""
    found = np.empty((len(rates), len(codes)))
    for rank in np.unique(codes).tolist():
        grammar = general_grammar(model, "microbe", CODES[rank])
        found[:, codes == rank] = [words[codes == rank].likelihoods(grammar, errors) for errors in rates]
    return found


def noise_evidence(words: Words, model: FrameshiftModel) -> Floats:
    """Return what the network is shown of each window: how well each of several models explains it.

    Each window is read by the genetic code that suits it, so that another code's codons do not pass for errors.
    """
    errors = class_errors(model)
    clean, middling = errors[0], errors[len(errors) // 2]
    only_substitutions = ErrorRates.even(clean.indels, errors[-1].substitutions)
    microbe = general_grammar(model, "microbe", BACTERIAL)
    eukaryote = general_grammar(model, "transcript", STANDARD)
    codes = likeliest_codes(words, errors[1], model)
    found = likelihoods_by_code(words, codes, [*errors, only_substitutions], model)
    by_class = found[:-1]
    others = [found[-1] - by_class[0], by_class[0] - words.likelihoods(microbe, clean)]
    for rank, rates in ((0, clean), (len(errors) // 2, middling)):
        others.append(words.likelihoods(eukaryote, rates) - by_class[rank])
    is_eukaryotic = np.log(eukaryote.usage.noncoding / microbe.usage.noncoding).ravel()
    own = words.words[0]
    others.append(segment_sums(is_eukaryotic[own], words.offsets + 1, words.lengths) / 3)
    levels = segment_sums(own.astype(np.int64) // HEXAMERS, words.offsets + 1, words.lengths)
    odds = np.vstack((by_class[[0, len(errors) // 2]], np.diff(by_class, axis=0), others))
    sizes = words.lengths + 100
    columns = (*np.arcsinh(500 * odds / sizes), *np.arcsinh(odds / 4), levels / sizes, np.log(sizes))
    return np.column_stack(columns).astype(np.float32)
