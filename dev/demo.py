"""Pretrains on generated scenes, and compares the result with the untrained network."""

import shutil
import sys
from pathlib import Path

import torch

from vissl_uota import console
from vissl_uota.cli import main
from vissl_uota.data.scenes import write_scenes
from vissl_uota.evaluation.accuracy import LabelledData, evaluate
from vissl_uota.models.loading import open_model
from vissl_uota.models.timm_models import create_timm_model

SPLITS = {"train": (3072, 0), "val": (900, 1)}  # scenes, seed
SETTINGS = [
    "config=pretrain/swav_uota_small",
    "config.OPTIMIZER.num_epochs=40",
    "config.DISTRIBUTED.NUM_PROC_PER_NODE=1",
]


def demo(folder: Path) -> None:
    data, run = folder / "scenes", folder / "run"
    console.say(f"Drawing scenes, each a patterned subject on clutter, into {data}")
    for split, (count, seed) in SPLITS.items():
        write_scenes(data / split, count, seed)
    shutil.rmtree(run, ignore_errors=True)
    main(["train", *SETTINGS, f"data={data}", f"output={run}"])

    model, scenes = open_model(run), LabelledData.find(data)
    torch.manual_seed(0)
    untrained = create_timm_model(str(model.architecture), model.arguments)
    rows = []
    for name, network in (("untrained", untrained), ("SwAV+UOTA", model.network)):
        scores = evaluate(network, scenes, model.image_size, model.normalization, linear=False)
        rows.append([name, f"{scores['knn_top1']:.1f}"])
    console.table([f"{len(scenes.classes)} classes", "kNN top-1 %"], rows)


if __name__ == "__main__":
    demo(Path(sys.argv[1]))
