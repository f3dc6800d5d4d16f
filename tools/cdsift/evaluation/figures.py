"""The report's figures. A function returns None where the results give it nothing to show."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from cdsift.evaluation.genes import GeneAccuracy
from cdsift.evaluation.plotting import Picture, colours, panels, shared_legend, shortened, to_image
from cdsift.evaluation.results import TRAINING_MARK, Result
from cdsift.evaluation.summaries import (
    Matrix,
    grouped,
    length_text,
    median,
    nearest_lengths,
    prefer_own_species,
)

TREND_CAPTION = "Lines are medians over species, and bands run from the lowest species to the highest."
_MOST_PANELS = 9
_MOST_CURVES = 10
_FEWEST_RANKED = 6
_MOST_RANKED = 60
_MOST_MATRICES = 12
# Species in a matrix: a small one has room for numbers in its cells, and a large one fills the page's width.
_SMALL_MATRIX = 8
_LARGE_MATRIX = 40


def _short_name(name: str, most: int = 32) -> str:
    """Shorten a `Result.name`, but never its mark."""
    model, mark, rest = name.partition(TRAINING_MARK)
    return shortened(model, most) + mark + rest


def main_results(results: Sequence[Result]) -> list[Result]:
    """Return each model's results on its training species, or all of its results if it has none there."""
    return prefer_own_species(results, lambda result: result.name)


def roc_curves(results: Sequence[Result]) -> Picture:
    """Draw a panel for each tested species, with a curve for each model, or for each length of a lone model."""
    shown = prefer_own_species(results, lambda result: (result.name, result.key.tested_on))
    is_by_length = len({result.name for result in shown}) == 1
    if not is_by_length:
        shown = [
            result
            for own in grouped(shown, lambda result: result.key.tested_on).values()
            for result in _at_one_length(own)
        ]
    samplings = {result.key.sampling for result in shown}

    def curve_name(result: Result) -> str:
        key = result.key
        name = _short_name(result.name)
        if is_by_length and key.length:
            name = result.name.replace(key.model, length_text(key.length), 1)
        if len(samplings) > 1 and key.sampling:
            name += f", {key.sampling}"
        return f"{name}, from {shortened(key.trained_on, 20)}" if result.is_cross_species else name

    by_species = {
        species: sorted(own, key=lambda result: -result.metrics.auc)[:_MOST_CURVES]
        for species, own in grouped(shown, lambda result: result.key.tested_on).items()
    }
    colour = colours(sorted(curve_name(result) for own in by_species.values() for result in own))
    inches = 4.6 if len(by_species) <= 2 else 3.4
    figure, grid = panels(min(len(by_species), _MOST_PANELS), 3, inches, inches)
    for axes, (species, curves) in zip(grid, by_species.items(), strict=False):
        axes.plot((0, 1), (0, 1), color="#BBBBBB", linestyle=":", linewidth=1)
        for result in curves:
            axes.plot(
                *result.curve,
                color=colour[curve_name(result)],
                linestyle="--" if result.is_possibly_training else "-",
                linewidth=1.4,
                label=f"{result.metrics.auc:.3f}  {curve_name(result)}",
            )
        length = 0 if is_by_length else max(result.key.length for result in curves)
        title = ", ".join(filter(None, (shortened(species), length_text(length) if length else "")))
        axes.set(xlabel="1 - specificity", ylabel="Sensitivity", title=title, aspect="equal")
        axes.legend(loc="lower right", title="AUC", alignment="left")
    caption = "Each curve runs through every threshold; the dotted line is chance."
    if len(by_species) > _MOST_PANELS:
        caption += f" The first {_MOST_PANELS} of {len(by_species)} species are shown."
    return Picture("roc", "ROC curves", caption, to_image(figure))


def _at_one_length(results: Sequence[Result]) -> list[Result]:
    """Keep the fragment length nearest to that of a read, and the results that are of all lengths."""
    fixed = [result for result in results if result.key.length]
    lengths = nearest_lengths(fixed, 100) if fixed else []
    return [result for result in results if result.key.length in (0, *lengths)]


