"""Work on several cores, with results in input order so that output never depends on the thread count."""

import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from cdsift.core import limits, progress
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


def _start_worker(lifeline: Any, inherited_end: Any) -> None:
    """Runs in a worker, and ends it as soon as the parent's end of the pipe closes, by choice or by death."""

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    if inherited_end:
        inherited_end.close()
    progress.hide()
    for ending in (signal.SIGINT, signal.SIGHUP):  # a terminal's signals are the parent's to handle
        signal.signal(ending, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def worker_pool(processes: int, method: Literal["spawn", "fork"]) -> Iterator[Executor]:
    """Processes for coarse jobs that hold the interpreter's lock. They start with the first job, which must pickle.

    They end at once if the caller fails or is killed. Raises CdsiftError if one of them is killed.
    """
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    limits.require_within("threads", processes, 1, limits.MAX_THREADS)
    context = get_context(method)
    workers_end, parents_end = context.Pipe(duplex=False)
    ends = (workers_end, parents_end if method == "fork" else None)
    with workers_end, parents_end, ProcessPoolExecutor(processes, context, _start_worker, ends) as pool:
        try:
            yield pool
        except BrokenExecutor as error:
            raise CdsiftError(
                "a worker was killed, perhaps for lack of memory; try fewer --threads"
            ) from error
        except BaseException:
            parents_end.close()  # or the pool would finish every job first
            raise


def map_processes(function: Callable[[T], R], items: Iterable[T], processes: int) -> Iterator[R]:
    """Like `map`, in a `worker_pool`."""
    if processes == 1:
        yield from map(function, items)
        return
    with worker_pool(processes, "spawn") as pool:
        pending = deque(pool.submit(function, item) for item in items)
        while pending:
            yield pending.popleft().result()


@dataclass(frozen=True)
class Mailbox:
    """A file in memory that forked workers inherit. Megabytes pass through it far faster than through their pipes."""

    descriptor: int

    @classmethod
    @contextmanager
    def opened(cls) -> Iterator["Mailbox"]:
        """It needs Linux."""
        with os.fdopen(os.memfd_create("cdsift"), "rb") as file:
            yield cls(file.fileno())

    def put(self, value: object) -> None:
        with os.fdopen(self.descriptor, "wb", closefd=False) as file:
            file.seek(0)
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)

    def take(self) -> Any:
        with os.fdopen(self.descriptor, "rb", closefd=False) as file:
            file.seek(0)
            return pickle.load(file)
