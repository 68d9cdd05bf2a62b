"""Times lightly-train's dense distillation, which leaves the student in OUTPUT/student.pth.

    python dev/segmentation/peer.py PYTHON IMAGES OUTPUT EPOCHS [--rate RATE --batch BATCH]

PYTHON is that of an environment with lightly-train and timm.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

from tests.references import as_dinov2_publishes  # noqa: E402
from vissl_uota.devices import cpu_has_bfloat16  # noqa: E402
from vissl_uota.models.hub import download  # noqa: E402

SIZE = "196"  # the nearest to 192 that its teacher's patches of 14 pixels divide

if __name__ == "__main__":
    python, images, output, epochs, *more = sys.argv[1:]
    precision = "bf16-mixed" if cpu_has_bfloat16() else "32-true"
    with tempfile.TemporaryDirectory() as teachers:
        weights = as_dinov2_publishes(download("facebook/dinov2-small"))
        torch.save(weights, Path(teachers, "dinov2_vits14_pretrain.pth"))
        command = [python, ROOT / "dev/distillation/peer.py", images, output, "distillationv2"]
        start = time.monotonic()
        subprocess.run([*command, teachers, precision, SIZE, epochs, "0", *more], check=True)
    print(f"It took {time.monotonic() - start:.0f} s.")
