"""The report's figures. Each function returns None where the results give it nothing to show."""

import re
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from cdsift.evaluation.plotting import Picture, colours, panels, shared_legend, shortened, to_png
from cdsift.evaluation.results import Result
from cdsift.evaluation.summaries import Matrix, grouped, length_text, median, nearest_lengths
from cdsift.papers.ami.profiles import DEFAULT_MAX_LAG

_MOST_PANELS = 9
_MOST_CURVES = 10
_MOST_RANKED = 60
_AMI_MODEL = re.compile(r"(e?a?ami)(?:_lags1to(\d+))?(-.*)")


def _own_species(results: Sequence[Result]) -> list[Result]:
    """Results on the training species, or all of them if there are none."""
    return [result for result in results if not result.is_cross_species] or list(results)


def roc_curves(results: Sequence[Result]) -> Picture:
    shown = _own_species(results)
    by_length = len({result.key.model for result in shown}) == 1
    if not by_length:
        lengths = [0, *nearest_lengths(shown, 100)]
        shown = [result for result in shown if result.key.length in lengths]
    species = grouped(shown, lambda result: result.key.tested_on)

    samplings = {result.key.sampling for result in shown}

    def name(result: Result) -> str:
        model = length_text(result.key.length) if by_length and result.key.length else result.key.model
        if len(samplings) > 1:
            model += f", {result.key.sampling}"
        return f"{model}, from {result.key.trained_on}" if result.is_cross_species else model

    species = {
        key: sorted(own, key=lambda result: -result.metrics.auc)[:_MOST_CURVES]
        for key, own in species.items()
    }
    colour = colours(sorted(name(result) for own in species.values() for result in own))
    size = 4.6 if len(species) == 1 else 3.4
    figure, grid = panels(min(len(species), _MOST_PANELS), 3, size, size)
    for axes, (tested_on, curves) in zip(grid, species.items(), strict=False):
        axes.plot((0, 1), (0, 1), color="#BBBBBB", linestyle=":", linewidth=1)
        for result in curves:
            label = f"{result.metrics.auc:.3f}  {shortened(name(result))}"
            axes.plot(*result.curve, color=colour[name(result)], linewidth=1.4, label=label)
        axes.set(xlabel="1 - specificity", ylabel="Sensitivity", title=shortened(tested_on), aspect="equal")
        axes.legend(loc="lower right", title="AUC", alignment="left")
    caption = "Each curve runs through every threshold; the dotted line is chance."
    if not by_length and shown[0].key.length:
        caption += f" Fragments of {length_text(shown[0].key.length)}."
    if len(species) > _MOST_PANELS:
        caption += f" The first {_MOST_PANELS} of {len(species)} species are shown."
    return Picture("roc", "ROC curves", caption, to_png(figure))


def ranking(results: Sequence[Result]) -> Picture | None:
    """For many models at one length, where ROC curves would be a tangle."""
    shown = _own_species(results)
    models = grouped(shown, lambda result: result.key.model)
    if len(models) < 6 or len({result.key.length for result in shown}) > 1:
        return None
    names = sorted(models, key=lambda name: max(result.metrics.m_value for result in models[name]))[
        -_MOST_RANKED:
    ]
    colour = colours(sorted((result.key.sampling for result in shown), reverse=True))
    figure, grid = panels(2, 2, 5, 1 + 0.2 * len(names))
    for axes, (metric, title) in zip(grid, {"m_value": "M", "auc": "AUC"}.items(), strict=True):
        for row, name in enumerate(names):
            for sampling, own in grouped(models[name], lambda result: result.key.sampling).items():
                axes.plot(median(own, metric), row, "o", color=colour[sampling], label=sampling)
        axes.set_yticks(range(len(names)), [shortened(name, 48) if axes is grid[0] else "" for name in names])
        axes.set_xlabel(title)
        axes.grid(True)
    shared_legend(figure)
    return Picture("ranking", "Models, best first", "Medians over species.", to_png(figure))


def _trend(axes: Axes, points: dict[int, list[Result]], metric: str, colour: str, label: str) -> None:
    steps = sorted(points)
    values = [[getattr(result.metrics, metric) for result in points[step]] for step in steps]
    axes.fill_between(
        steps, [min(v) for v in values], [max(v) for v in values], color=colour, alpha=0.1, linewidth=0
    )
    medians = [median(points[step], metric) for step in steps]
    axes.plot(steps, medians, marker="o", markersize=3.5, color=colour, label=shortened(label))
    axes.grid(True)


def _log_axis(axes: Axes, ticks: Sequence[int], label: str) -> None:
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks], rotation=45 if len(ticks) > 6 else 0)
    axes.minorticks_off()


_BAND = "Lines are medians over species, and bands run from the lowest species to the highest."


def accuracy_by_length(results: Sequence[Result]) -> Picture | None:
    shown = [result for result in _own_species(results) if result.key.length]
    lengths = sorted({result.key.length for result in shown})
    if len(lengths) < 2:
        return None
    models = grouped(shown, lambda result: result.key.model)
    figure, grid = panels(3, 3, 3.4, 3.3)
    for axes, (metric, label) in zip(
        grid, {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}.items(), strict=True
    ):
        for model, colour in colours(models).items():
            _trend(axes, grouped(models[model], lambda result: result.key.length), metric, colour, model)
        _log_axis(axes, lengths, "Fragment length (bp)")
        axes.set_ylabel(label)
    shared_legend(figure)
    return Picture("length", "Accuracy against length", _BAND, to_png(figure))


