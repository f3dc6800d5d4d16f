"""Scan sequences with whichever method suits the model."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from cdsift.calling.model import FrameModel
from cdsift.core import limits
from cdsift.core.dna import Sequences, Strand, is_unknown
from cdsift.core.parallel import map_threads
from cdsift.datasets.fragments import seeded
from cdsift.genes.regions import Pieces, Regions, pieces_of
from cdsift.genes.windows import Windows, runs_of
from cdsift.models.interface import Model

if TYPE_CHECKING:
    from cdsift.genes.spliced.genome_model import GenomeModel

USUAL_WINDOW = 120
_CELLS_A_WINDOW = 10
_SAMPLE_BASES, _SAMPLE_PIECE, _SAMPLE_PARTS = 6_000_000, 150_000, 8


@dataclass(frozen=True)
class ScanSettings:
    adapt: bool = True
    window: int | None = None
    step: int | None = None
    strand: Strand = "both"
    threads: int = 1

    def windows(self, model: Model) -> Windows:
        """By default, windows are as long as the model's training fragments."""
        training = model.training
        size = self.window or (
            training.shortest if 0 < training.shortest == training.longest else USUAL_WINDOW
        )
        limits.require_within("the window", size, max(1, -(-training.shortest // 2)), limits.MAX_WINDOW)
        step = self.step or max(1, size // (2 if isinstance(model, FrameModel) else _CELLS_A_WINDOW))
        limits.require_within("the step", step, 1, size)
        return Windows(size, step, self.strand == "both")


def _sample(genome: Iterable[Sequences]) -> list[Sequences]:
    """A few megabases from all over the genome, in parts that threads can share."""
    random, total = seeded(0, "sample"), 0
    kept: list[tuple[float, bytes]] = []
    for sequences in genome:
        for _, chunk in sequences.chunks(_SAMPLE_PIECE, 0):
            for letters, lot in zip(chunk, random.random(len(chunk)).tolist(), strict=True):
                if (total < _SAMPLE_BASES or lot > kept[0][0]) and is_unknown(letters).mean() < 0.5:
                    heapq.heappush(kept, (lot, letters.tobytes()))
                    total += len(letters)
                    while total - len(kept[0][1]) >= _SAMPLE_BASES:
                        total -= len(heapq.heappop(kept)[1])
        sequences = chunk = letters = None  # type: ignore[assignment]  # lets the chromosome go
    pieces = [letters for _, letters in sorted(kept)]
    return [Sequences.of(pieces[first::_SAMPLE_PARTS]) for first in range(min(_SAMPLE_PARTS, len(pieces)))]


@dataclass(frozen=True)
class Scanner:
    model: Model
    windows: Windows
    threads: int
    genome_model: "GenomeModel | None"

    @classmethod
    def prepare(cls, model: Model, genome: Iterable[Sequences], settings: ScanSettings) -> "Scanner":
        """`genome` is read only if the scan adapts to it."""
        windows, genome_model = settings.windows(model), None
        if isinstance(model, FrameModel):
            from cdsift.genes.spliced.adaptation import adapt  # loads numba

            genome_model = adapt(model, _sample(genome) if settings.adapt else [], settings.threads)
        return cls(model, windows, settings.threads, genome_model)

    def _scan(self, with_track: bool, pieces: Pieces) -> tuple[Regions, Regions | None]:
        if self.genome_model is None:
            cells = self.windows.smoothed(self.windows.cells(self.model, pieces), self.model.score_floor)
            return pieces.placed(runs_of(cells)), pieces.placed(cells) if with_track else None
        from cdsift.genes.spliced.frame_scan import scan_pieces

        regions = scan_pieces(self.genome_model, pieces)
        regions = regions if self.windows.both_strands else regions[regions.strands > 0]
        return regions, pieces.placed(self.windows.cells(self.model, pieces)) if with_track else None

    def scan(self, sequences: Sequences, with_track: bool) -> Iterator[tuple[Regions, Regions | None]]:
        """Piece by piece: the regions, which `Regions.joined` completes, and the score of every cell if asked for."""
        pieces = pieces_of(sequences, self.windows.step, self.windows.size)
        return map_threads(partial(self._scan, with_track), pieces, self.threads)

    def regions(self, sequences: Sequences) -> Regions:
        return Regions.joined([regions for regions, _ in self.scan(sequences, with_track=False)])
