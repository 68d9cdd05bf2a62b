import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from vissl_uota.data.scenes import numbered_scene


def median_seconds(
    contenders: Mapping[str, Callable[[], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Each contender's median time over `rounds` turns, after one that is not counted."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, run in contenders.items():
            start = clock()
            run()
            if torch.cuda.is_initialized():
                torch.cuda.synchronize()
            times[name].append(clock() - start)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


@contextmanager
def photographs(data: Path | None, count: int = 128) -> Iterator[Path]:
    """`data`, or generated JPEGs of ImageNet's usual size and file size."""
    if data is not None:
        yield data
        return
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            scene = numbered_scene(number, seed=0, size=500)[0][:375]
            grain = np.random.default_rng(number).normal(0, 8, scene.shape)
            image = Image.fromarray((scene + grain).clip(0, 255).astype(np.uint8))
            image.save(Path(folder, f"{number}.jpg"), quality=94)
        yield Path(folder)
