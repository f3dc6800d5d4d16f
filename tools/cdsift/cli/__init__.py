"""The executables. A module a tool: its options, one library call, and the summary."""

import atexit
import gc
import os

from cdsift.core import font_cache

# Set before NumPy loads. Parallel work comes from --threads alone, so a job never takes a whole node,
# and sums are taken in the same order on any machine size.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_variable] = "1"

# Libraries and annotations make millions of objects that last as long as the job. Searching them for garbage every
# 700 allocations, and once more on exit, takes up to a sixth of a job.
gc.set_threshold(500_000)
atexit.register(gc.freeze)

# Once a block this large has been freed, glibc keeps smaller ones for reuse. Otherwise it hands each batch's arrays
# back to the system, and getting them again takes up to a tenth of a job.
bytes(31 << 20)

font_cache.prepare()
