"""`pick` and `classify` on 10,000 and on 100,000 generated images, once features are cached.

The model is a ResNet-18 with random weights, for 32 pixels. Each command is timed as a whole, in a
process of its own.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image

UNIT = "value"
_CLASSES, _PICKS = 10, 100


def _write_images(folder: Path, numbers: range) -> None:
    rng = np.random.default_rng(numbers.start)
    patterns = (
        np.random.default_rng(0).uniform(50, 200, (_CLASSES, 4, 4, 3)).repeat(8, 1).repeat(8, 2)
    )
    for number in numbers:
        (own := folder / str(number % _CLASSES)).mkdir(parents=True, exist_ok=True)
        pixels = rng.normal(patterns[number % _CLASSES], 40).clip(0, 255)
        Image.fromarray(pixels.astype(np.uint8)).save(own / f"{number}.jpg")


def _command(scratch: Path, *arguments: object) -> tuple[float, float]:
    """Return its seconds, and its peak memory in MB."""
    words = [sys.executable, "-m", "vissl_uota", *map(str, arguments), "--size", "32"]
    env, start = {**os.environ, "VISSL_UOTA_CACHE": str(scratch / "cache")}, time.perf_counter()
    process = subprocess.Popen(words, env=env, cwd=scratch, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def _label(file: Path) -> None:
    header, *rows = csv.reader(file.read_text().splitlines())
    labelled = [[path, Path(path).parent.name, split] for path, _, split in rows]
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([header, *labelled])


def measure(_: Path | None) -> dict[str, float]:
    results, done = {}, 0
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        torch.save(timm.create_model("resnet18").state_dict(), scratch / "model.pth")
        for images in (10_000, 100_000):
            _write_images(scratch / "photos", range(done, done := images))
            pick = "pick", "model.pth", "--data", "photos", "--count", _PICKS, "-o", f"{images}.csv"
            classify = "classify", "model.pth", "--data", pick[-1], "--unlabelled", "photos"
            steps = {"first pick": pick, "second pick": pick}
            for step, arguments in (
                steps | {"classify": (*classify, "-o", "c.safetensors")}
            ).items():
                seconds, memory = _command(scratch, *arguments)
                results |= {f"{images}, {step}, s": seconds, f"{images}, {step}, MB": memory}
                _label(scratch / pick[-1])
    return results
