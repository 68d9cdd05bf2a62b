"""The run that a model came from: its images, and its teacher's features of them."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.models.loading import Pretrained
from vissl_uota.runs.image_tables import TeacherFeatures
from vissl_uota.runs.manifest import Manifest


def training_images(model: Pretrained, quiet: bool = False) -> ImageList | None:
    """Return the images that the model's run was trained on, or None if it is not from a run."""
    if not (manifest := _manifest(model)):
        return None
    if not (images := _listed(model, manifest)) or not _file(images, 0).parent.exists():
        if not quiet:
            console.note(
                f"The images that {model.name} was trained on are not at hand, so it does not "
                "learn from them. Name them with --unlabelled."
            )
        return None
    return images


def is_trained_on(model: Pretrained, images: ImageList) -> bool:
    """Tell whether `images` are just those that the model's run was trained on."""
    own = (manifest := _manifest(model)) and _listed(model, manifest)
    return bool(own and len(own) == len(images) and set(own.files()) == set(images.files()))


@dataclass
class StoredTeacher:
    """The teacher's features that a run has stored. The teacher itself is never opened.

    Attributes:
        images: The run's images.
        table: A row for each of them.
    """

    images: ImageList
    table: TeacherFeatures

    @classmethod
    def of(cls, model: Pretrained) -> "StoredTeacher | None":
        """Return them if the model's run has a sound table, with a row for each whole image."""
        manifest = _manifest(model)
        if not (manifest and manifest.teacher and (images := _listed(model, manifest))):
            return None
        if model.content["config"]["DATA"]["TRAIN"]["DATA_LIMIT"] >= 0:
            return None  # its rows follow a shuffled part of the list
        table = TeacherFeatures(model.path.parent, len(images), manifest.teacher.width)
        whole_images = not (model.preprocessing.tile or images.entry(0).tile)
        return cls(images, table) if whole_images and table.is_whole() else None

    def features(self, images: ImageList) -> Tensor:
        """Return `[images, width]`, with NaN for an image that the run lacks or that is edited."""
        wanted = {file: row for row, file in enumerate(images.files())}
        wanted |= {os.path.realpath(file): row for file, row in wanted.items()}
        features = np.full((len(images), self.table.shape[1]), np.nan, np.float32)
        written = self.table.file.stat().st_mtime_ns
        for own, file in enumerate(self.images.files()):
            if file in wanted:
                with suppress(OSError):
                    status = _file(self.images, own).stat()  # renaming changes only the ctime
                    if max(status.st_mtime_ns, status.st_ctime_ns) <= written:
                        features[wanted[file]] = self.table.rows[own]
        return torch.from_numpy(features)


def _manifest(model: Pretrained) -> Manifest | None:
    manifest = Manifest(**model.content.get("manifest", {}))
    return manifest if "TRAIN" in manifest.images else None


def _listed(model: Pretrained, manifest: Manifest) -> ImageList | None:
    """The run's list. The items of a Dataset were only there while it ran."""
    known = manifest.images["TRAIN"]
    file = model.path.parent / Path(known.file).name
    return None if manifest.dataset_file else ImageList.load_if_whole(Path(known.root), file)


def _file(images: ImageList, row: int) -> Path:
    return images.root / images.entry(row).file
