"""Labelled images, and which of them a classifier learns from and is tested on."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import (
    class_names,
    class_to_index,
    encode_labels,
    spelt_alike,
    with_labels_only,
)
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.errors import UsageError, first_few, how_many
from vissl_uota.evaluation.duplicates import distinct_rows, pixel_digests

FOLDS, DRAWS = 5, 20
Selection = Callable[[ImageList, str], ImageList]


@dataclass
class LabelledData:
    """Labelled images in two roles: "train" to learn from and, if any are held out, "val".

    Attributes:
        classes: The sorted names of the labels.
        images: Each role's images.
        labels: Each role's class numbers, `[images]`. Classes that only "val" has, if `find`
            allowed them, are numbered from `len(classes)` on.
        about: Which splits those are, in words.
        digests: The digests of the training images' pixels, once `distinct` has read them.
    """

    classes: list[str]
    images: dict[str, ImageList]
    labels: dict[str, Tensor]
    about: str
    digests: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def find(
        cls,
        data: Any,
        held_out: str | None = None,
        select: Selection = with_labels_only,
        as_classes: bool = True,
        allow_unlearnt: bool = False,
    ) -> "LabelledData":
        """List the labelled images of `data`.

        Args:
            held_out: The split to test on. The default is val, or else a test split with labels.
            select: Takes the labelled ones from a split's images.
            as_classes: There must be two labels, and each must occur among the training images.
            allow_unlearnt: A class that only the test images have gets a warning, not a refusal.
        """
        found = data if isinstance(data, Collection) else Collection(data, labelled=True)
        listed = {"train": found.images("train")}
        if tested := _held_out(found, held_out):
            listed[tested[0]] = tested[1]
        labelled, counts = cls([], {}, {}, ""), []
        for role, (split, images) in zip(("train", "val"), listed.items(), strict=False):
            place = _place(found, split)
            labelled.images[role] = images = select(images, place)
            if as_classes and role == "val":
                known = labelled.classes
                if allow_unlearnt and len(known) > 1:
                    known = known + unlearnt_classes(class_names(images), known, "The classifier")
                numbers, _ = encode_labels(class_names(images), place, known)
            else:
                numbers, labelled.classes = encode_labels(class_names(images), place)
            labelled.labels[role] = torch.from_numpy(numbers)
            where = f" in the {split} split" if found.splits else ""
            counts.append(how_many(len(images), "image") + where)
        labelled.about = f"{' and '.join(counts)} of {found}"
        if as_classes:
            labelled.about += f", in {len(labelled.classes):,} classes"
            if len(labelled.classes) < 2:
                only = labelled.classes[0]
                raise UsageError(f"{found} has only the class {only}; a classifier needs two.")
        return labelled

    @classmethod
    def to_test_on(cls, data: Any, held_out: str | None, select: Selection) -> "LabelledData":
        """List only "val", for a fitted model. Where nothing is held out, that is all images."""
        found = data if isinstance(data, Collection) else Collection(data, labelled=True)
        split, images = _held_out(found, held_out) or ("train", found.images("train"))
        images = select(images, _place(found, split))
        numbers, classes = encode_labels(class_names(images), _place(found, split))
        labels = {"val": torch.from_numpy(numbers)}
        return cls(classes, {"val": images}, labels, found.describe(split, images))

    @property
    def test_role(self) -> str:
        """The role to test on: "val", or "train" where tests must come from cross-validation."""
        return "val" if "val" in self.images else "train"

    def say_if_unfair(self) -> None:
        """After a test on a list's own training rows, say that `pick` does not draw them fairly."""
        if all(each.split == "train" for each in self.images[self.test_role].entries()):
            console.warn(
                "This is not a fair test if `pick` chose these images, because they are not a "
                "random sample. Add random ones with `vissl-uota pick --test 100`, and label them."
            )

    def read_as(self, preprocessing: Preprocessing) -> "LabelledData":
        """Return the same images, to be read for another model."""
        images = {role: each.read_as(preprocessing) for role, each in self.images.items()}
        return replace(self, images=images)

    def only(self, role: str, rows: Tensor) -> "LabelledData":
        """Keep only these rows of one role."""
        images = self.images | {role: self.images[role].only(rows.tolist())}
        labels = self.labels | {role: self.labels[role][rows]}
        kept = rows.numpy() if role == "train" and self.digests.size else slice(None)
        return replace(self, images=images, labels=labels, digests=self.digests[kept])

    def holding_out(self, rows: Tensor) -> "LabelledData":
        """Make these rows of "train" the role "val" too."""
        images = self.images | {"val": self.images["train"].only(rows.tolist())}
        labels = self.labels | {"val": self.labels["train"][rows]}
        return replace(self, images=images, labels=labels)

    def pool_for(self, shots: int, draws: int = DRAWS) -> "LabelledData":
        """Keep only enough training images to draw from, so that a large set costs no more."""
        places = places_in_class(self.labels["train"], DRAWS)
        return self.only("train", (places < shots * max(draws, DRAWS)).nonzero()[:, 0])

    def distinct(self) -> "LabelledData":
        """Keep each readable image once. An image that is in both roles stays in "train"."""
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


