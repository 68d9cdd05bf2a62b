"""Adding the images to a list that show the most kinds of patch, to get masks or boxes."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.evaluation.duplicates import UNREADABLE, new_rows, pixel_digests
from vissl_uota.evaluation.frozen_maps import FrozenMaps
from vissl_uota.few_labels.pool import steady_sample
from vissl_uota.labelling.label_list import LabelList
from vissl_uota.labelling.origin import Origin
from vissl_uota.labelling.patch_coverage import Kinds, Patches
from vissl_uota.labelling.random_rows import at_random
from vissl_uota.teachers.stored_patches import StoredPatches

# Of more, only a sample is looked at. A view is an image, or one of its tiles.
MOST_VIEWS = 4000
_MOST_CELLS = 600_000  # of all views together, which is 150 MB


class Annotated(NamedTuple):
    """Images that are settled without being in the list. Neither they nor their copies are picked.

    Attributes:
        trained: Those that a model will learn from, which inform the choice.
        held_out: Those that it will be tested on.
        left: The images that remain to pick from.
    """

    trained: ImageList
    held_out: ImageList
    left: ImageList


class PatchPicker:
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

    def pick(self, count: int, test: int = 0, seed: int = 0) -> int:
        """Add `test` random rows and `count` chosen ones. Return how many there were to add."""
        rows, listed = self._labels.read()
        annotated, held_out, left = self._annotated()
        in_list, of_annotated = self._digests(listed), self._digests(annotated)
        taken = np.concatenate([in_list, of_annotated, self._digests(held_out)])
        tests = in_list[[row.split != "train" for row in rows]]
        if spent := np.isin(tests[tests != UNREADABLE], of_annotated).sum():
            console.warn(
                f"{spent:,} of the list's test image(s) are annotated among the training images, "
                "so they test nothing. Move them to a split that is called val."
            )
        if test:
            stream = [seed, len(taken)]  # another for each round
            drawn = at_random(
                left, lambda some: new_rows(self._digests(some), taken), test, count, stream
            )
            if len(drawn):
                self._labels.add(drawn, "val")
                taken = np.concatenate([taken, pixel_digests(drawn)])
        if count:
            trained = listed.only(n for n, row in enumerate(rows) if row.split == "train")
            others = annotated.only(new_rows(of_annotated, in_list))
            trained = concatenate(Path("/"), [trained, others])
            if len(chosen := self._choose(left, trained, taken, count, seed)):
                self._labels.add(chosen, "train")
        return len(self._labels.read()[0]) - len(rows)

    def _annotated(self) -> Annotated:
        """Return what is known beyond the list's rows."""
        nothing = self._images.only([])
        return Annotated(nothing, nothing, self._images)

    def _digests(self, images: ImageList) -> np.ndarray:
        if not len(images):
            return np.empty(0, np.int64)
        return pixel_digests(images.read_as(self._model.preprocessing))

    def _choose(
        self, left: ImageList, trained: ImageList, taken: np.ndarray, count: int, seed: int
    ) -> ImageList:
        probe = self._images.sample(16)
        most = MOST_VIEWS * len(probe) // len(probe.tiled()[0])
        pool = steady_sample(left, max(most, 2 * count + min(len(taken), most)))
        pool = pool.only(new_rows(self._digests(pool), taken))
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
