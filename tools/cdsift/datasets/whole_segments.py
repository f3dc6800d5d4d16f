"""Draw whole segments by the rules of Shepard et al. (2012)."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from cdsift import dna
from cdsift.arrays import Bytes
from cdsift.datasets.fragments import Fragment, Parents, seeded
from cdsift.formats.labelled import CODING, NONCODING, Label, Locus

_END_BASES = 100
"""Two segments whose first or last hundred bases are the same count as duplicates."""


@dataclass(frozen=True)
class WholeRules:
    count: int | None = None
    bases: int | None = None
    """Segments are drawn until their total passes this."""
    min_length: int = 45
    scramble_frame: bool = True
    match_lengths: bool = False


@dataclass(slots=True)
class _Draw:
    record: int
    start: int
    end: int
    flip: bool = False

    def __len__(self) -> int:
        return self.end - self.start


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
        # Most exons start at a codon's start, which a model must not learn.
        start = int(random.integers(3)) if rules.scramble_frame and label.class_name == CODING else 0
        if len(letters) - start < rules.min_length:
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
            start = draw.start + int(random.integers(len(draw) - length + 1))
            matched[name].append(_Draw(draw.record, start, start + length))
    return {name: matched[name] for name in shuffled}


def _cut(label: Label, letters: Bytes, draw: _Draw, name: str) -> Fragment:
    locus = (Locus.parse(label.locus or "") or Locus(label.id, 0, len(letters), "+")).part(
        draw.start, draw.end
    )
    cut = letters[draw.start : draw.end].tobytes()
    if draw.flip:
        cut, locus = dna.reverse_complement(cut), locus.flipped()
    phase = None if label.phase is None else (label.phase - draw.start) % 3
    return replace(
        label, id=name, locus=str(locus), group=label.group or label.id, phase=phase, sampling="whole"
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
    drawn: dict[str, list[Fragment]] = {name: [] for name in shuffled}
    for record, (label, letters) in enumerate(parents):
        if record in chosen and (name := label.class_name):
            draw = replace(chosen[record], flip=name == NONCODING and random.random() < 0.5)
            drawn[name].append(_cut(label, letters, draw, f"{name}_{len(drawn[name]) + 1}"))
    return drawn
