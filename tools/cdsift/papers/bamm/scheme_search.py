"""Search for the abstraction scheme with the highest M value."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

import numpy as np

from cdsift.core import limits, progress
from cdsift.core.arrays import Bytes
from cdsift.core.dna import Sequences
from cdsift.core.errors import UsageError
from cdsift.core.parallel import map_threads
from cdsift.datasets.folds import Examples, FoldPlan
from cdsift.datasets.fragments import seeded
from cdsift.formats.scheme_file import SchemeFile, format_scheme_file, require_scheme_name
from cdsift.papers.bamm.scheme_choices import DEFAULT_ORDER, enriched_words
from cdsift.papers.bamm.schemes import Scheme, all_words

if TYPE_CHECKING:
    import pandas as pd

    from cdsift.papers.bamm.scheme_scorer import SchemeScorer

SearchMethod = Literal["auto", "exhaustive", "swarm", "climb"]

_VALIDATION_FOLDS = 3
"""One of these judges the schemes, and the others train their chains."""
_EXHAUSTIVE_PARTS_BITS = 4
"""An exhaustive search is shared out by fixing the bits of this many words."""
_PARTICLES = 20
_GENERATIONS = 25
_PERTURBATIONS = 5
_PERTURBED_SHARE = 0.1


@dataclass(frozen=True)
class SearchSettings:
    """The settings of `bamm-search`. Raises UsageError if one is out of range."""

    level: int = 4
    order: int = DEFAULT_ORDER
    method: SearchMethod = "auto"
    restarts: int = 16
    time_budget: float = 600.0
    seed: int = FoldPlan.seed
    name: str | None = None

    def __post_init__(self) -> None:
        limits.require_within("the level", self.level, 1, limits.MAX_LEVEL)
        limits.require_within("the order of a search", self.order, 0, limits.MAX_SEARCH_ORDER)
        limits.require_within("restarts", self.restarts, 1, limits.MAX_RESTARTS)
        limits.require_seed(self.seed)
        require_scheme_name(self.scheme_name)
        if self.method not in get_args(SearchMethod):
            raise UsageError(f"the method must be one of {', '.join(get_args(SearchMethod))}")
        if self.method == "exhaustive" and self.level > 2:
            raise UsageError("an exhaustive search is possible only at levels 1 and 2")

    @property
    def scheme_name(self) -> str:
        return self.name or f"ba{self.level}_custom"

    @property
    def chosen_method(self) -> SearchMethod:
        """The paper's choice for each level."""
        by_level: dict[int, SearchMethod] = {3: "swarm", 4: "climb"}
        return by_level.get(self.level, "exhaustive") if self.method == "auto" else self.method


class _Best(NamedTuple):
    error: float
    bits: tuple[int, ...]


@dataclass(frozen=True)
class FoundScheme:
    """The best scheme of a search, and how it was found."""

    scheme: Scheme
    m_value: float
    """On the validation sequences, by which it was chosen."""
    tried: int
    ran_out_of_time: bool
    settings: SearchSettings
    searched_on: str

    @property
    def summary(self) -> str:
        text = f"M {self.m_value:.4f} on validation data, after trying {self.tried:,} schemes"
        return f"{text}; the time budget ran out" if self.ran_out_of_time else text

    def to_yaml(self) -> bytes:
        """Return the scheme file that `bamm-search` writes."""
        settings = self.settings
        command = (
            f"bamm-search --level {settings.level} --order {settings.order} --method {settings.chosen_method} "
            f"--restarts {settings.restarts} --seed {settings.seed}"
        )
        content = SchemeFile(settings.level, tuple(self.scheme.ones()), self.scheme.name)
        return format_scheme_file(content, [command, self.searched_on, self.summary])

    def to_dataframe(self) -> "pd.DataFrame":
        """Return a row for each word, with its bit. This needs pandas."""
        import pandas as pd

        return pd.DataFrame({"word": all_words(self.scheme.span), "bit": self.scheme.symbols})


def _exhaust(scorer: "SchemeScorer", part: int, has_time: Callable[[], bool]) -> _Best:
    """One share of all schemes, in Gray-code order, so that each differs from the last by one word."""
    # Rare words flip fastest. The commonest stays 0, as a scheme and its inverse are the same scheme.
    words = np.argsort([len(positions) for positions in scorer.data.training_positions], kind="stable")[:-1]
    fixed = words[::-1][:_EXHAUSTIVE_PARTS_BITS]
    free = words[:-_EXHAUSTIVE_PARTS_BITS]
    bits = np.zeros(len(scorer.bits), np.uint8)
    bits[fixed] = part >> np.arange(len(fixed)) & 1
    scorer.set(bits)
    best = _Best(scorer.error(), tuple(scorer.bits))
    for step in range(1, 1 << len(free)):
        if not has_time():
            break
        lowest_set_bit = (step & -step).bit_length() - 1
        scorer.flip(free[lowest_set_bit])
        if (error := scorer.error(best.error)) < best.error:
            best = _Best(error, tuple(scorer.bits))
    return best


