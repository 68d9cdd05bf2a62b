"""Which of the user's images a segmenter learns from, with or without masks, and is tested on."""

from dataclasses import dataclass

import numpy as np

from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import IGNORE, MaskData, MaskedImages
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.image_roles import rows_to_test_on, unlabelled_images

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
        val = self.val.images if self.val else None
        images = unlabelled_images(model, options, self.spare, self.digests, val, _MOST_UNLABELLED)
        if not images:
            return None
        pieces = images.tiled()[0]
        chosen = np.random.RandomState(0).permutation(len(pieces))[:_MOST_UNLABELLED]
        return pieces.only(np.sort(chosen)) or None


def _unseen(model: Pretrained, val: MaskedImages, learnt: np.ndarray) -> MaskedImages:
    val = val.only(rows_to_test_on(model, val.images, learnt))
    if all((val.mask(row) == IGNORE).all() for row in range(len(val))):
        raise UsageError(f"Every pixel of the masks to test on, in {val.images}, is ignored.")
    return val
