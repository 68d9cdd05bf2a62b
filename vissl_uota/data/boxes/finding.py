"""Finding the boxes of the data that a user passes, to fit on or to test on."""

from collections import Counter
from dataclasses import dataclass
from itertools import count

import numpy as np

from vissl_uota import console
from vissl_uota.data.boxes.boxed_images import BoxClass, BoxData, BoxedImages
from vissl_uota.data.boxes.checking import checked
from vissl_uota.data.boxes.classes import class_name, classes_of, listed_classes, places_in
from vissl_uota.data.boxes.locating import BoxSource, Locator, real_paths
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.data.sources.conventions import SPLITS
from vissl_uota.errors import UsageError, first_few, how_many

_HELD_OUT = ("val", "test")
_WHERE = (
    "Pass COCO JSON, YOLO's data.yaml or a CSV with a row for each box, or a folder whose images "
    "have Pascal VOC's XML or YOLO's text files: see docs/boxes.md."
)


@dataclass(frozen=True)
class _Part:
    """A split's annotated images with their annotations, and its other images."""

    annotated: ImageList
    sources: list[BoxSource]
    unannotated: ImageList

    @property
    def names(self) -> Counter[str]:
        """How many objects each class has."""
        objects = (each for source in self.sources for each in source.image.instances)
        return Counter(class_name(each.category) if each.category else "" for each in objects)


class _Splits:
    """A collection's splits, in which an image is held out if its annotations say so.

    Attributes:
        names: The splits. There are none, unless there are at least two.
        sources: The annotations of all splits, those of the train split first.
    """

    def __init__(self, given: Collection) -> None:
        self._given, self._found = given, Locator(given).sources()
        self._lists = {split: given.images(split) for split in given.splits or ["train"]}
        if "train" in self._lists:
            self._hold_out()
        self.names = [each for each in SPLITS if each in self._lists and len(self._lists) > 1]
        self._parts = {s: self._divided(self._lists[s]) for s in SPLITS if s in self._lists}
        self.sources = [each for part in self._parts.values() for each in part.sources]

    def has_boxes(self, split: str) -> bool:
        """Return whether one of `names` has a box."""
        return any(source.image.instances for source in self._parts[split].sources)

    def held_out(self) -> str | None:
        """Return val, or else test, if it has boxes."""
        return next((s for s in self.names if s != "train" and self.has_boxes(s)), None)

    def part(self, split: str) -> _Part:
        """Return a split or all images, and refuse them if they have no box."""
        part = self._parts.get(split) or self._divided(self._given.images(split))
        if part.names:
            return part
        if others := [each for each in self.names if self.has_boxes(each)]:
            raise UsageError(
                f"No image in the {split} split of {self._given} has a box. Only those in "
                f"{' and '.join(others)} have. To use those, pass them alone as the data."
            )
        raise UsageError(f"There are no boxes for the images in {self._given}. {_WHERE}")

    def about(self, split: str, boxed: BoxedImages) -> str:
        """Describe a split, as in "50 images with 412 boxes in the train split of cars"."""
        boxes = sum(len(each.labels) for each in boxed.objects)
        text = f"{how_many(len(boxed), 'image')} with {boxes:,} box{'' if boxes == 1 else 'es'} in"
        if split == ALL or not self.names:
            return f"{text} {self._given}"
        others = ", ".join(each for each in self.names if each != split)
        return f"{text} the {split} split of {self._given}, without {others}"

    def _hold_out(self) -> None:
        images = self._lists["train"]
        stated = [self._found[e].split if e in self._found else None for e in real_paths(images)]
        if not self._given.splits and len(set(stated) - {None}) < 2:
            return
        for split in filter(stated.__contains__, _HELD_OUT):
            moved = images.only(row for row, each in enumerate(stated) if each == split)
            own = self._lists.get(split)
            self._lists[split] = concatenate(self._given.root, [own, moved]) if own else moved
        self._lists["train"] = images.only(n for n, e in enumerate(stated) if e not in _HELD_OUT)

    def _divided(self, images: ImageList) -> _Part:
        files = real_paths(images)
        rows = {row: self._found[file] for row, file in enumerate(files) if file in self._found}
        others = (row for row in range(len(images)) if row not in rows)
        return _Part(images.only(rows), list(rows.values()), images.only(others))


def has_boxes(given: Collection) -> bool:
    """Return whether any of the images has a box. It opens only a few files."""
    return Locator(given).finds_any()


