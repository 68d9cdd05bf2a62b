"""Where a run's figures go beside its folder. Each service is set up by its own variables."""

import importlib.util
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.files import atomic_write

_PROJECT = "vissl-uota"


class Point(NamedTuple):
    """The figures of one step. `time` is when they were taken, as `time.time` gives it."""

    figures: Mapping[str, float]
    step: int
    time: float


class Tracker(Protocol):
    """A service that takes a run's figures. Its calls may block, so use a `TrackerThread`."""

    def open(self) -> None: ...

    def log(self, points: Sequence[Point]) -> None: ...

    def close(self, finished: bool) -> None: ...


class TensorBoard:
    """Writes events to `tb_logs`, and hides those that an earlier attempt logged later."""

    def __init__(self, folder: Path, steps_done: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self._writer = lambda: SummaryWriter(folder / "tb_logs", purge_step=steps_done + 1)

    def open(self) -> None:
        self._events = self._writer()

    def log(self, points: Sequence[Point]) -> None:
        for point in points:
            for name, value in point.figures.items():
                self._events.add_scalar(name, value, point.step, point.time)
        if any("epoch/loss" in point.figures for point in points):
            self._events.flush()

    def close(self, finished: bool) -> None:
        self._events.close()


class MLflow:
    """Logs to MLflow. It uses the library's one active run, so it needs a `TrackerProcess`."""

    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        self.folder, self.settings = folder, settings

    def open(self) -> None:
        import mlflow

        self._mlflow = mlflow
        if known := _run_id(self.folder, "mlflow"):
            mlflow.set_experiment(experiment_id=mlflow.get_run(known).info.experiment_id)
        elif not {"MLFLOW_EXPERIMENT_NAME", "MLFLOW_EXPERIMENT_ID"} & os.environ.keys():
            mlflow.set_experiment(_PROJECT)
        run = mlflow.start_run(known) if known else mlflow.start_run(run_name=self.folder.name)
        self._run_id = run.info.run_id
        _keep_run_id(self.folder, "mlflow", self._run_id)
        # A parameter cannot be changed, and a resumed run's may differ.
        mlflow.log_params({k: v for k, v in self.settings.items() if k not in run.data.params})

    def log(self, points: Sequence[Point]) -> None:
        metrics = [
            self._mlflow.entities.Metric(name, value, int(1000 * point.time), point.step)
            for point in points
            for name, value in point.figures.items()
        ]
        self._mlflow.MlflowClient().log_batch(self._run_id, metrics, synchronous=True)

    def close(self, finished: bool) -> None:
        self._mlflow.end_run("FINISHED" if finished else "KILLED")


class WeightsAndBiases:
    """Logs to W&B. It uses the library's one active run, so it needs a `TrackerProcess`."""

    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        self.folder, self.settings = folder, settings

    def open(self) -> None:
        # A program that uses W&B itself hands its service down. The run named there is its own.
        if os.environ.pop("WANDB_SERVICE", None):
            for name in ("WANDB_RUN_ID", "WANDB_SWEEP_ID"):
                os.environ.pop(name, None)
        import wandb

        self._run = wandb.init(
            project=os.environ.get("WANDB_PROJECT", _PROJECT),
            name=os.environ.get("WANDB_NAME", self.folder.name),
            dir=os.environ.get("WANDB_DIR", self.folder),
            id=_run_id(self.folder, "wandb"),
            resume="allow",
            settings=wandb.Settings(console="off", x_stats_pid=os.getppid()),
        )
        _keep_run_id(self.folder, "wandb", self._run.id)
        self._run.config.update(dict(self.settings), allow_val_change=True)
        # Its own step must never fall, and a resumed run repeats those since the checkpoint.
        self._run.define_metric("*", step_metric="iteration")

    def log(self, points: Sequence[Point]) -> None:
        for point in points:
            self._run.log({**point.figures, "iteration": point.step})

    def close(self, finished: bool) -> None:
        self._run.finish(exit_code=0 if finished else 1)


# Each name is also that of a module, and of an extra.
SERVICES: dict[str, Callable[..., Tracker]] = {"mlflow": MLflow, "wandb": WeightsAndBiases}


def check_services(names: Sequence[str]) -> None:
    """Refuse a tracker that is not known, or not installed."""
    for name in names:
        if name not in SERVICES:
            raise UsageError(
                f"config.HOOKS.TRACKERS may name {' and '.join(SERVICES)}, not {name}."
                f"{did_you_mean(name, SERVICES)} TensorBoard is always on."
            )
        if importlib.util.find_spec(name) is None:
            raise UsageError(f"config.HOOKS.TRACKERS names {name}. It needs `pip install {name}`.")


def _run_id(folder: Path, service: str) -> str | None:
    file = folder / f"{service}_run_id.txt"
    return file.read_text().strip() if file.exists() else None


def _keep_run_id(folder: Path, service: str, run_id: str) -> None:
    with atomic_write(folder / f"{service}_run_id.txt") as file:
        file.write(run_id.encode())
