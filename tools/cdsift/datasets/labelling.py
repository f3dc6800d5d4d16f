"""Cut one annotated sequence into labelled segments, by the default rule or the paper's."""

from collections import Counter
from collections.abc import Collection

from cdsift.datasets.annotated_genome import GenomeSequence, reason_to_leave_out
from cdsift.datasets.coding_segments import GeneGroups, coding_segments, each_base_once, in_reading_order
from cdsift.datasets.intervals import Coverage, Span, unwrapped
from cdsift.datasets.segments import Segment
from cdsift.datasets.transcript_parts import introns_and_utrs, merge_overlapping
from cdsift.formats.annotations import SequenceAnnotation
from cdsift.formats.labelled import CODING, INTRON, NONCODING, UTR3, UTR5

DEFAULT_CLASSES = (CODING, NONCODING)

_BLOCK_BASES = 10_000
_FEWEST_BLOCKS = 20
_TRANSCRIBED_CLASSES = (UTR5, UTR3, INTRON)
"""Each yields to those before it, whether or not they are asked for."""


def default_segments(
    sequence: GenomeSequence, classes: Collection[str], left_out: Counter[str]
) -> list[Segment]:
    """Return a translated sequence's segments of these classes, with no base in two of them.

    `left_out` counts what was set aside, by reason.
    """
    annotation = sequence.annotation
    length = len(sequence.letters)
    if annotation is None or not length:
        return []
    taken = _in_neither_class(annotation, left_out)
    exons = []
    for cds in sequence.coding:
        exons += cds.segments(length)
        if not cds.translates:
            left_out["frames of CDS that do not translate"] += 1

    groups = GeneGroups()
    coding = coding_segments(exons, length, groups)
    taken += [(segment.start, segment.end) for segment in coding]
    segments = coding if CODING in classes else []

    if UTR5 in classes or UTR3 in classes or INTRON in classes:
        parts = introns_and_utrs(sequence.coding, groups, length)
        claimed = list(taken)
        for class_name in _TRANSCRIBED_CLASSES:
            if class_name == INTRON:
                claimed += [row[:2] for transcript in annotation.transcripts for row in transcript.exons]
            own = _outside([part for part in parts if part.class_name == class_name], claimed, length)
            spans = [(part.start, part.end) for part in own]
            claimed += spans
            if class_name in classes:
                segments += in_reading_order(own)
                taken += spans
    if NONCODING in classes:
        segments += _noncoding_segments(sequence.name, length, taken)
    return segments


def paper_segments(sequence: GenomeSequence, classes: Collection[str]) -> list[Segment]:
    """Return the segments by Newcomb and Sayood's rule: every CDS row as it stands, and all that none covers."""
    length = len(sequence.letters)
    transcripts = sequence.annotation.transcripts if sequence.annotation else []
    genes = {row: transcript.gene for transcript in transcripts for row in transcript.cds}
    segments = []
    for row in sorted(genes, key=lambda row: (row.start, row.line)):
        start = row.start % length
        segments.append(Segment(CODING, start, start + row.end - row.start, row.strand or 1, genes[row]))
    segments += _noncoding_segments(sequence.name, length, [row[:2] for row in genes])
    return [segment for segment in segments if segment.class_name in classes]


def _in_neither_class(annotation: SequenceAnnotation, left_out: Counter[str]) -> list[Span]:
    spans = []
    if annotation.pseudogenes:
        spans = [row[:2] for row in annotation.pseudogenes]
        left_out["bases of pseudogenes"] += len(Coverage(spans))
    for transcript in annotation.transcripts:
        if transcript.cds and (reason := reason_to_leave_out(transcript)):
            left_out[reason] += 1
            spans += [row[:2] for row in transcript.cds + transcript.stop_codons]
    return spans


def _outside(parts: list[Segment], excluded: list[Span], length: int) -> list[Segment]:
    """Return each base of `parts` once, unless it is excluded."""
    coverage = Coverage(unwrapped(excluded, length))
    distinct = each_base_once(merge_overlapping(parts), length)
    return [
        part.narrowed(start, end) for part in distinct for start, end in coverage.gaps(part.start, part.end)
    ]


def _noncoding_segments(name: str, length: int, excluded: list[Span]) -> list[Segment]:
    # Neighbouring DNA is alike (repeats, isochores), so a block of it stays in one fold.
    block = max(1, min(_BLOCK_BASES, length // _FEWEST_BLOCKS))
    gaps = Coverage(unwrapped(excluded, length)).gaps(0, length)
    return [Segment(NONCODING, start, end, 1, f"{name}:block{start // block + 1}") for start, end in gaps]
