"""Score both strands with a model that was trained on the sense strand."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from cdsift.arrays import Floats, Mask
from cdsift.features.interface import Workspace
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, Scores


def both_strand_offset(forward: Floats, reverse: Floats, is_positive: Mask) -> float:
    """How much taking the better strand lifts the scores, from out-of-fold scores on each strand.

    The better of two tries is higher for negatives too, so zero would no longer part the classes. The offset
    moves the boundary to the same place between the class means, in units of their spreads, as on one strand.
    """

    def balance_point(scores: Floats) -> float:
        positive, negative = scores[is_positive], scores[~is_positive]
        weight = (negative.std() + 1e-9) / (positive.std() + negative.std() + 2e-9)
        return float(negative.mean() + weight * (positive.mean() - negative.mean()))

    return round(balance_point(np.maximum(forward, reverse)) - balance_point(forward), SCORE_DECIMALS)


@dataclass(frozen=True, eq=False)
class SenseModel(Model):
    both_strand_offset: float

    @abstractmethod
    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats: ...

    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        score = self.score_strand(workspace, reverse=False).round(SCORE_DECIMALS)
        strand = np.isfinite(score).astype(np.int8)
        if both_strands:
            reverse = self.score_strand(workspace, reverse=True).round(SCORE_DECIMALS)
            strand = (score > reverse).astype(np.int8) - (score < reverse)
            score = (np.maximum(score, reverse) - self.both_strand_offset).round(SCORE_DECIMALS)
        return Scores(score, self.calls(score, workspace.known_bases), strand, np.full(len(score), NO_FRAME))
