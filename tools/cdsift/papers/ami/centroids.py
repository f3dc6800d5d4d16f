"""The mean profile of each class, which shows what a classifier has to work with."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from cdsift.core.arrays import Floats, complete_rows
from cdsift.core.errors import InputError
from cdsift.evaluation.plotting import Picture, colours, panels, shared_legend, shortened, to_image
from cdsift.formats.inputs import PathLike
from cdsift.formats.labelled import Label
from cdsift.formats.record_columns import NON_FEATURE_COLUMNS, labels_of
from cdsift.formats.table_reader import read_table
from cdsift.papers.ami.profiles import PAIRS, AmiProfile

_MOST_PANELS = 9
_LAGS_SHOWN = 4
_TITLES = {"ami": "AMI (bits)", "eami": "eAMI (share of pairs)", "eaami": "eaAMI (bits)"}


@dataclass(frozen=True)
class ClassCentroids:
    """The mean of one profile over each class of one species."""

    species: str
    profile: AmiProfile
    by_class: dict[str, Floats]


def _profiles_among(columns: Sequence[str]) -> list[AmiProfile]:
    return [
        profile
        for profile in AmiProfile.covering(columns)
        if isinstance(profile, AmiProfile) and set(columns) >= set(profile.columns)
    ]


def class_centroids(columns: Sequence[str], values: Floats, labels: Sequence[Label]) -> list[ClassCentroids]:
    """Return the centroids of each species and each AMI profile among the columns.

    `values` has a row for each label and a column for each name. Rows with a missing value are left out.
    """
    rows: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    is_complete = complete_rows(values)
    for row, label in enumerate(labels):
        if label.class_name and is_complete[row]:
            rows[label.species or ""][label.class_name].append(row)
    position = {name: index for index, name in enumerate(columns)}
    found = []
    for species, classes in rows.items():
        for profile in _profiles_among(columns):
            own = values[:, [position[name] for name in profile.columns]]
            means = {name: own[members].mean(axis=0) for name, members in sorted(classes.items())}
            found.append(ClassCentroids(species, profile, means))
    return found


def read_centroids(path: PathLike) -> list[ClassCentroids]:
    """Return the centroids of a table from profile-eami. Raises InputError for any other table."""
    table = read_table(path, lambda name: name not in NON_FEATURE_COLUMNS)
    if not _profiles_among(table.number_names):
        raise InputError("expected a table from profile-eami, but no column holds an AMI profile", path)
    table.require("label", "class")
    return class_centroids(table.number_names, table.numbers, labels_of(table))


def _draw_lines(axes: Axes, centroids: ClassCentroids, colour: dict[str, str]) -> None:
    """For a profile with one value a lag."""
    for name, means in centroids.by_class.items():
        axes.plot(centroids.profile.lags, means, marker="o", markersize=3.5, color=colour[name], label=name)
    axes.set_xlabel("Lag")


def _draw_bars(axes: Axes, centroids: ClassCentroids, colour: dict[str, str]) -> None:
    """For a profile with a value for each lag and pair of bases."""
    lags = centroids.profile.lags[:_LAGS_SHOWN]
    places = np.arange(len(lags) * len(PAIRS))
    width = 0.8 / len(centroids.by_class)
    for index, (name, means) in enumerate(centroids.by_class.items()):
        lefts = places - 0.4 + width * index
        axes.bar(lefts, means[: len(places)], width, align="edge", color=colour[name], label=name)
    axes.set_xticks(places, PAIRS * len(lags), rotation=90, fontsize=6.5, family="monospace")
    axes.set_xlim(-1, len(places))
    for index, lag in enumerate(lags):
        left = len(PAIRS) * index - 0.5
        axes.axvspan(left, left + len(PAIRS), color="#F2F2F2" if index % 2 else "none", zorder=0)
        middle = left + len(PAIRS) / 2
        axes.text(middle, 0.98, f"lag {lag}", transform=axes.get_xaxis_transform(), ha="center", va="top")
    axes.margins(y=0.15)


def centroid_profiles(found: Sequence[ClassCentroids]) -> Picture | None:
    """Draw a panel for each of the centroids. Returns None if there are none."""
    if not found:
        return None
    shown = found[:_MOST_PANELS]
    colour = colours(name for centroids in shown for name in centroids.by_class)
    figure, grid = panels(len(shown), 1, 10, 2.2)
    for axes, centroids in zip(grid, shown, strict=True):
        kind = centroids.profile.profile
        draw = _draw_lines if kind == "ami" else _draw_bars
        draw(axes, centroids, colour)
        axes.set(ylabel=_TITLES[kind], title=shortened(centroids.species, 60))
    shared_legend(figure)
    caption = f"The mean profile of each class. Profiles by base pair show their first {_LAGS_SHOWN} lags."
    return Picture("centroids", "Class centroids", caption, to_image(figure))
