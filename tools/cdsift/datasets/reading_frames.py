"""Translate a transcript's CDS rows, to find each gene in them, its reading frame and its stop codon."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from cdsift.core import dna
from cdsift.core.genetic_code import STOP, GeneticCode
from cdsift.datasets import reading_order
from cdsift.datasets.intervals import Span
from cdsift.datasets.segments import Segment, cut
from cdsift.formats.annotation_links import Row, Transcript
from cdsift.formats.annotations import SequenceAnnotation
from cdsift.formats.labelled import CODING

MANY_STOPS = 4
"""Stop codons inside a CDS are counted up to this."""
_CODON = 3
_SHORTEST_GENE = 60


class _Codons(NamedTuple):
    """A genetic code's codons, in the form that is quickest to look for in one gene."""

    starts: frozenset[bytes]
    stops: frozenset[bytes]
    up_to_stop: re.Pattern[bytes]
    """Matches whole codons, to the end of the first one that no gene reads through."""


@cache
def _codons(table: int) -> _Codons:
    code = GeneticCode.numbered(table)
    stops = "|".join(code.codons_of(STOP)) or "(?!)"  # some codes have none
    return _Codons(
        starts=frozenset(codon.encode() for codon in code.starts),
        stops=frozenset(codon.encode() for codon in code.stops),
        up_to_stop=re.compile(f"(?:...)*?(?:{stops})".encode()),
    )


@dataclass(slots=True)
class CodingSequence:
    """The CDS of one protein, with its stop codon."""

    transcript: Transcript
    gene: str
    rows: list[Row]
    """In reading order."""
    genetic_code: GeneticCode
    phase: int
    """Bases before the first whole codon."""
    is_phase_known: bool
    first_codon: bytes
    last_codon: bytes
    """Either is empty if the CDS starts or ends within a codon."""
    inner_stops: list[int]
    """The bases up to the end of each stop codon before the last codon, unless the annotation explains it."""
    following_stop: bytes = b""
    """The stop codon just after its rows, if they end without one."""

    @property
    def translates(self) -> bool:
        """Whether its frame is known, and has no stop codon inside."""
        return self.is_phase_known and not self.inner_stops

    @property
    def has_start_codon(self) -> bool:
        return self.first_codon in _codons(self.genetic_code.number).starts

    @property
    def has_stop_codon(self) -> bool:
        return self.last_codon in _codons(self.genetic_code.number).stops

    @property
    def ends_at_stop(self) -> bool:
        """Whether a stop codon is its last codon, or the next one."""
        return bool(self.following_stop) or self.has_stop_codon

    def include_following_stop(self) -> None:
        """Extend it over `following_stop`."""
        last = self.rows[-1]
        if last.strand > 0:
            self.rows = [*self.rows[:-1], last._replace(end=last.end + _CODON)]
        else:
            self.rows = [*self.rows[:-1], last._replace(start=last.start - _CODON)]
        self.last_codon = self.following_stop
        self.following_stop = b""

    def is_marked_partial(self, end: str) -> bool:
        """Return whether the annotation says that its "5'" or "3'" end is missing."""
        row = self.rows[0] if end == "5'" else self.rows[-1]
        side = "left" if (end == "5'") == (row.strand > 0) else "right"
        return not row.attributes.qualifiers.partial_ends.isdisjoint((end, side))

    def segments(self, length: int) -> list[Segment]:
        """Return its exons in reading order, on a sequence of this length. They have phases if it translates."""
        segments: list[Segment] = []
        last = None
        for start, end, strand, _phase, _line, _kind, _attributes in self.rows:
            size = end - start
            start %= length
            # Rows that abut make one segment, even across the origin.
            if last is not None and last.strand == strand == 1 and last.end % length == start:
                last.end += size
            elif last is not None and last.strand == strand == -1 and (start + size) % length == last.start:
                last.end = start + size + len(last)
                last.start = start
            else:
                last = Segment(CODING, start, start + size, strand, self.gene)
                segments.append(last)
        if self.translates:
            # The other rows' phases follow from the first one's, and providers often write them wrongly.
            phase = self.phase
            for segment in segments:
                segment.phase = phase
                phase = (phase - segment.end + segment.start) % _CODON
        return segments

    def spans(self, length: int) -> list[Span] | None:
        """Return its exons from left to right, counting on past `length` after the origin.

        Returns None if they are not read one after the other along one strand, as in trans-splicing.
        """
        segments = self.segments(length)
        strand = segments[0].strand
        is_trans_spliced = self.rows[0].attributes.qualifiers.is_trans_spliced and len(segments) > 1
        if is_trans_spliced or any(segment.strand != strand for segment in segments):
            return None
        spans: list[Span] = []
        for segment in segments[::strand]:
            shift = length if spans and segment.start < spans[-1][0] else 0
            if spans and (segment.start + shift < spans[-1][0] or segment.end + shift < spans[-1][1]):
                return None
            spans.append((segment.start + shift, segment.end + shift))
        return spans if spans[-1][1] - spans[0][0] <= length else None


