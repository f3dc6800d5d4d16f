"""Progress bars. They stay off unless the command line turns them on, which it does on a terminal only."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, BinaryIO, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_display: "ContextVar[Progress | None]" = ContextVar("display", default=None)


@contextmanager
def shown() -> Iterator[None]:
    """Show the bars of everything that runs inside the block, on standard error."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as display:
        token = _display.set(display)
        try:
            yield
        finally:
            _display.reset(token)


def hide() -> None:
    """Show no bars from here on. A forked worker inherits those of its parent, and must leave them alone."""
    _display.set(None)


def track(items: Iterable[T], description: str, total: int) -> Iterator[T]:
    """The same items, with a bar that counts them up to `total`."""
    display = _display.get()
    if display is None:
        yield from items
        return
    task = display.add_task(description, total=total)
    for item in items:
        yield item
        display.advance(task)
    display.remove_task(task)


@contextmanager
def reading(file: BinaryIO, description: str) -> Iterator[BinaryIO]:
    """The same file, with a bar that follows the position in it."""
    display = _display.get()
    status = os.fstat(file.fileno())
    if display is None or not stat.S_ISREG(status.st_mode):
        yield file
        return
    task = display.add_task(description, total=status.st_size)
    try:
        yield display.wrap_file(file, task_id=task)
    finally:
        display.remove_task(task)
