"""The file from which a long fit goes on after Ctrl-C, a signal or a crash."""

import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import nn

from vissl_uota import console
from vissl_uota.errors import Stopped, UsageError, as_usage_error
from vissl_uota.files import atomic_write
from vissl_uota.stopping import StopRequest

_SECONDS_BETWEEN_SAVES = 60
_KEYS = {"fit", "step", "model", "optimizer"}


class ProgressFile:
    """Saves a fit's weights and optimiser once a minute, and when it is asked to stop.

    Args:
        fit: A hash of all that the fit depends on. The state of any other fit is not used.
    """

    def __init__(self, file: Path, fit: str) -> None:
        self.file, self._fit, self._stop = file, fit, StopRequest()
        self._parts: dict[str, Any] = {}
        self._saved = time.monotonic()

    @contextmanager
    def keeping(self, model: nn.Module, optimizer: torch.optim.Optimizer) -> Iterator[int]:
        """Restore both if they were saved, and give the number of steps that they have made."""
        self._parts, first = {"model": model, "optimizer": optimizer}, 0
        if (state := read_progress(self.file)) and state["fit"] == self._fit:
            for name, part in self._parts.items():
                part.load_state_dict(state[name])
            console.say(f"Going on from step {(first := state['step']):,}, as saved in {self.file}")
        elif state:
            console.note(f"{self.file} is from other images or settings, so the fit starts anew.")
        del state
        with self._stop.listening():
            yield first

    def reached(self, step: int) -> None:
        """Save if that is due, and raise `Stopped` if a signal has come."""
        if (
            stopping := self._stop.received
        ) or time.monotonic() - self._saved > _SECONDS_BETWEEN_SAVES:
            state = {name: part.state_dict() for name, part in self._parts.items()}
            with (
                as_usage_error(f"Cannot write {self.file}", OSError),
                atomic_write(self.file) as out,
            ):
                torch.save(state | {"fit": self._fit, "step": step}, out)
            self._saved = time.monotonic()
        if stopping:
            raise Stopped(f"Stopped after step {step:,}.")


def read_progress(file: Path) -> dict[str, Any] | None:
    """Return what a fit has saved in `file`, if that exists. Any other file there is refused."""
    if not file.exists():
        return None
    refusal = f"{file} is in the way, and holds no fit's progress. Move it, or name another output."
    try:
        state = torch.load(file, "cpu", weights_only=True, mmap=True)
    except (OSError, RuntimeError, pickle.UnpicklingError):
        raise UsageError(refusal) from None
    if not (isinstance(state, dict) and state.keys() == _KEYS):
        raise UsageError(refusal)
    return state
