"""The loop of gaps.py."""

import numpy as np
from numpy import uint64

from cdsift.core.kernels import OutVector, Vector, kernel

_N = ord("N")


@kernel
def list_pieces(
    letters: Vector[np.uint8],
    record_starts: Vector[np.int64],
    record_ends: Vector[np.int64],
    shortest_run: int,
    rows: OutVector[np.int64],
    starts: OutVector[np.int64],
    ends: OutVector[np.int64],
) -> int:
    """Lists what lies between runs of N, and returns the number of such pieces. A record has one or more."""
    count = 0
    for row in range(len(record_starts)):
        start = record_starts[row]
        end = record_ends[row]
        # No run can hide between letters that lie this far apart.
        place = start + shortest_run - 1
        while place < end:
            if letters[uint64(place)] == _N:
                run_start = run_end = place
                while run_start > start and letters[uint64(run_start - 1)] == _N:
                    run_start -= 1
                while run_end < end and letters[uint64(run_end)] == _N:
                    run_end += 1
                if run_end - run_start >= shortest_run:
                    rows[count] = row
                    starts[count] = start
                    ends[count] = run_start
                    count += 1
                    start = run_end
                place = run_end
            place += shortest_run
        rows[count] = row
        starts[count] = start
        ends[count] = end
        count += 1
    return count
