"""Count bases and pairs of bases 64 positions at a time.

Each of A, C, G and T has a plane with one bit a position; an unknown base sets no bit. The pairs X, Y at lag k
are the set bits of X's plane ANDed with Y's plane shifted by k.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from cdsift.core.arrays import Bytes, Ints, Mask, Words, expand
from cdsift.core.dna import BASES, Sequences

_WORD = 64
_PACKED_AT_ONCE = 1 << 19
_TILE_WORDS = 64
_WORDS_AT_ONCE = 8192
"""Tile words a step: many enough to hide NumPy's overhead, few enough to stay in cache."""

_ALL_BITS = np.uint64(2**64 - 1)


def _pack(letters: Bytes) -> Words:
    planes = np.zeros((len(BASES), len(letters) // _WORD + 1), "<u8")
    as_bytes = planes.view(np.uint8)
    for start in range(0, len(letters), _PACKED_AT_ONCE):
        chunk = letters[start : start + _PACKED_AT_ONCE]
        for plane, base in zip(as_bytes, BASES.encode(), strict=True):
            packed = np.packbits(chunk == base, bitorder="little")
            plane[start // 8 : start // 8 + len(packed)] = packed
    return planes


def _parts(totals: Ints, size: int) -> Ints:
    """How many parts of this size it takes to cover each total."""
    return (totals + size - 1) // size


def _low_bits(counts: Ints) -> Words:
    # NumPy defines a shift by 64 to give zero.
    return ~(_ALL_BITS << np.clip(counts, 0, _WORD).astype(np.uint64))


def _steps(tile_words: Ints) -> Iterator[tuple[int, Ints]]:
    """Tiles of one width, a cache-full at a time."""
    for width in np.flatnonzero(np.bincount(tile_words)).tolist():
        tiles = np.flatnonzero(tile_words == width)
        step = _WORDS_AT_ONCE // width
        for first in range(0, len(tiles), step):
            yield width, tiles[first : first + step]


class BitPlanes:
    """Many sequences as four planes of bits."""

    def __init__(self, sequences: Sequences) -> None:
        self._sequences = sequences
        self._planes = _pack(sequences.letters)

    @cached_property
    def base_counts(self) -> Ints:
        """How often each base occurs, as 4 bases by sequences."""
        word, bit = np.divmod(np.stack((self._sequences.starts, self._sequences.ends)), _WORD)
        counts = []
        for plane in self._planes:
            up_to_word_end = np.cumsum(np.bitwise_count(plane), dtype=np.uint32)
            after_in_word = np.bitwise_count(plane[word] >> bit.astype(np.uint64))
            before = up_to_word_end[word].astype(np.int64) - after_in_word
            counts.append(before[1] - before[0])
        return np.array(counts)

    def pair_counts(self, lags: range) -> Ints:
        """Return how often each pair occurs, as lags by first base by second base by sequences."""
        lengths = self._sequences.lengths
        # With no unknown base, 9 of the 16 counts determine the rest. That pays unless the sequence is short.
        is_all_known = (self.base_counts.sum(axis=0) == lengths) & (lengths >= 8 * lags[-1])
        counts = np.zeros((len(lags), 4, 4, len(lengths)), np.int32)
        if is_all_known.any():
            self._add_pairs(counts[:, :3, :3], np.where(is_all_known, lengths, 0), lags)
            self._fill_in_t(counts, is_all_known, lags)
        self._add_pairs(counts, np.where(is_all_known, 0, lengths), lags)
        return counts

    def _fill_in_t(self, counts: Ints, is_all_known: Mask, lags: range) -> None:
        """Each base starts a pair unless it is among the last k, and ends one unless it is among the first k."""
        sequences = self._sequences
        steps = np.arange(lags[-1])[:, None]
        bases = np.frombuffer(BASES.encode(), np.uint8)[:, None]

        def totals_without(positions: Ints) -> Ints:
            is_base = sequences.letters.take(positions, mode="clip")[:, None] == bases
            totals = np.empty(is_base.shape, np.int32)
            remaining = self.base_counts.astype(np.int32)
            for step, left_out in enumerate(is_base):
                remaining = np.subtract(remaining, left_out, out=totals[step])
            return totals[lags[0] - 1 :] * is_all_known

        starting = totals_without(sequences.ends - 1 - steps)
        ending = totals_without(sequences.starts + steps)
        counts[:, :3, 3] = starting[:, :3] - counts[:, :3, :3].sum(axis=2, dtype=np.int32)
        counts[:, 3] = ending - counts[:, :3].sum(axis=1, dtype=np.int32)

    def _add_pairs(self, counts: Ints, lengths: Ints, lags: range) -> None:
        """Counts pairs among as many of the bases as `counts` has room for."""
        # A long sequence is cut into tiles. A pair belongs to the tile of its first base.
        tile_bases = _TILE_WORDS * _WORD
        owner, rank = expand(_parts(lengths, tile_bases))
        starts = self._sequences.starts[owner] + rank * tile_bases
        ends = self._sequences.ends[owner]
        widths = np.minimum(_parts(ends - starts, _WORD), _TILE_WORDS)
        widths = np.where(
            widths > 16, 8 * _parts(widths, 8), widths
        )  # few distinct widths keep the steps large

        planes = self._planes[: counts.shape[1]]
        for width, tiles in _steps(widths):
            words = _gather(planes, starts[tiles], ends[tiles], width + lags[-1] // _WORD + 1)
            pairs = _count_pairs(words, width, lags)
            rows = owner[tiles]
            if lengths[rows].max() > tile_bases:
                rows, firsts = np.unique(rows, return_index=True)
                counts[..., rows] += np.add.reduceat(pairs, firsts, axis=-1, dtype=np.int32)
            elif rows[-1] - rows[0] == len(rows) - 1:  # a slice is several times faster to fill
                counts[..., rows[0] : rows[-1] + 1] = pairs
            else:
                counts[..., rows] = pairs


def _gather(planes: Words, starts: Ints, ends: Ints, width: int) -> Words:
    """Planes by `width` words by tiles, beginning at `starts` and blank from `ends` on."""
    word = starts // _WORD
    bit = (starts % _WORD).astype(np.uint64)
    rows = np.arange(width + 1)[:, None]
    raw = planes.take(word + rows, axis=1, mode="clip")
    words = (raw[:, :-1] >> bit) | (raw[:, 1:] << (_WORD - bit))
    words &= _low_bits(ends - starts - _WORD * rows[:-1])
    return words


def _count_pairs(words: Words, width: int, lags: range) -> Ints:
    bases, _, tiles = words.shape
    first = words[:, :width].reshape(bases, 1, -1)
    pairs = np.empty((bases, bases, width * tiles), np.uint64)
    ones = np.empty(pairs.shape, np.uint8)
    counts = np.empty((len(lags), bases, bases, tiles), np.uint16)
    for row, lag in enumerate(lags):
        skip, bit = divmod(lag, _WORD)
        second = words[:, skip : skip + width] >> np.uint64(bit)
        second |= words[:, skip + 1 : skip + width + 1] << np.uint64(_WORD - bit)
        np.bitwise_and(first, second.reshape(1, bases, -1), out=pairs)
        np.bitwise_count(pairs, out=ones)
        np.add.reduce(ones.reshape(bases, bases, width, tiles), axis=2, dtype=np.uint16, out=counts[row])
    return counts
