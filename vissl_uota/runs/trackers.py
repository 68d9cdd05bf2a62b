"""Where a run's figures go beside its folder. Each service is set up by its own variables."""

import importlib.util
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from vissl_uota.errors import UsageError, did_you_mean
from vissl_uota.files import atomic_write

_PROJECT = "vissl-uota"


class Tracker(Protocol):
    def log(self, figures: Mapping[str, float], step: int) -> None: ...

    def close(self, finished: bool) -> None: ...


class TensorBoard:
    def __init__(self, folder: Path, steps_done: int) -> None:
        from torch.utils.tensorboard import SummaryWriter

        self._events = SummaryWriter(folder / "tb_logs", purge_step=steps_done + 1)

    def log(self, figures: Mapping[str, float], step: int) -> None:
        for name, value in figures.items():
            self._events.add_scalar(name, value, step)
        if "epoch/loss" in figures:
            self._events.flush()

    def close(self, finished: bool) -> None:
        self._events.close()


class MLflow:
    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        import mlflow

        self._mlflow = mlflow
        if not {"MLFLOW_EXPERIMENT_NAME", "MLFLOW_EXPERIMENT_ID"} & os.environ.keys():
            mlflow.set_experiment(_PROJECT)
        known = _run_id(folder, "mlflow")
        run = mlflow.start_run(known) if known else mlflow.start_run(run_name=folder.name)
        _keep_run_id(folder, "mlflow", run.info.run_id)
        # A parameter cannot be changed, and a resumed run's may differ.
        mlflow.log_params({k: v for k, v in settings.items() if k not in run.data.params})

    def log(self, figures: Mapping[str, float], step: int) -> None:
        self._mlflow.log_metrics(dict(figures), step)

    def close(self, finished: bool) -> None:
        self._mlflow.end_run("FINISHED" if finished else "KILLED")


class WeightsAndBiases:
    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        import wandb

        self._run = wandb.init(
            project=os.environ.get("WANDB_PROJECT", _PROJECT),
            name=os.environ.get("WANDB_NAME", folder.name),
            dir=os.environ.get("WANDB_DIR", folder),
            id=_run_id(folder, "wandb"),
            resume="allow",
            settings=wandb.Settings(console="off"),  # it would take over the progress bar
        )
        _keep_run_id(folder, "wandb", self._run.id)
        self._run.config.update(dict(settings), allow_val_change=True)
        # Its own step must never fall, and a resumed run repeats those since the checkpoint.
        self._run.define_metric("*", step_metric="iteration")

    def log(self, figures: Mapping[str, float], step: int) -> None:
        self._run.log({**figures, "iteration": step})

    def close(self, finished: bool) -> None:
        self._run.finish(exit_code=0 if finished else 1)


# Each name is also that of a module, and of an extra.
SERVICES: dict[str, Callable[..., Tracker]] = {"mlflow": MLflow, "wandb": WeightsAndBiases}


def check_services(names: Sequence[str]) -> None:
    for name in names:
        if name not in SERVICES:
            raise UsageError(
                f"config.HOOKS.TRACKERS may name {' and '.join(SERVICES)}, not {name}."
                f"{did_you_mean(name, SERVICES)} TensorBoard is always on."
            )
        if importlib.util.find_spec(name) is None:
            raise UsageError(
                f"config.HOOKS.TRACKERS names {name}, which needs `pip install {name}`."
            )


def _run_id(folder: Path, service: str) -> str | None:
    file = folder / f"{service}_run_id.txt"
    return file.read_text().strip() if file.exists() else None


def _keep_run_id(folder: Path, service: str, run_id: str) -> None:
    with atomic_write(folder / f"{service}_run_id.txt") as file:
        file.write(run_id.encode())
