"""Compile the few loops that NumPy cannot express.

A kernel has one signature, which its annotations give. So all kernels can be compiled ahead of time, as the
image does, and no input can call for another version. They live in files whose names end in `kernels.py`.
"""

import functools
import inspect
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from cdsift.core import kernel_cache

kernel_cache.choose_processor()  # numba reads the choice when it is imported

import numba  # noqa: E402
from numba.extending import register_jitable  # noqa: E402

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R")
T = TypeVar("T", bound=np.generic)


@dataclass(frozen=True)
class _Shape:
    dimensions: int
    is_written: bool


# Arrays that a kernel reads. They are converted to the element type, as in `Vector[np.int64]`, if need be.
Vector = Annotated[NDArray[T], _Shape(1, is_written=False)]
Matrix = Annotated[NDArray[T], _Shape(2, is_written=False)]
Cube = Annotated[NDArray[T], _Shape(3, is_written=False)]
# Arrays that it writes to. They must be contiguous, and have the element type already.
OutVector = Annotated[NDArray[T], _Shape(1, is_written=True)]
OutMatrix = Annotated[NDArray[T], _Shape(2, is_written=True)]
OutCube = Annotated[NDArray[T], _Shape(3, is_written=True)]

_SCALARS = {int: numba.int64, float: numba.float64, bool: numba.boolean}
_OPTIONS: dict[str, Any] = {"error_model": "numpy"}
_compiling = threading.Lock()


def _numba_type(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    array, shape = get_args(annotation)
    element = get_args(array)[-1]
    element = get_args(element)[0] if get_args(element) else element  # NDArray[T] is ndarray[Any, dtype[T]]
    return numba.types.Array(numba.from_dtype(element), shape.dimensions, "C", readonly=not shape.is_written)


class Kernel:
    """A function as machine code that releases the interpreter's lock. It is loaded or compiled on first use."""

    def __init__(self, function: Callable[..., Any]) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        hints = get_type_hints(function, include_extras=True)
        self._signature = tuple(_numba_type(hints[name]) for name in inspect.signature(function).parameters)
        self._input_types = [
            np.dtype(str(kind.dtype)) if isinstance(kind, numba.types.Array) and not kind.mutable else None
            for kind in self._signature
        ]
        self._compiled: Callable[..., Any] | None = None

    def compiled(self) -> Callable[..., Any]:
        """Return numba's version of the function."""
        with _compiling:
            if self._compiled is None:
                jit = functools.partial(numba.njit, [self._signature], nogil=True, **_OPTIONS)
                self._compiled = kernel_cache.load_or_compile(self._function, jit)
            return self._compiled

    def __call__(self, *arguments: Any) -> Any:
        converted = [
            argument if kind is None else np.ascontiguousarray(argument, kind)
            for argument, kind in zip(arguments, self._input_types, strict=True)
        ]
        return (self._compiled or self.compiled())(*converted)


def kernel(function: Callable[..., R]) -> Callable[..., R]:
    """Mark a loop that Python calls. Its arguments are positional: int, float, bool, or the array types above."""
    # The arguments go unchecked by mypy, as arrays of other element types are converted.
    return Kernel(function)


def inlined(function: F) -> F:
    """Mark a function that only kernels call."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)
