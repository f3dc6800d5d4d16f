"""A picture of what a scan found at one locus."""

import numpy as np
from matplotlib.ticker import StrMethodFormatter

from cdsift.evaluation import plotting
from cdsift.genes.regions import Regions

_FORWARD, _REVERSE = plotting.PALETTE[:2]


def draw_locus(name: str, start: int, end: int, regions: Regions, cells: Regions) -> bytes:
    with plotting.style():
        figure, (track, lanes) = plotting.panels(2, 1, 11, 1.9)
        middles, scores = (cells.starts + cells.ends) / 2, cells.scores
        for side, colour in ((scores > 0, plotting.PALETTE[2]), (scores <= 0, "#BBBBBB")):
            track.fill_between(
                middles, scores, where=side.tolist(), interpolate=True, color=colour, linewidth=0
            )
        track.axhline(0, color="black", linewidth=0.6)
        track.set(ylabel="Window score", title=f"{plotting.shortened(name, 60)}:{start + 1:,}-{end:,}")

        has_frames = not len(regions) or bool((regions.lanes >= 0).all())
        rows = regions.strands * (1 + np.maximum(regions.lanes, 0))
        for row, first, last in zip(
            rows.tolist(), regions.starts.tolist(), regions.ends.tolist(), strict=True
        ):
            tail, length = (first, last - first) if row >= 0 else (last, first - last)
            head = min(last - first, (end - start) / 150) * bool(row)
            colour = _FORWARD if row >= 0 else _REVERSE
            lanes.arrow(
                tail,
                row,
                length,
                0,
                width=0.7,
                head_width=0.7,
                head_length=head,
                length_includes_head=True,
                color=colour,
                linewidth=0,
            )
        ticks = (-3, -2, -1, 1, 2, 3) if has_frames else (-1, 1)
        lanes.set_yticks(ticks, [f"{tick:+}"[: 1 + has_frames] for tick in ticks])
        lanes.axhline(0, color="black", linewidth=0.6)
        lanes.set(
            ylabel="Frame" if has_frames else "Strand",
            xlabel="Position (bp)",
            ylim=(ticks[0] - 0.7, ticks[-1] + 0.7),
        )
        for axes in (track, lanes):
            axes.set_xlim(start, end)
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        return plotting.to_png(figure)
