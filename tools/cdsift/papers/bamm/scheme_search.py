"""Search for the abstraction scheme with the highest M value."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from cdsift.core import limits, progress
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples
from cdsift.datasets.fragments import seeded
from cdsift.papers.bamm.scheme_choices import DEFAULT_ORDER, enriched_words

if TYPE_CHECKING:
    from cdsift.papers.bamm.scheme_judge import Judge

Method = Literal["auto", "exhaustive", "swarm", "climb"]

_VALIDATION_FOLDS = 3
"""One of these judges the schemes, and the others train their chains."""
_EXHAUSTIVE_PARTS_BITS = 4
_PARTICLES, _GENERATIONS = 20, 25
_KICKS, _KICKED_SHARE = 5, 0.1


@dataclass(frozen=True)
class SearchSettings:
    level: int = 4
    order: int = DEFAULT_ORDER
    method: Method = "auto"
    restarts: int = 16
    time_budget: float = 600.0
    seed: int = 1

    def __post_init__(self) -> None:
        limits.require_within("the level", self.level, 1, limits.MAX_LEVEL)
        limits.require_within("the order of a search", self.order, 0, limits.MAX_SEARCH_ORDER)
        limits.require_within("restarts", self.restarts, 1, limits.MAX_RESTARTS)
        if self.method == "exhaustive" and self.level > 2:
            raise UsageError("an exhaustive search is possible only at levels 1 and 2")

    @property
    def chosen_method(self) -> Method:
        """The paper's choice for each level."""
        by_level: dict[int, Method] = {3: "swarm", 4: "climb"}
        return by_level.get(self.level, "exhaustive") if self.method == "auto" else self.method


class _Best(NamedTuple):
    error: float
    bits: tuple[int, ...]


@dataclass(frozen=True)
class Found:
    bits: Bytes
    m_value: float
    tried: int
    ran_out_of_time: bool


def _exhaust(judge: "Judge", part: int, has_time: Callable[[], bool]) -> _Best:
    """One share of all schemes, in Gray-code order, so that each differs from the last by one word."""
    # Rare words flip fastest. The commonest stays 0, as a scheme and its inverse are the same scheme.
    words = np.argsort([len(positions) for positions in judge.data.training_positions], kind="stable")[:-1]
    fixed, free = words[::-1][:_EXHAUSTIVE_PARTS_BITS], words[:-_EXHAUSTIVE_PARTS_BITS]
    bits = np.zeros(len(judge.bits), np.uint8)
    bits[fixed] = part >> np.arange(len(fixed)) & 1
    judge.set(bits)
    best = _Best(judge.error(), tuple(judge.bits))
    for step in range(1, 1 << len(free)):
        if not has_time():
            break
        judge.flip(free[(step & -step).bit_length() - 1])
        if (error := judge.error(best.error)) < best.error:
            best = _Best(error, tuple(judge.bits))
    return best


def _climb(judge: "Judge", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]) -> _Best:
    """Flips words in random order, keeping each flip that helps, until none does."""
    judge.set(start)
    error, before = judge.error(), math.inf
    while error < before:
        before = error
        for word in random.permutation(len(start)).tolist():
            if has_time():
                error = judge.try_flip(word, error)
    return _Best(error, tuple(judge.bits))


def _climb_with_kicks(
    judge: "Judge", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]
) -> _Best:
    """A peak often has a higher one nearby, so flip a few words at random and climb again."""
    best = _climb(judge, start, random, has_time)
    for _ in range(_KICKS):
        if has_time():
            kicked = np.array(best.bits, np.uint8) ^ (random.random(len(start)) < _KICKED_SHARE)
            best = min(best, _climb(judge, kicked, random, has_time))
    return best


def _swarm(judge: "Judge", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]) -> _Best:
    """Binary particle swarm optimisation (Kennedy and Eberhart 1997), with a climb from its best point."""
    shape = (_PARTICLES, len(start))
    velocities = np.zeros(shape)
    places = np.vstack((start, random.integers(0, 2, shape)[1:])).astype(np.int64)
    own_best, own_errors = places.copy(), np.full(_PARTICLES, math.inf)
    for _ in range(_GENERATIONS):
        for particle, place in enumerate(places):
            if has_time():
                judge.set(place)
                if (error := judge.error(own_errors[particle])) < own_errors[particle]:
                    own_best[particle], own_errors[particle] = place, error
        pulls = random.random((2, *shape)) * np.array(
            (own_best - places, own_best[own_errors.argmin()] - places)
        )
        velocities = np.clip(velocities + 2 * pulls.sum(axis=0), -4, 4)
        places = (random.random(shape) < 1 / (1 + np.exp(-velocities))).astype(np.int64)
    return _climb(judge, own_best[own_errors.argmin()], random, has_time)


def search_scheme(
    sequences: Sequences, examples: Examples, settings: SearchSettings, threads: int = 1
) -> Found:
    """The same for any number of threads, unless the time budget runs out."""
    from cdsift.papers.bamm.scheme_judge import Judge, SearchData  # loads numba

    is_positive, is_validation = examples.is_positive, examples.folds(_VALIDATION_FOLDS, settings.seed) == 0
    data = SearchData.of(sequences, is_positive, is_validation, settings.level, settings.order)
    a_priori = enriched_words(sequences[~is_validation], is_positive[~is_validation], settings.level)
    method, deadline = settings.chosen_method, time.monotonic() + settings.time_budget

    def has_time() -> bool:
        return time.monotonic() < deadline

    def attempt(number: int) -> tuple[_Best, int]:
        judge, random = Judge(data), seeded(settings.seed, "search", number)
        if number and not has_time():
            return _Best(math.inf, ()), 0
        if method == "exhaustive":
            return _exhaust(judge, number, has_time), judge.tried
        # Attempts take turns to start near the words that the positive class favours, and anywhere at all.
        kicked = random.random(len(a_priori)) < (0.5 if number % 2 else _KICKED_SHARE * bool(number))
        search = partial(
            _swarm if method == "swarm" else _climb_with_kicks, judge, (a_priori ^ kicked).astype(np.uint8)
        )
        return search(random, has_time), judge.tried

    attempts = (
        1 << min(_EXHAUSTIVE_PARTS_BITS, len(a_priori) - 1) if method == "exhaustive" else settings.restarts
    )
    results = list(progress.track(map_threads(attempt, range(attempts), threads), "Searching", attempts))
    best = min(best for best, _ in results)
    tried = sum(tried for _, tried in results)
    return Found(np.array(best.bits, np.uint8), 1 - math.sqrt(best.error / 2), tried, not has_time())
