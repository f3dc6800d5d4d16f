"""The figures that the report has only for AMI profiles."""

import re
from collections import defaultdict
from collections.abc import Sequence

from cdsift.evaluation.figures import TREND_CAPTION, log_axis, main_results, plot_trend
from cdsift.evaluation.plotting import Picture, colours, panels, shared_legend, style, to_image
from cdsift.evaluation.results import Result
from cdsift.evaluation.summaries import length_text
from cdsift.papers.ami.centroids import ClassCentroids, centroid_profiles
from cdsift.papers.ami.profiles import DEFAULT_MAX_LAG

_AMI_MODEL = re.compile(r"(?P<profile>e?a?ami)(?:_lags1to(?P<lag>\d+))?(?P<classifier>-.*)")


def _accuracy_by_lag(results: Sequence[Result]) -> Picture | None:
    lines: dict[str, dict[int, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in main_results(results):
        if model := _AMI_MODEL.fullmatch(result.name):
            name = f"{model['profile']}{model['classifier']}, {length_text(result.key.length)}"
            lines[name][int(model["lag"] or DEFAULT_MAX_LAG)].append(result)
    if all(len(points) < 2 for points in lines.values()):
        return None
    figure, (axes,) = panels(1, 1, 6.4, 4)
    for name, colour in colours(lines).items():
        plot_trend(axes, lines[name], "auc", colour, name)
    log_axis(axes, sorted({lag for points in lines.values() for lag in points}), "Largest lag")
    axes.set_ylabel("AUC")
    shared_legend(figure)
    return Picture("lags", "Accuracy against the largest lag", TREND_CAPTION, to_image(figure))


def ami_pictures(results: Sequence[Result], centroids: Sequence[ClassCentroids]) -> list[Picture]:
    """Return the figure of accuracy by lag and that of the centroids, each if it has something to show."""
    with style():
        drawn = [_accuracy_by_lag(results), centroid_profiles(centroids)]
    return [picture for picture in drawn if picture]
