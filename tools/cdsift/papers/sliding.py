"""Sliding windows, for `profile-ar --window`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from cdsift.core import limits
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError
from cdsift.formats.labelled import Label
from cdsift.formats.records import Records


@dataclass(frozen=True)
class SlidingWindow:
    """A window of `length` bases that moves `step` at a time."""

    length: int
    step: int = 1

    def __post_init__(self) -> None:
        limits.require_within("the window", self.length, 1, limits.MAX_WINDOW)
        limits.require_within("the step", self.step, 1, limits.MAX_WINDOW)

    @classmethod
    def if_wanted(cls, length: int | None, step: int) -> "SlidingWindow | None":
        """Return None for no length. Raises UsageError for a step without one."""
        if length is not None:
            return cls(length, step)
        if step != cls.step:
            raise UsageError("--step needs --window")
        return None

    def over(self, records: Records, most: int) -> Iterator[Records]:
        """Yield every window as a record named id:start-end, `most` at a time.

        A record shorter than the window is its own window. A record's windows stay in one group.
        """
        sequences = records.sequences
        labels = [Label.parse(header) for header in records.headers]
        label_words = [
            str(replace(label, id="", group=label.group or label.id)) if label.class_name else ""
            for label in labels
        ]
        counts = np.maximum(sequences.lengths - self.length, 0) // self.step + 1
        firsts = np.cumsum(counts) - counts
        total = int(counts.sum())
        for first in range(0, total, most):
            windows = np.arange(first, min(first + most, total))
            rows = np.searchsorted(firsts, windows, "right") - 1
            starts = (windows - firsts[rows]) * self.step
            ends = np.minimum(starts + self.length, sequences.lengths[rows])
            places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
            headers = [f"{labels[row].id}:{start + 1}-{end}{label_words[row]}" for row, start, end in places]
            offsets = sequences.starts[rows]
            yield Records(headers, Sequences(sequences.letters, offsets + starts, offsets + ends).trimmed())
