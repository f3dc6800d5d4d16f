"""Choose the genetic code of each coding record, where the user states none. No score depends on it.

A record's frame is weighed under each code, as a chain that is either in a CDS or outside one. A read says little
alone, so the first records of a sample say how common each code is, and that is every record's prior.
Only codes that read a stop codon as an amino acid can be told in this way.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from cdsift.calling import code_kernels
from cdsift.calling.orfs.model import OrfModel, bundled_orf_model
from cdsift.core.arrays import Floats, Ints, Mask, log_sum
from cdsift.core.dna import Sequences
from cdsift.core.gene_columns import GeneColumns
from cdsift.core.genetic_code import STANDARD, UNKNOWN_CODON, GeneticCode

INFERRED = tuple(map(GeneticCode.numbered, (4, 6, 15)))
"""Those of Mycoplasma, of ciliates, and of some phages."""
_HYPOTHESES = (STANDARD, STANDARD, *INFERRED)
assert len(_HYPOTHESES) == code_kernels.HYPOTHESES
_DAMAGED = 1
"""The second is a standard gene that errors have given stop codons, which must not pass for another code."""
_NUMBERS = np.array([code.number for code in _HYPOTHESES])
_FITTING_ROUNDS = 60


@cache
def _ratios(model: OrfModel) -> Floats:
    """By GC bins, pairs of codons and hypotheses: how much likelier the second codon is inside a CDS than outside."""
    settings = model.settings
    ratios = np.ones((settings.gc_bins, UNKNOWN_CODON + 1, UNKNOWN_CODON + 1, len(_HYPOTHESES)), np.float32)
    for number, code in enumerate(_HYPOTHESES):
        usual = code.standard_synonyms
        odds = settings.code_table_weight * model.tables["coding"][:, usual[:, None], usual]
        odds[:, code.is_stop[:-1]] = 0
        # A reassigned codon shares the uses of its synonym.
        ratios[:, :-1, :-1, number] = np.exp(odds) / np.bincount(usual)[usual]
        ratios[:, :, code.is_stop, number] = settings.false_stop_ratio * (number == _DAMAGED)
    return ratios.reshape(settings.gc_bins, -1, len(_HYPOTHESES))


def _evidence(
    sequences: Sequences, scored: GeneColumns, gc_shares: Floats, every_row: bool
) -> tuple[Floats, Mask]:
    """By hypotheses and records: log likelihoods; and whether a record's frame holds any standard stop codon.

    Unless `every_row`, those that hold none are left out, as all the codes give them one protein.
    """
    model = bundled_orf_model()
    settings = model.settings
    before = np.minimum(scored.starts, settings.code_reach) // 3 * 3
    after = np.minimum(sequences.lengths - scored.ends, settings.code_reach) // 3 * 3
    likelihoods = np.empty((len(sequences), len(_HYPOTHESES)))
    has_stop = np.empty(len(sequences), bool)
    code_kernels.weigh_codes(
        sequences.letters,
        sequences.starts + scored.starts - before,
        scored.ends - scored.starts + before + after,
        scored.is_reverse,
        model.gc_bin_of_percent[(100 * gc_shares).astype(np.int64)],
        _ratios(model),
        np.array([code.is_stop for code in _HYPOTHESES]).T * settings.stop_ratio,
        STANDARD.is_stop,
        settings.switch_chance,
        every_row,
        likelihoods,
        has_stop,
    )
    return likelihoods.T if every_row else likelihoods[has_stop].T, has_stop


def _fitted(likelihoods: Floats) -> tuple[Floats, float]:
    """The shares of the hypotheses that explain the records best, and the log likelihood that they give."""
    highest = likelihoods.max(axis=0)
    chances = np.exp(likelihoods - highest)
    shares = np.full((len(chances), 1), 1 / len(chances))
    for _ in range(_FITTING_ROUNDS):
        weighted = shares * chances
        shares = (weighted / weighted.sum(axis=0)).mean(axis=1, keepdims=True)
    return shares[:, 0], float((np.log((shares * chances).sum(axis=0)) + highest).sum())


@dataclass(frozen=True)
class CodeChoice:
    """The user's genetic code, or what is needed to infer each record's."""

    stated: GeneticCode | None = None
    shares: tuple[float, ...] = (0.0,) * len(INFERRED)
    """Of the sample's coding records, for each of INFERRED."""

    @classmethod
    def of_sample(cls, sequences: Sequences, scored: GeneColumns, gc_shares: Floats) -> "CodeChoice":
        """Return the choice that these coding records suggest. `scored` has the frame of each."""
        if not len(sequences):
            return cls()
        settings = bundled_orf_model().settings
        likelihoods, _ = _evidence(sequences, scored, gc_shares, every_row=True)
        shares, fit = _fitted(likelihoods)
        # A code counts only if it is plainly needed. So an ordinary sample's records do not sway one another.
        found = []
        for number in range(_DAMAGED + 1, len(_HYPOTHESES)):
            is_needed = shares[number] >= settings.least_code_share and (
                fit - _fitted(np.delete(likelihoods, number, axis=0))[1] >= settings.least_code_evidence
            )
            found.append(float(shares[number]) if is_needed else 0.0)
        return cls(None, tuple(found))

    @property
    def commonest(self) -> GeneticCode:
        return self.stated or (STANDARD, *INFERRED)[np.argmax([1 - sum(self.shares), *self.shares])]

    def _likeliest(self, likelihoods: Floats) -> Ints:
        settings = bundled_orf_model().settings
        standard = max(1 - sum(self.shares), settings.rare_code_share)
        odd = np.maximum(self.shares, settings.rare_code_share)
        priors = np.log([standard * (1 - settings.damaged_share), standard * settings.damaged_share, *odd])
        odds = likelihoods + priors[:, None]
        odds[0] = log_sum(odds[: _DAMAGED + 1])
        return np.asarray(_NUMBERS[odds.argmax(axis=0)])

    def numbers(self, sequences: Sequences, scored: GeneColumns, gc_shares: Floats) -> Ints:
        """Return the number of each coding record's code."""
        numbers = np.full(len(sequences), self.commonest.number)
        if not self.stated:
            likelihoods, has_stop = _evidence(sequences, scored, gc_shares, every_row=False)
            numbers[has_stop] = self._likeliest(likelihoods)
        return numbers

    def numbers_by_all_genes(self, sequences: Sequences, genes: GeneColumns, gc_shares: Floats) -> Ints:
        """As `numbers`, but by the frames of the genes that the standard code gave."""
        genes = genes[
            (genes.segment_counts == 1) & (genes.numbers <= bundled_orf_model().settings.most_weighed_genes)
        ]
        likelihoods, _ = _evidence(sequences[genes.rows], genes, gc_shares[genes.rows], every_row=True)
        return self._likeliest(
            np.array([np.bincount(genes.rows, own, len(sequences)) for own in likelihoods])
        )
