"""Compile the few loops that NumPy cannot express."""

import sys
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_STEPS_WORTH_COMPILING = 100_000
_lock = threading.Lock()


def compiled(function: F) -> F:
    """The function as machine code that releases the interpreter's lock."""
    from numba import njit

    try:
        return cast(F, njit(cache=True, nogil=True, error_model="numpy")(function))
    except RuntimeError:  # there is nowhere to keep it, as in a read-only image with no home
        return cast(F, njit(nogil=True, error_model="numpy")(function))


class Loop(Generic[F]):
    """A function that is interpreted while the job is tiny, as loading numba takes a third of a second.

    It must call no other loop, and give the same result either way.
    """

    def __init__(self, function: F) -> None:
        self.interpreted = function
        self._compiled: F | None = None
        self._steps = 0

    def over(self, steps: int) -> F:
        with _lock:
            self._steps += steps
            if self._compiled is None and (self._steps > _STEPS_WORTH_COMPILING or "numba" in sys.modules):
                self._compiled = compiled(self.interpreted)
        return self._compiled or self.interpreted