def gene_accuracy(results: Sequence[Result]) -> Picture | None:
    """Draw each gene finder's precision, recall and F1, with a panel for each level."""
    finders = {result.name: result.genes for result in results if result.genes}
    if not finders:
        return None
    titles = {"stop": "Stop codons", "exon": "Exons", "gene": "Whole genes"}
    measures = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    colour = colours(sorted(result.name for result in results))  # as for the ROC curves
    bar_height = 0.8 / len(finders)
    figure, grid = panels(3, 3, 3.3, 1.2 + 0.55 * len(finders))
    for axes, level in zip(grid, GeneAccuracy().levels, strict=True):
        for index, (name, accuracy) in enumerate(finders.items()):
            values = [getattr(accuracy.levels[level], measure) for measure in measures]
            places = np.arange(len(measures)) - 0.4 + (index + 0.5) * bar_height
            bars = axes.barh(places, values, 0.9 * bar_height, color=colour[name], label=shortened(name))
            axes.bar_label(bars, fmt="%.3f", padding=2, fontsize=8)
        axes.set_yticks(range(len(measures)), measures.values())
        axes.set(title=titles[level], xlim=(0, 1.15), xticks=np.linspace(0, 1, 5))
        axes.spines["bottom"].set_bounds(0, 1)
        axes.invert_yaxis()
    shared_legend(figure)
    caption = (
        "Precision is the share of the calls that are right, and recall the share of the annotation found."
    )
    return Picture("genes", "Genes", caption, to_image(figure))


def ranking(results: Sequence[Result]) -> Picture | None:
    """Rank many models at one length, where ROC curves would be a tangle."""
    shown = main_results(results)
    models = grouped(shown, lambda result: result.name)
    if len(models) < _FEWEST_RANKED or len({result.key.length for result in shown}) > 1:
        return None
    worst_first = sorted(
        models, key=lambda name: max(0, *(result.metrics.m_value for result in models[name]))
    )
    names = worst_first[-_MOST_RANKED:]
    colour = colours(sorted((result.key.sampling for result in shown), reverse=True))
    figure, grid = panels(2, 2, 5, 1 + 0.2 * len(names))
    for axes, (metric, title) in zip(grid, {"m_value": "M", "auc": "AUC"}.items(), strict=True):
        for row, name in enumerate(names):
            for sampling, own in grouped(models[name], lambda result: result.key.sampling).items():
                axes.plot(median(own, metric), row, "o", color=colour[sampling], label=sampling)
        axes.set_yticks(
            range(len(names)), [_short_name(name, 48) if axes is grid[0] else "" for name in names]
        )
        axes.set_xlabel(title)
        axes.grid(True)
    shared_legend(figure)
    return Picture("ranking", "Models, best first", "Medians over species.", to_image(figure))


def plot_trend(axes: Axes, points: dict[int, list[Result]], metric: str, colour: str, name: str) -> None:
    """Draw a line through the median of the results at each x, in a band from their lowest to their highest."""
    steps = sorted(points)
    values = [[getattr(result.metrics, metric) for result in points[step]] for step in steps]
    axes.fill_between(
        steps, list(map(min, values)), list(map(max, values)), color=colour, alpha=0.1, linewidth=0
    )
    medians = [median(points[step], metric) for step in steps]
    axes.plot(steps, medians, marker="o", markersize=3.5, color=colour, label=_short_name(name))
    axes.grid(True)


def log_axis(axes: Axes, ticks: Sequence[int], label: str) -> None:
    """Make the x axis logarithmic, with these ticks only."""
    axes.set(xscale="log", xlabel=label)
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks], rotation=45 if len(ticks) > 6 else 0)
    axes.minorticks_off()


def accuracy_by_length(results: Sequence[Result]) -> Picture | None:
    """Draw each model's AUC, sensitivity and specificity against fragment length."""
    shown = [result for result in main_results(results) if result.key.length]
    lengths = sorted({result.key.length for result in shown})
    if len(lengths) < 2:
        return None
    models = grouped(shown, lambda result: result.name)
    metrics = {"auc": "AUC", "sensitivity": "Sensitivity", "specificity": "Specificity"}
    figure, grid = panels(3, 3, 3.4, 3.3)
    for axes, (metric, label) in zip(grid, metrics.items(), strict=True):
        for name, colour in colours(models).items():
            plot_trend(axes, grouped(models[name], lambda result: result.key.length), metric, colour, name)
        log_axis(axes, lengths, "Fragment length (bp)")
        axes.set_ylabel(label)
    shared_legend(figure)
    return Picture("length", "Accuracy against length", TREND_CAPTION, to_image(figure))


