"""Judge scans of a genome against its annotation, base by base."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, true_runs
from cdsift.core.errors import InputError
from cdsift.datasets.intervals import unwrapped
from cdsift.datasets.segments import Segment
from cdsift.evaluation.genes import GeneAccuracy
from cdsift.evaluation.metrics import Roc, measure_roc
from cdsift.evaluation.results import DIRECT, Key, Result, thinned_curve
from cdsift.evaluation.thresholds import Scale
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.formats.tracks import Track

BASES = "bases"
"""The sampling of a result whose examples are all the bases of a genome."""

# What a base is. Where spans overlap, the highest holds.
_UNLABELLED = -1
_NONCODING = 0
_CODING = 1
_UNKNOWN = 2


@dataclass(frozen=True)
class Scan:
    """What one program found in a genome."""

    source: PathLike
    name: str
    track: Track
    genes: GeneAccuracy | None = None
    """For a gene finder, whose track has its CDS segments."""

    @property
    def scale(self) -> Scale:
        if not self.track.is_bedgraph:
            return Scale.CALLS
        return max(Scale.of(spans[:, 2]) for spans in self.track.spans.values())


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


def _truth(letters: Bytes, segments: Sequence[Segment]) -> Floats:
    """Return rows of start, end and what the bases between are."""
    spans = [
        (start, end, _CODING if segment.class_name == CODING else _NONCODING)
        for segment in segments
        for start, end in unwrapped([(segment.start, segment.end)], len(letters))
    ]
    spans += [(start, end, _UNKNOWN) for start, end in np.transpose(true_runs(dna.is_unknown(letters)))]
    return np.array(spans, float).reshape(-1, 3)


def _scored_intervals(scan: Scan, name: str, length: int, truth: Floats) -> Floats:
    """Cut a sequence wherever its score or its class changes. Returns rows of score, class and size."""
    spans = scan.track.spans.get(name, np.empty((0, 3))).copy()
    if spans[:, 1].max(initial=0) > length:
        raise InputError(
            f"a region ends past the end of {name}; the scan may be of another assembly", scan.source
        )
    if not scan.track.is_bedgraph:  # every region is a call, whatever its score
        spans[:, 2] = np.maximum(np.nan_to_num(spans[:, 2], nan=1), np.nextafter(0, 1))
    edges = np.unique(np.concatenate(([0], truth[:, :2], spans[:, :2]), axis=None).astype(np.int64))
    scores = _highest_values(edges, spans, -np.inf)
    classes = _highest_values(edges, truth, _UNLABELLED)
    return np.column_stack((scores, classes, np.diff(edges)))[np.isin(classes, (_NONCODING, _CODING))]


def _result(scan: Scan, intervals: Floats, threshold: float | None) -> Result:
    scores, classes, sizes = intervals.T
    roc = Roc.of(scores, classes == _CODING, sizes.astype(np.int64))
    if scan.scale is Scale.CALLS:
        metrics = replace(measure_roc(roc, 0), threshold=math.nan)
    else:
        metrics = measure_roc(roc, scan.scale.threshold(threshold))
    # Neighbouring bases are not independent, so an interval would be far too narrow.
    metrics = replace(metrics, auc_low=math.nan, auc_high=math.nan)
    key = Key(scan.name, 0, "", "", BASES)
    return Result(key, DIRECT, (CODING, NONCODING), metrics, thinned_curve(roc), scan.genes)


def judge_bases(
    scans: Sequence[Scan],
    genome: Iterable[tuple[str, Bytes, list[Segment]]],
    thresholds: Sequence[float | None],
) -> list[Result]:
    """Return a result for each scan, at its threshold or, for None, its natural one.

    `genome` has each sequence's name, letters and labelled segments, as from `labelled_sequences`.
    Raises InputError if a scan has a region that is not in the genome.
    """
    intervals: list[list[Floats]] = [[] for _ in scans]
    names = set()
    for name, letters, segments in genome:
        names.add(name)
        truth = _truth(letters, segments)
        for scan, own in zip(scans, intervals, strict=True):
            own.append(_scored_intervals(scan, name, len(letters), truth))
    for scan in scans:
        if strays := scan.track.spans.keys() - names:
            cause = (
                f"the sequence {min(strays)!r} is not in the genome, which has names such as {min(names)!r}"
            )
            raise InputError(cause, scan.source)
    return list(map(_result, scans, map(np.concatenate, intervals), thresholds))


def judge_scans(paths, genome, threshold):  # type: ignore[no-untyped-def]
    from cdsift.formats.tracks import read_track

    return judge_bases(
        [Scan(path, name, read_track(path)) for path, name in paths], genome, [None] * len(paths)
    )
