"""Set a scan's scores against the annotation, base by base."""

from collections.abc import Sequence

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, true_runs
from cdsift.datasets.intervals import unwrapped
from cdsift.datasets.segments import Segment
from cdsift.evaluation.metrics import Roc
from cdsift.formats.labelled import CODING

# What a base is. Where spans overlap, the highest holds.
_UNLABELLED = -1
_NONCODING = 0
_CODING = 1
_UNKNOWN = 2


def _highest_values(edges: Ints, spans: Floats, background: float) -> Floats:
    """Return, for each interval between edges, the highest value of the spans (start, end, value) over it.

    Memory does not grow with how deeply the spans overlap. Each span is the union of two blocks whose size is
    a power of two. From the largest size down, every block hands its value to its two halves.
    """
    firsts, lasts = np.searchsorted(edges, spans[:, :2].T)
    widths = lasts - firsts
    highest = np.full(len(edges) - 1, background, float)
    for power in reversed(range(int(widths.max(initial=0)).bit_length())):
        size = 2**power
        highest[size:] = np.maximum(highest[size:], highest[:-size])
        fits = (size <= widths) & (widths < 2 * size)
        np.maximum.at(highest, firsts[fits], spans[fits, 2])
        np.maximum.at(highest, lasts[fits] - size, spans[fits, 2])
    return highest


def class_spans(letters: Bytes, segments: Sequence[Segment]) -> Floats:
    """Return rows of start, end and what the bases between are, for `scored_intervals`."""
    spans = [
        (start, end, _CODING if segment.class_name == CODING else _NONCODING)
        for segment in segments
        for start, end in unwrapped([(segment.start, segment.end)], len(letters))
    ]
    spans += [(start, end, _UNKNOWN) for start, end in np.transpose(true_runs(dna.is_unknown(letters)))]
    return np.array(spans, float).reshape(-1, 3)


def scored_intervals(spans: Floats, truth: Floats) -> Floats:
    """Cut a sequence wherever its score or its class changes, and return rows of score, class and size.

    `spans` has rows of start, end and score. A base has the highest score over it, or else minus infinity.
    """
    edges = np.unique(np.concatenate(([0], truth[:, :2], spans[:, :2]), axis=None).astype(np.int64))
    scores = _highest_values(edges, spans, -np.inf)
    classes = _highest_values(edges, truth, _UNLABELLED)
    return np.column_stack((scores, classes, np.diff(edges)))[np.isin(classes, (_NONCODING, _CODING))]


def roc_of_bases(intervals: Sequence[Floats]) -> Roc:
    """Return the ROC of all the bases in the `scored_intervals` of several sequences."""
    scores, classes, sizes = np.concatenate(intervals).T
    return Roc.of(scores, classes == _CODING, sizes.astype(np.int64))
