"""Compile the few loops that NumPy cannot express."""

import sys
import threading
from collections.abc import Callable
from types import FunctionType
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_STEPS_WORTH_COMPILING = 100_000
_lock = threading.Lock()


def compiled(function: F, allocates: bool = True) -> F:
    """The function as machine code that releases the interpreter's lock, with the plain functions that it calls."""
    from numba import njit
    from numba.extending import register_jitable

    options: dict[str, Any] = {"error_model": "numpy", "_nrt": allocates}
    for name in function.__code__.co_names:
        if isinstance(helper := function.__globals__.get(name), FunctionType):
            register_jitable(forceinline=True, **options)(helper)
    try:
        return cast(F, njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # there is nowhere to keep it, as in a read-only image with no home
        return cast(F, njit(nogil=True, **options)(function))


class Loop(Generic[F]):
    """A function that is interpreted while the job is tiny, as loading numba takes a third of a second.

    It must call no other loop, and give the same result either way.
    """

    allocates = True

    def __init__(self, function: F) -> None:
        self.interpreted = function
        self._compiled: F | None = None
        self._steps = 0

    def over(self, steps: int) -> F:
        with _lock:
            self._steps += steps
            if self._compiled is None and (self._steps > _STEPS_WORTH_COMPILING or "numba" in sys.modules):
                self._compiled = compiled(self.interpreted, self.allocates)
        return self._compiled or self.interpreted


class LeanLoop(Loop[F]):
    """One that makes no array, so that its slices need no reference counts. On short reads these cost a fifth."""

    allocates = False
