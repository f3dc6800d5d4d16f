"""The score above which each table's examples count as called coding."""

import math
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from cdsift.core.arrays import Floats
from cdsift.core.errors import UsageError

AUTO = "auto"
Threshold = float | str | None
"""A number, or AUTO or None for the natural threshold."""


class Scale(IntEnum):
    """What scores mean. A lone `--threshold` goes to the first of these that the tables have."""

    PROBABILITY = 1
    ONE_SIDED = 2
    """Another program's scores that lie on one side of zero. Percentages, lengths and the like cannot be told apart."""
    SIGNED = 3
    """Another program's scores that lie on both sides of zero, as log odds do."""
    CDSIFT = 4
    CALLS = 5
    """Regions or genes, which are all calls whatever their scores."""

    @classmethod
    def of(cls, scores: Floats) -> "Scale":
        """Return the scale of another program's scores, judged by those that are finite."""
        finite = scores[np.isfinite(scores)]
        if np.all((finite >= 0) & (finite <= 1)):
            return cls.PROBABILITY
        return cls.SIGNED if finite.min() < 0 < finite.max() else cls.ONE_SIDED

    def threshold(self, chosen: float | None) -> float:
        """Return the user's choice, or else the natural threshold, which is NaN if there is none."""
        if chosen is not None:
            return chosen
        return {Scale.PROBABILITY: 0.5, Scale.ONE_SIDED: math.nan}.get(self, 0.0)


def parse_threshold(given: Threshold) -> float | None:
    """Return None for the natural threshold. Raises UsageError for anything else but a finite number."""
    if given is None or given == AUTO:
        return None
    try:
        number = float(given)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise UsageError(f"--threshold takes a finite number or {AUTO}, not {given!r}")
    return number


def assign_thresholds(given: Sequence[float | None], scales: Sequence[Scale]) -> list[float | None]:
    """Return the user's choice for each table, with None where the natural threshold holds.

    `scales` has each table's scale. `given` has a value for each table too, or else one value, which goes to
    the tables of one scale only. Raises UsageError for any other number of values.
    """
    if len(given) == len(scales):
        return list(given)
    if len(given) > 1:
        raise UsageError(
            f"--threshold is given {len(given)} times for {len(scales)} tables; "
            f"give it once, or once for each table with {AUTO} for those that keep their own"
        )
    value = given[0] if given else None
    candidates = set(scales) - {Scale.CALLS}
    if value is not None and not 0 < value < 1 and len(candidates) > 1:
        candidates.discard(Scale.PROBABILITY)
    meant = min(candidates, default=None)
    return [value if scale is meant else None for scale in scales]
