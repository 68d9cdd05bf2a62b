"""Kills tiny runs of each method with SIGKILL at random moments, until enough kills have landed.

Each run is restarted until it finishes, and must end bit-identical to one that was left alone.
"""

import itertools
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

from tests.support import IMAGES, METHODS, Command, assert_same_run, succeed, tiny
from vissl_uota.data.scenes import write_scenes

# Saving at every step makes it likely that a kill lands inside a save.
SETTINGS = ["config.OPTIMIZER.num_epochs=8", "config.CHECKPOINT.CHECKPOINT_ITER_FREQUENCY=1"]


def soak(wanted, folder):
    write_scenes(folder / "data", IMAGES, seed=0)
    seconds = {}
    for method in METHODS:
        start = time.monotonic()
        succeed(*tiny(method, folder / "data", folder / method, *SETTINGS))
        seconds[method] = time.monotonic() - start

    rng, kills, in_saves, with_progress = random.Random(0), 0, 0, 0
    for number, method in enumerate(itertools.cycle(METHODS), start=1):
        run = folder / f"{method}{number}"
        while True:
            command = Command(*tiny(method, folder / "data", run, *SETTINGS))
            command.process.join(rng.uniform(0.1, 0.8 * min(seconds.values())))
            if command.process.is_alive() and kills < wanted:
                os.killpg(command.process.pid, signal.SIGKILL)
            result = command.wait()
            if result.code == 0:
                break
            assert result.code == -signal.SIGKILL, result
            kills += 1
            in_saves += any(run.glob(".*.partial"))
            with_progress += any(run.glob("model_*.torch"))
        assert_same_run(run, folder / method)
        if kills >= wanted:
            return (
                f"{kills} kills ({with_progress} after a first checkpoint, {in_saves} with a "
                f"half-written file left) in {number} runs: all ended bit-identical."
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(soak(int(sys.argv[1]), Path(scratch)))
