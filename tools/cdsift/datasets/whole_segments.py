"""Draw whole segments by the rules of Shepard et al. (2012)."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.datasets.fragments import Fragment, Parents, locus_of, phase_at, seeded
from cdsift.formats.labelled import CODING, NONCODING, Label

Frame = Literal["random", "keep", "0", "1", "2"]

_END_BASES = 100
"""Two segments whose first or last hundred bases are the same count as duplicates."""


@dataclass(frozen=True)
class WholeRules:
    """Which whole segments are drawn, and how they are trimmed."""

    count: int | None = None
    """The most segments of a class."""
    bases: int | None = None
    """Segments of a class are drawn until their total passes this."""
    min_length: int = 45
    frame: Frame = "random"
    """How coding segments start: 0 to 2 bases in at random, as they are, or with a given phase."""
    match_lengths: bool = True
    """Whether the classes are trimmed to the same lengths. The paper's are not, so its models learn length too."""


@dataclass(slots=True)
class _Slice:
    """The bases that may be taken from one parent record."""

    record_number: int
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


def sample_whole(
    parents: Parents, rules: WholeRules, seed: int, classes: Collection[str] | None, left_out: Counter[str]
) -> dict[str, list[Fragment]]:
    """Return the segments drawn for each class, in file order. `left_out` counts those that broke a rule."""
    shuffled = {}
    for class_name, slices in sorted(_eligible(parents, classes, rules, seed, left_out).items()):
        order = seeded(seed, class_name).permutation(len(slices))
        shuffled[class_name] = [slices[index] for index in order]
    if rules.match_lengths and shuffled and all(shuffled.values()):
        shuffled = _match_lengths(shuffled, rules, seed)
    chosen = {one.record_number: one for slices in shuffled.values() for one in _within_budget(slices, rules)}

    random = seeded(seed, "strand")
    sampling = "length-matched" if rules.match_lengths else "whole"
    drawn: dict[str, list[Fragment]] = {class_name: [] for class_name in shuffled}
    for record_number, (label, letters) in enumerate(parents):
        if record_number in chosen and label.class_name:
            own = drawn[label.class_name]
            # Only non-coding DNA has no strand of its own.
            flip = label.class_name == NONCODING and random.random() < 0.5
            renamed = replace(label, id=f"{label.class_name}_{len(own) + 1}", sampling=sampling)
            own.append(_cut(label, letters, chosen[record_number], flip, renamed))
    return drawn


def _bases_to_skip(label: Label, frame: Frame, random: np.random.Generator) -> int | None:
    """Return how many bases to cut from a segment's start, or None if that needs a phase which it lacks."""
    if label.class_name != CODING or frame == "keep":
        return 0
    if frame == "random":  # half of all exons start with a whole codon, which a model must not learn
        return int(random.integers(3))
    return None if label.phase is None else (label.phase - int(frame)) % 3


def _eligible(
    parents: Parents, classes: Collection[str] | None, rules: WholeRules, seed: int, left_out: Counter[str]
) -> dict[str, list[_Slice]]:
    eligible: dict[str, list[_Slice]] = {}
    seen_ends: set[bytes] = set()
    random = seeded(seed, "frame")
    for record_number, (label, letters) in enumerate(parents):
        if not label.class_name or (classes and label.class_name not in classes):
            continue
        slices = eligible.setdefault(label.class_name, [])
        start = _bases_to_skip(label, rules.frame, random)
        if start is None:
            left_out["with no known frame"] += 1
        elif len(letters) - start < rules.min_length:
            left_out["too short"] += 1
        elif dna.is_unknown(letters).any():
            left_out["with unknown bases"] += 1
        else:
            ends = {_digest(letters[:_END_BASES]), _digest(letters[-_END_BASES:])}
            if seen_ends.isdisjoint(ends):
                slices.append(_Slice(record_number, start, len(letters)))
            else:
                left_out["duplicates"] += 1
            seen_ends |= ends
    return eligible


def _digest(letters: Bytes) -> bytes:
    return blake2b(letters.tobytes(), digest_size=8).digest()


def _within_budget(slices: list[_Slice], rules: WholeRules) -> list[_Slice]:
    if rules.bases is not None:
        totals = np.cumsum([len(one) for one in slices])
        slices = slices[: int(np.searchsorted(totals, rules.bases)) + 1]
    return slices[: rules.count]


def _match_lengths(
    shuffled: dict[str, list[_Slice]], rules: WholeRules, seed: int
) -> dict[str, list[_Slice]]:
    """Team each segment with one of every other class, and cut them to the shortest's length at a random place."""
    random = seeded(seed, "match")
    count = min(len(slices[: rules.count]) for slices in shuffled.values())
    # Teaming them by their rank in length cuts away the least.
    by_length = {class_name: sorted(slices[:count], key=len) for class_name, slices in shuffled.items()}
    matched: dict[str, list[_Slice]] = {class_name: [] for class_name in shuffled}
    for rank in random.permutation(count):
        length = min(len(slices[rank]) for slices in by_length.values())
        for class_name, slices in by_length.items():
            whole = slices[rank]
            spare_codons = (len(whole) - length) // 3
            start = whole.start + 3 * int(random.integers(spare_codons + 1))  # keeps the frame
            matched[class_name].append(_Slice(whole.record_number, start, start + length))
    return matched


def _cut(parent: Label, letters: Bytes, part: _Slice, flip: bool, label: Label) -> Fragment:
    """Return a part of a parent record, with `label` filled in to say where it lies."""
    locus = locus_of(parent, len(letters)).part(part.start, part.end)
    cut = letters[part.start : part.end].tobytes()
    if flip:
        cut = dna.reverse_complement(cut)
        locus = locus.flipped()
    label.locus = str(locus)
    label.group = parent.group or parent.id
    label.phase = phase_at(parent, part.start)
    return label, cut