def _heat_map(axes: Axes, matrix: Matrix, is_first_column: bool) -> None:
    is_small = max(matrix.auc.shape) <= _SMALL_MATRIX
    axes.imshow(matrix.auc, vmin=0.5, vmax=1, cmap="viridis", interpolation="nearest")
    tested = [shortened(name, 26) for name in matrix.tested_on]
    trained = [shortened(name, 26) for name in matrix.trained_on] if is_first_column else []
    axes.set_xticks(
        range(len(tested)), tested, rotation=30 if is_small else 90, ha="right" if is_small else "center"
    )
    axes.set_yticks(range(len(trained)), trained)
    axes.tick_params(length=0, labelsize=8 if is_small else 6.5)
    axes.spines[:].set_visible(False)
    axes.set_title(f"{shortened(matrix.model)}, {length_text(matrix.length)}")
    if is_small:
        for (row, column), auc in np.ndenumerate(matrix.auc):
            if not np.isnan(auc):
                colour = "black" if auc > 0.8 else "white"
                axes.text(column, row, f"{auc:.2f}", ha="center", va="center", color=colour)


def heat_maps(results: Sequence[Result], matrices: Sequence[Matrix]) -> Picture | None:
    """Draw the cross-species matrices of a short and a long fragment length."""
    if not matrices:
        return None
    size = max(matrices[0].auc.shape)
    lengths = nearest_lengths((result for result in results if result.is_cross_species), 100, 1000)
    at_lengths = [matrix for matrix in matrices if matrix.length in lengths]
    shown = sorted(at_lengths, key=lambda matrix: matrix.length)[:_MOST_MATRICES]
    if size <= _SMALL_MATRIX:
        columns = min(max(1, len(shown) // len(lengths)), 4)
        inches = 3.4
    else:
        shown.sort(key=lambda matrix: matrix.model)  # a model's two lengths are then neighbours
        columns = 2 if size <= _LARGE_MATRIX else 1
        inches = min(2.4 + 0.11 * size, 12)
    figure, grid = panels(len(shown), columns, inches + (0.8 if columns == 1 else 0.3), inches)
    for index, (axes, matrix) in enumerate(zip(grid, shown, strict=True)):
        _heat_map(axes, matrix, index % columns == 0)
    if size <= _LARGE_MATRIX:
        sharing_a_key = [grid]
        figure.supxlabel("Tested on", fontsize=10)
        figure.supylabel("Trained on", fontsize=10)
    else:  # these are seen one at a time
        sharing_a_key = [[axes] for axes in grid]
        for axes in grid:
            axes.set(xlabel="Tested on", ylabel="Trained on")
    for together in sharing_a_key:
        figure.colorbar(together[0].images[0], ax=together, label="AUC", shrink=0.5, aspect=30, extend="min")
    caption = "AUC of each species' model (rows) on each species' fragments (columns)."
    if any(result.is_possibly_training for result in results):
        caption += " Scores that may be of training data are left out."
    return Picture("matrix", "Cross-species matrix", caption, to_image(figure))


def auc_histograms(results: Sequence[Result]) -> Picture | None:
    """Draw how AUC varies among species, and among pairs of species."""
    kinds = grouped(results, lambda result: "Across species" if result.is_cross_species else "Within species")
    groups = {
        f"{kind}, {length_text(length)}": [result for result in members if result.key.length == length]
        for kind, members in sorted(kinds.items())
        if kind == "Across species" or len({result.key.tested_on for result in members} - {""}) > 1
        for length in nearest_lengths(members, 100, 1000)
    }
    if not groups:
        return None
    colour = colours(result.name for result in results)
    figure, grid = panels(len(groups), 2, 4.8, 2.8)
    for axes, (title, members) in zip(grid, groups.items(), strict=True):
        lowest = min(result.metrics.auc for result in members)
        edges = np.linspace(min(0.5, np.floor(10 * lowest) / 10), 1, 41)
        for name, own in grouped(members, lambda result: result.name).items():
            counts, _ = np.histogram([result.metrics.auc for result in own], edges)
            axes.stairs(counts, edges, fill=True, color=colour[name], alpha=0.2)
            axes.stairs(counts, edges, color=colour[name], label=_short_name(name))
        unit = "Pairs of species" if members[0].is_cross_species else "Species"
        axes.set(title=title, xlabel="AUC", ylabel=unit)
        axes.locator_params("y", integer=True)
    shared_legend(figure)
    return Picture("histograms", "Distribution of AUC", "How many results reach each AUC.", to_image(figure))
