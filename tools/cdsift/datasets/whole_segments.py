"""Draw whole segments by the rules of Shepard et al. (2012)."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Literal

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Bytes
from cdsift.datasets.fragments import Fragment, Parents, seeded
from cdsift.formats.labelled import CODING, NONCODING, Label, Locus

Frame = Literal["random", "keep", "0", "1", "2"]

_END_BASES = 100
"""Two segments whose first or last hundred bases are the same count as duplicates."""


@dataclass(frozen=True)
class WholeRules:
    count: int | None = None
    bases: int | None = None
    """Segments are drawn until their total passes this."""
    min_length: int = 45
    frame: Frame = "random"
    """How coding segments start: 0 to 2 bases in at random, as they are, or with a given phase."""
    match_lengths: bool = False


@dataclass(slots=True)
class _Draw:
    record: int
    start: int
    end: int
    flip: bool = False

    def __len__(self) -> int:
        return self.end - self.start


def _start(label: Label, frame: Frame, random: np.random.Generator) -> int | None:
    if label.class_name != CODING or frame == "keep":
        return 0
    if frame == "random":  # half of all exons start with a whole codon, which a model must not learn
        return int(random.integers(3))
    return None if label.phase is None else (label.phase - int(frame)) % 3


def _eligible(
    parents: Parents, classes: Collection[str] | None, rules: WholeRules, seed: int, left_out: Counter[str]
) -> dict[str, list[_Draw]]:
    eligible: dict[str, list[_Draw]] = {}
    seen: set[bytes] = set()
    random = seeded(seed, "frame")
    for record, (label, letters) in enumerate(parents):
        if not label.class_name or (classes and label.class_name not in classes):
            continue
        draws = eligible.setdefault(label.class_name, [])
        start = _start(label, rules.frame, random)
        if start is None:
            left_out["with no known frame"] += 1
        elif len(letters) - start < rules.min_length:
            left_out["too short"] += 1
        elif dna.is_unknown(letters).any():
            left_out["with unknown bases"] += 1
        else:
            ends = {
                blake2b(end.tobytes(), digest_size=8).digest()
                for end in (letters[:_END_BASES], letters[-_END_BASES:])
            }
            if seen.isdisjoint(ends):
                draws.append(_Draw(record, start, len(letters)))
            else:
                left_out["duplicates"] += 1
            seen |= ends
    return eligible


def _within_budget(draws: list[_Draw], rules: WholeRules) -> list[_Draw]:
    if rules.bases is not None:
        draws = draws[: int(np.searchsorted(np.cumsum([len(draw) for draw in draws]), rules.bases)) + 1]
    return draws[: rules.count]


def _match_lengths(shuffled: dict[str, list[_Draw]], rules: WholeRules, seed: int) -> dict[str, list[_Draw]]:
    """Tuples of one segment a class, each cut to the length of the shortest at a random place."""
    random = seeded(seed, "match")
    matched: dict[str, list[_Draw]] = defaultdict(list)
    # Pairing by rank in length cuts away the least.
    count = min(len(draws[: rules.count]) for draws in shuffled.values())
    rows = list(zip(*(sorted(draws[:count], key=len) for draws in shuffled.values()), strict=True))
    for index in random.permutation(count):
        length = min(map(len, rows[index]))
        for name, draw in zip(shuffled, rows[index], strict=True):
            start = draw.start + 3 * int(random.integers((len(draw) - length) // 3 + 1))  # keeps the frame
            matched[name].append(_Draw(draw.record, start, start + length))
    return {name: matched[name] for name in shuffled}


def _cut(label: Label, letters: Bytes, draw: _Draw, name: str, sampling: str) -> Fragment:
    locus = (Locus.parse(label.locus or "") or Locus(label.id, 0, len(letters), "+")).part(
        draw.start, draw.end
    )
    cut = letters[draw.start : draw.end].tobytes()
    if draw.flip:
        cut, locus = dna.reverse_complement(cut), locus.flipped()
    phase = None if label.phase is None else (label.phase - draw.start) % 3
    return replace(
        label, id=name, locus=str(locus), group=label.group or label.id, phase=phase, sampling=sampling
    ), cut


def sample_whole(
    parents: Parents, rules: WholeRules, seed: int, classes: Collection[str] | None, left_out: Counter[str]
) -> dict[str, list[Fragment]]:
    """The segments drawn for each class, in file order. `left_out` counts those that broke a rule."""
    shuffled = {
        name: [draws[index] for index in seeded(seed, name).permutation(len(draws))]
        for name, draws in sorted(_eligible(parents, classes, rules, seed, left_out).items())
    }
    if rules.match_lengths and shuffled:
        shuffled = _match_lengths(shuffled, rules, seed)
    chosen = {draw.record: draw for draws in shuffled.values() for draw in _within_budget(draws, rules)}

    random = seeded(seed, "strand")
    sampling = "length-matched" if rules.match_lengths else "whole"
    drawn: dict[str, list[Fragment]] = {name: [] for name in shuffled}
    for record, (label, letters) in enumerate(parents):
        if record in chosen and (name := label.class_name):
            draw = replace(chosen[record], flip=name == NONCODING and random.random() < 0.5)
            drawn[name].append(_cut(label, letters, draw, f"{name}_{len(drawn[name]) + 1}", sampling))
    return drawn
