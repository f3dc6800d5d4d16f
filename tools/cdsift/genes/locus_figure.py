"""The picture of a locus: the windows' scores, the genes that were found, and those of an annotation."""

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import StrMethodFormatter

from cdsift.core.arrays import Floats
from cdsift.core.gene import Gene
from cdsift.evaluation import plotting
from cdsift.genes.regions import Regions

_COLOURS = {"+": plotting.PALETTE[0], "-": plotting.PALETTE[1], "": "#777777"}
_HALF_HEIGHT = 0.32
_MOST_ROWS = 8
"""On each strand. Further isoforms are drawn over the last."""


class _Structure(NamedTuple):
    segments: Sequence[tuple[int, int]]
    strand: str


def _structures(found: Sequence[Gene] | Regions) -> list[_Structure]:
    if not isinstance(found, Regions):
        return sorted({_Structure(gene.segments, gene.strand) for gene in found})
    columns = zip(found.starts.tolist(), found.ends.tolist(), found.strands.tolist(), strict=True)
    return [_Structure([(start, end)], ("", "+", "-")[strand]) for start, end, strand in columns]


def _box(start: float, end: float, height: float, tip: float) -> list[tuple[float, float]]:
    """A rectangle that ends in a point of this length, on the right if it is positive and otherwise on the left."""
    left, right = start - min(tip, 0), end - max(tip, 0)
    top, bottom = height + _HALF_HEIGHT, height - _HALF_HEIGHT
    return [(start, height), (left, top), (right, top), (end, height), (right, bottom), (left, bottom)]


def _draw_structures(axes: Axes, structures: list[_Structure], start: int, end: int, label: str) -> None:
    """Exons are boxes and introns lines. The forward strand is above the axis, and genes that overlap are stacked."""
    extent = {1: 1, -1: 1}
    for strand, colour in _COLOURS.items():
        side = -1 if strand == "-" else 1
        row_ends: list[int] = []
        boxes = []
        lines = []
        for segments, own_strand in structures:
            left, right = segments[0][0], segments[-1][1]
            if own_strand != strand or right <= start or left >= end:
                continue
            # The few bases that neighbours in an operon share would not show.
            free = (row for row, row_end in enumerate(row_ends) if row_end - (end - start) / 400 <= left)
            row = min(next(free, len(row_ends)), _MOST_ROWS - 1)
            row_ends[row : row + 1] = [right]
            height = side * (row + 0.6)
            lines.append([(left, height), (right, height)])
            last = segments[-1] if side > 0 else segments[0]
            for segment in segments:
                tip = (
                    side * min(segment[1] - segment[0], (end - start) / 150)
                    if segment == last and strand
                    else 0
                )
                boxes.append(_box(*segment, height, tip))
        axes.add_collection(LineCollection(lines, colors=colour, linewidths=0.8))
        axes.add_collection(PolyCollection(boxes, facecolors=colour, edgecolors=colour, linewidths=0.3))
        extent[side] = max(extent[side], len(row_ends))
    axes.axhline(0, color="#BBBBBB", linewidth=0.6)
    axes.set_yticks((-0.6, 0.6), ("\N{MINUS SIGN}", "+"))
    axes.set(ylabel=label, ylim=(-extent[-1] - 0.3, extent[1] + 0.3))


def draw_locus(
    name: str,
    start: int,
    end: int,
    positions: Floats,
    scores: Floats,
    found: Sequence[Gene] | Regions,
    annotated: Sequence[Gene] | None,
    file_format: str,
) -> bytes:
    """Return the picture as a file. `scores` are those of the windows that are centred on `positions`."""
    rows = {"Regions" if isinstance(found, Regions) else "Genes found": found, "Annotated": annotated}
    shown = {label: _structures(own) for label, own in rows.items() if own is not None}
    with plotting.style():
        figure, (track, *panels) = plotting.panels(1 + len(shown), 1, 11, 1.4)
        for side, colour in ((scores > 0, plotting.PALETTE[2]), (scores <= 0, "#BBBBBB")):
            track.fill_between(
                positions, scores, where=side.tolist(), interpolate=True, color=colour, linewidth=0
            )
        track.axhline(0, color="black", linewidth=0.6)
        track.set(ylabel="Window score", title=f"{plotting.shortened(name, 60)}:{start + 1:,}-{end:,}")
        for axes, (label, structures) in zip(panels, shown.items(), strict=True):
            _draw_structures(axes, structures, start, end, label)
        for axes in (track, *panels):
            axes.set_xlim(start, end)
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.tick_params(labelbottom=axes is panels[-1])
        panels[-1].set_xlabel("Position (bp)")
        return plotting.to_image(figure, file_format)
