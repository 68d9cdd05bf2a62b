"""Finding the masks of the data that a user passes, to fit on or to test on."""

import os
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks import conventions
from vissl_uota.data.masks.class_lists import ClassList, find_class_list, read_class_list
from vissl_uota.data.masks.legend import IGNORE, WHITE, Legend
from vissl_uota.data.masks.locating import Locator
from vissl_uota.data.masks.mask_files import MaskFile
from vissl_uota.data.masks.masked_images import MaskedImages, MaskSource
from vissl_uota.data.masks.outlines import BACKGROUND, Outlines, category_names, name_key
from vissl_uota.data.masks.survey import Survey, checked
from vissl_uota.data.sources.mask_pairs import absolute_paths
from vissl_uota.errors import UsageError, first_few, how_many

_WHERE = (
    "The mask of images/1.jpg is masks/1.png, or 1_mask.png or 1.png beside the image. A list may "
    "name masks in a column called mask, and COCO JSON may outline them. Beside images "
    "that look like masks themselves, only some of these count: see docs/masks.md."
)


@dataclass(frozen=True)
class MaskData:
    """What a segmenter is fitted on, and tested on.

    Attributes:
        val: The held-out images that have masks, if there are any.
        without_masks: The train images that have none, if there are any.
        about: Which images `train` holds, as in "5 images with masks in roads".
    """

    legend: Legend
    train: MaskedImages
    val: MaskedImages | None
    without_masks: ImageList | None
    about: str


@dataclass(frozen=True)
class SplitMasks:
    """A split's images with masks, the others, and the class numbers that the masks hold."""

    masked: MaskedImages
    without_masks: ImageList
    numbers: frozenset[int] = frozenset()


def has_masks(given: Collection) -> bool:
    """Return whether any of the images has a mask. It opens only a few files."""
    return Locator(given).finds_any()


def find_masks(
    given: Collection,
    split: str | None = None,
    classes: Path | None = None,
    ignore: int | None = None,
) -> MaskData:
    """Find and check the masks of the train split, and of a split to test on.

    Args:
        split: The one to test on. The default is val, or else test, if it has masks.
        classes: The class list. The default is the one that lies near the masks, if any does.
        ignore: The value of pixels that belong to no class. The default is 255, unless that is
            a class, as in masks of 0 and 255. For outlines or colours, it is a class's number.
    """
    if split in ("train", ALL):
        raise UsageError(f"The split to test on must be val or test, and is {split}.")
    sources = Locator(given).sources()
    parts = {"train": _with_masks(given, "train", sources)}
    if held_out := split or _held_out(given, sources):
        parts[held_out] = _with_masks(given, held_out, sources)
    train, *others = _with_legend(given, parts, classes, ignore).values()
    if not train.numbers:
        raise UsageError(f"Every pixel of the masks to learn from in {given} is ignored.")
    if len(train.numbers) == 1:
        raise UsageError(
            f"The masks to learn from in {given} mark nothing: all of their pixels are of one "
            "class, or are ignored. Add masks that show another class, or the background."
        )
    val, about = others[0].masked if others else None, _about(given, "train", train)
    return MaskData(train.masked.legend, train.masked, val, train.without_masks or None, about)


def masks_by_split(
    given: Collection, classes: Path | None = None, ignore: int | None = None
) -> dict[str, SplitMasks]:
    """Like `find_masks`, but for every split that has masks, or for "all" without splits."""
    sources = Locator(given).sources()
    parts = {split: _divided(given.images(split), sources) for split in given.splits or [ALL]}
    if not (filled := {split: part for split, part in parts.items() if part.masked}):
        raise _no_masks(given, ALL, sources)
    return _with_legend(given, filled, classes, ignore)


def masks_to_test_on(
    given: Collection, split: str | None, legend: Legend
) -> tuple[MaskedImages, str]:
    """Return the masks of `split`, read by a model's legend, and say which those are.

    The default is val, or else test, or all images if the data has no splits.
    """
    sources = Locator(given).sources()
    split = split or _held_out(given, sources) or [ALL, *given.splits][-1]
    part = _with_masks(given, split, sources)
    masked, survey = checked(part.masked)
    masked, found = _read_by(legend, masked, survey)
    if survey.pixels.keys() == {0, WHITE} and found == {0, IGNORE}:
        raise UsageError(
            f"The masks in {given} hold only 0 and 255, but the model was fitted on masks in which "
            f"255 marks pixels of no class. Save them with the model's class numbers."
        )
    if not legend.codes and survey.kinds and (listed := _class_list(given, [masked])):
        _refuse_other_order(listed, legend)
    return masked, _about(given, split, replace(part, masked=masked))


def _divided(images: ImageList, sources: dict[str, MaskSource]) -> SplitMasks:
    files = list(map(os.path.realpath, absolute_paths(images)))
    found = {row: sources[file] for row, file in enumerate(files) if file in sources}
    masks = {os.path.realpath(path) for path in {source.path for source in found.values()}}
    others = (row for row, file in enumerate(files) if row not in found and file not in masks)
    unknown = Legend.named([]), list(found.values()), np.zeros((len(found), 2), int)
    return SplitMasks(MaskedImages(images.only(found), *unknown), images.only(others))


def _with_masks(given: Collection, split: str, sources: dict[str, MaskSource]) -> SplitMasks:
    if not (part := _divided(given.images(split), sources)).masked:
        raise _no_masks(given, split, sources)
    return part


