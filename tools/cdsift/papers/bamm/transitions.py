"""The transitions of a Markov chain over a scheme's symbols, for many sequences at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, rolling_codes, segment_sums
from cdsift.core.dna import Sequences
from cdsift.papers.bamm.schemes import Scheme

_CHUNK_BASES = 12 << 14
"""A multiple of every step, so that all pieces of a sequence keep its word boundaries."""


def state_count(scheme: Scheme, order: int) -> int:
    """A state is `order` symbols and the one that follows. This number itself marks one with an unknown base."""
    return 1 << scheme.bits * (order + 1)


@dataclass(frozen=True)
class Transitions:
    """Those of one chunk of sequences."""

    states: Ints
    rows: Ints
    """For each piece, its sequence."""
    firsts: Ints
    counts: Ints
    """For each piece, where its states are."""
    has_unknown: bool

    def sums(self, values: Floats) -> Floats:
        """For each piece, the sum of its states' values."""
        return segment_sums(values.take(self.states, mode="wrap"), self.firsts, self.counts)

    def in_order(self) -> Ints:
        """Every transition's state, piece after piece."""
        positions = np.repeat(self.firsts - (np.cumsum(self.counts) - self.counts), self.counts)
        positions += np.arange(len(positions), dtype=np.int32)
        return self.states.take(positions)


def _by_frame(by_position: Ints, step: int) -> Ints:
    """Reorder positions by their remainder after `step`, so that the words of any one sequence lie side by side."""
    return by_position.reshape(-1, step).T.ravel()


def transitions(
    sequences: Sequences, scheme: Scheme, order: int, reverse: bool = False
) -> Iterator[Transitions]:
    """Yield the states of the sequences, or of their reverse complements, a chunk at a time."""
    step = scheme.step
    reach = order * step + scheme.span
    for rows, chunk in sequences.chunks(_CHUNK_BASES, reach - 1, reverse):
        height = len(chunk.letters) // step + order + 2
        codes = np.zeros(height * step + scheme.span - 1, np.uint8)
        codes[: len(chunk.letters)] = dna.encode(chunk.letters)

        words = rolling_codes(codes & 3, scheme.span, 2)
        if words.dtype == np.uint8:  # translate is twice as fast as take
            symbols = np.frombuffer(words.tobytes().translate(scheme.symbols.tobytes().ljust(256)), np.uint8)
        else:
            symbols = scheme.symbols.take(words)
        states = rolling_codes(_by_frame(symbols, step), order + 1, scheme.bits).astype(np.intp)
        has_unknown = bool(codes.max() == dna.UNKNOWN)
        if has_unknown:
            unknown_words = _by_frame(rolling_codes(codes == dna.UNKNOWN, scheme.span, 0), step)
            states[rolling_codes(unknown_words, order + 1, 0).view(bool)] = state_count(scheme, order)

        firsts = chunk.starts % step * height + chunk.starts // step
        counts = np.maximum((chunk.lengths - reach) // step + 1, 0)
        yield Transitions(states, rows, firsts, counts, has_unknown)
