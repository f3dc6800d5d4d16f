"""The executables. A module a tool: its options, one library call, and the summary."""

import os

from cdsift.core import font_cache

# Set before NumPy loads. Parallel work comes from --threads alone, so a job never takes a whole node,
# and sums are taken in the same order on any machine size.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_variable] = "1"

font_cache.prepare()