def accuracy_by_lag(results: Sequence[Result]) -> Picture | None:
    series: dict[str, dict[int, list[Result]]] = {}
    for result in _own_species(results):
        if match := _AMI_MODEL.fullmatch(result.key.model):
            name = f"{match[1]}{match[3]}, {length_text(result.key.length)}"
            series.setdefault(name, {}).setdefault(int(match[2] or DEFAULT_MAX_LAG), []).append(result)
    if all(len(points) < 2 for points in series.values()):
        return None
    figure, (axes,) = panels(1, 1, 6.4, 4)
    for name, colour in colours(series).items():
        _trend(axes, series[name], "auc", colour, name)
    _log_axis(axes, sorted({lag for points in series.values() for lag in points}), "Largest lag")
    axes.set_ylabel("AUC")
    shared_legend(figure)
    return Picture("lags", "Accuracy against the largest lag", _BAND, to_png(figure))


def _heat_map(axes: Axes, matrix: Matrix, font_size: float, is_first_column: bool) -> None:
    rows, columns = matrix.auc.shape
    axes.imshow(matrix.auc, vmin=0.5, vmax=1, cmap="viridis", interpolation="nearest")
    names = [shortened(name, 26) for name in matrix.tested_on]
    axes.set_xticks(
        range(columns), names, rotation=90 if columns > 8 else 30, ha="center" if columns > 8 else "right"
    )
    axes.set_yticks(
        range(rows * is_first_column), [shortened(name, 26) for name in matrix.trained_on] * is_first_column
    )
    axes.tick_params(length=0, labelsize=font_size)
    axes.spines[:].set_visible(False)
    axes.set_title(f"{shortened(matrix.model)}, {length_text(matrix.length)}")
    if max(rows, columns) <= 8:
        for (row, column), auc in np.ndenumerate(matrix.auc):
            if not np.isnan(auc):
                axes.text(
                    column,
                    row,
                    f"{auc:.2f}",
                    ha="center",
                    va="center",
                    color="black" if auc > 0.8 else "white",
                )


def heat_maps(results: Sequence[Result], found: Sequence[Matrix]) -> Picture | None:
    if not found:
        return None
    size = max(found[0].auc.shape)
    lengths = nearest_lengths((result for result in results if result.is_cross_species), 100, 1000)
    shown = sorted(
        (matrix for matrix in found if matrix.length in lengths), key=lambda matrix: matrix.length
    )[:12]
    per_length = max(1, len(shown) // len(lengths))
    columns = min(per_length, 4) if size <= 8 else 2 if size <= 40 else 1
    if size > 8:  # the two lengths of a model side by side, or one above the other
        shown.sort(key=lambda matrix: matrix.model)
    inches = 3.4 if size <= 8 else min(2.4 + 0.11 * size, 12)
    figure, grid = panels(len(shown), columns, inches + (0.8 if columns == 1 else 0.3), inches)
    for index, (axes, matrix) in enumerate(zip(grid, shown, strict=True)):
        _heat_map(axes, matrix, 8 if size <= 8 else 6.5, index % columns == 0)
    # Large matrices are seen one at a time, so each has its own key.
    for together in [[axes] for axes in grid] if size > 40 else [grid]:
        figure.colorbar(together[0].images[0], ax=together, label="AUC", shrink=0.5, aspect=30, extend="min")
    if size > 40:
        for axes in grid:
            axes.set(xlabel="Tested on", ylabel="Trained on")
    else:
        figure.supxlabel("Tested on", fontsize=10)
        figure.supylabel("Trained on", fontsize=10)
    caption = "AUC of each species' model (rows) on each species' fragments (columns)."
    return Picture("matrix", "Cross-species matrix", caption, to_png(figure))


def auc_histograms(results: Sequence[Result]) -> Picture | None:
    kinds = grouped(results, lambda result: "Across species" if result.is_cross_species else "Within species")
    groups = {
        f"{kind}, {length_text(length)}": [result for result in members if result.key.length == length]
        for kind, members in sorted(kinds.items())
        if kind == "Across species" or len({result.key.tested_on for result in members}) > 1
        for length in nearest_lengths(members, 100, 1000)
    }
    if not groups:
        return None
    colour = colours(result.key.model for result in results)
    figure, grid = panels(len(groups), 2, 4.8, 2.8)
    for axes, (title, members) in zip(grid, groups.items(), strict=True):
        edges = np.linspace(
            min(0.5, np.floor(10 * min(result.metrics.auc for result in members)) / 10), 1, 41
        )
        for model, own in grouped(members, lambda result: result.key.model).items():
            counts, _ = np.histogram([result.metrics.auc for result in own], edges)
            axes.stairs(counts, edges, fill=True, color=colour[model], alpha=0.2)
            axes.stairs(counts, edges, color=colour[model], label=shortened(model))
        axes.set(
            title=title, xlabel="AUC", ylabel="Pairs of species" if members[0].is_cross_species else "Species"
        )
        axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    shared_legend(figure)
    return Picture("histograms", "Distribution of AUC", "How many results reach each AUC.", to_png(figure))
