"""Put into an installed cdsift what its first job would otherwise have to make: machine code and a list of fonts."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import cdsift
from cdsift.core import font_cache, kernel_cache

PACKAGE = Path(cdsift.__file__).parent


def compile_kernels() -> None:
    """Compile for the processor that the environment names, into an empty cache."""
    from cdsift.core.kernels import Kernel

    kernels = set()
    for file in sorted(PACKAGE.rglob("*kernels.py")):
        module = import_module(".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts))
        kernels |= {value for value in vars(module).values() if isinstance(value, Kernel)}
    for kernel in kernels:
        kernel.compiled()
    saved = list(kernel_cache.user_cache().glob("*/*.nbc"))
    if len(saved) != len(kernels):
        sys.exit(f"only {len(saved)} of {len(kernels)} kernels could be saved")
    shutil.copytree(kernel_cache.user_cache(), kernel_cache.PRECOMPILED, dirs_exist_ok=True)


def main() -> None:
    levels = [kernel_cache.GENERIC]
    if platform.machine() == "x86_64":
        levels.append(kernel_cache.MODERN)
    # numba settles on one processor when it is imported, so each level takes a process of its own.
    for level in levels:
        with tempfile.TemporaryDirectory() as cache:
            settings = {"NUMBA_CPU_NAME": level, "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": cache}
            subprocess.run([sys.executable, __file__, "kernels"], env=os.environ | settings, check=True)

    os.environ["MPLCONFIGDIR"] = str(font_cache.PREBUILT)
    import_module("matplotlib.font_manager")


if __name__ == "__main__":
    if sys.argv[1:] == ["kernels"]:
        compile_kernels()
    else:
        main()
