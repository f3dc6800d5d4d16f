"""Score DNA of either strand with a model that was trained on the sense strand."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from cdsift.core.arrays import Floats, Ints, Mask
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
        """Missed positives for each false alarm, at each threshold."""
        missed = np.searchsorted(np.sort(scores[is_positive]), at, "right")
        false_alarms = (~is_positive).sum() - np.searchsorted(np.sort(scores[~is_positive]), at, "right")
        return (missed + 1) / (false_alarms + 1)

    wanted = imbalance(forward, np.zeros(1))
    return round(float(np.interp(wanted, imbalance(better, thresholds), thresholds)[0]), SCORE_DECIMALS)


@dataclass(frozen=True, eq=False)
class SenseModel(Model):
    """A model that knows only what the sense strand of a gene looks like, as in all three papers."""

    both_strand_offset: float

    @abstractmethod
    def score_strand(self, workspace: Workspace, reverse: bool) -> Floats:
        """Return the score of each sequence, or of its reverse complement, taken as the sense strand."""

    def score(self, workspace: Workspace, both_strands: bool = True) -> Scores:
        forward = self.score_strand(workspace, reverse=False).round(SCORE_DECIMALS)
        reverse = self.score_strand(workspace, reverse=True).round(SCORE_DECIMALS)
        if both_strands:
            strand = (forward > reverse).astype(np.int8) - (forward < reverse)
            return self._scores(workspace, np.maximum(forward, reverse) - self.both_strand_offset, strand)
        # A gene's antisense looks much like a gene. Where the strand ruled out looks more so, it is the rival.
        # A tie is no evidence: some features are the same on both strands.
        rival = np.where(reverse > forward, np.maximum(reverse, 0), 0)
        return self._scores(workspace, forward - rival, np.isfinite(forward).astype(np.int8))

    def score_given_strand(self, workspace: Workspace) -> Scores:
        forward = self.score_strand(workspace, reverse=False)
        return self._scores(workspace, forward, np.isfinite(forward).astype(np.int8))

    def _scores(self, workspace: Workspace, score: Floats, strand: Ints) -> Scores:
        score = score.round(SCORE_DECIMALS)
        return Scores(score, self.calls(score, workspace.known_bases), strand, np.full(len(score), NO_FRAME))
