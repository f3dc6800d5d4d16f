"""Judge scans against an annotation, base by base."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats, Ints, expand, true_runs
from cdsift.core.errors import InputError
from cdsift.datasets.intervals import unwrapped
from cdsift.datasets.segments import Segment
from cdsift.evaluation.metrics import Roc, measure_roc
from cdsift.evaluation.results import DIRECT, Key, Result, thinned_curve
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.formats.tracks import read_track


def _paint(edges: Ints, spans: Floats, background: float) -> Floats:
    """For each interval between edges, the highest value among the spans (start, end, value) that cover it."""
    firsts, lasts = np.searchsorted(edges, spans[:, :2].T)
    span, rank = expand(lasts - firsts)
    painted = np.full(len(edges) - 1, background)
    np.maximum.at(painted, firsts[span] + rank, spans[span, 2])
    return painted


def _truth(letters: Bytes, segments: Sequence[Segment]) -> Floats:
    """Spans valued 0 for non-coding, 1 for coding and 2 for unknown bases."""
    spans = [
        (*span, one.class_name == CODING)
        for one in segments
        for span in unwrapped([(one.start, one.end)], len(letters))
    ]
    spans += [(start, end, 2) for start, end in zip(*true_runs(dna.is_unknown(letters)), strict=True)]  # type: ignore[misc]
    return np.array(spans, float).reshape(-1, 3)


def judge_scans(
    scans: Sequence[tuple[PathLike, str]],
    genome: Iterable[tuple[str, Bytes, list[Segment]]],
    threshold: float,
) -> list[Result]:
    """Each scan is a BED or bedGraph file, with its name."""
    tracks = [read_track(path) for path, _ in scans]
    intervals: list[list[Floats]] = [[np.empty((3, 0))] for _ in scans]
    for name, letters, segments in genome:
        truth = _truth(letters, segments)
        for (path, _), track, found in zip(scans, tracks, intervals, strict=True):
            spans = track.spans.pop(name, np.empty((0, 3)))
            if spans[:, 1].max(initial=0) > len(letters):
                raise InputError(
                    f"a region ends past the end of {name}; the scan may be of another assembly", path
                )
            if not track.is_bedgraph:  # every region is a call, whatever its score
                spans[:, 2] = np.maximum(np.nan_to_num(spans[:, 2], nan=1), np.nextafter(threshold, np.inf))
            edges = np.unique(np.concatenate((truth[:, :2], spans[:, :2]), axis=None).astype(np.int64))
            if len(edges) > 1:
                columns = np.array((_paint(edges, spans, -np.inf), _paint(edges, truth, -1), np.diff(edges)))
                found.append(columns[:, np.isin(columns[1], (0, 1))])

    results = []
    for (path, name), track, found in zip(scans, tracks, intervals, strict=True):
        if track.spans:
            raise InputError(f"the sequence {next(iter(track.spans))!r} is not in the genome", path)
        scores, labels, sizes = np.concatenate(found, axis=1)
        roc = Roc.of(scores, labels == 1, sizes.astype(np.int64))
        metrics = replace(measure_roc(roc, threshold, 0), auc_low=math.nan, auc_high=math.nan)
        results.append(
            Result(Key(name, 0, "", "", "bases"), DIRECT, (CODING, NONCODING), metrics, thinned_curve(roc))
        )
    return results
