"""The images among which labels are chosen and spread, with their features."""

import os
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.cached_features import cached_features
from vissl_uota.evaluation.duplicates import first_copies
from vissl_uota.few_labels.source_run import StoredTeacher
from vissl_uota.few_labels.space import is_mostly_taught
from vissl_uota.models.loading import Pretrained
from vissl_uota.row_cache import key_of

# Of more unlabelled images, only a sample is used. It has 20 images of a class that is one in 500.
MOST_IMAGES = 10_000


class Pool(NamedTuple):
    """Some readable images' features.

    Attributes:
        rows: `[n]`, each image's place in the list that it came from.
        student: `[n, width]`, the model's own features.
        digests: `[n]`, equal for copies.
        teacher: `[n, the teacher's width]`, with NaN where the run has not stored them. Without a
            teacher, the width is 0.
    """

    rows: Tensor
    student: Tensor
    digests: Tensor
    teacher: Tensor

    @classmethod
    def of(cls, model: Pretrained, images: ImageList, teacher: StoredTeacher | None) -> "Pool":
        """Compute the features that are not in the cache yet."""
        own = cached_features(model, images)
        stored = teacher.features(images) if teacher else torch.empty(len(images), 0)
        return cls(own.rows, own.values, own.digests, stored[own.rows])

    def only(self, chosen: Tensor) -> "Pool":
        """Return the images that a mask or a list of places chooses."""
        return Pool(*(each[chosen] for each in self))

    def without_copies(self, of: Tensor) -> "Pool":
        """Keep each image once, and none whose digest is in `of`."""
        firsts = torch.from_numpy(first_copies(self.digests.numpy()))
        return self.only((firsts == torch.arange(len(firsts))) & ~torch.isin(self.digests, of))

    def say_if_untaught(self) -> None:
        """Tell the user if the run has a teacher whose features cannot be used."""
        if self.teacher.shape[1] and not is_mostly_taught(self.teacher):
            console.note(
                "Most of these images are new, moved or changed since the run was trained, so its "
                "teacher's features are not used."
            )

    def followed_by(self, others: "Pool") -> "Pool":
        """Return these images, and then those of `others` that are not among them.

        A labelled image is often a copy of one of the run's, and then takes its teacher's features.
        """
        teacher, places = self.teacher.clone(), {d: n for n, d in enumerate(self.digests.tolist())}
        for row in torch.isin(others.digests, self.digests).nonzero()[:, 0].tolist():
            if teacher[place := places[int(others.digests[row])]].isnan().any():
                teacher[place] = others.teacher[row]
        parts = self._replace(teacher=teacher), others.without_copies(self.digests)
        return Pool(*map(torch.cat, zip(*parts, strict=True)))


def steady_sample(images: ImageList, count: int = MOST_IMAGES) -> ImageList:
    """Return at most `count` images, by a hash of their names.

    So the sample, whose features are cached, stays nearly the same when images are added.
    """
    if len(images) <= count:
        return images
    names = (os.fsencode("/".join(name.rsplit("/", 2)[-2:])) for name in images.names())
    hashes = np.array(list(map(key_of, names)))
    return images.only(np.sort(hashes.argsort(kind="stable")[:count]))
