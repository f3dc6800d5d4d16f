"""Score both strands with a model that was trained on the sense strand."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Mask
from cdsift.models.interface import NO_FRAME, SCORE_DECIMALS, Model, Scores
from cdsift.models.workspace import Workspace


def both_strand_offset(forward: Floats, reverse: Floats, is_positive: Mask) -> float:
    """How much taking the better strand lifts the scores, from out-of-fold scores on each strand.

    The better of two tries is higher for negatives too, so zero would no longer part the classes. The offset
    is the threshold that shares the errors between the classes as zero does on the sense strand alone.
    """
    better = np.fmax(forward, reverse)
    distinct = np.unique(better)
    thresholds = (distinct[1:] + distinct[:-1]) / 2 if len(distinct) > 1 else distinct

    def imbalance(scores: Floats, at: Floats) -> Floats:
        missed, refused = (
            np.searchsorted(np.sort(scores[side]), at, "right") for side in (is_positive, ~is_positive)
        )
        return (missed + 1) / ((~is_positive).sum() - refused + 1)

    wanted = imbalance(forward, np.zeros(1))
    return round(float(np.interp(wanted, imbalance(better, thresholds), thresholds)[0]), SCORE_DECIMALS)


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
