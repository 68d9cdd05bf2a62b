"""`swav_uota_8crop` from files to updated weights, beside stock VISSL's own task and step.

Each contender is one real run, in a process of its own. Stock VISSL's LARC needs apex, so it runs
plain SGD, which favours it. On a GPU it has PyTorch's mixed precision.
"""

import itertools
import multiprocessing
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.common import median_seconds, photographs
from vissl_uota.data.listing import find_images
from vissl_uota.hooks.base import Hook, Task
from vissl_uota.memory import keep_freed_memory
from vissl_uota.training.engine import uota_hook_generator
from vissl_uota.training.plan import plan_run
from vissl_uota.training.recipes import compose_recipe

from vissl.hooks import default_hook_generator
from vissl.utils.distributed_launcher import launch_distributed

UNIT = "images per second"
GPU = torch.cuda.is_available()
# The timed steps must far outnumber the batches that the workers prepare in advance.
BATCH, UNTIMED, TIMED = (64, 40, 160) if GPU else (32, 1, 2)


class _Measured(Exception):
    pass


class _Stopwatch(Hook):
    def on_step(self, task: Task) -> None:
        if task.iteration in (UNTIMED, UNTIMED + TIMED) and GPU:
            torch.cuda.synchronize()
        if task.iteration == UNTIMED:
            self.start = time.perf_counter()
        elif task.iteration == UNTIMED + TIMED:
            step = (time.perf_counter() - self.start) / TIMED
            weighting = _weighting_seconds(task) if hasattr(task.loss, "weigh") else 0.0
            getattr(task, "close", lambda: None)()
            raise _Measured(step, weighting)


def _weighting_seconds(task: Task) -> float:
    """All that UOTA adds to a step, timed alone: it is far below the spread between whole steps."""
    z = task.last_batch.model_output[0].detach().unflatten(0, (-1, BATCH))
    losses = torch.ones(z.shape[:2], device=z.device, requires_grad=True)

    def added() -> None:
        weights = task.loss.weigh(z)
        (weights * losses).mean().backward()
        task.tally.add(losses.mean(), weights)

    return median_seconds({"added": added}, rounds=100)["added"]


def _run(contender: str, file_list: Path) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        settings = [f"data={file_list}", f"output={folder}", "config=pretrain/swav_uota_8crop"]
        settings += [
            f"config.DATA.TRAIN.BATCHSIZE_PER_REPLICA={BATCH}",
            "config.UOTA.WARMUP_EPOCHS=0",
        ]
        settings += [
            "config.DISTRIBUTED.NUM_PROC_PER_NODE=1",
            f"config.DATA.VIEW_PIPELINE={contender}",
        ]
        plan = plan_run(compose_recipe(settings))
        plan.listings["TRAIN"].keep_with_run()
        if contender == "vissl":
            _make_stock(plan.cfg)
        if not GPU:
            keep_freed_memory()

        def hooks(cfg: Any) -> list[Any]:
            if contender == "vissl":
                return [*default_hook_generator(cfg), _Stopwatch()]
            quiet = [hook for hook in uota_hook_generator(cfg) if hook.name() != "ProgressHook"]
            return [*quiet, _Stopwatch()]

        try:
            launch_distributed(plan.cfg, 0, "train", hooks)
        except _Measured as result:
            return result.args
    raise RuntimeError("The run ended before its steps were timed.")


def _make_stock(cfg: Any) -> None:
    cfg.TRAINER.update(TASK_NAME="self_supervision_task", TRAIN_STEP_NAME="standard_train_step")
    cfg.MODEL.BASE_MODEL_NAME, cfg.MODEL.TRUNK.NAME = "multi_input_output_model", "resnet"
    cfg.DATA.TRAIN.DATA_SOURCES = ["disk_filelist"]
    cfg.LOSS.name, cfg.LOSS.swav_loss.num_crops = "swav_loss", 8
    cfg.OPTIMIZER.use_larc = False
    cfg.OPTIMIZER.param_schedulers.lr.start_value = 0.01


def measure(data: Path | None) -> dict[str, float]:
    results = {}
    with photographs(data) as folder, tempfile.TemporaryDirectory() as scratch:
        images = find_images(folder)
        paths = itertools.cycle(str(images.path(n).absolute()) for n in range(len(images)))
        file_list = Path(scratch, "images.npy")
        np.save(file_list, list(itertools.islice(paths, 2 * BATCH * (UNTIMED + TIMED))))
        for contender in ("vissl", "opencv", "device"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                step, weighting = process.submit(_run, contender, file_list).result()
            results[contender] = BATCH / step
    return {**results, "uota_percent_of_step": 100 * weighting / step}
