"""What one other busy process costs an epoch of `swav_uota_small` on the CPU.

Each figure is from a real run of the command. `spinning` has GNU OpenMP's own default, under which
a thread that waits for work keeps its core busy.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.common import photographs
from vissl_uota.runs import epochs

UNIT = "seconds an epoch, or their ratio"
IMAGES = 1280
_POLICIES = {"": {}, "spinning_": {"GOMP_SPINCOUNT": "300000"}}


def measure(data: Path | None) -> dict[str, float]:
    results = {}
    with photographs(data, IMAGES) as folder:
        for name, variables in _POLICIES.items():
            alone = _epoch_seconds(folder, variables)
            with _busy_process():
                beside = _epoch_seconds(folder, variables)
            figures = {"alone": alone, "beside": beside, "cost": beside / alone}
            results |= {name + key: value for key, value in figures.items()}
    return results


def _epoch_seconds(data: Path, variables: dict[str, str]) -> float:
    """The mean of the epochs after the first, which also fills the cache."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("OMP_", "GOMP_"))}
    with tempfile.TemporaryDirectory() as run:
        command = [sys.executable, "-m", "vissl_uota", "train", "config=pretrain/swav_uota_small"]
        command += [f"data={data}", f"output={run}", f"config.DATA.TRAIN.DATA_LIMIT={IMAGES}"]
        command += ["config.MACHINE.DEVICE=cpu", "config.OPTIMIZER.num_epochs=4"]
        command += ["config.HOOKS.KNN.EVERY_EPOCHS=0", "config.DATA.NUM_DATALOADER_WORKERS=0"]
        subprocess.run(command, env=inherited | variables, check=True, stdout=subprocess.DEVNULL)
        later = [line["seconds"] for line in epochs.read(Path(run))[1:]]
    return sum(later) / len(later)


@contextmanager
def _busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()
