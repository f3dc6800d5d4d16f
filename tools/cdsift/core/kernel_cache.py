"""Where compiled kernels are kept between jobs. No trouble here stops a job: at worst it compiles again.

The image holds them ready, beside the package: it runs `python -m cdsift.core.kernel_cache LEVEL` for each of
PROCESSOR_LEVELS. Any other installation compiles for its own processor, and keeps the result in the user's cache.
"""

import hashlib
import os
import pickle
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

_PACKAGE = Path(__file__).parent.parent
PRECOMPILED = _PACKAGE / "precompiled"
PROCESSOR_LEVELS = {
    "x86-64-v3": ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
    "x86-64": (),
}
"""Each level of the x86-64 standard that the image is compiled for, best first, with the instructions that it needs."""


def choose_processor() -> None:
    """Where kernels are precompiled, have numba ask for the best version that this processor can run."""
    if not PRECOMPILED.is_dir() or "NUMBA_CPU_NAME" in os.environ or "numba" in sys.modules:
        return
    from llvmlite.binding import get_host_cpu_features

    present = get_host_cpu_features()
    level = next(name for name, needs in PROCESSOR_LEVELS.items() if all(map(present.get, needs)))
    os.environ.update(NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES="")


@cache
def _fingerprint(module_name: str) -> str:
    """Changes with all that a module's machine code depends on: its source, its constants, and the compiler."""
    module = sys.modules[module_name]
    constants = {
        name: (value.tobytes(), value.dtype.str, value.shape)
        if isinstance(value, np.ndarray)
        else repr(value)
        for name, value in vars(module).items()
        if isinstance(value, int | float | tuple | np.generic | np.ndarray)
    }
    sources = [
        Path(file).read_bytes() for file in (str(module.__file__), Path(__file__).with_name("kernels.py"))
    ]
    versions = [sys.version, np.__version__, import_module("numba").__version__]
    return hashlib.sha256(repr((sources, constants, versions)).encode()).hexdigest()[:16]


def _folder_of(function: Callable[..., Any]) -> Path:
    """Each holds one version of one kernel for one processor, so that jobs on unlike nodes never share a file."""
    from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

    name = f"{function.__name__}-{_fingerprint(function.__module__)}"
    level = os.environ.get("NUMBA_CPU_NAME", "")
    if level and (PRECOMPILED / level).is_dir():
        return PRECOMPILED / level / name
    features = os.environ.get("NUMBA_CPU_FEATURES", get_host_cpu_features().flatten())
    processor = f"{level or get_host_cpu_name()}-{hashlib.sha256(features.encode()).hexdigest()[:8]}"
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(root, "cdsift", processor, name)


class Locator:
    """What numba asks of a class named in NUMBA_CACHE_LOCATOR_CLASSES. Its own refuse a read-only folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_file: str) -> "Locator":
        return cls(_folder_of(function))

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "kernel"


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(folder.glob("*.nb[ci]")))).digest()


def _from_cache(function: Callable[..., Any], jit: Callable[..., Any]) -> Any:
    from numba import config

    folder = _folder_of(function)
    seal = folder / "checksum"
    # Damaged machine code would crash the process, so numba is shown only files that are as they were written.
    is_whole = seal.is_file() and seal.read_bytes() == _checksum(folder)
    if not is_whole and folder.exists():
        shutil.rmtree(folder)
    usual_locators = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = "cdsift.core.kernel_cache.Locator"
    try:
        compiled = jit(cache=True)(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = usual_locators
    if not is_whole:
        seal.write_bytes(_checksum(folder))
    return compiled


def load_or_compile(function: Callable[..., Any], jit: Callable[..., Any]) -> Any:
    """Return `function` as `jit` compiles it, from the cache if that is possible."""
    # RuntimeError is for a user with no home; the pickle's errors, for a file that changes while it is read.
    with suppress(OSError, RuntimeError, EOFError, pickle.UnpicklingError):
        return _from_cache(function, jit)
    return jit(cache=False)(function)


def precompile(level: str) -> None:
    """Compile every kernel for one of PROCESSOR_LEVELS. The process must not have imported numba."""
    os.environ.update(NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES="")
    (PRECOMPILED / level).mkdir(parents=True, exist_ok=True)
    for file in sorted(_PACKAGE.rglob("*kernels.py")):
        module = import_module(".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts))
        for value in vars(module).values():
            if type(value).__name__ == "Kernel":
                value.compiled()


if __name__ == "__main__":
    precompile(sys.argv[1])
