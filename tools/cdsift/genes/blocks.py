"""Regroup a genome's sequences into the blocks that are scanned together."""

from collections.abc import Iterable, Iterator

import numpy as np

from cdsift.formats.records import Records, joined

BLOCK_BASES = 16_000_000
"""More than any prokaryote has. Blocks end where `cdsift split --bases` would, so its chunks can be scanned apart."""
_MOST_CONTIGS = 40_000
"""In a turn. It bounds the memory."""


def blocks_of(batches: Iterable[Records]) -> Iterator[Records]:
    """Yield the same records in order. A block ends with the record that brings it to BLOCK_BASES."""
    parts: list[Records] = []
    room = BLOCK_BASES
    for rest in batches:
        while len(rest):
            totals = np.cumsum(rest.sequences.lengths)
            count = min(int(np.searchsorted(totals, room)) + 1, len(rest))
            parts.append(rest[:count])
            rest = rest[count:]
            room -= int(totals[count - 1])
            if room <= 0:
                room = BLOCK_BASES
                yield joined(parts)
        del rest  # or a chromosome would stay in memory while the next is read
    if parts:
        yield joined(parts)


def turns_of(block: Records) -> list[Records]:
    """Return the parts of a block whose contigs learn from each other.

    A full block is more than one prokaryote's genome, so it is halved, which lets two cores share it.
    """
    totals = np.cumsum(block.sequences.lengths)
    if len(block) > _MOST_CONTIGS or not len(block) or totals[-1] < BLOCK_BASES:
        return list(block.split(_MOST_CONTIGS))
    half = int(np.abs(2 * totals - totals[-1]).argmin()) + 1
    is_even = totals[-1] < 4 * totals[half - 1] < 3 * totals[-1]
    return [block[:half], block[half:]] if is_even else [block]
