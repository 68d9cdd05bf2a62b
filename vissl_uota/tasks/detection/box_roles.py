"""Which of the user's images a detector learns from, chooses its threshold on, and is tested on."""

from dataclasses import dataclass

import numpy as np

from vissl_uota.data.boxes.boxed_images import BoxData, BoxedImages
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.image_roles import rows_to_test_on
from vissl_uota.tasks.scoring import digests_as_fitted
from vissl_uota.tasks.task_model import learnt_by_backbone

_WAITING_SHARE, _FEWEST_WAITING, _MOST_WAITING = 0.15, 2, 100


@dataclass
class BoxRoles:
    """Distinct images. None is both in `train` and in `val`, also not as a copy.

    Attributes:
        train: Those whose boxes are learnt, and `digests` has the digests of their pixels.
        known: bool for each of those: the backbone was finetuned on it earlier.
        val: Those to test on, if there are any.
    """

    train: BoxedImages
    digests: np.ndarray
    known: np.ndarray
    val: BoxedImages | None

    @classmethod
    def of(cls, model: Pretrained, data: BoxData, shots: int) -> "BoxRoles":
        """Without a val split, the images that `shots` leave over become one."""
        boxed, val = data.train.read_as(model.preprocessing), data.val
        digests = pixel_digests(boxed.images)
        rows = _distinct(boxed, digests)
        if shots > len(rows):
            raise UsageError(
                f"There are {len(rows):,} distinct annotated image(s), too few for {shots} shot(s)."
            )
        known = np.zeros(len(boxed), bool)
        if len(earlier := learnt_by_backbone(model).numpy()):
            known = np.isin(digests_as_fitted(model, boxed.images), earlier)
        if 0 < shots < len(rows):
            drawn = _drawn(boxed, rows, shots)
            rows, val = drawn, val or boxed.only(np.setdiff1d(rows[~known[rows]], drawn))
        if val:
            val = val.read_as(model.preprocessing)
            val = val.only(rows_to_test_on(model, val.images, digests[rows]))
        val = val if val and _counts(val).any() else None
        return cls(boxed.only(rows), digests[rows], known[rows], val)

    def waiting_rows(self) -> list[int]:
        """Return the training images that stand in for a missing val split, for part of the fit.

        They never take more than half of the boxes of a class.
        """
        wanted = min(round(_WAITING_SHARE * len(self.train)), _MOST_WAITING)
        if self.val or wanted < _FEWEST_WAITING:
            return []
        counts, rows = _counts(self.train), list[int]()
        left = counts.sum(0)
        for row in np.random.RandomState(0).permutation(np.flatnonzero(~self.known)).tolist():
            if len(rows) < wanted and (2 * (left - counts[row]) >= counts.sum(0)).all():
                left -= counts[row]
                rows.append(row)
        return sorted(rows) if counts[rows].any() else []


def _counts(boxed: BoxedImages) -> np.ndarray:
    """Return `[images, classes]`: how many objects there are, without crowds."""
    classes = len(boxed.classes)
    return np.array([np.bincount(e.labels[~e.crowd], minlength=classes) for e in boxed.objects])


def _distinct(boxed: BoxedImages, digests: np.ndarray) -> np.ndarray:
    """Of several copies of an image, the one with the most boxes is kept."""
    order = np.argsort(-_counts(boxed).sum(1), kind="stable")
    kept = distinct_rows(boxed.images.only(order), np.zeros(len(order)), digests[order])
    return np.sort(order[kept])


def _drawn(boxed: BoxedImages, rows: np.ndarray, count: int) -> np.ndarray:
    """Return `count` random ones of `rows`. At least one has an object."""
    order = np.random.RandomState(0).permutation(rows)
    first = _counts(boxed)[order].any(1).argmax()
    return np.sort(np.roll(order, -first)[:count])
