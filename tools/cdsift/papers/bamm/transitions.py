"""The transitions of a Markov chain over a scheme's symbols, for many sequences at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cdsift.core import dna
from cdsift.core.arrays import Floats, Ints, expand, rolling_codes, segment_sums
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

    def in_order(self) -> tuple[Ints, Ints]:
        """Every transition's sequence and state."""
        piece, rank = expand(self.counts)
        return self.rows[piece], self.states[self.firsts[piece] + rank]


def transitions(
    sequences: Sequences, scheme: Scheme, order: int, reverse: bool = False
) -> Iterator[Transitions]:
    step, reach = scheme.step, order * scheme.step + scheme.span
    for rows, chunk in sequences.chunks(_CHUNK_BASES, reach - 1, reverse):
        height = len(chunk.letters) // step + order + 2
        codes = np.zeros(height * step + scheme.span - 1, np.uint8)
        codes[: len(chunk.letters)] = dna.encode(chunk.letters)

        def in_lanes(by_position: Ints) -> Ints:
            """A lane for each word boundary, so that the words of any one sequence lie side by side."""
            return by_position.reshape(-1, step).T.ravel()

        words = rolling_codes(codes & 3, scheme.span, 2)
        if words.dtype == np.uint8:  # translate is twice as fast as take
            symbols = np.frombuffer(words.tobytes().translate(scheme.symbols.tobytes().ljust(256)), np.uint8)
        else:
            symbols = scheme.symbols.take(words)
        states = rolling_codes(in_lanes(symbols), order + 1, scheme.bits).astype(np.intp)
        if has_unknown := bool(codes.max() == dna.UNKNOWN):
            unknown_words = in_lanes(rolling_codes(codes == dna.UNKNOWN, scheme.span, 0))
            states[rolling_codes(unknown_words, order + 1, 0).view(bool)] = state_count(scheme, order)

        firsts = chunk.starts % step * height + chunk.starts // step
        yield Transitions(
            states, rows, firsts, np.maximum((chunk.lengths - reach) // step + 1, 0), has_unknown
        )
