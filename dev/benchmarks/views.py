"""The cost of `swav_uota_8crop`'s views, from the file to the batch in the training process.

Each contender runs in a DataLoader worker of its own, whose CPU time is counted, so handing the
batch over is included. Both fast pipelines leave normalising to the training device;
`opencv_and_normalise` adds what that costs where the device is the CPU. `device_cached` is an epoch
after the first.
"""

import importlib.util
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset, default_collate

from benchmarks.common import photographs
from vissl_uota.config.compose import compose_recipe
from vissl_uota.data.finding import find_images
from vissl_uota.data.loader import start_worker
from vissl_uota.memory import keep_freed_memory
from vissl_uota.planning.plan import plan_run
from vissl_uota.vissl_ext.datasets import build_dataset

from vissl.data.collators.multicrop_collator import multicrop_collator
from vissl.data.ssl_transforms import get_transform

UNIT = "images per CPU-second"
BATCH, MOST_IMAGES, ROUNDS = 50, 200, 5


class _Timed(Dataset):
    """Each batch comes with the worker's CPU time so far. An empty one closes the count."""

    def __init__(self, work: Callable[[range], Any], images: int) -> None:
        self.work = work
        self.batches = [range(images)[start : start + BATCH] for start in range(0, images, BATCH)]

    def __len__(self) -> int:
        return len(self.batches) + 1

    def __getitem__(self, index: int) -> tuple[float, Any]:
        if index == len(self.batches):
            return time.process_time(), None
        return time.process_time(), self.work(self.batches[index])


def measure(data: Path | None) -> dict[str, float]:
    torch.set_num_threads(1)
    with photographs(data) as folder, tempfile.TemporaryDirectory() as run:
        images = find_images(folder)
        paths = [images.path(index) for index in range(min(len(images), MOST_IMAGES))]
        workers, finish = _workers(folder, run, paths)
        loaders = {
            name: DataLoader(
                _Timed(work, len(paths)),
                batch_size=None,
                collate_fn=tuple,
                num_workers=1,
                prefetch_factor=1,
                persistent_workers=True,
                multiprocessing_context="fork",
                worker_init_fn=start_worker if name.startswith(("opencv", "device")) else None,
            )
            for name, work in workers.items()
        }
        seconds = defaultdict(list)
        for _ in range(ROUNDS + 1):
            for name, loader in loaders.items():
                there, here = _seconds(loader, finish.get(name))
                seconds[name].append(there)
                if name in finish:
                    seconds[f"{name}_and_normalise"].append(there + here)
            keep_freed_memory()  # as a training process does; the workers have forked by now
    return {name: len(paths) / statistics.median(times[1:]) for name, times in seconds.items()}


def _seconds(loader: DataLoader, finish: Callable[[Any], Any] | None) -> tuple[float, float]:
    """One pass's CPU time in the worker, and that of `finish` here."""
    clocks, here = [], 0.0
    for clock, batch in loader:
        clocks.append(clock)
        if finish and batch:
            start = time.thread_time()
            finish(batch)
            here += time.thread_time() - start
    return clocks[-1] - clocks[0], here


def _workers(folder: Path, run: str, paths: list[Path]) -> tuple[dict[str, Any], dict[str, Any]]:
    settings = [f"data={folder}", f"output={run}", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2"]
    settings += ["config=pretrain/swav_uota_8crop", "config.UOTA.ENABLED=false"]
    recipe = plan_run(compose_recipe(settings)).recipe.with_facts(images={})  # no list is saved
    opencv, device, cached = (
        build_dataset(recipe.changed({"DATA.VIEW_PIPELINE": pipeline}), "TRAIN")
        for pipeline in ("opencv", "device", "device")
    )
    cached.start_cache(limit=2 * 10**9)
    stock = get_transform(recipe["DATA.TRAIN.TRANSFORMS"])

    def decode(index: int) -> Image.Image:
        return Image.open(paths[index]).convert("RGB")

    def vissl(batch: range) -> Any:
        items = (
            {"data": [decode(i)], "label": [i], "data_valid": [1], "data_idx": [i]} for i in batch
        )
        return multicrop_collator([stock(item) for item in items])

    workers = {
        "vissl": vissl,
        "opencv": lambda batch: opencv.batch(0, batch),
        "device": lambda batch: device.batch(0, batch),
        "device_cached": lambda batch: cached.batch(0, batch),
        "decode": lambda batch: [decode(index).size for index in batch],
    }
    if importlib.util.find_spec("lightly"):
        from lightly.transforms import SwaVTransform

        swav = SwaVTransform()
        workers["lightly"] = lambda batch: default_collate([swav(decode(index)) for index in batch])
    return workers, {"opencv": opencv.finish}
