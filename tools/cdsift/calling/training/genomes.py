"""What training keeps of each species' labelled segments: reading frames, non-coding DNA and splice sites."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cdsift.calling.splice_sites import ACCEPTOR_INTRON, DONOR_INTRON, EXON_FLANK, SITE_WIDTH
from cdsift.core import dna
from cdsift.core.arrays import Bytes, Floats
from cdsift.core.dna import Sequences
from cdsift.datasets.fragments import seeded
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.formats.labelled import CODING, Label, Locus

_MOST_BASES = 16_000_000
"""Of each class, from one species."""
_PIECE_BASES = 30_000
_MOST_UNKNOWN_SHARE = 0.01
_FEWEST_INTRONS = 100


@dataclass
class TrainingGenome:
    species: str
    coding: Sequences
    """Runs of whole codons, with exons joined."""
    noncoding: Sequences
    splice_sites: list[bytes]
    """For each intron, its donor site and then its acceptor site."""


class _Reservoir:
    """A random share of some pieces of DNA, halved whenever it grows too large."""

    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._share = 1.0
        self._bases = 0
        self._pieces: list[tuple[float, bytes]] = []

    def add(self, letters: bytes) -> None:
        lot = self._random.random()
        if lot < self._share:
            self._pieces.append((lot, letters))
            self._bases += len(letters)
        if self._bases > _MOST_BASES:
            self._share /= 2
            self._pieces = [(lot, piece) for lot, piece in self._pieces if lot < self._share]
            self._bases = sum(len(piece) for _, piece in self._pieces)

    def sequences(self) -> Sequences:
        return Sequences.of(piece for _, piece in self._pieces)


class _Collector:
    """Takes one species' segments. A gene's exons must come in reading order, and before its introns."""

    def __init__(self, random: np.random.Generator) -> None:
        self._coding = _Reservoir(random)
        self._noncoding = _Reservoir(random)
        self._splice_sites: list[bytes] = []
        self._joined_exons = b""
        self._last_exon: Label | None = None
        self._exon_gaps: dict[tuple[str, int, int], tuple[str, bytes]] = {}
        """By the sequence, start and end of a gap between two exons: their strand, and the bases on either side."""

    def add_coding(self, label: Label, letters: bytes, phase: int) -> None:
        last = self._last_exon
        self._last_exon = label
        is_same_gene = last and label.group and last.group == label.group
        if not (last and is_same_gene and -len(self._joined_exons) % 3 == phase):
            self._end_gene()
            self._joined_exons = letters[phase:]
            return
        before = Locus.parse(last.locus or "")
        after = Locus.parse(label.locus or "")
        if before and after and before.strand == after.strand:
            gap = (before.sequence, min(before.end, after.end), max(before.start, after.start))
            self._exon_gaps[gap] = (before.strand, self._joined_exons[-EXON_FLANK:] + letters[:EXON_FLANK])
        self._joined_exons += letters

    def _end_gene(self) -> None:
        whole_codons = self._joined_exons[: len(self._joined_exons) // 3 * 3]
        for start in range(0, len(whole_codons), _PIECE_BASES):
            self._coding.add(whole_codons[start : start + _PIECE_BASES])
        self._joined_exons = b""

    def add_noncoding(self, label: Label, letters: Bytes) -> None:
        for start in range(0, len(letters), _PIECE_BASES):
            piece = letters[start : start + _PIECE_BASES]
            if dna.is_unknown(piece).mean() < _MOST_UNKNOWN_SHARE:
                self._noncoding.add(piece.tobytes())
        locus = Locus.parse(label.locus or "")
        if locus and len(letters) > DONOR_INTRON + ACCEPTOR_INTRON:
            self._add_splice_sites(locus, letters)

    def _add_splice_sites(self, locus: Locus, letters: Bytes) -> None:
        gap = self._exon_gaps.pop((locus.sequence, locus.start, locus.end), None)
        if gap is None:
            return
        strand, flanks = gap
        intron = letters.tobytes() if strand == locus.strand else dna.reverse_complement(letters.tobytes())
        if intron.startswith(b"GT") and intron.endswith(b"AG") and len(flanks) == 2 * EXON_FLANK:
            donor = flanks[:EXON_FLANK] + intron[:DONOR_INTRON]
            acceptor = intron[-ACCEPTOR_INTRON:] + flanks[EXON_FLANK:]
            self._splice_sites.append(donor + acceptor)

    def finish(self, species: str) -> TrainingGenome:
        self._end_gene()
        return TrainingGenome(
            species, self._coding.sequences(), self._noncoding.sequences(), self._splice_sites
        )


def collect_genomes(records: Iterable[LabelledRecord], seed: int) -> list[TrainingGenome]:
    """Return a genome for each species among the records.

    Every class but coding counts as non-coding. Records with no class, and coding ones with no phase, are not used.
    """
    random = seeded(seed, "genomes")
    collectors: dict[str, _Collector] = {}
    for label, letters in records:
        species = label.species or ""
        if species not in collectors:
            collectors[species] = _Collector(random)
        if label.class_name not in (CODING, None):
            collectors[species].add_noncoding(label, letters)
        elif label.class_name == CODING and label.phase is not None:
            collectors[species].add_coding(label, letters.tobytes(), label.phase)
    return [collector.finish(species) for species, collector in collectors.items()]


def splice_site_shares(genomes: Iterable[TrainingGenome]) -> Floats | None:
    """Return each base's share, by positions by bases, with the species weighed alike; or None if none has introns."""
    shares = []
    for genome in genomes:
        if len(genome.splice_sites) >= _FEWEST_INTRONS:
            bases = dna.encode(np.frombuffer(b"".join(genome.splice_sites), np.uint8)).reshape(-1, SITE_WIDTH)
            counts = (bases[:, :, None] == np.arange(4)).sum(axis=0) + 1
            shares.append(counts / counts.sum(axis=1, keepdims=True))
    return np.mean(shares, axis=0).round(5) if shares else None
