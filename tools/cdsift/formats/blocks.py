"""Cut many spans out of a block of text at once."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cdsift.core.arrays import Ints

BLOCK_BYTES = 1 << 21


def join_spans(block: bytes, starts: Ints, ends: Ints) -> bytes:
    lengths = ends - starts
    width = int(lengths.max(initial=0))
    if 0 < width <= 400 and width * len(starts) <= 2 * len(block):
        # Reads are short and alike, so copying them as the rows of a matrix beats a slice for each.
        padded = block if starts.max() + width <= len(block) else block + bytes(width)
        rows = sliding_window_view(np.frombuffer(padded, np.uint8), width)[starts]
        is_ragged = lengths.min() < width
        return (
            rows[np.arange(width, dtype=np.int16) < lengths.astype(np.int16)[:, None]] if is_ragged else rows
        ).tobytes()
    return b"".join([block[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])


def lines_at(block: bytes, starts: Ints, ends: Ints) -> list[str]:
    """Each span must end at a line break."""
    return join_spans(block, starts, ends + 1).replace(b"\r", b"\n").decode(errors="replace").split("\n")[:-1]
