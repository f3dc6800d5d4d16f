"""Judge what programs found in a genome against its annotation: base by base, and gene by gene."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.errors import InputError
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD
from cdsift.datasets.annotated_genes import AnnotatedSequence, PredictedGenes
from cdsift.datasets.intervals import unwrapped
from cdsift.evaluation.bases import class_spans, roc_of_bases, scored_intervals
from cdsift.evaluation.genes import GeneAccuracy, compare_genes
from cdsift.evaluation.metrics import measure_roc
from cdsift.evaluation.results import DIRECT, Key, Result, thinned_curve
from cdsift.evaluation.thresholds import Scale
from cdsift.formats.inputs import PathLike, rereadable
from cdsift.formats.labelled import CODING, NONCODING
from cdsift.formats.tracks import Track, feature_types, holds_genes, read_track

BASES = "bases"
"""The sampling of a result whose examples are all the bases of a genome."""


class Scan(ABC):
    """What one program found. It is judged once, as `judge_scans` shows it the genome's sequences in turn."""

    def __init__(self, name: str, source: PathLike | None, sequence_names: Iterable[str]) -> None:
        self.name = name
        self.source = source
        self.unseen = set(sequence_names)
        """The sequences that it has rows for, and that have not been shown to it."""
        self.scale = Scale.CALLS
        self.genes: GeneAccuracy | None = None
        self._intervals: list[Floats] = []

    @abstractmethod
    def _judge(self, sequence: AnnotatedSequence) -> Floats:
        """Count any genes on the sequence, and return the rows of start, end and score that cover its bases."""

    def _require_within(self, sequence: AnnotatedSequence, end: float) -> None:
        if end > len(sequence.letters):
            cause = f"a region ends past the end of {sequence.name}; the scan may be of another assembly"
            raise InputError(cause, self.source)

    def add(self, sequence: AnnotatedSequence, truth: Floats) -> None:
        """Judge it on one more sequence, whose `class_spans` are `truth`."""
        self.unseen.discard(sequence.name)
        self._intervals.append(scored_intervals(self._judge(sequence), truth))

    def result(self, threshold: float | None) -> Result:
        """Return its result on the sequences so far, by default at its natural threshold."""
        roc = roc_of_bases(self._intervals)
        if self.scale is Scale.CALLS:
            metrics = replace(measure_roc(roc, 0), threshold=math.nan)
        else:
            metrics = measure_roc(roc, self.scale.threshold(threshold))
        # Neighbouring bases are not independent, so an interval would be far too narrow.
        metrics = replace(metrics, auc_low=math.nan, auc_high=math.nan)
        if self.genes:  # genes are not ranked, so there is no better threshold to suggest
            metrics = replace(
                metrics, cutoff=math.nan, cutoff_sensitivity=math.nan, cutoff_specificity=math.nan
            )
        key = Key(self.name, 0, "", "", BASES)
        return Result(key, DIRECT, (CODING, NONCODING), metrics, thinned_curve(roc), self.genes)


class TrackScan(Scan):
    """The regions of a BED file, or the scores of a bedGraph."""

    def __init__(self, name: str, source: PathLike, track: Track) -> None:
        super().__init__(name, source, track.spans)
        self._track = track
        if track.is_bedgraph:
            self.scale = Scale.of(np.concatenate([spans[:, 2] for spans in track.spans.values()]))

    def _judge(self, sequence: AnnotatedSequence) -> Floats:
        spans = self._track.spans.get(sequence.name, np.empty((0, 3))).copy()
        self._require_within(sequence, spans[:, 1].max(initial=0))
        if self.scale is Scale.CALLS:  # every region must be above zero, whatever its score
            spans[:, 2] = np.maximum(np.nan_to_num(spans[:, 2], nan=1), np.nextafter(0, 1))
        return spans


class GeneScan(Scan):
    """A gene finder's genes, from its file or by sequence name."""

    def __init__(
        self, name: str, source: PathLike | None, called: PredictedGenes | Mapping[str, Sequence[Gene]]
    ) -> None:
        super().__init__(name, source, called.unmatched if isinstance(called, PredictedGenes) else called)
        self._called = called
        self.genes: GeneAccuracy = GeneAccuracy()

    def _genes_on(self, sequence: AnnotatedSequence) -> Sequence[Gene]:
        if not isinstance(self._called, PredictedGenes):
            return self._called.get(sequence.name, ())
        code = sequence.genes[0].genetic_code if sequence.genes else STANDARD
        return self._called.pop(sequence.name, sequence.letters, sequence.is_circular, code)

    def _judge(self, sequence: AnnotatedSequence) -> Floats:
        called = self._genes_on(sequence)
        # Only the end of a gene can lie past the origin of a circular sequence.
        self._require_within(sequence, max((gene.start + 1 for gene in called), default=0))
        if sequence.is_annotated:
            # Like a pseudogene, a CDS that is not one gene on one strand makes a call neither right nor wrong.
            undecided = sequence.pseudogenes + sequence.other_coding
            self.genes += compare_genes(called, sequence.genes, sequence.letters, undecided)
        segments = unwrapped((segment for gene in called for segment in gene.segments), len(sequence.letters))
        return np.array([(start, end, 1) for start, end in segments], float).reshape(-1, 3)


def read_gene_scan(path: PathLike, name: str) -> GeneScan:
    """Read a finder's GFF3 or GTF. One with no features found nothing, but one that lacks only CDS rows is refused."""
    called = PredictedGenes(path)
    if not called.unmatched and (types := feature_types(path) - {"region"}):
        raise InputError(f"there is no CDS row to judge, but only {', '.join(sorted(types)[:4])}", path)
    return GeneScan(name, path, called)


def read_scan(path: PathLike, name: str) -> Scan:
    """Read BED, bedGraph, GFF3 or GTF, told apart by content. Raises InputError for anything else."""
    with rereadable(path) as copy:
        return read_gene_scan(copy, name) if holds_genes(copy) else TrackScan(name, path, read_track(copy))


def judge_scans(scans: Sequence[Scan], genome: Iterable[AnnotatedSequence]) -> None:
    """Show every sequence to every scan, which then has its `result`.

    Raises InputError if a scan has a region that is not in the genome.
    """
    example_name = ""
    for sequence in genome:
        example_name = example_name or sequence.name
        truth = class_spans(sequence.letters, sequence.segments)
        for scan in scans:
            scan.add(sequence, truth)
    for scan in scans:
        if scan.unseen:
            cause = f"the sequence {min(scan.unseen)!r} is not in the genome, which has names such as {example_name!r}"
            raise InputError(cause, scan.source)
