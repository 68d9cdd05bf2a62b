"""Each method's small recipe, beside the same set-up in lightly: kNN accuracy and wall time.

Each is a whole run in a process of its own. Its clock starts when PyTorch, VISSL and lightly are
imported, and stops when the weights are on disk. Ours is `vissl_uota.train` as shipped, with view
weights and checkpoints.
"""

import importlib.util
import multiprocessing
import os
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from pathlib import Path
from sys import stderr

import vissl_uota
from vissl_uota.config.compose import compose_recipe
from vissl_uota.errors import UsageError
from vissl_uota.planning.plan import plan_run

UNIT = "percent or seconds"
METHODS = ("swav", "moco", "byol", "dino", "simclr")
CONTENDERS = [name + side for name in METHODS for side in ("", "_lightly")]


def _run(contender: str, data: Path, settings: list[str]) -> tuple[float, float]:
    method, _, peer = contender.partition("_")
    config = f"pretrain/{method}_uota_small"
    if peer:
        from benchmarks import methods_lightly
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(stderr):
        model = Path(folder, "model.safetensors" if peer else "run")
        given = [f"config={config}", f"data={data}", f"output={model}", *settings]
        recipe = plan_run(compose_recipe(given)).recipe if peer else None
        start = time.perf_counter()
        if recipe:
            methods_lightly.train(method, recipe, data, model)
        else:
            vissl_uota.train(config, data=data, output=model, overrides=settings)
        seconds = time.perf_counter() - start
        return vissl_uota.evaluate(model, data, knn_only=True)["knn_top1"], seconds


def measure(
    data: Path | None, only: Sequence[str] | None = None, epochs: int | None = None, seed: int = 0
) -> dict[str, float]:
    if data is None or not all((data / split).is_dir() for split in ("train", "val")):
        raise UsageError("--data must name a folder with train/ and val/, each with its classes.")
    if unknown := [name for name in only or () if name not in CONTENDERS]:
        raise UsageError(
            f"There is no contender {unknown[0]}. Choose from {', '.join(CONTENDERS)}."
        )
    contenders = only or CONTENDERS
    if set(contenders) - set(METHODS) and not importlib.util.find_spec("lightly"):
        raise UsageError("lightly is not installed. Install it, or name our methods with --only.")
    settings = [f"config.SEED_VALUE={seed}", "config.HOOKS.KNN.EVERY_EPOCHS=0"]
    settings += ["config.DISTRIBUTED.NUM_PROC_PER_NODE=1"]
    settings += [] if epochs is None else [f"config.OPTIMIZER.num_epochs={epochs}"]
    results = {}
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # as our commands do, before PyTorch loads
    for name in contenders:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            knn, seconds = process.submit(_run, name, data, settings).result()
        results |= {f"{name}_knn_top1": knn, f"{name}_seconds": seconds}
    return results
