"""Where compiled kernels are kept between jobs. No trouble here stops a job: at worst it compiles again.

The image holds them ready, in PRECOMPILED (see containers/precompile.py). Any other installation
compiles for its own processor, and keeps the result in the user's cache folder.

numba's own cache does not do: it refuses a read-only folder, crashes on a damaged file, and misses a change to a
constant or a function from another file. So each version of a kernel gets a folder of its own, with a checksum.
"""

import hashlib
import os
import platform
import shutil
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, ClassVar

import numpy as np
from llvmlite import binding as llvm  # type: ignore[import-untyped]

from cdsift.version import __version__

PRECOMPILED = Path(__file__).with_name("precompiled_kernels")
MODERN = "x86-64-v3"
GENERIC = "generic"
_MODERN_INSTRUCTIONS = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "popcnt", "xsave")
_CHECKSUM_FILE = "checksum"


def choose_processor() -> None:
    """Where kernels are precompiled, have numba ask for the best version that this processor can run."""
    if PRECOMPILED.is_dir() and "NUMBA_CPU_NAME" not in os.environ and "numba" not in sys.modules:
        present = llvm.get_host_cpu_features()
        level = MODERN if all(map(present.get, _MODERN_INSTRUCTIONS)) else GENERIC
        os.environ.update(NUMBA_CPU_NAME=level, NUMBA_CPU_FEATURES="")


def _numba() -> Any:
    """Imported late, as `choose_processor` must come first."""
    return import_module("numba")


def _names_in(code: CodeType) -> list[str]:
    nested = [name for part in code.co_consts if isinstance(part, CodeType) for name in _names_in(part)]
    return [*code.co_names, *nested]


def _ingredients(value: Any, package: str, names: list[str], seen: set[int]) -> Iterator[object]:
    """Yield the byte code and the constants that numba builds into machine code when it meets `value`.

    Functions, modules and classes are followed as long as they belong to `package`. `names` are those
    that the function at hand uses.
    """
    parts: list[Any] = []
    if isinstance(value, np.ndarray):
        yield value.dtype.str, value.shape, value.tobytes()
    elif isinstance(value, tuple):
        yield len(value), getattr(value, "_fields", None)
        parts = list(value)
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames
        parts = list(value.co_consts)
    elif isinstance(value, FunctionType | ModuleType | type):
        home = getattr(value, "__module__", value.__name__)
        yield home, value.__name__, getattr(value, "_fields", None)
        if home.partition(".")[0] != package or id(value) in seen:
            return
        seen = seen | {id(value)}
        if isinstance(value, FunctionType):
            names = _names_in(value.__code__)
            parts = [value.__code__, value.__defaults__]
            parts += [cell.cell_contents for cell in value.__closure__ or ()]
        scope = value.__globals__ if isinstance(value, FunctionType) else vars(value)
        parts += [scope[name] for name in names if name in scope]
    elif isinstance(value, int | float | complex | str | bytes | Enum | np.generic | np.dtype):
        yield value
    for part in parts:
        yield from _ingredients(part, package, names, seen)


def _folder_name(function: Callable[..., Any], jit: partial[Any]) -> str:
    """Changes with all that the machine code depends on: the kernel, the compiler and the processor."""
    config = _numba().config
    features = config.CPU_FEATURES
    if features is None:
        features = (llvm.get_host_cpu_features().flatten(), config.ENABLE_AVX)
    processor = (platform.machine(), config.CPU_NAME or llvm.get_host_cpu_name(), features)
    compiler = (__version__, sys.version, np.__version__, _numba().__version__, config.BOUNDSCHECK)
    code = list(_ingredients(function, function.__module__.partition(".")[0], [], set()))
    fingerprint = hashlib.sha256(
        repr((processor, compiler, jit.args, jit.keywords, code)).encode()
    ).hexdigest()
    return f"{function.__name__}-{fingerprint[:20]}"


class Locator:
    """Tells numba to use `folder`. These are the methods that it asks of NUMBA_CACHE_LOCATOR_CLASSES."""

    folder: ClassVar[Path]

    @classmethod
    def from_function(cls, function: Callable[..., Any], source_file: str) -> "Locator":
        return cls()

    def ensure_cache_path(self) -> None:
        """The folder exists already."""

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return "in the folder's name"

    def get_disambiguator(self) -> str:
        return "kernel"


def _jit_in(folder: Path, function: Callable[..., Any], jit: partial[Any]) -> Any:
    """Have numba load the function from `folder`, or compile it and save it there."""
    config = _numba().config
    usual_locators = config.CACHE_LOCATOR_CLASSES
    config.CACHE_LOCATOR_CLASSES = f"{__name__}.Locator"
    Locator.folder = folder
    try:
        return jit(cache=True)(function)
    finally:
        config.CACHE_LOCATOR_CLASSES = usual_locators


def _checksum(folder: Path) -> bytes:
    files = sorted(folder.glob("*.nb[ci]"))
    return hashlib.sha256(b"".join(file.name.encode() + file.read_bytes() for file in files)).digest()


def _is_intact(folder: Path) -> bool:
    """Damaged machine code would crash the process, so numba is shown only files that are as they were written."""
    try:
        return (folder / _CHECKSUM_FILE).read_bytes() == _checksum(folder)
    except OSError:
        return False


def _compile_into(folder: Path, function: Callable[..., Any], jit: partial[Any]) -> Any:
    """The folder appears whole or not at all, so jobs that race never see each other's unfinished files."""
    draft = folder.with_name(f"draft-{uuid.uuid4().hex}")
    draft.mkdir(parents=True)
    try:
        (draft / _CHECKSUM_FILE).write_bytes(b"to come")  # a full disk shows now, and not after compiling
        compiled = _jit_in(draft, function, jit)
        with suppress(OSError):
            (draft / _CHECKSUM_FILE).write_bytes(_checksum(draft))
            if not _is_intact(folder):
                shutil.rmtree(folder, ignore_errors=True)
                draft.rename(folder)
        return compiled
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def user_cache() -> Path:
    """The folder for this user's kernels. Raises RuntimeError if the user has no home and names no other place."""
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(root, "cdsift")


def load_or_compile(function: Callable[..., Any], jit: partial[Any]) -> Any:
    """Return `function` as `jit` compiles it, from a cache if that is possible. One thread at a time may call this."""
    # Any error that is the kernel's own, and not the cache's, is raised again by the last line.
    with suppress(Exception):
        name = _folder_name(function, jit)
        if _is_intact(PRECOMPILED / name):
            return _jit_in(PRECOMPILED / name, function, jit)
        folder = user_cache() / name
        if _is_intact(folder):
            return _jit_in(folder, function, jit)
        return _compile_into(folder, function, jit)
    return jit(cache=False)(function)
