"""Many records' genes as arrays. A Gene for each of millions of reads would take most of a job's time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice

import numpy as np

from cdsift.core.arrays import Bytes, Floats, Ints, Mask, expand
from cdsift.core.gene import Gene
from cdsift.core.genetic_code import STANDARD, UNKNOWN_CODON, GeneticCode

PARTIAL_NAMES = ("none", "start", "stop", "both")
"""The values of `Gene.partial`."""


@dataclass(frozen=True)
class Blocks:
    """Says that each of some sequences is spans of another, joined.

    Such are a transcript's exons on its chromosome, and the runs of bases between an alignment's gaps.
    """

    counts: Ints
    """How many spans each sequence has: at least one, which may be empty."""
    starts: Ints
    ends: Ints
    """Of all the spans, from left to right. Two may share a base."""

    def locate(self, rows: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """Return the first and last block of spans of the sequences `rows`, and their outer ends on the others."""
        lengths = self.ends - self.starts
        joined_ends = np.cumsum(lengths)
        origins = (joined_ends - lengths)[np.cumsum(self.counts) - self.counts][rows]
        shifts = self.ends - joined_ends
        lasts = np.searchsorted(joined_ends, origins + ends)
        firsts = np.minimum(np.searchsorted(joined_ends, origins + starts, "right"), lasts)
        return firsts, lasts, origins + starts + shifts[firsts], origins + ends + shifts[lasts]


@dataclass(frozen=True)
class GeneColumns:
    """The genes of a batch of records, in the order of the records. A record's main gene comes first.

    A gene's segments, once joined, are whole codons, with the stop codon if it has one.
    """

    rows: Ints
    """The record of each gene."""
    is_reverse: Mask
    has_start: Mask
    has_stop: Mask
    scores: Floats
    code_numbers: Ints
    doubtful_stops: Bytes
    """The index of a stop codon beside the gene beyond which the frame still looks coding, or UNKNOWN_CODON."""
    corrections: Ints
    """As in Gene."""
    segment_counts: Ints
    segment_starts: Ints
    segment_ends: Ints
    """Offsets on the record: the first gene's segments from left to right, then the second's, and so on."""

    @classmethod
    def of_spans(
        cls, starts: Ints, ends: Ints, is_reverse: Mask, scores: Floats, code: GeneticCode = STANDARD
    ) -> "GeneColumns":
        """Return one gene for each record, in one segment, and partial at both ends."""
        count = len(starts)
        return cls(
            rows=np.arange(count),
            is_reverse=is_reverse,
            has_start=np.zeros(count, bool),
            has_stop=np.zeros(count, bool),
            scores=scores,
            code_numbers=np.full(count, code.number),
            doubtful_stops=np.full(count, UNKNOWN_CODON, np.uint8),
            corrections=np.zeros(count, np.int64),
            segment_counts=np.ones(count, np.int64),
            segment_starts=starts.astype(np.int64),
            segment_ends=ends.astype(np.int64),
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def first_segments(self) -> Ints:
        return np.cumsum(self.segment_counts) - self.segment_counts

    @property
    def starts(self) -> Ints:
        return self.segment_starts[self.first_segments]

    @property
    def ends(self) -> Ints:
        return self.segment_ends[np.cumsum(self.segment_counts) - 1]

    @property
    def is_main(self) -> Mask:
        return np.diff(self.rows, prepend=-1) > 0

    @property
    def numbers(self) -> Ints:
        """Each gene's place among those of its record, from 1."""
        places = np.arange(len(self))
        return 1 + places - np.maximum.accumulate(places * self.is_main)

    @property
    def partial(self) -> Ints:
        """Indices into PARTIAL_NAMES."""
        return 3 - self.has_start - 2 * self.has_stop

    def __getitem__(self, chosen: Ints | Mask) -> "GeneColumns":
        segments = chosen
        if len(self.segment_starts) > len(self):
            owners, ranks = expand(self.segment_counts[chosen])
            segments = self.first_segments[chosen][owners] + ranks
        *by_gene, starts, ends = vars(self).values()
        return GeneColumns(*[*(column[chosen] for column in by_gene), starts[segments], ends[segments]])

    @classmethod
    def merged(cls, parts: Sequence["GeneColumns"]) -> "GeneColumns":
        """Return the genes of all the parts, which number their records alike."""
        filled = [part for part in parts if len(part)]
        if len(filled) <= 1:
            return (filled or parts)[0]
        joined = cls(*(np.concatenate([getattr(part, one.name) for part in filled]) for one in fields(cls)))
        return joined[np.argsort(joined.rows, kind="stable")]

    def replaced_by(self, others: "GeneColumns") -> "GeneColumns":
        """Return `others`, and these genes in the records where those have none."""
        return self.merged([self[~np.isin(self.rows, others.rows)], others])

    def alone(self, rows: Ints) -> "GeneColumns":
        """Return the genes of the records `rows`, numbered as if there were no others. Each must have just one."""
        return replace(self[rows], rows=np.arange(len(rows)))

    def in_rows(self, rows: Ints) -> "GeneColumns":
        """Return genes that were found in the records `rows` of a batch, numbered by that batch."""
        return replace(self, rows=rows[self.rows])

    def through(self, blocks: Blocks) -> "GeneColumns":
        """Return the genes on the sequences that the records were joined from, with a segment for each block."""
        genes, _ = expand(self.segment_counts)
        firsts, lasts, starts, ends = blocks.locate(self.rows[genes], self.segment_starts, self.segment_ends)
        segments, ranks = expand(lasts - firsts + 1)
        own = firsts[segments] + ranks
        return replace(
            self,
            segment_counts=np.bincount(genes[segments], minlength=len(self)),
            segment_starts=np.where(ranks == 0, starts[segments], blocks.starts[own]),
            segment_ends=np.where(own == lasts[segments], ends[segments], blocks.ends[own]),
        )

    def mirrored(self, is_mirrored: Mask, lengths: Ints) -> "GeneColumns":
        """Return the genes on the reverse complements of the records that `is_mirrored`, which have `lengths`."""
        genes, ranks = expand(self.segment_counts)
        is_moved = is_mirrored[self.rows][genes]
        opposite = (np.cumsum(self.segment_counts) - 1)[genes] - ranks
        sizes = lengths[self.rows][genes]
        return replace(
            self,
            is_reverse=self.is_reverse ^ is_mirrored[self.rows],
            segment_starts=np.where(is_moved, sizes - self.segment_ends[opposite], self.segment_starts),
            segment_ends=np.where(is_moved, sizes - self.segment_starts[opposite], self.segment_ends),
        )

    def genes(self) -> list[Gene]:
        """Return a Gene for each."""
        segments = zip(self.segment_starts.tolist(), self.segment_ends.tolist(), strict=True)
        codes = {number: GeneticCode.numbered(number) for number in np.unique(self.code_numbers).tolist()}
        columns = (
            self.segment_counts,
            self.is_reverse,
            self.code_numbers,
            self.has_start,
            self.has_stop,
            self.scores,
            self.corrections,
        )
        return [
            Gene(
                tuple(islice(segments, count)),
                "-" if is_reverse else "+",
                codes[number],
                has_start=has_start,
                has_stop=has_stop,
                score=score,
                corrections=corrections,
            )
            for count, is_reverse, number, has_start, has_stop, score, corrections in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ]