def find_boxes(given: Collection, split: str | None = None) -> BoxData:
    """Find and check the boxes of the train split, and of a split to test on.

    Args:
        split: The one to test on. The default is val, or else test, if it has boxes.
    """
    if split in ("train", ALL):
        raise UsageError(f"The split to test on must be val or test, and is {split}.")
    splits = _Splits(given)
    part, held_out = splits.part("train"), split or splits.held_out()
    tested, classes = held_out and splits.part(held_out), classes_of(splits.sources)
    train = _checked(part, classes, "train" if splits.names else ALL)
    val = _checked(tested, classes, held_out) if tested and held_out else None
    learnt = set(np.concatenate([each.labels[~each.crowd] for each in train.objects]).tolist())
    if not learnt:
        raise UsageError(f"Every box to learn from in {given} is a crowd, or marked as difficult.")
    if unseen := [each.name for place, each in enumerate(classes) if place not in learnt]:
        console.warn(f"No train image has a box of {first_few(unseen)}. Those cannot be learnt.")
    spellings = Counter(each.name.casefold() for each in classes)
    if alike := [each.name for each in classes if spellings[each.name.casefold()] > 1]:
        console.warn(f"The classes {first_few(alike)} differ only by letter case, and stay apart.")
    return BoxData(train, val, part.unannotated or None, splits.about("train", train))


def boxes_by_split(given: Collection) -> dict[str, tuple[BoxedImages, ImageList]]:
    """Return the annotated images and the others of each split with boxes, or of "all"."""
    splits = _Splits(given)
    names = [each for each in splits.names if splits.has_boxes(each)] or [ALL]
    parts, classes = {name: splits.part(name) for name in names}, classes_of(splits.sources)
    return {s: (_checked(part, classes, s), part.unannotated) for s, part in parts.items()}


def boxes_to_test_on(
    given: Collection, split: str | None, classes: list[BoxClass]
) -> tuple[BoxedImages, str]:
    """Return the boxes of `split`, labelled with a model's `classes`, and say which those are.

    The default is val, or else test, or all images if the data has no splits. Classes are matched
    by name, and objects of a class that the model lacks are left out with a warning.
    """
    splits = _Splits(given)
    split = split or splits.held_out() or [ALL, *splits.names][-1]
    part = splits.part(split)
    names = part.names
    unknown = sorted(names.keys() - places_in(classes, names).keys() - {""})
    lacking = f"{first_few(unknown)}. Its classes are {first_few([e.name for e in classes], 10)}"
    if len(unknown) == len(names):
        raise UsageError(f"The model knows none of the classes in {given}: {lacking}.")
    if unknown:
        console.warn(
            f"{sum(map(names.__getitem__, unknown)):,} box(es) in {given} are left out of the "
            f"scores, since the model does not know {lacking}."
        )
    boxed = _checked(part, classes, split)
    return boxed, splits.about(split, boxed)


def coco_ids(
    given: Collection, images: ImageList
) -> tuple[list[int | str], list[str], list[BoxClass] | None]:
    """Return the ids, the file names and the categories that predictions for `images` should have.

    They are those of the data's COCO JSON, so that pycocotools can score the predictions against
    it. An image that it does not list gets an unused id. Without such a file, or if several files
    use one id, they are 1 to n, the images' names and None.
    """
    found = Locator(given).coco_sources()
    sources = list(map(found.get, real_paths(images)))
    listed = [each for each in sources if each]
    if not listed or len({str(each.image.id) for each in listed}) < len(listed):
        return [*range(1, len(images) + 1)], list(images.names()), None
    wholes = {id(each.whole): each.whole for each in listed}.values()
    taken = {str(image.id).removesuffix(".0") for whole in wholes for image in whole.images}
    unused = (number for number in count(1) if str(number) not in taken)
    ids = [each.image.id if each else next(unused) for each in sources]
    names = [e.image.file_name if e else images.name(row) for row, e in enumerate(sources)]
    return ids, names, listed_classes(listed)


def _checked(part: _Part, classes: list[BoxClass], split: str) -> BoxedImages:
    boxed = checked(part.annotated, part.sources, classes, places_in(classes, part.names))
    negatives = sum(not source.image.instances for source in part.sources)
    files = list(dict.fromkeys(str(source.file) for source in part.sources))
    console.note(
        f"Read the {'' if split == ALL else f'{split} '}boxes in {first_few(files, 1)}: "
        f"{how_many(len(part.sources) - negatives, 'image')} with objects, {negatives:,} without "
        f"(negatives), and {len(part.unannotated):,} never annotated."
    )
    if 2 * negatives > len(part.sources):
        console.warn(
            "Most of these images have no objects, and count as background. If nobody has "
            "annotated them yet, take them out of the annotations."
        )
    return boxed
