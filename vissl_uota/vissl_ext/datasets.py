"""VISSL's data set, made a pure function of seed, epoch and image."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Final

import numpy as np
import torch

import vissl_uota.vissl_ext.quarter_turn  # noqa: F401
from vissl_uota import console
from vissl_uota.arbitration.ranks import rank
from vissl_uota.arbitration.subjects import largest_subject
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.cache import DecodedCache, cache_for_node
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.listing import ImageList
from vissl_uota.data.loader import Collated
from vissl_uota.data.views import batch
from vissl_uota.data.views.buffers import stack
from vissl_uota.data.views.crops import central_crop, harmless_reduction, resize
from vissl_uota.data.views.geometry import CropGeometry
from vissl_uota.data.views.patch_grids import PatchGrids
from vissl_uota.data.views.sampler import Steering, ViewSampler
from vissl_uota.data.views.transforms import normalization_of
from vissl_uota.errors import UotaError
from vissl_uota.runs.image_tables import SubjectMaps, TeacherFeatures
from vissl_uota.runs.patch_table import PatchTable
from vissl_uota.vissl_ext import sources

from vissl.config import AttrDict
from vissl.data import DATA_SOURCES_WITH_SUBSET_SUPPORT, DATASET_SOURCE_MAP, GenericSSLDataset
from vissl.data.collators import get_collator

_MAX_REPLACEMENTS = 200
_SAMPLED_IMAGES, _SAMPLED_DRAWS = 32, 8
_PER_IMAGE: Final = ("label", "data_valid", "data_idx")

# How each of VISSL's collators arranges the views, given one tensor for each view.
FAST_COLLATORS: dict[str, Callable[[list[torch.Tensor]], Collated]] = {
    "multicrop_collator": lambda views: {"data": [views]},
    "simclr_collator": lambda views: {"data": [torch.cat(views)]},
    "moco_collator": lambda views: {"data": [views[0]], "data_momentum": [views[1]]},
    "default_collate": lambda views: {"data": views},
}

# One image as VISSL gives it: "data" and the keys of `_PER_IMAGE`, each with an entry a view.
Item = dict[str, list[Any]]
_WithClean = tuple[Item, np.ndarray | None]


class SeededDataset(GenericSSLDataset):
    """Runs the TRANSFORMS list with VISSL's own transforms and collator.

    A broken training image is replaced by another, and a broken test image is left out. Either
    way the batch names it under "broken".

    Args:
        clean_from: From this epoch on, batches also hold the unaugmented images under "clean".

    Attributes:
        teacher_features: Once they are set, batches hold their images' rows under that name.
        teacher_patches: Likewise, as `PatchGrids`.
        maps: Once they are set, the fast pipelines steer crops by them.
    """

    readers = DATASET_SOURCE_MAP

    def __init__(self, recipe: Recipe, split: str, clean_from: int | None = None) -> None:
        cfg = AttrDict(recipe.for_vissl())
        own = cfg.DATA[split]
        if list(own.DATA_SOURCES) == [sources.NAME]:  # whose one list has the images of all paths
            own.DATA_PATHS = own.DATA_PATHS[:1]
            own.DATASET_NAMES = own.DATASET_NAMES[:1] or ["data"]
        super().__init__(cfg, split, self.readers, DATA_SOURCES_WITH_SUBSET_SUPPORT)
        self.settings, self.seed = recipe.settings.splits[split], recipe.settings.seed_value
        self.normalization = normalization_of(self.settings.transforms)
        self.clean_from = clean_from
        self.teacher_features: TeacherFeatures | None = None
        self.teacher_patches: PatchTable | None = None
        self.maps: SubjectMaps | None = None
        self.steer, subjects = recipe.settings.uota.steer, recipe.manifest.subjects
        self.steer_from = subjects.first_epoch if subjects else None
        self.largest = largest_subject(recipe.subject_source)
        # The parent would apply them before the generators are seeded and the clean view is cut.
        self.augment, self.transform = self.transform, None  # type: ignore[has-type]

    def batch(self, epoch: int, indices: Sequence[int]) -> Collated:
        """Read, augment and collate the images at `indices`. A worker runs this."""
        broken: dict[str, str] = {}
        found = (self._item(epoch, index, broken) for index in indices)
        if not (made := [each for each in found if each is not None]):
            return {"broken": broken}
        items, clean = zip(*made, strict=True)
        self._seed_libraries(batch.image_rng(self.seed, epoch, ~indices[0]))
        collated = {**self._collate(list(items)), "broken": broken}
        if clean[0] is not None:
            collated["clean"] = stack(clean, part="clean")
        used = [item["data_idx"][0] for item in items]
        if self.teacher_features:
            collated["teacher_features"] = self.teacher_features.centred(used)
        if self.teacher_patches:
            collated["teacher_patches"] = self.teacher_patches.grids(used)
        return collated

    def used_images(self) -> ImageList:
        """Return the images in the order of their indices, which DATA_LIMIT may change."""
        images = self.data_objs[0].images
        if self.data_limit < 0:
            return images
        self._init_image_and_label_subset()
        return images.only(self.image_and_label_subset)

    def finish(self, collated: Collated) -> Collated:
        """Do what is left once the batch is on the training device."""
        if "clean" in collated:
            collated["clean"] = batch.normalize(collated["clean"], self.normalization)
        if "teacher_patches" in collated:
            collated["teacher_patches"] = PatchGrids(*collated["teacher_patches"])
        return collated

    def _item(self, epoch: int, index: int, broken: dict[str, str]) -> _WithClean | None:
        rng = batch.image_rng(self.seed, epoch, index)
        clean = self.clean_from is not None and epoch >= self.clean_from
        for _ in range(_MAX_REPLACEMENTS):
            try:
                return self._make_views(self[index], rng, clean, self._steering(epoch, index))
            except BrokenImage as problem:
                # Named from the root, which a local copy or a move of the data changes.
                root = f"{self.data_objs[0].images.root}/"
                broken[str(problem.path).removeprefix(root)] = problem.reason
                if self.split == "TEST":
                    return None
                index = int(rng.random() * len(self))
        path, reason = broken.popitem()
        raise UotaError(
            f"{_MAX_REPLACEMENTS} images in a row could not be read, such as {path} ({reason})."
        )

    def _steering(self, epoch: int, index: int) -> Steering | None:
        if self.maps is None or self.steer_from is None or epoch < self.steer_from:
            return None
        return Steering(self.maps.rows[index], self.steer, self.largest)

    def _make_views(
        self, item: Item, rng: random.Random, clean: bool, steering: Steering | None
    ) -> _WithClean:
        image = item["data"][0]
        self._seed_libraries(rng)
        item = self.augment(item)
        if not clean:
            return item, None
        height, width = item["data"][0].shape[-2:]
        box = central_crop(image.width, image.height, height, aspect=width / height)
        pixels = np.atleast_3d(np.asarray(image))[box.top :, box.left :]
        return item, resize(pixels[: box.height, : box.width], (height, width))

    def _collate(self, items: list[Item]) -> Collated:
        name, arguments = self.settings.collate_function, self.settings.collate_function_params
        return get_collator(name, arguments)(items)

    @staticmethod
    def _seed_libraries(rng: random.Random) -> None:
        """VISSL's transforms and collators draw from all three global generators."""
        random.seed(rng.getrandbits(64))
        np.random.seed(rng.getrandbits(32))
        torch.default_generator.manual_seed(rng.getrandbits(32))


