"""A hook that does nothing, so that the others define only the moments they act on."""

from typing import Any

import vissl_uota.compat  # noqa: F401

from classy_vision.hooks import ClassyHook

Task = Any


class Hook(ClassyHook):
    """Beside VISSL's moments there is `on_log_point`, when `task.tally` has fresh figures."""

    def on_start(self, task: Task) -> None: ...

    def on_phase_start(self, task: Task) -> None: ...

    def on_step(self, task: Task) -> None: ...

    def on_phase_end(self, task: Task) -> None: ...

    def on_end(self, task: Task) -> None: ...
