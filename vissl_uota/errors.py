"""Failures that the command line shows as one message, without a traceback."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class UotaError(Exception):
    """A failure whose message names its cause."""

    exit_code = 1


class UsageError(UotaError, ValueError):
    """Input that is refused before any work starts."""

    exit_code = 2


class Stopped(UotaError):
    """The run ended early because it was asked to. This is not a failure."""

    exit_code = 75  # EX_TEMPFAIL: run the same command again

    @property
    def summary(self) -> str:
        """The message, without the advice on resuming."""
        return self.args[0]

    def __str__(self) -> str:
        return f"{self.summary} The same command resumes."


def cause_of(problem: Exception) -> str:
    """Return what a library's exception says, on one line and without a full stop."""
    text = repr(problem) if isinstance(problem, KeyError) else str(problem)
    text = getattr(problem, "strerror", None) or text or type(problem).__name__
    return " ".join(text.split())[:500].rstrip(".")  # some list every tensor of a network


@contextmanager
def as_usage_error(message: str, *kinds: type[Exception]) -> Iterator[None]:
    """Turn exceptions of these `kinds` into a `UsageError` that adds the cause to `message`."""
    try:
        yield
    except UotaError:
        raise
    except kinds as problem:
        raise UsageError(f"{message}: {cause_of(problem)}.") from problem


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the near matches of `name`, or "" if there are none."""
    spellings = {candidate.lower(): candidate for candidate in known}
    near = difflib.get_close_matches(name.lower(), spellings, n=3)
    return f" Did you mean {' or '.join(spellings[match] for match in near)}?" if near else ""


def how_many(count: int, noun: str) -> str:
    """Return "1 image", "1,000 images" or "2 classes"."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


def first_few(names: list[str], count: int = 5) -> str:
    """Join the first `count` names for a message, and say how many more there are."""
    first = ", ".join(names[:count])
    return f"{first} and {len(names) - count:,} more" if len(names) > count else first
