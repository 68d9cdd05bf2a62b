"""Which of the user's images a segmenter learns from, with or without masks, and is tested on."""

from dataclasses import dataclass

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.data.masks import IGNORE, MaskData, MaskedImages
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, new_rows, pixel_digests
from vissl_uota.few_labels.pool import steady_sample
from vissl_uota.few_labels.source_run import training_images
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.scoring import digests_as_fitted
from vissl_uota.tasks.task_model import learnt_by_backbone

_MOST_UNLABELLED = 2000  # images or tiles. A fit sees each only a few times.


@dataclass
class MaskRoles:
    """Distinct, readable images. None is in two roles, also not as a copy.

    Attributes:
        train: Those whose masks are learnt, and `digests` has the digests of their pixels.
        val: Those to test on, if there are any.
        spare: The other images of the train split, whose masks are missing or not used.
    """

    train: MaskedImages
    digests: np.ndarray
    val: MaskedImages | None
    spare: list[ImageList]

    @classmethod
    def of(cls, model: Pretrained, data: MaskData, shots: int) -> "MaskRoles":
        """Without a val split, the masks that `shots` leave over become one."""
        masked, val = data.train.read_as(model.preprocessing), data.val
        spare = [data.without_masks] if data.without_masks else []
        digests = pixel_digests(masked.images)
        rows = distinct_rows(masked.images, np.zeros(len(masked)), digests)
        if shots > len(rows):
            raise UsageError(
                f"There are {len(rows):,} distinct mask(s), too few for {shots} shot(s)."
            )
        if 0 < shots < len(rows):
            drawn = masked.draw(shots, among=rows)
            rows, others = np.sort(drawn), np.setdiff1d(rows, drawn)
            spare += [masked.images.only(others)] if val else []
            val = val or masked.only(others)
        if val:
            val = _unseen(model, val.read_as(model.preprocessing), digests[rows])
        return cls(masked.only(rows), digests[rows], val, spare)

    def unlabelled(self, model: Pretrained, options: FitOptions) -> ImageList | None:
        """Return a sample of the images or tiles to learn from without masks, if there are any."""
        if options.unlabelled == "none":
            return None
        named = training_images(model) if options.unlabelled == "run" else options.unlabelled
        lists = [each for each in (named, *self.spare) if isinstance(each, ImageList)]
        if not lists:
            return None
        images = _sample_of(lists).read_as(model.preprocessing)
        try:
            digests = pixel_digests(images)
        except UsageError as problem:
            if options.unlabelled != "run":
                raise
            console.warn(f"It learns from no unlabelled images. {problem}")  # nobody named them
            return None
        given = options.given  # its held-out splits stay unseen, whether they have masks or not
        tests = [given.images(each) for each in given.splits if each != "train"] if given else []
        tests += [self.val.images] if self.val else []  # which `shots` may have taken from train
        tested = [pixel_digests(each.read_as(model.preprocessing), quiet=True) for each in tests]
        pieces = images.only(new_rows(digests, np.concatenate([self.digests, *tested]))).tiled()[0]
        chosen = np.random.RandomState(0).permutation(len(pieces))[:_MOST_UNLABELLED]
        return pieces.only(np.sort(chosen)) or None


def _unseen(model: Pretrained, val: MaskedImages, learnt: np.ndarray) -> MaskedImages:
    """Leave out copies of `learnt`, and the images that the backbone was finetuned on earlier."""
    val = val.only(distinct_rows(val.images, np.zeros(len(val)), pixel_digests(val.images), learnt))
    if len(val) and len(earlier := learnt_by_backbone(model).numpy()):
        digests = digests_as_fitted(model, val.images)
        val = val.only(distinct_rows(val.images, np.zeros(len(val)), digests, earlier))
    if not len(val):
        raise UsageError(
            f"No image of {val.images} is left to test on: each is identical to a training image."
        )
    if all((val.mask(row) == IGNORE).all() for row in range(len(val))):
        raise UsageError(f"Every pixel of the masks to test on, in {val.images}, is ignored.")
    return val


def _sample_of(lists: list[ImageList]) -> ImageList:
    """Return some whole images of each list."""
    samples = [steady_sample(_whole(each), _MOST_UNLABELLED) for each in lists]
    return concatenate(lists[0].root.absolute(), samples)


def _whole(images: ImageList) -> ImageList:
    """A run with tiles lists those. Return the images that they are cut from."""
    firsts = (each for each in images.entries() if not each.tile or each.tile[0] == 0)
    return images.of_entries(each._replace(tile=()) for each in firsts)
