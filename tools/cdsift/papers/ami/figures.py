"""The figures that the report has only for AMI profiles."""

from collections.abc import Sequence

from cdsift.evaluation import plotting
from cdsift.evaluation.plotting import Picture
from cdsift.evaluation.results import Result
from cdsift.papers.ami.centroids import ClassCentroids, centroid_profiles


def ami_pictures(results: Sequence[Result], centroids: Sequence[ClassCentroids]) -> list[Picture]:
    """Return those of the figures that the results and centroids give something to show."""
    with plotting.style():
        drawn = [centroid_profiles(centroids)]
    return [picture for picture in drawn if picture]
