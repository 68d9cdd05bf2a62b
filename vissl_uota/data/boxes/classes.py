"""The classes of a set of boxes. A class is known by its name, since ids differ between exports."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from vissl_uota.data.annotations import Category
from vissl_uota.data.boxes.boxed_images import BoxClass
from vissl_uota.data.boxes.locating import BoxSource


def class_name(category: Category) -> str:
    """Return a category's name, with one spelling for its spaces and accents."""
    return " ".join(unicodedata.normalize("NFC", category.name).split())


def classes_of(sources: Iterable[BoxSource]) -> list[BoxClass]:
    """Return the classes that have an object, sorted by name.

    Each keeps the id of the first source that has it. If those ids are not distinct whole numbers,
    the classes are numbered from 1.
    """
    ids: dict[str, object] = {}
    for category in {_hashable(e.category): None for s in sources for e in s.image.instances}:
        if category:
            ids.setdefault(class_name(category), category.id)
    names = sorted(ids, key=_natural_order)
    own = [str(ids[name]).removesuffix(".0") for name in names]
    numbers = [int(each) for each in own if each.isdecimal()]
    usable = len(set(numbers)) == len(names)
    return list(map(BoxClass, numbers if usable else range(1, len(names) + 1), names))


def listed_classes(sources: Iterable[BoxSource]) -> list[BoxClass] | None:
    """Return the categories of the sources' files, or None if the files number them unalike.

    Of two categories with one name, it is the one with more objects.
    """
    found: dict[str, BoxClass] = {}
    for whole in {id(each.whole): each.whole for each in sources}.values():
        counts = Counter(each.category.id for each in whole.instances if each.category)
        ranked = sorted(whole.categories, key=lambda each: counts[each.id], reverse=True)
        own = {class_name(each): each.id for each in reversed(ranked)}
        for name in map(class_name, whole.categories):
            if found.setdefault(name, BoxClass(own[name], name)).id != own[name]:
                return None
    distinct = len({each.id for each in found.values()}) == len(found)
    return [*found.values()] if found and distinct else None


def places_in(classes: list[BoxClass], names: Iterable[str]) -> dict[str, int]:
    """Return the place of each name that is a class's. Case counts only where it has to."""
    exact = {each.name: place for place, each in enumerate(classes)}
    folded = Counter(each.name.casefold() for each in classes)
    loose = {name.casefold(): n for name, n in exact.items() if folded[name.casefold()] == 1}
    places = {name: exact.get(name, loose.get(name.casefold())) for name in names}
    return {name: place for name, place in places.items() if place is not None}


def _hashable(category: Category | None) -> Category | None:
    return category and category._replace(keypoints=())


def _natural_order(name: str) -> tuple[list[str], str]:
    """Sort 2 before 10, and car before Van."""
    parts = re.split(r"(\d+)", name.casefold())
    return [part.zfill(20) if part.isdecimal() else part for part in parts], name