def _climb(
    scorer: "SchemeScorer", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]
) -> _Best:
    """Flips words in random order, keeping each flip that helps, until none does."""
    scorer.set(start)
    error = scorer.error()
    before = math.inf
    while error < before:
        before = error
        for word in random.permutation(len(start)).tolist():
            if has_time():
                error = scorer.try_flip(word, error)
    return _Best(error, tuple(scorer.bits))


def _iterated_climb(
    scorer: "SchemeScorer", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]
) -> _Best:
    """A peak often has a higher one nearby, so flip a few words at random and climb again."""
    best = _climb(scorer, start, random, has_time)
    for _ in range(_PERTURBATIONS):
        if has_time():
            perturbed = np.array(best.bits, np.uint8) ^ (random.random(len(start)) < _PERTURBED_SHARE)
            best = min(best, _climb(scorer, perturbed, random, has_time))
    return best


def _swarm(
    scorer: "SchemeScorer", start: Bytes, random: np.random.Generator, has_time: Callable[[], bool]
) -> _Best:
    """Binary particle swarm optimisation (Kennedy and Eberhart 1997), with a climb from its best point."""
    shape = (_PARTICLES, len(start))
    velocities = np.zeros(shape)
    places = np.vstack((start, random.integers(0, 2, shape)[1:])).astype(np.int64)
    own_best = places.copy()
    own_errors = np.full(_PARTICLES, math.inf)
    for _ in range(_GENERATIONS):
        for particle, place in enumerate(places):
            if has_time():
                scorer.set(place)
                if (error := scorer.error(own_errors[particle])) < own_errors[particle]:
                    own_best[particle] = place
                    own_errors[particle] = error
        swarm_best = own_best[own_errors.argmin()]
        pulls = random.random((2, *shape)) * np.array((own_best - places, swarm_best - places))
        velocities = np.clip(velocities + 2 * pulls.sum(axis=0), -4, 4)
        places = (random.random(shape) < 1 / (1 + np.exp(-velocities))).astype(np.int64)
    return _climb(scorer, own_best[own_errors.argmin()], random, has_time)


def _flipped_share(attempt: int) -> float:
    """The first attempt starts from the words that the positives favour; the rest anywhere or near it, in turn."""
    if attempt == 0:
        return 0.0
    return 0.5 if attempt % 2 else _PERTURBED_SHARE


def search_scheme(
    sequences: Sequences, examples: Examples, settings: SearchSettings, threads: int = 1
) -> FoundScheme:
    """Return the scheme that best tells the two classes apart.

    It is the same for any number of threads, unless the time budget runs out. Raises TooFewExamplesError if too
    few sequences are long enough for the order.
    """
    from cdsift.papers.bamm.scheme_scorer import SchemeScorer, SearchData  # loads numba

    is_positive = examples.is_positive
    is_validation = examples.folds(_VALIDATION_FOLDS, settings.seed) == 0
    data = SearchData.of(sequences, is_positive, is_validation, settings.level, settings.order)
    a_priori = enriched_words(sequences[~is_validation], is_positive[~is_validation], settings.level)
    method = settings.chosen_method
    deadline = time.monotonic() + settings.time_budget

    def has_time() -> bool:
        return time.monotonic() < deadline

    def attempt(number: int) -> tuple[_Best, int]:
        if number and not has_time():
            return _Best(math.inf, ()), 0
        scorer = SchemeScorer(data)
        if method == "exhaustive":
            return _exhaust(scorer, number, has_time), scorer.tried
        random = seeded(settings.seed, "search", number)
        is_flipped = random.random(len(a_priori)) < _flipped_share(number)
        search = _swarm if method == "swarm" else _iterated_climb
        return search(scorer, (a_priori ^ is_flipped).astype(np.uint8), random, has_time), scorer.tried

    attempts = settings.restarts
    if method == "exhaustive":
        attempts = 2 ** min(_EXHAUSTIVE_PARTS_BITS, len(a_priori) - 1)
    results = list(progress.track(map_threads(attempt, range(attempts), threads), "Searching", attempts))
    best = min(best for best, _ in results)
    classes = " against ".join(examples.classes)
    return FoundScheme(
        scheme=Scheme.from_bits(settings.scheme_name, settings.level, np.array(best.bits, bool)),
        m_value=1 - math.sqrt(best.error / 2),
        tried=sum(tried for _, tried in results),
        ran_out_of_time=not has_time(),
        settings=settings,
        searched_on=f"{classes}, {len(sequences):,} sequences, {examples.lengths.sum():,} bp",
    )
