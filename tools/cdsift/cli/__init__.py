"""The executables. A module a tool: parse, call a step, report."""

import gc
import os

# Set before NumPy loads. Parallel work comes from --threads alone, so a job never takes a whole node,
# and sums are taken in the same order on any machine size.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[_variable] = "1"

# Imports make no garbage worth collecting, and looking for it costs a tenth of a short job. `tool` turns it back on.
gc.disable()

# Once glibc has freed a large block, it keeps blocks up to that size for reuse. Without this, each batch's
# arrays would come fresh from the kernel, a page fault at a time.
bytes(31 << 20)
