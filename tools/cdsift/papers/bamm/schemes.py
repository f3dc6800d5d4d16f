"""Abstraction schemes: rules that turn DNA into a string of symbols (Shepard et al. 2012)."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from cdsift.core import limits
from cdsift.core.arrays import Bytes, Mask
from cdsift.core.dna import BASES
from cdsift.core.errors import UsageError
from cdsift.core.genetic_code import STANDARD


def all_words(span: int) -> list[str]:
    """Return every word of `span` bases, in the order of their codes."""
    return ["".join(word) for word in product(BASES, repeat=span)]


@dataclass(frozen=True, eq=False)
class Scheme:
    """Takes a word of `span` bases at every `step`-th position, and looks up its symbol."""

    name: str
    span: int
    step: int
    symbols: Bytes
    """By the word's code."""
    bits: int = 1
    """In a symbol: 1 for an abstraction, 2 for plain nucleotides."""

    def __post_init__(self) -> None:
        limits.require_within("a scheme's span", self.span, 1, 2 * limits.MAX_SCHEME_WINDOW)
        limits.require_within("a scheme's step", self.step, 1, limits.MAX_SCHEME_WINDOW)
        if (
            self.bits not in (1, 2)
            or self.symbols.shape != (4**self.span,)
            or self.symbols.max() >> self.bits
        ):
            raise UsageError("a scheme needs one symbol for each word")

    @property
    def highest_order(self) -> int:
        return limits.MAX_BINARY_ORDER if self.bits == 1 else limits.MAX_NUCLEOTIDE_ORDER

    @classmethod
    def from_bits(cls, name: str, level: int, is_one: Mask) -> "Scheme":
        return cls(name, level, level, is_one.astype(np.uint8))

    @classmethod
    def from_ones(cls, name: str, level: int, ones: Iterable[str]) -> "Scheme":
        chosen = set(ones)
        return cls.from_bits(name, level, np.array([word in chosen for word in all_words(level)]))

    def ones(self) -> list[str]:
        """Return the words that become 1."""
        return [word for word, symbol in zip(all_words(self.span), self.symbols, strict=True) if symbol]


NUCLEOTIDES = Scheme("mm", 1, 1, np.arange(4, dtype=np.uint8), bits=2)
GT_RICH = Scheme.from_ones("gt", 3, (word for word in all_words(3) if word.count("G") + word.count("T") >= 2))
STOP_CODONS = Scheme.from_ones("stop", 3, STANDARD.stops)

_PURINE_OR_PYRIMIDINE = str.maketrans("AGCT", "RRYY")
_COMPARED: dict[str, Callable[[str], str]] = {
    "dup": str,
    "yr": lambda word: word.translate(_PURINE_OR_PYRIMIDINE),
}


def repeat_scheme(kind: str, window: int, step: int) -> Scheme:
    """1 where a window equals the next one: base by base for "dup", and as purines and pyrimidines for "yr"."""
    limits.require_within("the window", window, 1, limits.MAX_SCHEME_WINDOW)
    compared = map(_COMPARED[kind], all_words(2 * window))
    symbols = np.array([word[:window] == word[window:] for word in compared], np.uint8)
    return Scheme(f"{kind}_w{window}j{step}", 2 * window, step, symbols)