class Translator:
    """Reads the transcripts of one sequence."""

    def __init__(self, letters: memoryview, annotation: SequenceAnnotation) -> None:
        self.letters = letters
        self.is_circular = annotation.is_circular
        self.recoded_bases = annotation.recoded_bases

    def read(self, transcript: Transcript, code: GeneticCode) -> list[CodingSequence]:
        """Return each CDS of a transcript: mostly one, but more if it has several proteins or its id is reused."""
        if len(transcript.cds) == 1 and not transcript.stop_codons:
            return [self._translate(transcript, transcript.cds, code)]
        found = []
        for rows in reading_order.rows_by_protein(transcript):
            for joined in self._in_reading_order(transcript, rows, code):
                found += self._split_into_genes(joined)
        if len(found) > 1:
            _name_apart(found)
        return found

    def _in_reading_order(
        self, transcript: Transcript, rows: list[Row], code: GeneticCode
    ) -> list[CodingSequence]:
        if ordered := rows if len(rows) == 1 else reading_order.stated_order(rows):
            return [self._translate(transcript, ordered, code)]
        forward = [row for row in rows if row.strand > 0]
        if 0 < len(forward) < len(rows):
            # Either two genes have one id, each with a stop or a start, or one gene is trans-spliced.
            reverse = [row for row in rows if row.strand < 0]
            apart = [
                self._translate(transcript, reading_order.along_strand(own), code)
                for own in (forward, reverse)
            ]
            if all(cds.ends_at_stop for cds in apart) or all(cds.has_start_codon for cds in apart):
                return apart
            return [self._translate(transcript, rows, code)]

        linear = self._translate(transcript, reading_order.along_strand(rows), code)
        length = len(self.letters)
        leftmost, rightmost = sorted((linear.rows[0], linear.rows[-1]))
        touches_ends = leftmost.start == 0 and rightmost.end == length
        if touches_ends or (self.is_circular and not _is_complete(linear)):
            wrapped = self._translate(transcript, reading_order.across_origin(rows), code)
            if _is_complete(wrapped) != _is_complete(linear):
                return [wrapped if _is_complete(wrapped) else linear]
            if touches_ends and (
                self.is_circular or reading_order.has_gap_too_wide_for_an_intron(rows, length)
            ):
                return [wrapped]
        return [linear]

    def _translate(self, transcript: Transcript, rows: list[Row], code: GeneticCode) -> CodingSequence:
        letters = self._spliced(rows)
        phase: int | None = rows[0].phase
        if rows[0].phase < 0:
            phase = self._find_phase(letters, rows, code, transcript.is_lone_row)
        is_phase_known = phase is not None
        phase = phase or 0
        stops = _codons(code.number).stops
        ends_in_frame = (len(letters) - phase) % _CODON == 0
        cds = CodingSequence(
            transcript,
            transcript.gene,
            rows,
            code,
            phase,
            is_phase_known,
            letters[:_CODON] if phase == 0 else b"",
            letters[-_CODON:] if ends_in_frame else b"",
            self._inner_stops(letters, rows, phase, code),
        )
        if ends_in_frame and cds.last_codon not in stops:
            following = bases_after(rows[-1], self.letters)
            if following in stops and not cds.is_marked_partial("3'"):
                cds.following_stop = following
        return cds

    def _find_phase(
        self, letters: bytes, rows: list[Row], code: GeneticCode, is_lone_row: bool
    ) -> int | None:
        """Return the phase of a CDS whose first row gives none, or None if its codons leave that open."""
        codons = _codons(code.number)
        has_start = letters[:_CODON] in codons.starts
        has_stop = letters[-_CODON:] in codons.stops
        is_whole_codons = len(letters) % _CODON == 0
        if has_start and has_stop and is_whole_codons:
            return 0
        open_phases = [phase for phase in range(_CODON) if not self._inner_stops(letters, rows, phase, code)]
        if 0 in open_phases and not is_lone_row and (has_start or is_whole_codons):
            return 0
        if has_stop and not is_lone_row and len(letters) % _CODON in open_phases:
            return len(letters) % _CODON
        # A broken gene that has a start codon may have another frame open by chance.
        if len(open_phases) == 1 and (open_phases == [0] or not has_start):
            return open_phases[0]
        return None

    def _inner_stops(self, letters: bytes, rows: list[Row], phase: int, code: GeneticCode) -> list[int]:
        up_to_stop = _codons(code.number).up_to_stop
        ends = []
        end = phase
        while (match := up_to_stop.match(letters, end)) and (end := match.end()) + _CODON <= len(letters):
            if not self.recoded_bases or _position(rows, end - 1) not in self.recoded_bases:
                ends.append(end)
            if len(ends) == MANY_STOPS:
                break
        return ends

    def _split_into_genes(self, joined: CodingSequence) -> list[CodingSequence]:
        genes = []
        while count := self._rows_of_first_gene(joined):
            genes.append(self._translate(joined.transcript, joined.rows[:count], joined.genetic_code))
            joined = self._translate(joined.transcript, joined.rows[count:], joined.genetic_code)
        return [*genes, joined]

    def _rows_of_first_gene(self, cds: CodingSequence) -> int:
        """Return how many rows come before the start of a second gene, or 0 if they all make one."""
        if not cds.inner_stops and not cds.following_stop:
            return 0
        codons = _codons(cds.genetic_code.number)
        ends = list(accumulate(row.end - row.start for row in cds.rows))
        for count, (row, next_row) in enumerate(pairwise(cds.rows), 1):
            end = ends[count - 1]
            is_in_frame = (end - cds.phase) % _CODON == 0
            starts_next = next_row.phase <= 0 and self._spliced([next_row])[:_CODON] in codons.starts
            if starts_next and self._spliced([row])[-_CODON:] in codons.stops and cds.inner_stops:
                return count
            # In a file that leaves stop codons out, one follows each gene. An intron starts with GT instead.
            is_before_stop = cds.following_stop and bases_after(row, self.letters) in codons.stops
            if starts_next and is_in_frame and is_before_stop:
                return count
            # The second gene may lack its start.
            abuts_next = row.end == next_row.start or next_row.end == row.start
            if cds.inner_stops[:1] == [end] and not abuts_next and ends[-1] - end >= _SHORTEST_GENE:
                return count
        return 0

    def _spliced(self, rows: list[Row]) -> bytes:
        return b"".join([cut(self.letters, row.start, row.end, row.strand) for row in rows])


