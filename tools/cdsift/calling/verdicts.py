"""From each record's own score to its call: together with its mate, and given how much of the sample codes."""

import math
from dataclasses import replace

import numpy as np

from cdsift.calling.model import FrameModel
from cdsift.core.arrays import Floats, Mask
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError
from cdsift.models.interface import NEGATIVE, POSITIVE, SCORE_DECIMALS, UNCERTAIN, Scores

AUTO = "auto"
EVEN = 0.5
"""The prior for which scores are the log odds."""
Prior = float | str
"""The share of records that code, or AUTO."""
_RAREST = 0.001
"""An estimate is held this far from 0 and from 1, or no evidence could move a call."""

_BOTH_CODE = 0.8
"""Of the fragments with a mate that codes. In the others, a gene ends between the mates."""
_NEW_EVIDENCE = 0.8
"""Mates may overlap, and share their gene's quirks, so their log odds do not add in full."""
_STRANDS_AGREE = 0.85
"""How often two coding mates are both given the right strand."""


def stated_prior(prior: Prior) -> float | None:
    """Return the share, or None for AUTO. Raises UsageError if it is neither."""
    if prior == AUTO:
        return None
    try:
        share = float(prior)
    except ValueError:
        share = math.nan
    if not 0 < share < 1:
        raise UsageError(
            f"the prior must be auto, or a share between 0 and 1 such as 0.02, not {str(prior)[:20]}"
        )
    return share


def prior_from(estimate: float) -> float:
    """Return the prior to use for a sample with this estimated coding share, which is NaN if nothing was scored."""
    return EVEN if math.isnan(estimate) else min(max(round(estimate, 3), _RAREST), 1 - _RAREST)


def facing_one_way(sequences: Sequences, is_second_mate: Mask) -> Sequences:
    """Return the reads with each second mate reverse-complemented, so that it lies on the strand of the first."""
    forward = sequences.trimmed()
    reverse = forward.reverse_complement()
    starts = np.where(is_second_mate, reverse.starts + len(forward.letters), forward.starts)
    return Sequences(np.append(forward.letters, reverse.letters), starts, starts + forward.lengths).packed()


def turned_back(scores: Scores, is_second_mate: Mask, sequences: Sequences) -> Scores:
    """Return the scores of `facing_one_way` as they lie on the reads as given."""
    scores = replace(scores, strand=np.where(is_second_mate, -scores.strand, scores.strand))
    if (found := scores.stretches) is None or scores.genes is None:
        return scores
    lengths = sequences.lengths
    starts = np.where(is_second_mate, lengths - found.ends, found.starts)
    stretches = replace(found, starts=starts, ends=starts + found.ends - found.starts)
    return replace(scores, stretches=stretches, genes=scores.genes.mirrored(is_second_mate, lengths))


def evidence_of(scores: Scores, is_second_mate: Mask | None) -> Floats:
    """Return a score for each record or pair that has a call, and NaN for the others and for second mates."""
    is_silent = scores.call == UNCERTAIN
    return np.where(is_silent if is_second_mate is None else is_silent | is_second_mate, np.nan, scores.score)


def _pair_odds(own: Scores, is_second_mate: Mask, any_strand: bool) -> tuple[Floats, Floats]:
    """Against neither mate coding: the log odds that at least one does, and that this one does."""
    alone = evidence_of(own, None)
    mates = np.arange(len(alone)) - is_second_mate + np.roll(is_second_mate, -1)
    rows = np.flatnonzero((mates != np.arange(len(alone))) & ~np.isnan(alone + alone[mates]))
    first = alone[rows]
    second = alone[mates[rows]]
    both = np.log(_BOTH_CODE) + _NEW_EVIDENCE * (first + second)
    if any_strand:  # mates are read from opposite strands
        agree = own.strand[rows] != own.strand[mates[rows]]
        both += np.log(2 * np.where(agree, _STRANDS_AGREE, 1 - _STRANDS_AGREE))
    only_one = np.log((1 - _BOTH_CODE) / 2)
    either = np.fmax(alone, alone[mates])
    either[rows] = np.logaddexp(both, only_one + np.logaddexp(first, second)).round(SCORE_DECIMALS)
    alone[rows] = np.logaddexp(both, only_one + first)
    return either, alone


def judged(
    model: FrameModel, own: Scores, is_second_mate: Mask | None, any_strand: bool, prior: float
) -> tuple[Scores, Mask]:
    """Return the scores with those of pairs, and with this prior's calls; and which records are to get a CDS.

    A pair is coding if either mate is. A mate gets a CDS if it then is likelier to code than not.
    """
    if is_second_mate is None and prior == EVEN:
        return own, own.call == POSITIVE
    either = itself = evidence_of(own, None)
    if is_second_mate is not None:
        either, itself = _pair_odds(own, is_second_mate, any_strand)
    score = np.where(np.isnan(either), own.score, either)
    log_odds = score + math.log(prior / (1 - prior))
    call = np.where(np.isnan(either), UNCERTAIN, np.where(log_odds > 0, POSITIVE, NEGATIVE))
    scores = replace(
        own, score=score, call=call, probability=model.probability(log_odds), own_score=own.score
    )
    return scores, (call == POSITIVE) & (itself > either - math.log(2))
