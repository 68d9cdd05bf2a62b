"""Failures that the command line shows as one message, without a traceback."""

import difflib
from collections.abc import Iterable


class UotaError(Exception):
    """A failure whose message names its cause."""

    exit_code = 1


class UsageError(UotaError, ValueError):
    """Input that is refused before any work starts."""

    exit_code = 2


class Stopped(UotaError):
    """The run ended early because it was asked to. It is no failure."""

    exit_code = 75  # EX_TEMPFAIL: run the same command again

    @property
    def summary(self) -> str:
        return self.args[0]

    def __str__(self) -> str:
        return f"{self.summary} The same command resumes."


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that names the near matches of `name`, or nothing when there are none."""
    spellings = {candidate.lower(): candidate for candidate in known}
    near = difflib.get_close_matches(name.lower(), spellings, n=3)
    return f" Did you mean {' or '.join(spellings[match] for match in near)}?" if near else ""


def first_few(names: list[str], count: int = 5) -> str:
    """For a message: the first `count` names, and how many more there are."""
    return ", ".join(names[:count]) + f" and {len(names) - count} more" * (len(names) > count)
