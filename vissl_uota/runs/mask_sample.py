"""The few masks that a run is measured on. It keeps copies, so later edits change no comparison."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import cv2
import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import MaskedImages
from vissl_uota.files import atomic_write
from vissl_uota.runs.fingerprint import fingerprint

NAME = "mask_sample.npz"


@dataclass(frozen=True)
class MaskSample:
    """Images with masks.

    Attributes:
        encoded: Each mask as the bytes of a PNG.
        classes: How many there are.
        learnt: The probe learns from the first so many, and is tested on the others. With 0, it is
            cross-validated.
    """

    images: ImageList
    encoded: Sequence[np.ndarray]
    classes: int
    learnt: int

    @classmethod
    def read(cls, folder: Path, root: Path) -> "MaskSample | None":
        """Read the run's sample, whose images are named from `root`, if it is whole."""
        try:
            with np.load(folder / NAME) as stored:
                images = ImageList(root, stored["images"])
                encoded = [stored[f"arr_{row}"] for row in range(len(images))]
                return cls(images, encoded, int(stored["classes"]), int(stored["learnt"]))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):
            return None

    def write(self, folder: Path) -> None:
        """Save it in the run's folder."""
        images, classes, learnt = self.images.buffer, self.classes, self.learnt
        with atomic_write(folder / NAME) as file:
            np.savez(file, *self.encoded, images=images, classes=classes, learnt=learnt)

    def mask(self, row: int) -> np.ndarray:
        """Return uint8 `[height, width]` of class numbers."""
        return np.asarray(cv2.imdecode(self.encoded[row], cv2.IMREAD_UNCHANGED))

    def fingerprint(self) -> str:
        """Sum up the masks, and then the images as `fingerprint` does."""
        masks = hashlib.sha256(b"".join(each.tobytes() for each in self.encoded)).hexdigest()[:16]
        return f"{masks} {fingerprint(self.images)}"


def encoded_masks(masked: MaskedImages) -> list[np.ndarray]:
    """Read the masks, and return each as the bytes of a PNG."""
    return [cv2.imencode(".png", masked.mask(row))[1] for row in range(len(masked))]
