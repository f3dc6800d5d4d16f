"""What training keeps of each species' parents: reading frames, non-coding DNA and splice sites."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from cdsift.calling.splice_sites import ACCEPTOR_INTRON, DONOR_INTRON, EXON_FLANK
from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.datasets.fragments import seeded
from cdsift.formats.labelled import CODING, Label, Locus

_MOST_BASES = 16_000_000
_PIECE_BASES = 30_000


class _Sample:
    """A random share of some pieces of DNA, halved whenever it grows too large."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random, self._share, self._bases = random, 1.0, 0
        self._pieces: list[tuple[float, bytes]] = []

    def add(self, letters: bytes) -> None:
        if (lot := self._random.random()) < self._share:
            self._pieces.append((lot, letters))
            self._bases += len(letters)
        if self._bases > _MOST_BASES:
            self._share /= 2
            self._pieces = [piece for piece in self._pieces if piece[0] < self._share]
            self._bases = sum(len(letters) for _, letters in self._pieces)

    def sequences(self) -> Sequences:
        return Sequences.of(letters for _, letters in self._pieces)


@dataclass
class Genome:
    species: str
    coding: Sequences
    """Runs of whole codons, with exons joined."""
    noncoding: Sequences
    splice_sites: list[bytes]
    """For each intron, its donor site and then its acceptor site."""


@dataclass
class _Collector:
    coding: _Sample
    noncoding: _Sample
    splice_sites: list[bytes] = field(default_factory=list)
    run: bytes = b""
    last: Label | None = None
    gaps: dict[tuple[str, int, int], tuple[str, bytes]] = field(default_factory=dict)
    """Between the exons of a gene: the strand, and the bases on either side."""

    def add_coding(self, label: Label, letters: bytes, phase: int) -> None:
        last, self.last = self.last, label
        if not (last and label.group and last.group == label.group and -len(self.run) % 3 == phase):
            self.end_run()
            self.run = letters[phase:]
            return
        before, after = Locus.parse(last.locus or ""), Locus.parse(label.locus or "")
        if before and after and before.strand == after.strand:
            gap = (before.sequence, min(before.end, after.end), max(before.start, after.start))
            self.gaps[gap] = before.strand, self.run[-EXON_FLANK:] + letters[:EXON_FLANK]
        self.run += letters

    def end_run(self) -> None:
        whole_codons = self.run[: len(self.run) // 3 * 3]
        for start in range(0, len(whole_codons), _PIECE_BASES):
            self.coding.add(whole_codons[start : start + _PIECE_BASES])
        self.run = b""

    def add_noncoding(self, label: Label, letters: Bytes) -> None:
        for start in range(0, len(letters), _PIECE_BASES):
            if dna.is_unknown(piece := letters[start : start + _PIECE_BASES]).mean() < 0.01:
                self.noncoding.add(piece.tobytes())
        locus = Locus.parse(label.locus or "")
        if locus and locus[:3] in self.gaps and len(letters) > DONOR_INTRON + ACCEPTOR_INTRON:
            strand, flanks = self.gaps.pop(locus[:3])
            intron = (
                letters.tobytes() if strand == locus.strand else dna.reverse_complement(letters.tobytes())
            )
            if intron.startswith(b"GT") and intron.endswith(b"AG") and len(flanks) == 2 * EXON_FLANK:
                site = (
                    flanks[:EXON_FLANK]
                    + intron[:DONOR_INTRON]
                    + intron[-ACCEPTOR_INTRON:]
                    + flanks[EXON_FLANK:]
                )
                self.splice_sites.append(site)


def collect_genomes(records: Iterable[tuple[Label, Bytes]], seed: int) -> list[Genome]:
    """Every class but coding counts as non-coding. Coding segments with no phase are not used."""
    random = seeded(seed, "genomes")
    collectors: dict[str, _Collector] = defaultdict(lambda: _Collector(_Sample(random), _Sample(random)))
    for label, letters in records:
        collector = collectors[label.species or ""]
        if label.class_name != CODING:
            collector.add_noncoding(label, letters)
        elif label.phase is not None:
            collector.add_coding(label, letters.tobytes(), label.phase)
    for collector in collectors.values():
        collector.end_run()
    return [
        Genome(species, one.coding.sequences(), one.noncoding.sequences(), one.splice_sites)
        for species, one in collectors.items()
    ]
