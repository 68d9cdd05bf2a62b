"""The assistant's slow work, done beside the server so that labelling never waits for it."""

import shlex
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UotaError, UsageError, cause_of
from vissl_uota.labelling.assistant import Advice, Assistant
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.watched_list import WatchedList

_PAUSE_SECONDS = 0.5  # between two looks at the list


@dataclass(frozen=True)
class Status:
    """What the adviser has found so far, and what it is doing.

    Attributes:
        next_command: The `classify` command to run next.
        version: It rises with every change of the status.
        activity: "opening" the model, "advising", "picking", or "" for none.
        preprocessing: How the model reads images, or None without a model.
        advice: The latest advice, which may be older than the list.
        problem: Why there is no advice.
        last_round: How many rounds were asked for, and what came of the last.
    """

    next_command: str
    version: int = 0
    activity: str = "opening"
    preprocessing: Preprocessing | None = None
    advice: Advice | None = None
    problem: str = ""
    last_round: tuple[int, str] = (0, "")


class Adviser:
    """Keeps the advice up to date with the list. Only the thread in `run` uses the assistant.

    Args:
        watched: The list.
        open_assistant: Returns the list's assistant, or None if it has none.

    Attributes:
        status: Any thread may read it.
    """

    def __init__(
        self,
        watched: WatchedList,
        open_assistant: Callable[[LabelList], Assistant | None] = Assistant.of_list,
    ) -> None:
        self._watched, self._open_assistant = watched, open_assistant
        self._assistant: Assistant | None = None
        self._advised = ""  # the version of the list that was last worked on
        self._round: tuple[int, int] | None = None
        self._turn, self._asked = threading.RLock(), threading.Event()
        data = shlex.quote(str(watched.labels.file))
        self.status = Status(f"vissl-uota classify MODEL --data {data} -o classifier.safetensors")

    def ask_for_round(self, count: int, test: int) -> None:
        """Have `count` chosen images and `test` random ones added to the list, soon."""
        with self._turn:
            if self._assistant is None:
                raise UsageError("No images can be picked without a model.")
            if self._round:
                raise UsageError("The next images are being picked already.")
            self._round = count, test
            self._publish()
        self._asked.set()

    def run(self) -> NoReturn:
        """Work until the thread is interrupted."""
        while True:
            self.step()
            self._asked.wait(_PAUSE_SECONDS)
            self._asked.clear()

    def step(self) -> None:
        """Pick a round if one was asked for, and renew the advice if the list has changed."""
        outcome = (
            self._pick(self._assistant, *self._round) if self._assistant and self._round else ""
        )
        try:
            self._advise()
        except Exception as problem:  # whatever fails here, labelling goes on
            self._publish(activity="", advice=None, problem=_message(problem))
        if outcome:  # only now, so that the page gets the new images with their order
            with self._turn:
                self._round = None
                self._publish(activity="", last_round=(self.status.last_round[0] + 1, outcome))

    def _pick(self, assistant: Assistant, count: int, test: int) -> str:
        try:
            added = assistant.pick(count, test)
        except Exception as problem:
            return f"No images were added. {_message(problem)}"
        return f"Added {added:,} image(s)." if added else "There are no more images to add."

    def _advise(self) -> None:
        try:
            version = self._watched.version()
        except UsageError:  # a spreadsheet may be replacing the file; the page says if it is gone
            return
        if version == self._advised:
            return
        self._advised = version
        assistant = self._assistant = self._assistant or self._open_assistant(self._watched.labels)
        if assistant is None:
            self._publish(activity="", problem="This list does not name a model.")
            return
        self._publish(
            activity="advising",
            preprocessing=assistant.preprocessing,
            next_command=assistant.next_command,
        )
        self._publish(activity="", advice=assistant.advise(), problem="")

    def _publish(self, **changes: Any) -> None:
        with self._turn:
            if self._round:
                changes["activity"] = "picking"
            self.status = replace(self.status, version=self.status.version + 1, **changes)


def _message(problem: Exception) -> str:
    return str(problem) if isinstance(problem, UotaError) else f"{cause_of(problem)}."
