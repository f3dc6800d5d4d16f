"""What training keeps of each species' labelled segments: reading frames and non-coding DNA."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.datasets.fragments import seeded
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.formats.labelled import CODING, Label

_MOST_BASES = 16_000_000
"""Of each class, from one species."""
_PIECE_BASES = 30_000
_MOST_UNKNOWN_SHARE = 0.01


@dataclass
class TrainingGenome:
    species: str
    coding: Sequences
    """Runs of whole codons, with exons joined."""
    noncoding: Sequences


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
    """Takes one species' segments. A gene's exons must come in reading order."""

    def __init__(self, random: np.random.Generator) -> None:
        self._coding = _Reservoir(random)
        self._noncoding = _Reservoir(random)
        self._joined_exons = b""
        self._last_exon: Label | None = None

    def add_coding(self, label: Label, letters: bytes, phase: int) -> None:
        last = self._last_exon
        self._last_exon = label
        is_same_gene = last and label.group and last.group == label.group
        if is_same_gene and -len(self._joined_exons) % 3 == phase:
            self._joined_exons += letters
        else:
            self._end_gene()
            self._joined_exons = letters[phase:]

    def _end_gene(self) -> None:
        whole_codons = self._joined_exons[: len(self._joined_exons) // 3 * 3]
        for start in range(0, len(whole_codons), _PIECE_BASES):
            self._coding.add(whole_codons[start : start + _PIECE_BASES])
        self._joined_exons = b""

    def add_noncoding(self, letters: Bytes) -> None:
        for start in range(0, len(letters), _PIECE_BASES):
            piece = letters[start : start + _PIECE_BASES]
            if dna.is_unknown(piece).mean() < _MOST_UNKNOWN_SHARE:
                self._noncoding.add(piece.tobytes())

    def finish(self, species: str) -> TrainingGenome:
        self._end_gene()
        return TrainingGenome(species, self._coding.sequences(), self._noncoding.sequences())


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
            collectors[species].add_noncoding(letters)
        elif label.class_name == CODING and label.phase is not None:
            collectors[species].add_coding(label, letters.tobytes(), label.phase)
    return [collector.finish(species) for species, collector in collectors.items()]
