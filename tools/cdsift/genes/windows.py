"""Scan with any model, by sliding a window along."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import expand
from cdsift.core.dna import Sequences, Strand
from cdsift.core.parallel import map_threads
from cdsift.genes.regions import Pieces, Regions, pieces_of
from cdsift.models.interface import UNCERTAIN, Model
from cdsift.models.workspace import Workspace, batch_size

_USUAL_WINDOW = 120
_CELLS_A_WINDOW = 10
_SMOOTHING = 0.7
"""How far to either side, in windows."""


@dataclass(frozen=True)
class WindowScanner:
    """Each sequence is tiled with cells of `step` bases, and a cell is judged by the window centred on it."""

    model: Model
    size: int
    step: int
    both_strands: bool
    threads: int

    @classmethod
    def of(
        cls,
        model: Model,
        size: int | None = None,
        step: int | None = None,
        strand: Strand = "both",
        threads: int = 1,
    ) -> "WindowScanner":
        """By default, windows are as long as the model's training fragments. Raises UsageError for an unusable size."""
        training = model.training
        size = size or (training.shortest if 0 < training.shortest == training.longest else _USUAL_WINDOW)
        limits.require_within("the window", size, max(1, -(-training.shortest // 2)), limits.MAX_WINDOW)
        step = step or max(1, size // (2 if model.finds_stretches else _CELLS_A_WINDOW))
        limits.require_within("the step", step, 1, size)
        return cls(model, size, step, strand == "both", threads)

    def scan(self, sequences: Sequences, smoothed: bool = True) -> Iterator[tuple[Regions, Regions]]:
        """Yield, piece by piece, the regions, which `Regions.joined` completes, and the score of every cell."""

        def scan_pieces(pieces: Pieces) -> tuple[Regions, Regions]:
            cells = self._cells(pieces)
            if smoothed:
                cells = self._smoothed(cells)
            return pieces.placed(_runs_of(cells)), pieces.placed(cells)

        return map_threads(scan_pieces, pieces_of(sequences, self.step, self.size), self.threads)

    def _cells(self, pieces: Pieces) -> Regions:
        """With NaN for a cell whose window is mostly unknown bases."""
        sequences = pieces.sequences
        first_cells = pieces.offsets // self.step
        piece, rank = expand(-(-(pieces.offsets + sequences.lengths) // self.step) - first_cells)
        starts, lengths = (
            (first_cells[piece] + rank) * self.step - pieces.offsets[piece],
            sequences.lengths[piece],
        )
        lefts = np.clip(starts + (self.step - self.size) // 2, 0, np.maximum(lengths - self.size, 0))
        offsets = sequences.starts[piece]
        windows = Sequences(
            sequences.letters, offsets + lefts, offsets + np.minimum(lefts + self.size, lengths)
        )

        scores, strands = np.empty(len(windows)), np.empty(len(windows), np.int64)
        for first in range(0, len(windows), rows_at_once := batch_size(4 * self.model.width)):
            rows = slice(first, first + rows_at_once)
            found = self.model.score(Workspace(windows[rows].trimmed()), self.both_strands)
            scores[rows], strands[rows] = np.where(found.call == UNCERTAIN, np.nan, found.score), found.strand
        return Regions(piece, starts, starts + self.step, strands, scores)

    def _smoothed(self, cells: Regions) -> Regions:
        """Each cell's score becomes the mean of those near it."""
        index, reach = np.arange(len(cells)), int(_SMOOTHING * self.size) // self.step
        low = np.maximum(index - reach, np.searchsorted(cells.rows, cells.rows))
        high = np.minimum(index + reach + 1, np.searchsorted(cells.rows, cells.rows, "right"))
        is_scored = ~np.isnan(cells.scores)
        totals, counts = (
            np.append(0, np.cumsum(values))
            for values in (np.nan_to_num(cells.scores).clip(self.model.score_floor), is_scored)
        )
        means = (totals[high] - totals[low]) / np.maximum(counts[high] - counts[low], 1)
        return replace(cells, scores=np.where(is_scored, means, np.nan))


def _runs_of(cells: Regions) -> Regions:
    """Neighbouring cells that score above zero, with their mean score and the strand that most of it favours."""
    cells = cells[cells.scores > 0]
    is_first = np.ones(len(cells), bool)
    is_first[1:] = (cells.starts[1:] != cells.ends[:-1]) | (np.diff(cells.rows) != 0)
    run, firsts = np.cumsum(is_first) - 1, np.flatnonzero(is_first)
    sizes = np.bincount(run)
    strands = np.sign(np.bincount(run, cells.strands * cells.scores)).astype(np.int64)
    ends = cells.ends[firsts + sizes - 1]
    return Regions(
        cells.rows[firsts],
        cells.starts[firsts],
        ends,
        strands,
        np.bincount(run, cells.scores) / sizes,
    )
