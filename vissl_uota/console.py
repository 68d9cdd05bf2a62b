"""All output to the user. Text may hold names from data, so it is never read as markup."""

import logging
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from rich import box, progress
from rich.console import Console
from rich.table import Column, Table

from vissl_uota.errors import Stopped, UotaError

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
_log = logging.getLogger("vissl_uota")
_log.addHandler(logging.NullHandler())
_printed: ContextVar[set[str] | None] = ContextVar("printed", default=None)
_FIRST_SECONDS, _MOST_SECONDS = 5, 60  # between two lines of progress
# What a terminal would obey or cannot encode: control codes but for tab and line feed, overrides of
# the writing direction, and the surrogates that stand for a file name's undecodable bytes.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Return `text` with control codes and unencodable characters escaped."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def _cell(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def result(text: str) -> None:
    """Write a result such as a CSV: unchanged to a pipe or file, and escaped to a terminal."""
    sys.stdout.write(printable(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text)


def say(text: str, style: str | None = None) -> None:
    """Print to the standard output and to the log, in one of rich's styles."""
    _log.info(text := printable(text))
    _out.print(text, style=style)


def note(text: str) -> None:
    """Print to the error stream and to the log, which leaves the output free for a result."""
    if _is_new(text := printable(text)):
        _log.info(text)
        _err.print(text)


def warn(text: str) -> None:
    """Print a warning to the error stream and to the log."""
    if _is_new(text := printable(text)):
        _log.warning(text)
        _err.print(f"Warning: {text}", style="yellow")


@contextmanager
def without_repeats() -> Iterator[None]:
    """Print each note and warning once, in work that reads the same input several times."""
    token = _printed.set(set())
    try:
        yield
    finally:
        _printed.reset(token)


def _is_new(text: str) -> bool:
    if (printed := _printed.get()) is None:
        return True
    new = text not in printed
    printed.add(text)
    return new


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """Turn a `UotaError` into its message and exit code. Use it at a process's entry point."""
    try:
        yield
    except UotaError as problem:
        asked, text = isinstance(problem, Stopped), printable(str(problem))
        _log.log(logging.INFO if asked else logging.ERROR, text)
        _err.print(text if asked else f"Error: {text}", style="bold" if asked else "red")
        sys.exit(problem.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print a table with labels in its first column and figures in the others, uncut."""
    first, *others = map(_cell, header)
    figures = (Column(title, justify="right") for title in others)
    grid = Table(first, *figures, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        grid.add_row(*map(_cell, row))
    grid.width = _out.measure(grid, options=_out.options.update(width=10_000)).maximum
    _out.print(grid)


def progress_bar(quiet: bool = False) -> progress.Progress:
    """Return a progress bar, which without a terminal prints a line now and then."""
    if not quiet and not (sys.stdout.isatty() or sys.stderr.isatty()):
        return _LoggedProgress()
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("ETA"),
        progress.TimeRemainingColumn(),
        console=_out if sys.stdout.isatty() else _err,
        redirect_stdout=False,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=300,
        disable=quiet,
    )


class _LoggedProgress(progress.Progress):
    """Progress for a log file, where a bar cannot be redrawn: a line now and then.

    The time between two lines doubles, up to a minute. A short task writes none.
    """

    def __init__(self) -> None:
        super().__init__(disable=True, speed_estimate_period=300)
        self._pause, self._turn = _FIRST_SECONDS, threading.Lock()
        self.start()

    def start(self) -> None:
        """Start the wait for the first line."""
        self._silent_since = self.get_time()

    def advance(self, task_id: progress.TaskID, advance: float = 1) -> None:
        """Add to a task's completed steps."""
        self.update(task_id, advance=advance)

    def update(self, task_id: progress.TaskID, **changes: Any) -> None:
        """Update a task, and write a line if one is due."""
        super().update(task_id, **changes)
        with self._turn:
            if self.get_time() - self._silent_since < self._pause:
                return
            self._silent_since, self._pause = self.get_time(), min(2 * self._pause, _MOST_SECONDS)
        (task,) = (each for each in self.tasks if each.id == task_id)
        line = f"{task.description}  {task.completed:,.0f}"
        if task.total is not None:
            line += f"/{task.total:,.0f}"
        if task.time_remaining:
            line += f"  ETA {timedelta(seconds=task.time_remaining)}"
        note(line)
