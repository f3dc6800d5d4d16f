"""What training keeps of each species' labelled records: reading frames, non-coding DNA and whole transcripts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes, Ints
from cdsift.core.dna import Sequences
from cdsift.core.genetic_code import STANDARD, UNKNOWN_CODON, GeneticCode, codon_indices
from cdsift.datasets.fragments import seeded
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.formats.labelled import CODING, Label

MRNA = "mrna"
NCRNA = "ncrna"
"""The classes of whole transcripts, which are given on their sense strand."""

_MOST_BASES = 16_000_000
"""Of each class, from one species."""
_PIECE_BASES = 30_000
_MOST_UNKNOWN_SHARE = 0.01
_REASSIGNING_CODES = (1, 4, 15, 6)
"""One for each common set of stop codons, with the fewest changes first."""
_MOST_INNER_STOP_SHARE = 0.001
_OPEN_FRAME = re.compile(
    rf"(?=((?:{'|'.join(STANDARD.starts)})(?:...)*?(?:{'|'.join(STANDARD.stops)}|.?.?$)))".encode()
)


@dataclass
class TrainingGenome:
    species: str
    coding: Sequences
    """Runs of whole codons, with exons joined."""
    noncoding: Sequences
    mrnas: Sequences
    mrna_cds: Ints
    """By mRNAs: the offsets at which the longest open frame starts and ends."""
    ncrnas: Sequences

    @property
    def genus(self) -> str:
        return self.species.partition(" ")[0]

    @cached_property
    def code(self) -> GeneticCode:
        """A genetic code whose stop codons hardly ever lie inside this genome's genes."""
        codons = codon_indices(self.coding.letters)
        codons[self.coding.ends // 3 - 1] = UNKNOWN_CODON
        for code in map(GeneticCode.numbered, _REASSIGNING_CODES):
            if code.is_stop[codons].mean() < _MOST_INNER_STOP_SHARE:
                return code
        return STANDARD


def _longest_open_frame(letters: bytes) -> tuple[int, int]:
    start, end = max(
        (match.span(1) for match in _OPEN_FRAME.finditer(letters)),
        key=lambda span: span[1] - span[0],
        default=(0, 0),
    )
    return start, end - (end - start) % 3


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
    """Takes one species' records. A gene's exons must come in reading order."""

    def __init__(self, random: np.random.Generator) -> None:
        self._coding = _Reservoir(random)
        self._noncoding = _Reservoir(random)
        self._mrnas = _Reservoir(random)
        self._ncrnas = _Reservoir(random)
        self._joined_exons = b""
        self._last_exon: Label | None = None

    def add(self, label: Label, letters: Bytes) -> None:
        if label.class_name == CODING:
            if label.phase is not None:
                self._add_exon(label, letters.tobytes(), label.phase)
        elif label.class_name == MRNA:
            self._mrnas.add(letters.tobytes())
        elif label.class_name is not None:
            self._add_noncoding(letters)
            if label.class_name == NCRNA:
                self._ncrnas.add(letters.tobytes())

    def _add_exon(self, label: Label, letters: bytes, phase: int) -> None:
        last = self._last_exon
        self._last_exon = label
        is_same_gene = last and label.group and last.group == label.group
        if is_same_gene and -len(self._joined_exons) % 3 == phase:
            self._joined_exons += letters
        else:
            self._add_cds(self._joined_exons)
            self._joined_exons = letters[phase:]

    def _add_cds(self, letters: bytes) -> None:
        whole_codons = letters[: len(letters) // 3 * 3]
        for start in range(0, len(whole_codons), _PIECE_BASES):
            self._coding.add(whole_codons[start : start + _PIECE_BASES])

    def _add_noncoding(self, letters: Bytes) -> None:
        for start in range(0, len(letters), _PIECE_BASES):
            piece = letters[start : start + _PIECE_BASES]
            if dna.is_unknown(piece).mean() < _MOST_UNKNOWN_SHARE:
                self._noncoding.add(piece.tobytes())

    def finish(self, species: str) -> TrainingGenome:
        self._add_cds(self._joined_exons)
        mrnas = self._mrnas.sequences()
        mrna_cds = np.zeros((len(mrnas), 2), np.int64)
        for row, letters in enumerate(mrnas):
            start, end = _longest_open_frame(letters.tobytes())
            mrna_cds[row] = start, end
            self._add_cds(letters[start:end].tobytes())
            self._add_noncoding(letters[end:])
        return TrainingGenome(
            species,
            self._coding.sequences(),
            self._noncoding.sequences(),
            mrnas,
            mrna_cds,
            self._ncrnas.sequences(),
        )


def collect_genomes(records: Iterable[LabelledRecord], seed: int) -> list[TrainingGenome]:
    """Return a genome for each species among the records.

    Every class but coding and mrna counts as non-coding. Records with no class, and coding ones with no phase, are
    not used. An mRNA's longest open frame is taken for its CDS.
    """
    random = seeded(seed, "genomes")
    collectors: dict[str, _Collector] = {}
    for label, letters in records:
        species = label.species or ""
        if species not in collectors:
            collectors[species] = _Collector(random)
        collectors[species].add(label, letters)
    return [collector.finish(species) for species, collector in collectors.items()]