def bases_after(row: Row, letters: memoryview) -> bytes:
    """Return the three bases after a row on its strand, or fewer at the sequence's end."""
    if row.strand > 0:
        return bytes(letters[row.end : row.end + _CODON])
    return dna.reverse_complement(bytes(letters[max(row.start - _CODON, 0) : row.start]))


def _is_complete(cds: CodingSequence) -> bool:
    return cds.translates and cds.has_start_codon and cds.ends_at_stop


def _position(rows: list[Row], offset: int) -> int:
    """Return the position on the sequence of the CDS's base at this offset."""
    for row in rows:
        if offset < row.end - row.start:
            break
        offset -= row.end - row.start
    return row.start + offset if row.strand > 0 else row.end - 1 - offset


def _name_apart(found: list[CodingSequence]) -> None:
    """Give a gene name of its own to each CDS of one transcript that is not an isoform of one before it."""
    found.sort(key=lambda cds: min(cds.rows).start)
    gene = found[0].gene
    gene_end = max(found[0].rows).end
    strand = found[0].rows[0].strand
    for cds in found[1:]:
        start = min(cds.rows).start
        if start >= gene_end or cds.rows[0].strand != strand:
            gene = f"{cds.gene}@{start + 1}"
        cds.gene = gene
        gene_end = max(gene_end, max(cds.rows).end)
        strand = cds.rows[0].strand