def _no_masks(given: Collection, split: str, sources: dict[str, MaskSource]) -> UsageError:
    if others := [each for each in given.splits if _divided(given.images(each), sources).masked]:
        return UsageError(
            f"No image in the {split} split of {given} has a mask. Only those in "
            f"{' and '.join(others)} have. To use those, pass their folder as the data."
        )
    return UsageError(f"There are no masks for the images in {given}. {_WHERE}")


def _held_out(given: Collection, sources: dict[str, MaskSource]) -> str | None:
    splits = (split for split in given.splits if split != "train")
    return next((split for split in splits if _divided(given.images(split), sources).masked), None)


def _about(given: Collection, split: str, part: SplitMasks) -> str:
    text = given.describe(split, part.masked.images).replace(" in ", " with masks in ", 1)
    text = text.replace("1 image with masks", "1 image with a mask", 1)
    others = len(part.without_masks)
    return f"{text} ({others:,} more {'has' if others == 1 else 'have'} none)" if others else text


def _with_legend(
    given: Collection, parts: dict[str, SplitMasks], classes: Path | None, ignore: int | None
) -> dict[str, SplitMasks]:
    """Check the masks of all splits, and give them one legend."""
    listed = read_class_list(classes) if classes else None
    surveyed, whole = {split: checked(part.masked) for split, part in parts.items()}, Survey()
    for _, survey in surveyed.values():
        whole.add(survey)
    sets = [masked for masked, _ in surveyed.values()]
    if whole.kinds:
        listed = listed or _class_list(given, sets)
        legend = conventions.infer_legend(whole, listed, ignore)
    else:
        legend = _ignoring(_legend_of_outlines(sets, listed), ignore)
    named = f", as {listed.file} names them" if listed else ""
    count = how_many(len(legend.classes), "class")
    console.note(f"Read masks such as {sets[0].sources[0].path}: {count}{named}.")
    read = {split: _read_by(legend, *each) for split, each in surveyed.items()}
    _compare_splits({split: found for split, (_, found) in read.items()}, legend, bool(listed))
    return {
        split: replace(parts[split], masked=masked, numbers=frozenset(found - {IGNORE}))
        for split, (masked, found) in read.items()
    }


def _class_list(given: Collection, sets: list[MaskedImages]) -> ClassList | None:
    """Return the class list that lies near the masks. Each split may have a copy."""
    files = (each.sources[0].path for each in sets if isinstance(each.sources[0], MaskFile))
    found = [each for file in files if (each := find_class_list(file, given.root))]
    for first, other in pairwise(found):
        if other.classes != first.classes:
            raise UsageError(
                f"The class lists {first.file} and {other.file} differ. Give all masks the same "
                "values, and pass their list with --classes."
            )
    return found[0] if found else None


def _legend_of_outlines(sets: list[MaskedImages], listed: ClassList | None) -> Legend:
    outlines = (each for masked in sets for each in masked.sources if isinstance(each, Outlines))
    classes = listed.classes if listed else ()
    names = [each.name for each in classes] or category_names(outlines)
    legend = Legend.named(names if BACKGROUND in map(name_key, names) else [BACKGROUND, *names])
    own = {BACKGROUND: (0, 0, 0)} | {name_key(e.name): e.colour for e in classes if e.colour}
    pairs = zip(legend.classes, legend.colours, strict=True)
    colours = tuple(own.get(name_key(name), colour) for name, colour in pairs)
    return conventions.refuse_too_many(replace(legend, colours=colours))


def _ignoring(legend: Legend, number: int | None) -> Legend:
    if number is None or number == IGNORE:
        return legend
    if number not in range(len(legend.classes)):
        known = first_few([f"{n} {name}" for n, name in enumerate(legend.classes)], 10)
        raise UsageError(f"There is no class {number} to ignore. The classes are {known}.")
    return replace(legend, ignored=(number, IGNORE))


def _read_by(legend: Legend, masked: MaskedImages, survey: Survey) -> tuple[MaskedImages, set[int]]:
    """Return the masks with a legend that can read them all, and the class numbers in them."""
    blended = bool(survey.kinds) and conventions.are_blended(survey, legend)
    found, sources = conventions.classes_in(survey, legend, blended), list(masked.sources)
    for row, source in enumerate(sources):
        if isinstance(source, MaskFile):
            sources[row] = source._replace(blended=blended)
        else:
            found |= source.check(legend, tuple(masked.sizes[row].tolist()))
    return replace(masked, legend=legend, sources=sources), found


def _compare_splits(found: dict[str, set[int]], legend: Legend, listed: bool) -> None:
    """Warn of classes that cannot be learnt, and refuse splits that seem to number them unalike."""
    trained = found.get("train", set()) - {IGNORE}
    for split, numbers in found.items() if trained else ():
        if not (unseen := numbers - trained - {IGNORE}):
            continue
        names = first_few([legend.classes[number] for number in sorted(unseen)])
        text = f"The {split} masks have classes that no train mask has: {names}."
        if not listed and len(trained) > 1 and not numbers & trained - {0}:
            raise UsageError(
                f"{text} They share none but the first, so they may be saved in different ways. "
                "Save them alike, or pass the list of all classes with --classes."
            )
        console.warn(f"{text} Those cannot be learnt.")


def _refuse_other_order(listed: ClassList, legend: Legend) -> None:
    for number, each in enumerate(listed.classes):
        value = number if each.value is None else each.value
        if each.name in legend.classes and legend.classes.index(each.name) != value:
            raise UsageError(
                f"{listed.file} gives {each.name} the value {value}, and the model "
                f"{legend.classes.index(each.name)}. Save the masks with the model's values."
            )
