"""Labelled images, and which of them a classifier learns from and is tested on."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import class_names, numbered, with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError

FOLDS = 5


@dataclass
class LabelledData:
    """The images to learn from as "train", and as "val" those that are held out, if any are.

    Attributes:
        about: Which splits those are, in words.
    """

    classes: list[str]
    images: dict[str, ImageList]
    labels: dict[str, Tensor]
    about: str

    @classmethod
    def find(cls, data: Any, held_out: str | None = None) -> "LabelledData":
        """Unless it is named, the split that is `held_out` is val, or else a test with labels."""
        found = data if isinstance(data, Collection) else Collection(data, labelled=True)
        if held_out not in (None, "val", "test"):
            raise UsageError(f"The split to test on must be val or test, and is {held_out!r}.")
        listed = {"train": found.images("train")}
        if tested := held_out or next(iter(found.splits[1:]), None):
            listed[tested] = found.images(tested)
        if tested == "test" != held_out and not any(class_names(listed["test"])):
            del listed["test"]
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

    def read_as(self, reading: Reading) -> "LabelledData":
        return replace(self, images={k: each.read_as(reading) for k, each in self.images.items()})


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


def few_shots(labels: Tensor, classes: list[str], shots: int, seed: int, spare: int = 0) -> Tensor:
    """Marks `shots` rows of each class, which must have `spare` more."""
    count, name = min(zip(labels.bincount(minlength=len(classes)).tolist(), classes, strict=True))
    if count < shots + spare:
        raise UsageError(
            f"The class {name} has {count} image(s), too few for {shots} shot(s)"
            + (" and one to test on." if spare else ".")
        )
    return places_in_class(labels, seed) < shots


def trials_of(
    labels: Tensor, classes: list[str], divided: bool, shots: int | None, draws: int
) -> list[Trial]:
    """They depend on the labels alone, so every model gets the same."""
    rows = torch.arange(len(labels))
    if shots:
        learnt = [few_shots(labels, classes, shots, seed, not divided) for seed in range(draws)]
    elif divided:
        learnt = [rows >= 0]
    else:
        few_shots(labels, classes, 1, 0, spare=1)
        folds = folds_of(labels)
        learnt = [folds != fold for fold in folds.unique()]
    return [Trial(rows[each], None if divided else rows[~each]) for each in learnt]
