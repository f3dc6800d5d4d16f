"""Count the stop codons, exons and whole genes that a gene finder has right."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, NamedTuple

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Mask
from cdsift.core.gene import Gene
from cdsift.datasets.intervals import Span, unwrapped

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True)
class Matches:
    """How the calls and the annotation agree on one kind of thing: stop codons, exons or genes."""

    annotated: int = 0
    called: int = 0
    found: int = 0
    """Of those annotated, how many were called."""
    correct: int = 0
    """Of those called, how many are annotated. With isoforms, this need not equal `found`."""

    def __add__(self, other: "Matches") -> "Matches":
        return Matches(
            self.annotated + other.annotated,
            self.called + other.called,
            self.found + other.found,
            self.correct + other.correct,
        )

    @property
    def precision(self) -> float:
        """The share of the calls that are right, or NaN if there are none."""
        return self.correct / self.called if self.called else math.nan

    @property
    def recall(self) -> float:
        """The share of the annotation that was found, or NaN if there is none."""
        return self.found / self.annotated if self.annotated else math.nan

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall, and 0 if nothing is right."""
        if not self.found or not self.correct:
            return 0.0
        return 2 * self.precision * self.recall / (self.precision + self.recall)


@dataclass(frozen=True)
class GeneAccuracy:
    """A finder's accuracy at three levels. Those of several sequences add up with `+`."""

    stop: Matches = Matches()
    """A call is right if it has an annotated gene's strand and stop codon."""
    exon: Matches = Matches()
    """A CDS segment is right if it has both ends of an annotated one. Recall counts each gene's longest isoform."""
    gene: Matches = Matches()
    """A call is right if all its segments equal those of an annotated isoform."""

    def __add__(self, other: "GeneAccuracy") -> "GeneAccuracy":
        return GeneAccuracy(self.stop + other.stop, self.exon + other.exon, self.gene + other.gene)

    @property
    def levels(self) -> dict[str, Matches]:
        """The three levels, by name."""
        return {level.name: getattr(self, level.name) for level in fields(self)}

    def rows(self) -> list[dict[str, str | float]]:
        """Return a row for each level, with its counts, precision, recall and F1."""
        return [
            {"level": level, **vars(own), "precision": own.precision, "recall": own.recall, "f1": own.f1}
            for level, own in self.levels.items()
        ]

    def to_dataframe(self) -> "pandas.DataFrame":
        """Return `rows` as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.rows())


class _Exon(NamedTuple):
    strand: str
    first: int
    last: int
    """Its leftmost and rightmost bases. Across the origin of a circular sequence, `last` is the smaller."""


class _Stop(NamedTuple):
    strand: str
    last_base: int
    spare_bases: int
    """Those after the last whole codon, which tell the frame of a gene that is cut off in an intron."""


class _Isoform(NamedTuple):
    """A gene in a form that is equal however a program writes it."""

    length: int
    exons: tuple[_Exon, ...]
    stop: _Stop


_Isoforms = list[_Isoform]
"""Those of one gene."""


def _is_at_edge(position: int, letters: Bytes) -> bool:
    """Whether the sequence ends, or a gap begins, less than a codon from here."""
    nearby = letters[max(position - 3, 0) : position + 3]
    return len(nearby) < 6 or bool(dna.is_unknown(nearby).any())


def _isoform(gene: Gene, letters: Bytes) -> _Isoform | None:
    """Return None for a gene with no whole codon.

    At a contig's edge, some programs end a gene at the last base and others at the last whole codon. Cut back
    to whole codons, two such genes have the same end exactly if they have the same frame.
    """
    is_forward = gene.strand == "+"
    length = sum(end - start for start, end in gene.segments)
    spare_bases = 0 if gene.has_stop else (length - gene.phase) % 3
    five_prime_end = gene.start if is_forward else gene.end
    three_prime_end = gene.end if is_forward else gene.start
    head = gene.phase if not gene.has_start and _is_at_edge(five_prime_end, letters) else 0
    tail = spare_bases if spare_bases and _is_at_edge(three_prime_end, letters) else 0
    left = gene.start + (head if is_forward else tail)
    right = gene.end - (tail if is_forward else head)

    segments = [(max(start, left), min(end, right)) for start, end in gene.segments]
    size = len(letters)
    exons = tuple(
        _Exon(gene.strand, start % size, (end - 1) % size) for start, end in segments if start < end
    )
    if not exons:
        return None
    last_base = exons[-1].last if is_forward else exons[0].first
    return _Isoform(length - head - tail, exons, _Stop(gene.strand, last_base, spare_bases - tail))


def _group_isoforms(isoforms: Iterable[_Isoform]) -> list[_Isoforms]:
    """Isoforms that share a CDS boundary, directly or through others, are one gene."""
    boundaries = {
        isoform: [(exon.strand, "first", exon.first) for exon in isoform.exons]
        + [(exon.strand, "last", exon.last) for exon in isoform.exons]
        for isoform in isoforms
    }
    isoforms_at = defaultdict(list)
    for isoform, own in boundaries.items():
        for boundary in own:
            isoforms_at[boundary].append(isoform)

    genes = []
    while boundaries:
        isoform, to_visit = boundaries.popitem()
        gene = [isoform]
        while to_visit:
            for neighbour in isoforms_at.pop(to_visit.pop(), []):
                if neighbour in boundaries:
                    gene.append(neighbour)
                    to_visit += boundaries.pop(neighbour)
        genes.append(gene)
    return genes


def _left_out_bases(annotated: Sequence[Gene], letters: Bytes, pseudogenes: Iterable[Span]) -> Mask:
    left_out = dna.is_unknown(letters)
    for start, end in unwrapped(pseudogenes, len(letters)):
        left_out[start:end] = True
    # A real gene can lie within a pseudogene's span.
    for gene in annotated:
        for start, end in unwrapped(gene.segments, len(letters)):
            left_out[start:end] = dna.is_unknown(letters[start:end])
    return left_out


def _judged_genes(genes: Sequence[Gene], letters: Bytes, left_out: Mask) -> list[_Isoforms]:
    isoforms = []
    for gene in genes:
        parts = [left_out[start:end] for start, end in unwrapped(gene.segments, len(letters))]
        is_mostly_left_out = 2 * sum(int(part.sum()) for part in parts) > sum(map(len, parts))
        if not is_mostly_left_out and (isoform := _isoform(gene, letters)):
            isoforms.append(isoform)
    return _group_isoforms(isoforms)


def _match_genes(
    called: list[_Isoforms], annotated: list[_Isoforms], compared: Callable[[_Isoform], Hashable]
) -> Matches:
    def count_matched(genes: list[_Isoforms], others: list[_Isoforms]) -> int:
        known = {compared(isoform) for gene in others for isoform in gene}
        return sum(any(compared(isoform) in known for isoform in gene) for gene in genes)

    return Matches(
        annotated=len(annotated),
        called=len(called),
        found=count_matched(annotated, called),
        correct=count_matched(called, annotated),
    )


def _match_exons(called: list[_Isoforms], annotated: list[_Isoforms]) -> Matches:
    called_exons = {exon for gene in called for isoform in gene for exon in isoform.exons}
    true_exons = {exon for gene in annotated for isoform in gene for exon in isoform.exons}
    # Isoforms sort by length first.
    exons_to_find = {exon for gene in annotated for exon in max(gene).exons}
    return Matches(
        annotated=len(exons_to_find),
        called=len(called_exons),
        found=len(exons_to_find & called_exons),
        correct=len(called_exons & true_exons),
    )


def compare_genes(
    called: Sequence[Gene], annotated: Sequence[Gene], letters: Bytes, pseudogenes: Iterable[Span] = ()
) -> GeneAccuracy:
    """Return how well the genes called on one sequence match those annotated on it.

    Both lists hold every isoform, in any order. Isoforms that share a CDS boundary count as one gene, which
    matches if any of them does. A gene that is cut by the edge of the sequence, or by a run of N, is matched by
    its strand, its frame and the ends that it has. `letters` is the sequence, and `pseudogenes` holds the start
    and end of each; a gene that lies mostly on these or on N is left out.
    """
    left_out = _left_out_bases(annotated, letters, pseudogenes)
    calls = _judged_genes(called, letters, left_out)
    truth = _judged_genes(annotated, letters, left_out)
    return GeneAccuracy(
        stop=_match_genes(calls, truth, lambda isoform: isoform.stop),
        exon=_match_exons(calls, truth),
        gene=_match_genes(calls, truth, lambda isoform: (isoform.exons, isoform.stop)),
    )
