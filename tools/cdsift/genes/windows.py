"""Scan with any model, by sliding a window along."""

from dataclasses import dataclass, replace

import numpy as np

from cdsift.core.arrays import expand
from cdsift.core.dna import Sequences
from cdsift.genes.regions import Pieces, Regions
from cdsift.models.interface import UNCERTAIN, Model
from cdsift.models.workspace import Workspace, batch_size

_SMOOTHING = 0.7
"""How far to either side, in windows."""


@dataclass(frozen=True)
class Windows:
    """Each sequence is tiled with cells of `step` bases, and a cell is judged by the window centred on it."""

    size: int
    step: int
    both_strands: bool = True

    def cells(self, model: Model, pieces: Pieces) -> Regions:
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
        for first in range(0, len(windows), rows_at_once := batch_size(4 * model.width)):
            rows = slice(first, first + rows_at_once)
            found = model.score(Workspace(windows[rows].trimmed()), self.both_strands)
            scores[rows], strands[rows] = np.where(found.call == UNCERTAIN, np.nan, found.score), found.strand
        return Regions(piece, starts, starts + self.step, strands, np.full(len(piece), -1), scores)

    def smoothed(self, cells: Regions, floor: float) -> Regions:
        """Each cell's score becomes the mean of those near it."""
        index, reach = np.arange(len(cells)), int(_SMOOTHING * self.size) // self.step
        low = np.maximum(index - reach, np.searchsorted(cells.rows, cells.rows))
        high = np.minimum(index + reach + 1, np.searchsorted(cells.rows, cells.rows, "right"))
        is_scored = ~np.isnan(cells.scores)
        totals, counts = (
            np.append(0, np.cumsum(values)) for values in (np.nan_to_num(cells.scores).clip(floor), is_scored)
        )
        means = (totals[high] - totals[low]) / np.maximum(counts[high] - counts[low], 1)
        return replace(cells, scores=np.where(is_scored, means, np.nan))


def runs_of(cells: Regions) -> Regions:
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
        cells.lanes[firsts],
        np.bincount(run, cells.scores) / sizes,
    )
