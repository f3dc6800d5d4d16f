"""Work on several cores, with results in input order so that output never depends on the thread count."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from typing import Any, TypeVar

from cdsift.core import limits
from cdsift.core.errors import CdsiftError

T = TypeVar("T")
R = TypeVar("R")


def map_threads(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`. It reads only a few items ahead, so a stream stays a stream."""
    limits.require_within("threads", threads, 1, limits.MAX_THREADS)
    if threads == 1:
        yield from map(function, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _end_with(lifeline: Any) -> None:
    """Runs in a worker, and ends it as soon as the parent's end of the pipe closes, by choice or by death."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


def map_behind(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`, one call at a time. With two threads or more, each call runs while the next item is being made."""
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    # A thread that comes back from compiled code would otherwise wait 5 ms for the one that runs Python.
    usual_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(1) as pool:
            pending = None
            for item in items:
                if pending:
                    yield pending.result()
                pending = pool.submit(function, item)
                del item
            if pending:
                yield pending.result()
    finally:
        sys.setswitchinterval(usual_interval)


def map_processes(function: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """Like `map`, for coarse jobs that hold the interpreter's lock. The function and the items must pickle.

    The workers end at once if the caller fails or is killed. Raises CdsiftError if one of them is killed.
    """
    limits.require_within("threads", processes, 1, limits.MAX_THREADS)
    if processes == 1:
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    context = get_context("spawn")
    workers_end, parents_end = context.Pipe(duplex=False)
    with workers_end, parents_end, ProcessPoolExecutor(processes, context, _end_with, (workers_end,)) as pool:
        try:
            pending = deque(pool.submit(function, item) for item in items)
            while pending:
                yield pending.popleft().result()
        except BrokenExecutor as error:
            raise CdsiftError(
                "a worker was killed, perhaps for lack of memory; try fewer --threads"
            ) from error
        except BaseException:
            parents_end.close()  # or the pool would finish every job first
            raise
