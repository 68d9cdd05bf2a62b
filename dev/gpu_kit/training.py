"""The checks that are whole runs of `vissl-uota train`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import torchvision
import yaml

from gpu_kit.processes import Failed, Skipped, last_json
from gpu_kit.runner import Trial
from gpu_kit.setting import Setting
from vissl_uota.errors import Stopped
from vissl_uota.runs import epochs

_REHEARSAL = (
    "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2",
    "config.DATA.TRAIN.DATA_LIMIT=2",
    "config.DATA.NUM_DATALOADER_WORKERS=1",
    "config.MODEL.AMP_PARAMS.USE_AMP=true",
)
_ONE_RANK = "config.DISTRIBUTED.NUM_PROC_PER_NODE=1"
# Imagenette has 73 steps an epoch. At an estimated 30 ms a step, these take under four minutes.
_IMAGENETTE_EPOCHS = 100
_KEPT = ("epoch", "loss", "uota_active", "weight_ess", "embedding_rank", "knn_top1", "seconds")


def recipe(setting: Setting, name: str, trial: Trial) -> None:
    """Two short epochs of a shipped recipe, with the switch between them."""
    data = _short_data(setting, ranks=max(1, len(setting.machine["gpus"])))
    settings = [f"config=pretrain/{name}", "config.OPTIMIZER.num_epochs=2"]
    if role := {"adapt": "model", "distil": "teacher"}.get(name.partition("_")[0]):
        file = trial.folder / "untrained.pth"  # there may be no network to download one from
        torch.save(torchvision.models.resnet18().state_dict(), file)
        settings += ["model=resnet18"] * (name in ("distil_uota", "distil_dense_uota"))
        settings += [f"{role}={file}", f"config.TEACHER.CACHE_DIR={trial.folder / 'cache'}"]
    trial.figures["peak_memory"] = last_json(_train(setting, trial, data, settings))
    check_history(epochs.read(_run(trial)), length=2, switch=1)
    if trial.figures["precision"] == "float32":
        raise Failed("Mixed precision was off.")


def resume(setting: Setting, name: str, trial: Trial) -> None:
    """SIGTERM after a weighted epoch, and the same command again."""
    data, run = _short_data(setting), _run(trial)
    settings = [f"config=pretrain/{name}", "config.OPTIMIZER.num_epochs=4", _ONE_RANK]
    settings += ["config.UOTA.WARMUP_EPOCHS=1"]
    # cuDNN's search for fast algorithms would set both peaks.
    settings += ["config.REPRODUCIBILITY.CUDDN_DETERMINISTIC=true"]
    stop = {"expect": Stopped.exit_code, "stop_when": lambda: len(epochs.read(run)) >= 2}
    trial.figures["peak_memory_fresh"] = last_json(_train(setting, trial, data, settings, **stop))
    before = epochs.read(run)
    trial.figures["epochs_before_the_stop"] = len(before)
    output = _train(setting, trial, data, settings)
    trial.figures["peak_memory_resumed"] = last_json(output)
    if "resuming from" not in output or epochs.read(run)[: len(before)] != before:
        raise Failed("The second command did not go on from where the first had stopped.")
    check_history(epochs.read(run), length=4, switch=1)


def imagenette(setting: Setting, trial: Trial) -> None:
    """The paper's ResNet-18 recipe, with crops for 96-pixel images, and then `vissl-uota eval`."""
    if setting.labelled is None:
        raise Skipped("It needs labelled images: pack a kit, or pass --labelled DIR.")
    data = setting.sample(40, 20) if setting.rehearsal else setting.labelled
    length = 2 if setting.rehearsal else _IMAGENETTE_EPOCHS
    settings = ["config=pretrain/swav_uota_in100", f"config.OPTIMIZER.num_epochs={length}"]
    settings += [_ONE_RANK, "config.DATA.TRAIN.TRANSFORMS.0.size_crops=[96,48]"]
    settings += ["config.CHECKPOINT.CHECKPOINT_FREQUENCY=25"]
    trial.figures["peak_memory"] = last_json(_train(setting, trial, data, settings))
    history = epochs.read(_run(trial))
    check_history(history, length, switch=length // 2)
    evaluation = ["-m", "vissl_uota", "eval", _run(trial), "--data", data, "--json"]
    trial.figures["evaluation"] = last_json(trial.commands.python(*evaluation))
    first, *_, last = (line["knn_top1"] for line in history if "knn_top1" in line)
    if last <= first and not setting.rehearsal:
        raise Failed(f"kNN accuracy went from {first}% to {last}%.")


def check_history(history: list[dict[str, Any]], length: int, switch: int) -> None:
    if [line["epoch"] for line in history] != list(range(length)):
        raise Failed(f"The run's history does not hold each of its {length} epochs once.")
    for epoch, line in enumerate(history):
        if not math.isfinite(line["loss"]) or not math.isfinite(line["weight_ess"]):
            raise Failed(f"The loss or the weights of epoch {epoch} are not finite.")
        # The histogram shows that the loss made weights, and not only that it was told to.
        if {line["uota_active"], "weight_histogram" in line} != {epoch >= switch}:
            raise Failed(f"Weighting is not {'on' if epoch >= switch else 'off'} in epoch {epoch}.")


def _run(trial: Trial) -> Path:
    return trial.folder / "run"


def _short_data(setting: Setting, ranks: int = 1) -> Path:
    return setting.sample(10, 10) if setting.rehearsal else setting.sample(2048 * ranks, 256)


def _train(
    setting: Setting, trial: Trial, data: Path, settings: Sequence[str], **options: Any
) -> str:
    command = ["-m", "gpu_kit.peaks", "train", f"data={data}", f"output={_run(trial)}", *settings]
    try:
        return trial.commands.python(
            *command, *(_REHEARSAL if setting.rehearsal else ()), **options
        )
    except Failed:
        if (log := _run(trial) / "log.txt").exists():  # a run's warnings go only there
            trial.figures["log"] = log.read_text(errors="replace")[-3000:]
        raise
    finally:
        trial.figures.update(_what_ran(_run(trial)))


def _what_ran(run: Path) -> dict[str, Any]:
    file = run / "train_config.yaml"
    if not file.exists():
        return {}
    cfg = yaml.safe_load(file.read_bytes())
    amp, train = cfg["MODEL"]["AMP_PARAMS"], cfg["DATA"]["TRAIN"]
    return {
        "device": cfg["MACHINE"]["DEVICE"],
        "precision": amp["DTYPE"] if amp["USE_AMP"] else "float32",
        "network": cfg["MODEL"]["TRUNK"]["TIMM"]["NAME"],
        "batch_per_rank": train["BATCHSIZE_PER_REPLICA"],
        "crops": {key: train["TRANSFORMS"][0].get(key) for key in ("num_crops", "size_crops")},
        "epochs": [{key: line[key] for key in _KEPT if key in line} for line in epochs.read(run)],
    }
