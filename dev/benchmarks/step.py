"""`swav_uota_8crop` from files to updated weights, beside stock VISSL and lightly.

Each contender is one real run, in a process of its own, with the same batch, crops and workers.
Stock VISSL's LARC needs apex, so it runs plain SGD, which favours it; so does lightly. Both have
mixed precision on a GPU, and float32 on the CPU.
"""

import importlib.util
import itertools
import multiprocessing
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import torch

from benchmarks import step_vissl
from benchmarks.common import photographs
from benchmarks.stopwatch import Length
from vissl_uota.config.compose import compose_recipe
from vissl_uota.data.finding import find_images
from vissl_uota.errors import UsageError
from vissl_uota.memory import keep_freed_memory
from vissl_uota.planning.plan import plan_run

UNIT = "images per second"
GPU = torch.cuda.is_available()
CONTENDERS = ("vissl", "lightly", "opencv", "device", "opencv_compiled", "device_compiled")
_FULL, _TINY = Length(64, 40, 160) if GPU else Length(32, 1, 2), Length(2, 1, 1)


def _settings(contender: str, length: Length) -> list[str]:
    pipeline, _, compiled = contender.partition("_")
    settings = [
        "config=pretrain/swav_uota_8crop",
        f"config.DATA.TRAIN.BATCHSIZE_PER_REPLICA={length.batch}",
        "config.UOTA.WARMUP_EPOCHS=0",
        "config.DISTRIBUTED.NUM_PROC_PER_NODE=1",
        f"config.DATA.VIEW_PIPELINE={'vissl' if pipeline == 'lightly' else pipeline}",
        f"config.MODEL.COMPILE={bool(compiled)}",
    ]
    if length == _TINY:
        settings += ["config.DATA.NUM_DATALOADER_WORKERS=1"]
        settings += ["config.MODEL.TRUNK.TIMM.NAME=uota_convnet"] if compiled else []
    return settings


def _run(contender: str, file_list: Path, length: Length) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        places = [f"data={file_list}", f"output={folder}"]
        plan = plan_run(compose_recipe([*places, *_settings(contender, length)]))
        plan.listings["TRAIN"].keep_with_run()
        if not GPU:
            keep_freed_memory()
        if contender != "lightly":
            return step_vissl.time_step(plan.recipe, length, stock=contender == "vissl")
        from benchmarks import step_lightly

        mixed = getattr(torch, plan.recipe.settings.model.amp_params.dtype) if GPU else None
        workers = plan.recipe.settings.data.num_dataloader_workers
        return step_lightly.time_step(
            list(find_images(file_list).names()), length, workers, mixed
        ), 0.0


def _chosen(only: Sequence[str] | None) -> list[str]:
    """Unless they are named: lightly where it is installed, and compiling only on a GPU."""
    usable = [n for n in CONTENDERS if n != "lightly" or importlib.util.find_spec("lightly")]
    for name in only or ():
        if name not in usable:
            cure = "Install it." if name in CONTENDERS else f"Choose from {', '.join(CONTENDERS)}."
            raise UsageError(f"There is no contender {name} here. {cure}")
    return [n for n in usable if (n in only if only else GPU or not n.endswith("_compiled"))]


def measure(
    data: Path | None, only: Sequence[str] | None = None, tiny: bool = False
) -> dict[str, float]:
    """`tiny` only shows that the contenders run. It compiles a small network."""
    contenders, length = _chosen(only), _TINY if tiny else _FULL
    speeds, share = {}, {}
    with photographs(data, 8 if tiny else 128) as folder, tempfile.TemporaryDirectory() as scratch:
        images = find_images(folder)
        paths = itertools.cycle(str(images.path(n).absolute()) for n in range(len(images)))
        file_list, count = Path(scratch, "images.npy"), length.untimed + length.timed
        np.save(file_list, list(itertools.islice(paths, 2 * length.batch * count)))
        for contender in contenders:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                step, weighting = process.submit(_run, contender, file_list, length).result()
            speeds[contender] = length.batch / step
            if weighting and (contender == "device" or not share):
                share = {"uota_percent_of_step": 100 * weighting / step}
    return speeds | share
