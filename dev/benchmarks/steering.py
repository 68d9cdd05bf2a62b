"""What steering adds to a step. It changes only how crops are drawn, and so what is resized.

Steered and unsteered batches are made in turns, and each is followed by a pass of the recipe's
network, forwards and backwards, on the same core. The loss and the optimiser are left out, which
overstates the share.
"""

import time
from itertools import product
from pathlib import Path

import numpy as np
import timm
import torch

import vissl_uota.models.convnet  # noqa: F401
from benchmarks.common import photographs
from vissl_uota.arbitration.subjects import SIDE, USUAL_SHARE, map_of_boxes
from vissl_uota.config.compose import compose_recipe
from vissl_uota.data.finding import find_images
from vissl_uota.data.views import batch
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.data.views.transforms import normalization_of
from vissl_uota.memory import keep_freed_memory

UNIT = "time of a step, relative to an unsteered one"
# The batch and the number of steps of each recipe.
LENGTHS = {"swav_uota_small": (128, 24), "swav_uota_in100": (4, 8)}


def measure(data: Path | None) -> dict[str, float]:
    torch.set_num_threads(1)
    keep_freed_memory()
    rng, results = np.random.default_rng(0), {}
    with photographs(data) as folder:
        images = find_images(folder)
        corners = rng.uniform(0, 0.5, (len(images), 1, 2))
        maps = [map_of_boxes(np.hstack([each, each + 0.5]), SIDE) for each in corners]
        for (name, (size, steps)), pipeline in product(LENGTHS.items(), ("opencv", "device")):
            recipe = compose_recipe([f"config=pretrain/{name}"])
            transforms = recipe.settings.data.train.transforms
            sampler, normalization = ViewSampler.of(transforms), normalization_of(transforms)
            network = timm.create_model(recipe["MODEL.TRUNK.TIMM.NAME"], num_classes=0)
            network.to(memory_format=torch.channels_last)
            seconds = {0: [], USUAL_SHARE: []}
            for step in range(1 + steps):
                rows = rng.integers(len(images), size=size).tolist()
                for share in sorted(seconds, reverse=bool(step % 2)):
                    started = time.perf_counter()
                    made = [
                        batch.make_views(
                            *(images, row, sampler, batch.image_rng(0, step, row)),
                            defer=pipeline == "device",
                            steering=Steering(maps[row], share) if share else None,
                        )
                        for row in rows
                    ]
                    views = batch.unpack(batch.pack(made), normalization)
                    for group in (views[:2], views[2:]):
                        network(torch.cat(group)).sum().backward()
                    seconds[share].append(time.perf_counter() - started)
            ratios = np.divide(seconds[USUAL_SHARE], seconds[0])[1:]
            results[f"{name} {pipeline}"] = float(np.median(ratios))
    return results
