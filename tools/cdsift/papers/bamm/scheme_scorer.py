"""Score schemes by their M value on validation sequences, fast enough to search among them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cdsift.core.arrays import Bytes, Ints, Mask, expand
from cdsift.core.dna import Sequences
from cdsift.core.errors import TooFewExamplesError
from cdsift.papers.bamm import search_kernels as kernels
from cdsift.papers.bamm.schemes import NUCLEOTIDES
from cdsift.papers.bamm.transitions import transitions


@dataclass(frozen=True)
class SearchData:
    """The sequences as words, end to end. Threads share it."""

    order: int
    words: Bytes
    tags: Bytes
    training_positions: list[NDArray[np.int32]]
    validation_positions: list[NDArray[np.int32]]
    """Where each word occurs."""
    spans: NDArray[np.int64]
    """For each validation sequence: its first state, its end, and 1 or -1 for its class."""
    sizes: NDArray[np.int64]
    """Of the validation classes."""

    @classmethod
    def of(
        cls, sequences: Sequences, is_positive: Mask, is_validation: Mask, level: int, order: int
    ) -> "SearchData":
        """Sequences with an unknown base or no whole transition are left out."""
        words, counts = _words(sequences, level)
        has_unknown = np.zeros(len(counts), bool)
        has_unknown[np.searchsorted(np.cumsum(counts), np.flatnonzero(words == 4**level), "right")] = True
        keep = (counts > order) & ~has_unknown
        words = words[np.repeat(keep, counts)].astype(np.uint8)
        counts = counts[keep]
        is_positive = is_positive[keep]
        is_validation = is_validation[keep]
        if len(set(zip(is_positive.tolist(), is_validation.tolist(), strict=True))) < 4:
            raise TooFewExamplesError(
                f"too few sequences of {level * (order + 1)} bp or more, with no N, for this order"
            )

        starts = np.cumsum(counts) - counts
        classes = np.where(is_positive, kernels.POSITIVE, kernels.NEGATIVE)
        tags = np.repeat(np.where(is_validation, kernels.UNCOUNTED, classes).astype(np.uint8), counts)
        row, rank = expand(np.full(len(counts), order))
        tags[starts[row] + rank] = kernels.UNCOUNTED  # these states reach back into the sequence before

        def positions(keep: Mask) -> list[NDArray[np.int32]]:
            found = np.flatnonzero(np.repeat(keep, counts)).astype(np.int32)
            by_word = found[np.argsort(words[found], kind="stable")]
            return np.split(by_word, np.cumsum(np.bincount(words[found], minlength=4**level))[:-1])

        signs = np.where(is_positive, 1, -1)
        spans = np.stack((starts + order, starts + counts, signs), axis=1)[is_validation]
        sizes = np.bincount(classes[is_validation])
        return cls(order, words, tags, positions(~is_validation), positions(is_validation), spans, sizes)


def _words(sequences: Sequences, level: int) -> tuple[Ints, Ints]:
    """Each sequence's non-overlapping words, with 4**level for one with an unknown base, and how many it has."""
    parts = [np.empty(0, np.uint16)]
    seen = np.zeros(len(sequences), np.int64)
    for chunk in transitions(sequences, NUCLEOTIDES, level - 1):
        # Every chunk's pieces start at a multiple of the level within their sequences.
        counts = -(-chunk.counts // level)
        piece, rank = expand(counts)
        parts.append(chunk.states[chunk.firsts[piece] + rank * level].astype(np.uint16))
        np.add.at(seen, chunk.rows, counts)
    return np.concatenate(parts), seen


class SchemeScorer:
    """Holds one scheme, and its states and counts. Errors are squared distances from the perfect classifier."""

    def __init__(self, data: SearchData) -> None:
        self.data = data
        self.bits = np.zeros(len(data.training_positions), np.uint8)
        self.tried = 0
        self._states = np.zeros(len(data.words) + data.order, np.uint16)
        self._counts = np.zeros(3 << data.order + 1, np.int32)
        self._openings = np.zeros(len(self._counts), np.float32)
        self._steps = np.zeros(len(self._counts), np.float32)
        self._margins = np.zeros(len(data.spans), np.float32)
        self._queue = np.arange(len(data.spans))

    def set(self, bits: Bytes) -> None:
        """Take up a new scheme, given as each word's bit."""
        self.bits = bits.astype(np.uint8)
        kernels.recount(
            self.data.words, self.data.tags, self.bits, self.data.order, self._states, self._counts
        )

    def flip(self, word: int) -> None:
        """Change one word's bit."""
        self.bits[word] ^= 1
        kernels.flip_and_count(
            self.data.training_positions[word], self.data.order, self._states, self._counts
        )
        kernels.flip_only(self.data.validation_positions[word], self.data.order, self._states)

    def error(self, limit: float = math.inf) -> float:
        """Return the scheme's error, which is exact if it is at most `limit`."""
        self.tried += 1
        data = self.data
        kernels.log_ratios(self._counts, data.order, self._openings, self._steps)
        error = kernels.squared_error(
            self._states,
            data.spans,
            self._queue,
            data.sizes,
            self._openings,
            self._steps,
            limit,
            self._margins,
        )
        if error <= limit:  # every margin is then new
            self._queue = np.argsort(self._margins, kind="stable")
        return error

    def try_flip(self, word: int, error: float) -> float:
        """Keeps the flip only if it lowers the error. Returns the error that then holds."""
        counts = self._counts.copy()
        self.flip(word)
        if (new_error := self.error(math.nextafter(error, 0))) < error:
            return new_error
        self.bits[word] ^= 1
        self._counts = counts
        for positions in (self.data.training_positions, self.data.validation_positions):
            kernels.flip_only(positions[word], self.data.order, self._states)
        return error
