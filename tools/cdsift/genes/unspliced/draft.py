"""The draft: genes as a network judges them from what all genomes share."""

from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Ints
from cdsift.genes.model import GeneModel
from cdsift.genes.unspliced import evidence
from cdsift.genes.unspliced.candidates import Candidates


@dataclass(frozen=True)
class Verdicts:
    """What a network says of some candidates."""

    start_shares: Floats
    """Each start's probability, if its frame is a gene."""
    best_starts: Ints
    gene_odds: Floats
    """For each frame, the log odds that it is a gene."""

    @classmethod
    def of(cls, candidates: Candidates, outputs: Floats) -> "Verdicts":
        """A network gives each start two outputs: how it ranks in its frame, and the log odds of a gene from there."""
        shares = candidates.shares(outputs[:, 0])
        gene_odds = np.add.reduceat(shares * outputs[:, 1], candidates.firsts[:-1])
        return cls(shares, candidates.best_starts(outputs[:, 0]), gene_odds)


@dataclass(frozen=True)
class Draft:
    """The candidates that are still in the running, and what is known of their starts."""

    candidates: Candidates
    verdicts: Verdicts
    evidence: Floats
    """That which does not depend on other genes."""
    start_words: Ints
    signals: Floats
    false_words: Ints
    false_frames: Ints
    """The words around the starts that were dropped from frames that were kept, and those frames."""


def first_evidence(candidates: Candidates, scores: Floats, model: GeneModel) -> tuple[Floats, Floats]:
    """Return each start's own evidence, and that of its neighbours, as the first look's `scores` place them."""
    best = candidates.best_starts(scores)
    seeds = evidence.choose_neighbours(candidates, best, scores[best], model.settings.weakest_seed, model)
    neighbours = evidence.neighbour_evidence(
        candidates, seeds, candidates.starts[best[seeds]], np.log(scores[best[seeds]])
    )
    own = np.hstack((evidence.coding_evidence(candidates, model), evidence.shape_evidence(candidates)))
    return own, neighbours


def make_draft(candidates: Candidates, scores: Floats, model: GeneModel) -> Draft | None:
    """Judge the candidates of the first look, and drop the hopeless. Return None if none is left."""
    if not len(scores):
        return None
    own, neighbours = first_evidence(candidates, scores, model)
    words = evidence.start_words(candidates, model)
    signals = evidence.signal_evidence(words, model)
    outputs = model.networks["draft"].outputs(np.hstack((own, neighbours, signals)))
    verdicts = Verdicts.of(candidates, outputs)
    weakest = model.settings.weakest_draft
    keep = (verdicts.gene_odds[candidates.frame_of_start] > weakest) & (
        verdicts.start_shares > np.exp(weakest)
    )
    if not keep.any():
        return None
    kept = candidates.with_starts(keep)
    is_frame_kept = np.logical_or.reduceat(keep, candidates.firsts[:-1])
    is_false = ~keep & is_frame_kept[candidates.frame_of_start] & ~candidates.is_at_edge
    false_frames = np.cumsum(is_frame_kept)[candidates.frame_of_start[is_false]] - 1
    return Draft(
        kept,
        Verdicts.of(kept, outputs[keep]),
        own[keep],
        words[keep],
        signals[keep],
        words[is_false],
        false_frames,
    )
