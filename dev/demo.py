"""Shows what steering the crops by true bounding boxes gains when the subjects are tiny.

It pretrains twice on generated scenes, with the same seed: plain SwAV, and SwAV whose crops are
steered to the true boxes and weighted by UOTA. It does not show what the weights do alone.
"""

import argparse
import io
import json
import multiprocessing
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image

import vissl_uota as uota
from vissl_uota import console
from vissl_uota.data.scenes import CLASSES, numbered_scene, write_scenes

SCENES, EPOCHS, BATCH, LEAST_GAIN = 2048, 12, 32, 10
SHARED = {
    "MACHINE.NUM_THREADS": 1,
    "DISTRIBUTED.NUM_PROC_PER_NODE": 1,
    "DATA.NUM_DATALOADER_WORKERS": 0,
    "MODEL.AMP_PARAMS.USE_AMP": False,  # so that processors differ less
    "HOOKS.KNN.EVERY_EPOCHS": 0,
}
ARMS = ("swav", "swav_uota")


def write_data(folder: Path) -> None:
    (folder / "scenes").mkdir(parents=True, exist_ok=True)
    coco = {"images": [], "annotations": []}
    for number in range(SCENES):
        image, mask = numbered_scene(number, seed=0, size=192, zoom=0.3, grey=True)
        Image.fromarray(image).save(folder / f"scenes/{number}.png", compress_level=1)
        coco["images"].append({"id": number, "file_name": f"{number}.png"})
        box = cv2.boundingRect(mask.view(np.uint8))
        coco["annotations"].append({"image_id": number, "bbox": box})
    (folder / "boxes.json").write_text(json.dumps(coco))
    for seed, split in enumerate(("train", "val"), start=1):
        write_scenes(folder / "close_ups" / split, 600, seed, zoom=1.4, grey=True)


def accuracy(folder: Path, seed: int, arm: str) -> float:
    torch.set_num_threads(1)
    shutil.rmtree(run := folder / f"{arm}_{seed}", ignore_errors=True)
    ours = {"UOTA.STEER": 0.8, "UOTA.BOXES": str(folder / "boxes.json")}
    own = ours if arm == "swav_uota" else {"UOTA.ENABLED": False}
    with redirect_stdout(sys.stdout if own is ours else io.StringIO()):
        uota.train(
            "pretrain/swav_uota_small",
            data=folder / "scenes",
            output=run,
            epochs=EPOCHS,
            batch=BATCH,
            overrides=SHARED | own | {"SEED_VALUE": seed},
        )
    return uota.evaluate(run, folder / "close_ups", knn_only=True)["knn_top1"]


def demo(folder: Path, seeds: list[int]) -> None:
    console.say(f"Drawing scenes, each a small patterned subject on clutter, into {folder}")
    write_data(folder)
    console.say(
        "Two runs train side by side, with no class labels. One is given the subjects' true boxes."
    )
    with ProcessPoolExecutor(len(ARMS), multiprocessing.get_context("spawn")) as pool:
        scores = np.array([[*pool.map(partial(accuracy, folder, seed), ARMS)] for seed in seeds])
        report = pool.submit(uota.write_report, folder / f"swav_uota_{seeds[0]}").result()
    gains = scores[:, 1] - scores[:, 0]
    console.say(f"kNN top-1 in percent, on close-ups of {len(CLASSES)} kinds of subject:")
    rows = zip(seeds, *scores.T, gains, strict=True)
    console.table(
        ["seed", "plain SwAV", "steered by true boxes, and weighted", "gain"],
        [[f"{seed}", f"{a:.1f}", f"{b:.1f}", f"{gain:+.1f}"] for seed, a, b, gain in rows],
    )
    console.say("The second run had boxes, so this does not show what UOTA's weights do alone.")
    console.say(f"What steering did to the crops is in {report}")
    if gains.min() < LEAST_GAIN:
        sys.exit(f"The gain should be at least {LEAST_GAIN} points on every seed.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="dev/demo", description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(__file__).parents[1] / "runs/demo"
    )
    parser.add_argument("--seeds", nargs="+", type=int, default=[0], metavar="SEED")
    demo(**vars(parser.parse_args()))