class FastDataset(SeededDataset):
    """Runs the same list through the `opencv` or the `device` pipeline, into the same batches.

    They also hold their `CropGeometry`, under "geometry".
    """

    readers = {sources.NAME: sources.ImageNumbers}

    def __init__(self, recipe: Recipe, split: str, clean_from: int | None = None) -> None:
        super().__init__(recipe, split, clean_from)
        self.sampler = ViewSampler.of(self.settings.transforms)
        self.defer = recipe.settings.data.view_pipeline == "device"
        self.images: ImageList | DecodedCache = self.data_objs[0].images

    def start_cache(self, limit: int, local_rank: int = 0) -> None:
        """Keep decoded images, if they fit into `limit` bytes. Every rank must call this."""
        needed = self._decoded_bytes() if local_rank == 0 else 0
        listed: ImageList = self.data_objs[0].images
        self.images = cache_for_node(listed, needed, limit, local_rank) or listed
        if self.images is listed and listed.preprocessing.tile and rank() == 0:
            console.warn(
                f"The images take {needed / 1e9:.1f} GB decoded, which the cache does not hold, so "
                "each tile costs the decoding of its whole image. It may take half of the free "
                "space in TMPDIR, and no more than config.DATA.CACHE_GB if you have set that."
            )

    def batch(self, epoch: int, indices: Sequence[int]) -> Collated:
        collated = super().batch(epoch, indices)
        if isinstance(self.images, DecodedCache):
            self.images.release()
        return collated

    def _decoded_bytes(self) -> int:
        """Estimated from some images' headers, at each scale that their crops would ask for."""
        rng, sizes, channels = random.Random(0), [], self.data_objs[0].images.preprocessing.channels
        for index in rng.sample(range(len(self)), min(len(self), _SAMPLED_IMAGES)):
            with suppress(BrokenImage), self.images.open(self[index]["data"][0]) as photo:
                size = photo.width, photo.height
                draws = (self.sampler.draw_crops(rng, *size) for _ in range(_SAMPLED_DRAWS))
                scales = set(map(harmless_reduction, draws)) if photo.reducible else {1}
                scales |= set() if self.steer_from is None else {1}
                sizes.append(sum(channels * photo.width * photo.height // n**2 for n in scales))
        return len(self) * sum(sizes) // max(1, len(sizes))

    def finish(self, collated: Collated) -> Collated:
        views = batch.unpack(collated.pop("views"), self.normalization)
        collator, device = self.settings.collate_function, views[0].device
        table = torch.from_numpy(collated["geometry"]).to(device, non_blocking=True)
        collated["geometry"] = CropGeometry(table)
        for key in _PER_IMAGE:
            by_view = [torch.from_numpy(collated[key]).to(device, non_blocking=True)]
            by_view *= len(views)
            moco = collator == "moco_collator"
            collated[key] = [torch.stack(by_view, dim=1) if moco else torch.cat(by_view)]
        return {**super().finish(collated), **FAST_COLLATORS[collator](views)}

    def _make_views(
        self, item: Item, rng: random.Random, clean: bool, steering: Steering | None
    ) -> _WithClean:
        (index,) = item["data"]
        views = batch.make_views(
            self.images, index, self.sampler, rng, defer=self.defer, clean=clean, steering=steering
        )
        return {**item, "data": [views]}, views.clean

    def _collate(self, items: list[Item]) -> Collated:
        # Arrays travel inside the message. Each tensor would need shared memory of its own.
        small = {key: np.array([item[key][0] for item in items]) for key in _PER_IMAGE}
        images = [item["data"][0] for item in items]
        return {"views": batch.pack(images), "geometry": batch.geometry_table(images), **small}


def build_dataset(recipe: Recipe, split: str, clean_from: int | None = None) -> SeededDataset:
    """Build the data set of a `split`, "TRAIN" or "TEST", for the recipe's view pipeline."""
    fast = split == "TRAIN" and recipe.settings.data.view_pipeline != "vissl"
    return (FastDataset if fast else SeededDataset)(recipe, split, clean_from)
