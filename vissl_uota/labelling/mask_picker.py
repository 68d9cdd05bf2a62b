"""Adding images to a list that are to get masks, and saying where those belong."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.data.masks import find_masks, has_masks
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import new_rows, pixel_digests
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.few_labels.pool import steady_sample
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.origin import Origin, short_path
from vissl_uota.labelling.patch_coverage import Kinds, Patches
from vissl_uota.labelling.random_rows import at_random
from vissl_uota.teachers.stored_patches import StoredPatches

# Of more, only a sample is looked at. A view is an image, or one of its tiles.
MOST_VIEWS = 4000
_MOST_CELLS = 600_000  # of all views together, which is 150 MB


class MaskPicker:
    """Picks images for one list by their patches.

    Args:
        labels: The list.
        origin: The model and the images to pick from.
        data: Those images, if they are a Dataset, which `origin` cannot name.
    """

    def __init__(self, labels: LabelList, origin: Origin, data: Any = None) -> None:
        self._labels, self._origin = labels, origin
        self._given = Collection(origin.data or data)
        images = self._given.select(origin.split)
        self._model = origin.open_model(images)
        self._images = images.read_as(self._model.preprocessing)

    def add_images_with_masks(self) -> int:
        """List the images that have masks already, so that `segment` learns from them too.

        Where all have one, as in a published data set, the choice is made among them instead.
        """
        if not has_masks(self._given):
            return 0
        try:
            known = find_masks(self._given)
        except UsageError as reason:
            console.warn(f"The masks that there are do not inform the choice: {reason}")
            return 0
        if not known.without_masks:
            console.note("All of the images have masks already, so some of those are chosen.")
            return 0
        before = len(self._labels.read()[0])
        self._labels.add(known.train.images, "train")
        return len(self._labels.read()[0]) - before

    def pick(self, count: int, test: int = 0, seed: int = 0) -> int:
        """Add `test` random rows and `count` chosen ones. Return how many there were to add."""
        rows, listed = self._labels.read()
        listed = listed.read_as(self._model.preprocessing)
        taken = pixel_digests(listed) if rows else np.empty(0, np.int64)
        if test:
            stream = [seed, len(taken)]  # another for each round
            drawn = at_random(
                self._images, lambda some: new_rows(pixel_digests(some), taken), test, count, stream
            )
            if len(drawn):
                self._labels.add(drawn, "val")
                taken = np.concatenate([taken, pixel_digests(drawn)])
        if count:
            trained = listed.only(n for n, row in enumerate(rows) if row.split == "train")
            if len(chosen := self._choose(trained, taken, count, seed)):
                self._labels.add(chosen, "train")
        return len(self._labels.read()[0]) - len(rows)

    def where_masks_belong(self) -> str:
        """Say how to name and save a mask, with the list's last image as an example."""
        images = self._labels.read()[1]
        image = images.path(len(images) - 1).resolve()
        mask = image.with_name(f"{image.stem}_mask.png")
        if image.parent.name == "images":
            mask = image.parent.with_name("masks") / f"{image.stem}.png"
        if mask.exists():
            return f"Keep the masks that there are, such as {short_path(mask)}."
        return (
            "Draw a mask for each, as a PNG of the image's size with a value or a colour for each "
            f"class. Save that of {short_path(image)} as {short_path(mask)}, and the others alike."
        )

    @property
    def next_command(self) -> str:
        """The `segment` command for this list, ready for a shell."""
        return self._origin.command("segment", self._labels.file, self._model, self._images)

    def _choose(self, trained: ImageList, taken: np.ndarray, count: int, seed: int) -> ImageList:
        probe = self._images.sample(16)
        most = MOST_VIEWS * len(probe) // len(probe.tiled()[0])
        pool = steady_sample(self._images, max(most, 2 * count + min(len(taken), most)))
        pool = pool.only(new_rows(pixel_digests(pool), taken))
        if len(pool) <= count:
            return pool
        trained = trained.sample(max(1, most // 4))
        both = concatenate(Path("/"), [trained, pool]).read_as(self._model.preprocessing)
        patches = self._patches(both, seed)
        rows = list(patches)
        listed = sum(row < len(trained) for row in rows)
        chosen = Kinds.among(list(patches.values()), seed).choose(listed, count)
        return pool.only(rows[number] - len(trained) for number in chosen)

    def _patches(self, images: ImageList, seed: int) -> dict[int, Patches]:
        """Return the patches of each readable image. They are the teacher's, if it gives all."""
        views, owners = images.tiled()
        stored = StoredPatches.of(self._model)
        if stored and stored.images.preprocessing.tile == images.preprocessing.tile:
            found = _sampled(stored.grids_of(views), owners, seed)
            missing = images.only(set(range(len(images))) - found.keys())
            if not any(_opens(missing, row) for row in range(len(missing))):
                return found
        return _sampled(self._own_grids(views), owners, seed)

    def _own_grids(self, views: ImageList) -> Iterator[Tensor | None]:
        maps = FrozenMaps.of(self._model)
        for row in range(len(views)):
            view = None
            with suppress(BrokenImage), views.open(row) as photo:
                view = maps.view(photo)
            yield None if view is None else maps(view)


def _sampled(grids: Iterator[Tensor | None], owners: np.ndarray, seed: int) -> dict[int, Patches]:
    """Keep a sample of each grid's cells, under the image that owns the grid."""
    generator, most = torch.Generator().manual_seed(seed), max(16, _MOST_CELLS // len(owners))
    parts: dict[int, list[Patches]] = {}
    with console.progress_bar() as bar:
        for grid, owner in zip(
            grids, bar.track(owners.tolist(), description="patches"), strict=True
        ):
            if grid is not None:
                parts.setdefault(owner, []).append(Patches.sampled(grid, most, generator))
    return {owner: Patches.joined(own) for owner, own in parts.items()}


def _opens(images: ImageList, row: int) -> bool:
    with suppress(BrokenImage), images.open(row) as photo:
        return photo.pixels().size > 0
    return False
