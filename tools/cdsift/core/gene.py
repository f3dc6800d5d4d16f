"""A protein-coding gene: what every finder returns, and every writer takes."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import GeneticCode


@dataclass(slots=True)
class Gene:
    """The coding part of one gene, from its start codon to the end of its stop codon where it has them."""

    segments: tuple[tuple[int, int], ...]
    """The start and end of each exon's coding part, from left to right: zero-based and half-open, as for slicing.

    A gene across the origin of a circular sequence has an end past the sequence's length.
    """
    strand: Literal["+", "-"]
    genetic_code: GeneticCode
    phase: int = 0
    """Bases before the first whole codon, at the 5' end. Only a gene with no start codon has any."""
    has_start: bool = True
    has_stop: bool = True
    """A gene that lacks either is partial at that end."""
    score: float = 0.0
    """The log odds that the gene is real."""
    corrections: int = 0
    """How many of the joins between `segments` correct an error in the sequence, and are no introns.

    Segments lie 1 base apart around an inserted base, 2 around what is left of a codon with a deleted one, and 3
    around a false stop codon. Or they share 1 base, in place of a deleted one. Joined, they give the corrected CDS.
    """

    @property
    def start(self) -> int:
        return self.segments[0][0]

    @property
    def end(self) -> int:
        return self.segments[-1][1]

    @property
    def confidence(self) -> float:
        """The probability that the gene is real, from its score."""
        return 0.5 + 0.5 * math.tanh(self.score / 2)

    @property
    def partial(self) -> str:
        """Which ends it lacks: "none", "start", "stop" or "both"."""
        if self.has_start:
            return "none" if self.has_stop else "stop"
        return "start" if self.has_stop else "both"

    @property
    def partial_ends(self) -> tuple[bool, bool]:
        """Whether it is cut off on the left, and on the right."""
        if self.strand == "+":
            return not self.has_start, not self.has_stop
        return not self.has_stop, not self.has_start

    def phases(self) -> list[int]:
        """Return, for each of `segments`, the bases before its first whole codon, as in GFF3."""
        if len(self.segments) == 1:
            return [self.phase]
        direction = 1 if self.strand == "+" else -1
        phases = []
        phase = self.phase
        for start, end in self.segments[::direction]:
            phases.append(phase)
            phase = (phase - (end - start)) % 3
        return phases[::direction]

    def cds(self, letters: Bytes) -> bytes:
        """Return its whole codons in reading order, cut from the letters of the sequence that it lies on."""
        first, last = self.segments[0][0], self.segments[-1][1]
        span = letters.take(range(first, last), mode="wrap") if last > len(letters) else letters[first:last]
        joined = span.tobytes()
        if len(self.segments) > 1:
            joined = b"".join([joined[start - first : end - first] for start, end in self.segments])
        in_reading_order = joined if self.strand == "+" else dna.reverse_complement(joined)
        return in_reading_order[self.phase : len(joined) - (len(joined) - self.phase) % 3]


def translate_genes(genes: Sequence[Gene], coding_sequences: Sequence[bytes]) -> list[str]:
    """Return each gene's protein from its `cds`. A start codon is written M, and the stop codon is left off."""
    rows_by_code: dict[int, list[int]] = defaultdict(list)
    for row, gene in enumerate(genes):
        rows_by_code[gene.genetic_code.number].append(row)
    proteins = [""] * len(genes)
    for rows in rows_by_code.values():
        own = [coding_sequences[row] for row in rows]
        joined = Sequences.joined(b"".join(own), np.array([len(cds) for cds in own]))
        texts = genes[rows[0]].genetic_code.translate_all(joined)
        for row, text in zip(rows, texts, strict=True):
            without_stop = text[:-1] if genes[row].has_stop else text
            proteins[row] = "M" + without_stop[1:] if genes[row].has_start else without_stop
    return proteins
