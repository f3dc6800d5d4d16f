"""What fragment-sampler does, on records in memory. The tool, the Python calls and the experiments share it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from cdsift.core import limits
from cdsift.core.errors import InputError, TooFewExamplesError, UsageError
from cdsift.core.wording import left_out_clause
from cdsift.datasets.fragments import Fragment, Parents, sample_fragments
from cdsift.datasets.labelled_records import LabelledRecord
from cdsift.datasets.whole_segments import Frame, WholeRules, sample_whole
from cdsift.formats.inputs import PathLike

DEFAULT_LENGTH = 100
DEFAULT_COUNT = 2000
DEFAULT_SEED = 1


@dataclass(frozen=True)
class Drawn:
    """The records that were drawn, and a line that says how many."""

    records: list[LabelledRecord]
    summary: str


def draw_fragments(
    parents: Parents,
    lengths: Sequence[int] = (DEFAULT_LENGTH,),
    count: int = DEFAULT_COUNT,
    seed: int = DEFAULT_SEED,
    contiguous: bool = False,
    classes: Sequence[str] | None = None,
    min_groups: int = 0,
    source: PathLike | None = None,
) -> Drawn:
    """Draw up to `count` fragments for each class and length from `parents`, which are read twice.

    A length at which some class has fewer than `min_groups` groups is left out, even if none remains.
    Raises InputError if one of `classes` has no parent, and TooFewExamplesError if not even the shortest length
    fits in a class. Their messages name `source`.
    """
    _require_positive(count=count)
    limits.require_seed(seed)
    for length in lengths:
        limits.require_within("the length", length, 1, limits.MAX_RECORD_BASES)
    drawn = sample_fragments(parents, list(dict.fromkeys(lengths)), count, seed, contiguous, classes)
    _require_classes({class_name for class_name, _ in drawn}, classes, source)

    too_long = set()
    for (_, length), fragments in drawn.items():
        if len({label.group for label, _ in fragments}) < min_groups:
            too_long.add(length)
    counts = []
    kept = []
    for (class_name, length), fragments in drawn.items():
        if length in too_long:
            continue
        if not fragments and length == min(lengths):
            within = "one segment of " if contiguous else ""
            cause = f"no fragment of {length:,} bp fits in {within}the {class_name} class"
            raise TooFewExamplesError(cause, source)
        counts.append(f"{len(fragments):,} {class_name} of {length:,} bp")
        kept.append(fragments)

    summary = f"drew {', '.join(counts) or 'nothing'}"
    if any(len(fragments) < count for fragments in kept):
        summary += f" (fewer than {count:,} where no more fit)"
    return Drawn(_as_records(kept), summary + left_out_clause({"lengths with too few groups": len(too_long)}))


def whole_count(count: int | None, bases: int | None) -> int | None:
    """Return how many whole segments a class may have, for a user who gives a count, a number of bases, or neither."""
    return DEFAULT_COUNT if count is None and bases is None else count


def draw_whole_segments(
    parents: Parents,
    rules: WholeRules,
    seed: int = DEFAULT_SEED,
    classes: Sequence[str] | None = None,
    source: PathLike | None = None,
) -> Drawn:
    """Draw whole segments, such as exons and introns, from `parents`, which are read twice.

    Raises InputError if one of `classes` has no parent, and TooFewExamplesError if no segment of a class passes
    the rules. Their messages name `source`.
    """
    _require_positive(count=rules.count, bases=rules.bases, min_length=rules.min_length)
    limits.require_seed(seed)
    if rules.frame not in get_args(Frame):
        raise UsageError(f"frame must be one of {get_args(Frame)}, not {rules.frame!r}")
    left_out: Counter[str] = Counter()
    drawn = sample_whole(parents, rules, seed, classes, left_out)
    _require_classes(drawn, classes, source)
    counts = []
    for class_name, segments in drawn.items():
        if not segments:
            cause = f"no {class_name} segment passes the rules{left_out_clause(left_out)}"
            raise TooFewExamplesError(cause, source)
        bases = sum(len(letters) for _, letters in segments)
        counts.append(f"{len(segments):,} {class_name} ({bases:,} bp)")
    summary = f"drew whole segments: {', '.join(counts)}{left_out_clause(left_out)}"
    return Drawn(_as_records(drawn.values()), summary)


def _require_positive(**settings: int | None) -> None:
    for name, value in settings.items():
        if value is not None and value < 1:
            raise UsageError(f"{name} must be at least 1, not {value}")


def _require_classes(found: Collection[str], wanted: Sequence[str] | None, source: PathLike | None) -> None:
    if not found and not wanted:
        raise InputError("no record has a class; label them with cdsift.parents or Labelled.of", source)
    for class_name in wanted or ():
        if class_name not in found:
            raise InputError(f"no record has the class {class_name!r}", source)


def _as_records(batches: Iterable[list[Fragment]]) -> list[LabelledRecord]:
    return [(label, np.frombuffer(letters, np.uint8)) for batch in batches for label, letters in batch]
