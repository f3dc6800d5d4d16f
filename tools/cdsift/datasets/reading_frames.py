"""Put one transcript's CDS rows in reading order, and find the phase of each by translating them."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from cdsift.core.old_codons import stop_codons
from cdsift.datasets.segments import Segment
from cdsift.formats.annotations import Part, Transcript
from cdsift.formats.labelled import CODING


def coding_chain(transcript: Transcript, sequence: memoryview, is_circular: bool) -> list[Segment]:
    """The CDS with its stop codon. Phases are None if it does not translate."""
    parts = _reading_order(_with_stop_codons(transcript), len(sequence), is_circular)
    chain = _join_abutting(parts, transcript.gene, len(sequence))
    # The other rows' phases follow from the first one's, and providers often write them wrongly.
    phase = max(parts[0].phase, 0)
    exons = [segment.letters(sequence) for segment in chain]
    spliced, ends = b"".join(exons), list(accumulate(map(len, exons)))
    # A stop may end any part, as where two CDS share one mRNA.
    if all(end in ends for end in _stop_codon_ends(spliced, phase, transcript.genetic_code)):
        for segment, start in zip(chain, [0, *ends], strict=False):
            segment.phase = (phase - start) % 3
    return chain


def _with_stop_codons(transcript: Transcript) -> list[Part]:
    outside = [
        stop._replace(phase=-1)
        for stop in transcript.stop_codons
        if not any(part.start <= stop.start and stop.end <= part.end for part in transcript.cds)
    ]
    return list({part[:3]: part for part in transcript.cds + outside}.values())  # a repeated row counts once


def _reading_order(parts: list[Part], length: int, is_circular: bool) -> list[Part]:
    if len({part.strand for part in parts}) > 1:
        return parts  # trans-spliced: positions say nothing, and providers list the parts as they are read
    parts = sorted(parts)
    if len(parts) > 1 and parts[0].start == 0 and parts[-1].end == length:
        gap, after_gap = max((parts[i].start - parts[i - 1].end, i) for i in range(1, len(parts)))
        # GTF cannot say that a sequence is circular, but no intron takes up nine tenths of one.
        if is_circular or gap > 0.9 * length:
            parts = parts[after_gap:] + parts[:after_gap]
    return parts if parts[0].strand > 0 else parts[::-1]


def _join_abutting(parts: list[Part], gene: str, length: int) -> list[Segment]:
    chain: list[Segment] = []
    last = None
    for start, end, strand, _, _ in parts:
        start, size = start % length, end - start
        if last is not None and last.strand == strand > 0 and last.end % length == start:
            last.end += size
        elif last is not None and last.strand == strand < 0 and (start + size) % length == last.start:
            last.start, last.end = start, start + size + len(last)
        else:
            chain.append(last := Segment(CODING, start, start + size, strand, gene))
    return chain


@cache
def _up_to_stop(genetic_code: int) -> re.Pattern[bytes]:
    return re.compile(b"(?:...)*?(?:" + b"|".join(stop_codons(genetic_code)) + b")")


def _stop_codon_ends(letters: bytes, position: int, genetic_code: int) -> Iterator[int]:
    while match := _up_to_stop(genetic_code).match(letters, position):
        position = match.end()
        yield position
