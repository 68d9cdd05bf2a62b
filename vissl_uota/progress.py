"""Progress for a log file, where a bar cannot be redrawn."""

import threading
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from rich.progress import Progress, TaskID

_FIRST_SECONDS, _MOST_SECONDS = 5, 60


class LoggedProgress(Progress):
    """Used like a bar, it passes a line to `write` now and then. A short pass writes none.

    The time between two lines doubles, up to a minute.
    """

    def __init__(self, write: Callable[[str], None], **options: Any) -> None:
        super().__init__(disable=True, speed_estimate_period=300, **options)
        self._write, self._pause, self._turn = write, _FIRST_SECONDS, threading.Lock()
        self.start()

    def start(self) -> None:
        self._silent_since = self.get_time()

    def advance(self, task_id: TaskID, advance: float = 1) -> None:
        self.update(task_id, advance=advance)

    def update(self, task_id: TaskID, **changes: Any) -> None:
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
        self._write(line)
