"""What the user sees. Text holds names from data, so it is never read as markup or as codes."""

import logging
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)
from rich.table import Column, Table

from vissl_uota.errors import Stopped, UotaError
from vissl_uota.progress import LoggedProgress

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)
_log = logging.getLogger("vissl_uota")
_log.addHandler(logging.NullHandler())
# What a terminal would obey or cannot encode: control codes but for tab and line feed, overrides of
# the writing direction, and the surrogates that stand for a file name's undecodable bytes.
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """With each such character spelt out, as in a Python string."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def _cell(text: str) -> str:
    return printable(text).replace("\n", r"\n")


def result(text: str) -> None:
    """Such as a CSV. A pipe or a file gets it unchanged, and a terminal without control codes."""
    sys.stdout.write(printable(text.replace("\r\n", "\n")) if sys.stdout.isatty() else text)


def say(text: str, style: str | None = None) -> None:
    _log.info(text := printable(text))
    _out.print(text, style=style)


def note(text: str) -> None:
    """On the error stream, which leaves the output free for a result."""
    _log.info(text := printable(text))
    _err.print(text)


def warn(text: str) -> None:
    _log.warning(text := printable(text))
    _err.print(f"Warning: {text}", style="yellow")


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """For a process's entry point: inside, a `UotaError` ends it with its message and code."""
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
    """Labels in the first column, and figures in the others. Nothing is cut to fit."""
    first, *others = map(_cell, header)
    figures = (Column(title, justify="right") for title in others)
    grid = Table(first, *figures, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for row in rows:
        grid.add_row(*map(_cell, row))
    grid.width = _out.measure(grid, options=_out.options.update(width=10_000)).maximum
    _out.print(grid)


def progress_bar(quiet: bool = False) -> Progress:
    """A bar with a description and the time left. Without a terminal, a line now and then."""
    if not quiet and not (sys.stdout.isatty() or sys.stderr.isatty()):
        return LoggedProgress(note)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("ETA"),
        TimeRemainingColumn(),
        console=_out if sys.stdout.isatty() else _err,
        redirect_stdout=False,
        transient=True,
        refresh_per_second=2,
        speed_estimate_period=300,
        disable=quiet,
    )
