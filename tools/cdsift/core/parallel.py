"""Work on several cores, with results in input order so that output never depends on the thread count."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cdsift.core import limits

T = TypeVar("T")
R = TypeVar("R")


def map_threads(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`. It reads only a few items ahead, so a stream stays a stream."""
    limits.require_within("threads", threads, 1, limits.MAX_THREADS)
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[R]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_processes(function: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """For coarse jobs that hold the interpreter's lock. The function and the items must pickle."""
    limits.require_within("threads", processes, 1, limits.MAX_THREADS)
    if processes == 1:
        yield from map(function, items)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(processes, get_context("spawn")) as pool:
        yield from pool.map(function, items)