def unlearnt_classes(tested: Iterable[str], learnt: list[str], classifier: str) -> list[str]:
    """Return the `tested` classes that a classifier has not `learnt`, and warn that they are wrong.

    Where they more likely come from a slip of the pen or from the wrong data, they are refused.
    """
    tested = set(tested)
    unlearnt = sorted(tested - class_to_index(learnt).keys())
    if len(unlearnt) == len(tested):
        raise UsageError(
            f"{classifier} knows none of the test images' classes: {first_few(unlearnt)}. "
            f"It knows {first_few(learnt)}."
        )
    for name in unlearnt:
        if twin := next((each for each in learnt if spelt_alike(name, each)), None):
            raise UsageError(
                f"{classifier} knows the class {twin!r}, and the test images have {name!r}. "
                "Spell them alike, or give them different names."
            )
    if unlearnt:
        console.warn(
            f"{classifier} has had no training image of {first_few(unlearnt)}, so those test "
            "images count as wrong."
        )
    return unlearnt


def _place(data: Collection, split: str) -> str:
    return f"The {split} split of {data}" if data.splits else str(data)


def _held_out(data: Collection, named: str | None) -> tuple[str, ImageList] | None:
    if named not in (None, "val", "test"):
        raise UsageError(f"The split to test on must be val or test, and is {named!r}.")
    if named:
        return named, data.images(named)
    if "val" in data.splits:
        images = data.images("val")
        blank = all(each.label == "" and not each.label_error for each in images.entries())
        if not (blank and any(class_names(data.images("train")))):  # rows yet to be labelled
            return "val", images
    if "test" in data.splits and any(class_names(images := data.images("test"))):
        return "test", images
    return None


class Trial(NamedTuple):
    """The rows of "train" to learn from, and those to test on. None is all of "val"."""

    train: Tensor
    test: Tensor | None


def places_in_class(labels: Tensor, seed: int) -> Tensor:
    """Return each row's place in a random order of its class."""
    order = torch.from_numpy(np.random.RandomState(seed).permutation(len(labels)))
    order = order[labels[order].argsort(stable=True)]
    counts = labels.bincount()
    places = torch.arange(len(labels)) - (counts.cumsum(0) - counts)[labels[order]]
    return places[order.argsort()]


def folds_of(labels: Tensor) -> Tensor:
    """Return each row's fold. The folds share each class evenly."""
    return places_in_class(labels, 0) % FOLDS


def few_shots(labels: Tensor, classes: list[str], shots: int, seed: int) -> Tensor:
    """Return a mask `[n]` of `shots` random rows of each class. Too few images are refused."""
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
    """Return the draws of `shots`, or else one trial for data that is `divided`, or else folds.

    The trials depend on the labels alone, so every model gets the same ones.
    """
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
    """Return a trial for each fold, until `enough` images are tested.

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
