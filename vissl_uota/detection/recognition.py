"""Telling a finetuned detector's files, and whether detectron2 is there, without importing it."""

import importlib.util
from pathlib import Path

from vissl_uota.errors import UsageError

CONFIG, LAST = "config.yaml", "last_checkpoint"
CHECKPOINTS = ("model_final.pth", f"model_{'[0-9]' * 7}.pth")


def require_detectron2(subject: str) -> None:
    """Refuse to go on without detectron2. `subject` says what needs it."""
    if importlib.util.find_spec("detectron2") is None:
        raise UsageError(
            f"{subject} needs detectron2. Install it from conda-forge (the project's "
            "environment.yml makes an environment with everything), or from its repository:\n"
            "  pip install --no-build-isolation "
            "git+https://github.com/facebookresearch/detectron2.git\n"
            "It is not on PyPI: packages there with a similar name are not by its makers."
        )


def last_checkpoint(folder: Path) -> Path | None:
    """Return the checkpoint that training in `folder` would resume from."""
    pointer = folder.absolute() / LAST
    return pointer.with_name(pointer.read_text().strip()) if pointer.is_file() else None


def detector_checkpoint(path: Path) -> Path | None:
    """Return the checkpoint that `path` stands for, if it looks like a detector of detectron2."""
    if path.is_dir():
        final = path.absolute() / CHECKPOINTS[0]
        return last_checkpoint(path) or (final if final.is_file() else None)
    if path.suffix != ".pth" or not path.is_file():
        return None
    beside = path.with_name(CONFIG)
    described = beside.is_file() and b"ROI_HEADS:" in beside.read_bytes()
    return path.absolute() if described or any(map(path.match, CHECKPOINTS)) else None
