"""Kills tiny runs of each method with SIGKILL, until enough kills have landed.

Each run is restarted until it finishes, and must end bit-identical to one that was left alone.
Most kills come at a random time. The teacher's pass, the write to its cache and the comparison with
the starting model are too short to be hit by chance, so a distillation also gets one kill in each.
"""

import itertools
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tests.generated_models import distillation, write_model
from tests.support import BATCH, IMAGES, METHODS, Command, assert_same_run, succeed, tiny
from vissl_uota.data.scenes import write_scenes
from vissl_uota.runs import epochs

# Saving at every step makes it likely that a kill lands inside a save.
SETTINGS = ["config.OPTIMIZER.num_epochs=8", "config.CHECKPOINT.CHECKPOINT_ITER_FREQUENCY=1"]
# For each place: how the name ends of the file that is written there, and the most such writes
# that may pass before the kill.
PLACES = {
    "the teacher's pass": ("teacher_features.npy", 0),
    "the teacher's cache": (".uota-features", 0),
    "the kNN comparison": ("comparison.json", 4),
}


def soak(wanted, folder, methods=("distil", *METHODS)):
    """Returns how many kills landed where, and the number of runs."""
    write_scenes(folder / "data", IMAGES, seed=0)
    write_scenes(folder / "labelled/train", IMAGES, seed=0)
    write_scenes(folder / "labelled/val", 31, seed=1)
    write_model(folder / "start", seed=0)
    write_model(folder / "teacher", seed=1, labelled_steps=20)
    seconds = {}
    for method in methods:
        start = time.monotonic()
        succeed(*_arguments(method, folder / method))
        seconds[method] = time.monotonic() - start

    rng, counts = random.Random(0), Counter()
    for number, method in enumerate(itertools.cycle(methods), start=1):
        run = folder / f"{method}{number}"
        aimed = list(PLACES) if method == "distil" else []
        while True:
            if place := aimed.pop(0) if aimed else None:
                ending, most_writes = PLACES[place]
                aim = partial(_kill_in_a_write, ending, rng.randint(0, most_writes))
                result = Command(*_arguments(method, run), prepare=aim).wait()
                assert result.code != 0, f"No kill landed in {place}."
            else:
                command = Command(*_arguments(method, run))
                command.process.join(rng.uniform(0.1, 0.8 * min(seconds.values())))
                if command.process.is_alive() and counts["kills"] < wanted:
                    os.killpg(command.process.pid, signal.SIGKILL)
                if (result := command.wait()).code == 0:
                    break
            assert result.code == -signal.SIGKILL, result
            counts.update(["kills", f"in {place}" if place else "at a random time"])
            counts["after a first checkpoint"] += any(run.glob("model_[ip]*.torch"))
            counts["with a half-written file left"] += any(run.rglob(".*.partial"))
        assert_same_run(run, folder / method)
        if method == "distil":
            _assert_same_distillation(run, folder / method)
        if counts["kills"] >= wanted:
            return counts, number


def _arguments(method, run):
    folder = run.parent
    if method != "distil":
        return tiny(method, folder / "data", run, *SETTINGS)
    own = [f"batch={BATCH}", f"config.TEACHER.CACHE_DIR={run}/cache", *SETTINGS]
    return distillation(folder / "labelled", run, folder / "start", folder / "teacher", *own)


def _kill_in_a_write(ending, whole_writes):
    """Let so many writes of a file finish, and die before the next is renamed into its place."""
    writes = itertools.count()

    def watch(event, arguments):
        is_write = event == "os.rename" and str(arguments[1]).endswith(ending)
        if is_write and next(writes) == whole_writes:
            os.killpg(0, signal.SIGKILL)

    sys.addaudithook(watch)


def _assert_same_distillation(run, other):
    """The same targets, kNN accuracies, comparison with the start, and best weights."""

    def outcome(folder):
        best = torch.load(folder / "model_best.torch")["classy_state_dict"]["base_model"]["model"]
        tensors = {"targets": np.load(folder / "teacher_features.npy"), "best": best}
        accuracies = [line.get("knn_top1") for line in epochs.read(folder)]
        return tensors, (accuracies, (folder / "comparison.json").read_text())

    (tensors, figures), (expected_tensors, expected_figures) = outcome(run), outcome(other)
    torch.testing.assert_close(tensors, expected_tensors, rtol=0, atol=0)
    assert figures == expected_figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        counts, runs = soak(int(sys.argv[1]), Path(scratch))
    kills, details = counts.pop("kills"), ", ".join(f"{n} {what}" for what, n in counts.items())
    print(f"{kills} kills ({details}) in {runs} runs: all ended bit-identical.")
