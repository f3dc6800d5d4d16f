"""Cut one annotated sequence into labelled segments, by the default rule or the paper's."""

from collections import Counter
from collections.abc import Collection
from operator import itemgetter

from cdsift.core.arrays import Bytes
from cdsift.datasets.coding_segments import GeneGroups, coding_segments, each_base_once, in_reading_order
from cdsift.datasets.intervals import Coverage, Span, unwrapped
from cdsift.datasets.reading_frames import coding_chain
from cdsift.datasets.segments import Segment
from cdsift.datasets.transcript_parts import merge_overlapping, noncoding_parts
from cdsift.formats.annotations import Part, SequenceAnnotation, Transcript
from cdsift.formats.labelled import CODING, INTRON, NONCODING, UTR3, UTR5

_BLOCK_BASES = 10_000
_FEWEST_BLOCKS = 20
_SPAN = itemgetter(0, 1)


def overrunning_part(annotation: SequenceAnnotation, length: int) -> Part | None:
    """The first CDS row that does not fit on a sequence of this length."""
    limit = 2 * length if annotation.is_circular else length
    rows = (part for transcript in annotation.transcripts for part in transcript.cds + transcript.stop_codons)
    unfit = [part for part in rows if part.end > limit or part.end - part.start > length]
    return min(unfit, key=lambda part: part.line, default=None)


def _noncoding_segments(name: str, length: int, excluded: list[Span]) -> list[Segment]:
    # Neighbouring DNA is alike (repeats, isochores), so a block of it stays in one fold.
    block = max(1, min(_BLOCK_BASES, length // _FEWEST_BLOCKS))
    gaps = Coverage(unwrapped(set(excluded), length)).gaps(0, length)
    return [Segment(NONCODING, start, end, 1, f"{name}:block{start // block + 1}") for start, end in gaps]


def _reason_to_leave_out(transcript: Transcript) -> str | None:
    if transcript.is_pseudogene:
        return "CDS of pseudogenes"
    if transcript.is_noncoding_rna:
        return "CDS of non-coding RNA genes"
    if not all(part.strand for part in transcript.cds + transcript.stop_codons):
        return "CDS with no strand"
    return None


def default_segments(
    name: str,
    sequence: Bytes,
    annotation: SequenceAnnotation,
    classes: Collection[str],
    left_out: Counter[str],
) -> list[Segment]:
    """No base is in two segments. `left_out` counts what was set aside, by reason."""
    length = len(sequence)
    usable = []
    taken: list[Span] = [part[:2] for part in annotation.pseudogenes]
    left_out["bases of pseudogenes"] += len(Coverage(taken)) if taken else 0
    for transcript in annotation.transcripts:
        if transcript.cds:
            taken += map(_SPAN, transcript.cds + transcript.stop_codons)
            if reason := _reason_to_leave_out(transcript):
                left_out[reason] += 1
            else:
                usable.append(transcript)

    groups = GeneGroups()
    letters = sequence.data
    chains = [coding_chain(transcript, letters, annotation.is_circular) for transcript in usable]
    left_out["frames of CDS that do not translate"] += sum(chain[0].phase is None for chain in chains)
    coding = coding_segments(chains, length, groups)
    segments = coding if CODING in classes else []

    if not {INTRON, UTR5, UTR3}.isdisjoint(classes):
        parts = [part for one in usable for part in noncoding_parts(one, groups.of(one.gene), length)]
        exons = [part[:2] for transcript in annotation.transcripts for part in transcript.exons]
        claimed = list(taken)
        for class_name in (UTR5, UTR3, INTRON):  # each yields to those before it, asked for or not
            excluded = Coverage(unwrapped(claimed + exons if class_name == INTRON else claimed, length))
            own = each_base_once(merge_overlapping([p for p in parts if p.class_name == class_name]), length)
            own = [part.narrowed(*span) for part in own for span in excluded.gaps(part.start, part.end)]
            spans = [(part.start, part.end) for part in own]
            claimed += spans
            if class_name in classes:
                segments += in_reading_order(own)
                taken += spans
    if NONCODING in classes:
        segments += _noncoding_segments(name, length, taken)
    return segments


def paper_segments(
    name: str, length: int, annotation: SequenceAnnotation, classes: Collection[str]
) -> list[Segment]:
    """Newcomb and Sayood's rule: every CDS row as it stands, and all that no CDS row covers."""
    genes = {part: transcript.gene for transcript in annotation.transcripts for part in transcript.cds}
    rows = sorted(genes, key=lambda part: (part.start, part.line))
    coding = [
        Segment(CODING, p.start % length, p.start % length + p.end - p.start, p.strand or 1, genes[p])
        for p in rows
    ]
    segments = coding + _noncoding_segments(name, length, [part[:2] for part in rows])
    return [segment for segment in segments if segment.class_name in classes]
