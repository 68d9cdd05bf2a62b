"""The cost of `swav_uota_8crop`'s views on one core, from the file to the collated batch."""

import importlib.util
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import torch
from PIL import Image
from torch.utils.data import default_collate

from benchmarks.common import median_seconds, photographs
from vissl_uota.data.dataset import build_dataset
from vissl_uota.data.listing import find_images
from vissl_uota.training.engine import keep_freed_memory
from vissl_uota.training.plan import plan_run
from vissl_uota.training.recipes import compose_recipe

from vissl.data.collators.multicrop_collator import multicrop_collator
from vissl.data.ssl_transforms import get_transform

UNIT = "images per CPU-second"
BATCH, MOST_IMAGES = 20, 200


def measure(data: Path | None) -> dict[str, float]:
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    keep_freed_memory()
    with photographs(data) as folder, tempfile.TemporaryDirectory() as run:
        images = find_images(folder)
        paths = [images.path(index) for index in range(min(len(images), MOST_IMAGES))]
        workers = _workers(folder, run, paths)
        batches = [
            range(len(paths))[start : start + BATCH] for start in range(0, len(paths), BATCH)
        ]

        def all_batches(work: Callable[[range], Any]) -> None:
            for batch in batches:
                work(batch)

        passes = {name: lambda work=work: all_batches(work) for name, work in workers.items()}
        seconds = median_seconds(passes, rounds=3, clock=time.process_time)
    return {name: len(paths) / value for name, value in seconds.items()}


def _workers(folder: Path, run: str, paths: list[Path]) -> dict[str, Callable[[range], Any]]:
    settings = [f"data={folder}", f"output={run}", "config.DATA.TRAIN.BATCHSIZE_PER_REPLICA=2"]
    settings += ["config=pretrain/swav_uota_8crop", "config.UOTA.ENABLED=false"]
    cfg = plan_run(compose_recipe(settings)).cfg
    cfg.DATA.TRAIN.update(IMAGE_LIST=None, DATA_PATHS=[str(folder)])
    opencv = build_dataset(cfg, "TRAIN")
    cfg.DATA.VIEW_PIPELINE = "device"
    device = build_dataset(cfg, "TRAIN")
    stock = get_transform(cfg.DATA.TRAIN.TRANSFORMS)

    def decode(index: int) -> Image.Image:
        return Image.open(paths[index]).convert("RGB")

    def vissl(batch: range) -> Any:
        items = (
            {"data": [decode(i)], "label": [i], "data_valid": [1], "data_idx": [i]} for i in batch
        )
        return multicrop_collator([stock(item) for item in items])

    workers = {
        "vissl": vissl,
        # Normalising is counted here, as it is for the others, though a run does it on the GPU.
        "opencv": lambda batch: opencv.finish(opencv.batch(0, batch)),
        "device": lambda batch: device.batch(0, batch),
        "decode": lambda batch: [decode(index) for index in batch],
    }
    if importlib.util.find_spec("lightly"):
        from lightly.transforms import SwaVTransform

        swav = SwaVTransform()
        workers["lightly"] = lambda batch: default_collate([swav(decode(index)) for index in batch])
    return workers
