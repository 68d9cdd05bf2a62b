"""A hook that does nothing, so that the others define only the moments they act on."""

from vissl_uota.vissl_ext.task import UotaTask

from classy_vision.hooks import ClassyHook


class Hook(ClassyHook):
    """Beside VISSL's moments there is `on_log_point`, when `task.figures` are fresh."""

    def on_start(self, task: UotaTask) -> None: ...

    def on_phase_start(self, task: UotaTask) -> None: ...

    def on_step(self, task: UotaTask) -> None: ...

    def on_phase_end(self, task: UotaTask) -> None: ...

    def on_end(self, task: UotaTask) -> None: ...
