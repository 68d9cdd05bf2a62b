"""Which masks a probe learns from and is tested on. They are the same for every model."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import MaskData, MaskedImages, has_masks
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.sources.mask_names import is_image_folder
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.evaluation.splits import Trial, cross_validation
from vissl_uota.file_types import TABLE_SUFFIXES, is_image

DRAWS = 5


def is_for_masks(given: Collection, otherwise: str) -> bool:
    """Tell whether data has masks and no classes. With both, say so, and add `otherwise`."""
    if not has_masks(given):
        return False
    if classes := has_classes(given):
        console.note(f"{given} has both classes and masks, and the classes are used. {otherwise}")
    return not classes


def has_classes(given: Collection) -> bool:
    """Tell whether folders or labels give the images two or more classes.

    images/ is none, nor is a folder for each image, nor a label that names a mask's file.
    """
    labels = Counter(each.class_name for each in given.images("train").entries())
    counts = [
        count
        for name, count in labels.items()
        if name and not (is_image_folder(name) or is_image(name))
    ]
    listed = any(path.suffix.lower() in TABLE_SUFFIXES for path in given.paths)
    return len(counts) > 1 and (listed or max(counts) > 1)


@dataclass(frozen=True)
class MaskSplit:
    """Distinct, readable images with masks.

    Attributes:
        val: None if the tests must be on those images of `train` that a trial does not learn from.
    """

    train: MaskedImages
    val: MaskedImages | None

    @classmethod
    def sampled(
        cls, data: MaskData, preprocessing: Preprocessing, train: int, val: int, quiet: bool = False
    ) -> "MaskSplit":
        """Take at most so many images of each split. Only those are read."""
        learnt, digests = _distinct(data.train.read_as(preprocessing), train, None, quiet)
        if not data.val:
            return cls(learnt, None)
        tested, _ = _distinct(data.val.read_as(preprocessing), val, digests, quiet)
        if not len(tested):
            raise UsageError(
                f"No image of {data.val.images} is left to test on: each is identical to a "
                "training image."
            )
        return cls(learnt, tested)

    @property
    def test(self) -> MaskedImages:
        """The images that the trials' test rows count in."""
        return self.val or self.train

    def testing_on(self, kept: MaskedImages) -> "MaskSplit":
        """Put some of `test` in its place."""
        return replace(self, val=kept) if self.val else replace(self, train=kept)

    def trials(self, shots: int | None, draws: int) -> list[Trial]:
        """Return the `draws` of `shots` masks, or else one trial on val, or else folds."""
        count = len(self.train)
        if shots and shots > count:
            raise UsageError(f"There are {count:,} distinct mask(s), too few for {shots} shot(s).")
        if not self.val and count <= (shots or 1):
            raise UsageError(
                f"Learning from {count:,} mask(s) leaves none to test on. Draw more masks, or put "
                "some in a val split."
            )
        if not shots or shots == count:
            return [Trial(torch.arange(count), None)] if self.val else folds(count)
        orders = (_shuffled(count, seed) for seed in range(draws))
        return [Trial(each[:shots], None if self.val else each[shots:]) for each in orders]


def folds(images: int) -> list[Trial]:
    """Return up to five trials, which together test each image once."""
    return cross_validation(torch.zeros(images, dtype=torch.int64))


def _shuffled(count: int, seed: int) -> Tensor:
    return torch.from_numpy(np.random.RandomState(seed).permutation(count))


def _distinct(
    masked: MaskedImages, most: int, learnt: np.ndarray | None, quiet: bool
) -> tuple[MaskedImages, np.ndarray]:
    masked = masked.sample(most)
    digests = pixel_digests(masked.images, quiet)
    rows = distinct_rows(masked.images, np.zeros(len(masked)), digests, learnt)
    return masked.only(rows.tolist()), digests[rows]
