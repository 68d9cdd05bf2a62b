"""Labelled images, and which of them a classifier learns from and is tested on."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import class_names, numbered, with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests

FOLDS, DRAWS = 5, 20


@dataclass
class LabelledData:
    """The images to learn from as "train", and as "val" those that are held out, if any are.

    Attributes:
        about: Which splits those are, in words.
        digests: Those of the training images' pixels, once `distinct` has read them.
    """

    classes: list[str]
    images: dict[str, ImageList]
    labels: dict[str, Tensor]
    about: str
    digests: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def find(cls, data: Any, held_out: str | None = None) -> "LabelledData":
        """Unless it is named, the split that is `held_out` is val, or else a test with labels."""
        found = data if isinstance(data, Collection) else Collection(data, labelled=True)
        listed = {"train": found.images("train")}
        if tested := _held_out(found, held_out):
            listed[tested[0]] = tested[1]
        labelled, counts = cls([], {}, {}, ""), []
        for role, (split, images) in zip(("train", "val"), listed.items(), strict=False):
            place = f"The {split} split of {found}" if found.splits else str(found)
            labelled.images[role] = images = with_labels_only(images, place)
            numbers, labelled.classes = numbered(
                class_names(images), place, labelled.classes or None
            )
            labelled.labels[role] = torch.from_numpy(numbers)
            counts.append(f"{len(images):,} images" + f" in the {split} split" * bool(found.splits))
        labelled.about = f"{' and '.join(counts)} of {found}, in {len(labelled.classes):,} classes"
        if len(labelled.classes) < 2:
            raise UsageError(
                f"{found} has only the class {labelled.classes[0]}; evaluation needs two."
            )
        return labelled

    @classmethod
    def to_test_on(cls, data: Any, held_out: str | None = None) -> "LabelledData":
        """Only "val", for a finished classifier. Data that holds nothing out is all of it that."""
        found = Collection(data, labelled=True)
        split, images = _held_out(found, held_out) or ("train", found.images("train"))
        place = f"The {split} split of {found}" if found.splits else str(found)
        images = with_labels_only(images, place)
        numbers, classes = numbered(class_names(images), place)
        labels = {"val": torch.from_numpy(numbers)}
        return cls(classes, {"val": images}, labels, found.taken(split, images))

    @property
    def test_role(self) -> str:
        return "val" if "val" in self.images else "train"

    def read_as(self, reading: Reading) -> "LabelledData":
        return replace(self, images={k: each.read_as(reading) for k, each in self.images.items()})

    def only(self, role: str, rows: Tensor) -> "LabelledData":
        return replace(
            self,
            digests=self.digests[rows.numpy()]
            if role == "train" and self.digests.size
            else self.digests,
            images=self.images | {role: self.images[role].only(rows.tolist())},
            labels=self.labels | {role: self.labels[role][rows]},
        )

    def holding_out(self, rows: Tensor) -> "LabelledData":
        """With those rows of "train" as "val" too."""
        return replace(
            self,
            images=self.images | {"val": self.images["train"].only(rows.tolist())},
            labels=self.labels | {"val": self.labels["train"][rows]},
        )

    def pool_for(self, shots: int, draws: int = DRAWS) -> "LabelledData":
        """With only enough training images to draw from, so that a large set costs no more."""
        places = places_in_class(self.labels["train"], DRAWS)
        return self.only("train", (places < shots * max(draws, DRAWS)).nonzero()[:, 0])

    def distinct(self) -> "LabelledData":
        """With each readable image once. One that is in both splits stays in "train"."""
        data, learnt = self, None
        for role, images in self.images.items():
            digests = pixel_digests(images)
            rows = distinct_rows(images, self.labels[role].numpy(), digests, learnt)
            if not len(rows):
                use = "test on" if role == "val" else "learn from"
                raise UsageError(
                    f"No image of {images} is left to {use}: each is identical to a training "
                    "image, or to one with another label."
                )
            data = data.only(role, torch.from_numpy(rows))
            if role == "train":
                learnt = digests[rows]
                data = replace(data, digests=learnt)
        return data


def _held_out(data: Collection, named: str | None) -> tuple[str, ImageList] | None:
    if named not in (None, "val", "test"):
        raise UsageError(f"The split to test on must be val or test, and is {named!r}.")
    if not (split := named or next((each for each in data.splits if each != "train"), None)):
        return None
    images = data.images(split)
    return None if split == "test" != named and not any(class_names(images)) else (split, images)


class Trial(NamedTuple):
    """The rows of "train" to learn from, and those to test on. None is all of "val"."""

    train: Tensor
    test: Tensor | None


def places_in_class(labels: Tensor, seed: int) -> Tensor:
    """Each row's place in a random order of its class."""
    order = torch.from_numpy(np.random.RandomState(seed).permutation(len(labels)))
    order = order[labels[order].argsort(stable=True)]
    counts = labels.bincount()
    places = torch.arange(len(labels)) - (counts.cumsum(0) - counts)[labels[order]]
    return places[order.argsort()]


def folds_of(labels: Tensor) -> Tensor:
    """Each row's fold. The folds share each class evenly."""
    return places_in_class(labels, 0) % FOLDS


def few_shots(labels: Tensor, classes: list[str], shots: int, seed: int) -> Tensor:
    """Marks `shots` rows of each class."""
    count, name = min(zip(labels.bincount(minlength=len(classes)).tolist(), classes, strict=True))
    if not count:
        raise UsageError(
            f"No image of the class {name} is left to learn from: each is broken, or identical to "
            "one with another label."
        )
    if count < shots:
        raise UsageError(f"The class {name} has {count} image(s), too few for {shots} shot(s).")
    return places_in_class(labels, seed) < shots


def trials_of(
    labels: Tensor, classes: list[str], divided: bool, shots: int | None, draws: int
) -> list[Trial]:
    """They depend on the labels alone, so every model gets the same."""
    rows = torch.arange(len(labels))
    few_shots(labels, classes, 1, 0)
    if shots:
        learnt = [few_shots(labels, classes, shots, seed) for seed in range(draws)]
        if not divided and learnt[0].all():
            raise UsageError(f"Each class has {shots} image(s), which leaves none to test on.")
        return [Trial(rows[each], None if divided else rows[~each]) for each in learnt]
    if divided:
        return [Trial(rows, None)]
    if not (folds := cross_validation(labels)):
        raise UsageError("Each class has one image, which leaves none to test on. Label more.")
    return folds


def cross_validation(
    labels: Tensor, enough: float = math.inf, unseen: Tensor | bool = True
) -> list[Trial]:
    """A trial for each fold, until `enough` images are tested.

    The only image of a class is always learnt from, and never tested. So is one that is not marked
    as `unseen`.
    """
    rows, folds = torch.arange(len(labels)), folds_of(labels)
    testable = (labels.bincount()[labels] > 1) & unseen
    trials, tested = [], 0
    for fold in folds[testable].unique():
        test = testable & (folds == fold)
        trials.append(Trial(rows[~test], rows[test]))
        if (tested := tested + int(test.sum())) >= enough:
            break
    return trials
