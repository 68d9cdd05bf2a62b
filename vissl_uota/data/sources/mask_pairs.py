"""Pairing images with the mask files that lie beside them, or in a folder of their own.

Names propose the pairs. Since masks/ may be a class of photos or of sketches, a few files of each
kind of name are opened to confirm them.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources import folders
from vissl_uota.data.sources import mask_names as names
from vissl_uota.data.sources.conventions import is_hidden
from vissl_uota.data.sources.mask_looks import LOSSY_SUFFIXES, looks_like_mask, looks_like_mask_of
from vissl_uota.file_types import is_image

_OTHER_LOSSLESS = (".bmp", ".gif", ".tif", ".tiff", ".pgm", ".pbm")
_SAME_STEM = "the image's stem"
_SAMPLE, _LEVELS_ABOVE_ROOT = 5, 4


class Place(NamedTuple):
    """A folder in which an image's mask may lie.

    Attributes:
        folder: Its path.
        top: The folder named like masks that it is, or lies in. It is None beside the image.
        distance: How many of the image's folders its path lacks, not counting images/.
        beside_images: `top` lies beside a folder called images/, which holds the image.
        may_be_class: `top` lies beside the image's folder, and both may be those of classes.
    """

    folder: Path
    top: Path | None = None
    distance: int = 0
    beside_images: bool = False
    may_be_class: bool = False


class Match(NamedTuple):
    """A file that is named like an image's mask. `kind` is the word or the folder that says so."""

    file: str
    place: Place
    kind: str


@dataclass
class Pairs:
    """What `pair_with_masks` has found.

    Attributes:
        matches: The possible masks of each image that has any.
        masks: All files that are masks, with those in `matches` and those without an image.
    """

    matches: dict[str, list[Match]]
    masks: set[str]


def absolute_paths(images: ImageList) -> Iterator[str]:
    """Iterate over the images' paths. Links stay, since the masks may lie beside the link."""
    root = os.path.abspath(images.root)  # noqa: PTH100
    for name, resolved in zip(images.names(), images.files(), strict=True):
        yield resolved if name.startswith("..") else os.path.normpath(os.path.join(root, name))  # noqa: PTH118


def masks_among(images: ImageList) -> set[int]:
    """Return the indices of the files that are masks, in the listing of a folder."""
    neighbours = pairwise(name.rpartition(".")[0] for name in images.names())
    twins = (one == other or other.startswith(f"{one}.") for one, other in neighbours if one)
    if not any(map(names.mentions_masks, images.names())) and not any(twins):
        return set()
    masks = pair_with_masks(absolute_paths(images), images.root).masks
    return {index for index, file in enumerate(absolute_paths(images)) if file in masks}


def pair_with_masks(images: Iterable[str], root: Path) -> Pairs:
    """Find the masks of `images`, which are absolute paths. `root` is the folder of the data."""
    search = _Search(Path(os.path.abspath(root)))  # noqa: PTH100
    proposed = {image: found for image in images if (found := search.matches(image))}
    by_kind = defaultdict[str, list[tuple[str, Match]]](list)
    for image, found in proposed.items():
        for match in found:
            by_kind[match.kind].append((image, match))
    candidates = {match.file for found in proposed.values() for match in found}
    kinds = {kind for kind, pairs in by_kind.items() if _are_masks(kind, pairs, candidates)}
    confirmed = [match for kind in kinds for _, match in by_kind[kind]]
    masks = {match.file for match in confirmed} | set(search.without_images(confirmed))
    matches = {
        image: kept
        for image, found in proposed.items()
        if image not in masks and (kept := [each for each in found if each.kind in kinds])
    }
    return Pairs(matches, masks)


def _are_masks(kind: str, pairs: list[tuple[str, Match]], candidates: set[str]) -> bool:
    """Confirm the pairs of one kind. An image that is itself a candidate confirms nothing."""
    if names.is_mask_folder(kind) and any(match.place.beside_images for _, match in pairs):
        return True
    pairs = [(image, match) for image, match in pairs if image not in candidates]
    images = {match.file: image for image, match in pairs}
    if kind == _SAME_STEM or any(match.place.may_be_class for _, match in pairs):
        return _mostly(lambda file: looks_like_mask_of(file, images[file]), list(images))
    return _mostly(looks_like_mask, list(images))


def _mostly(holds: Callable[[str], bool], files: list[str]) -> bool:
    sample = files[:: max(1, len(files) // _SAMPLE)][:_SAMPLE]
    return bool(sample) and 2 * sum(map(holds, sample)) >= len(sample)


class _Search:
    """Proposes masks by their names. It reads each folder once."""

    def __init__(self, root: Path) -> None:
        self._root, self._beside_images = root, set[Path]()
        self._places, self._index = cache(self._places_of), cache(self._index_of)
        self._subfolders = cache(_arranging_subfolders)

    def matches(self, image: str) -> list[Match]:
        """Return the files that are named like an image's mask."""
        folder, _, name = image.rpartition("/")
        if not (places := self._places(folder or "/")):
            return []
        stem = names.stem_of(name)
        shorter = names.without_image_word(stem)
        found = (self._in(place, stem, name) or self._in(place, shorter, name) for place in places)
        return [match for each in found for match in each]

    def _in(self, place: Place, stem: str, image: str) -> list[Match]:
        named = self._index(place.folder, place.top is None).get(stem, [])
        if place.top:
            return [Match(str(place.folder / name), place, place.top.name) for name, _ in named]
        own = stem == names.stem_of(image)
        return [
            Match(str(place.folder / name), place, word or _SAME_STEM)
            for name, word in named
            if name != image and (word or (own and _is_mask_format_beside(name, image)))
        ]

    def without_images(self, confirmed: list[Match]) -> Iterator[str]:
        """Yield the files that lie or are named as the `confirmed` masks, and so are masks too."""
        paired, tops = {each.file for each in confirmed}, {each.place.top for each in confirmed}
        for top in self._beside_images - tops:
            if _mostly(looks_like_mask, list(islice(_images_below(top), _SAMPLE))):
                tops.add(top)
        for top in filter(None, tops):
            yield from _images_below(top) if names.is_mask_folder(top.name) else ()
        for place, kind in {(each.place, each.kind) for each in confirmed}:
            files = {str(place.folder / name): name for name in _image_names(place.folder)}
            if place.top:
                yield from files
            elif kind != _SAME_STEM:
                forms = {file: _form(name, kind) for file, name in files.items()}
                usual = {forms[file] for file in paired & forms.keys()}
                yield from (file for file, form in forms.items() if form[0] and form in usual)
            else:
                others = [file for file in files if file.endswith(".png") and file not in paired]
                yield from filter(looks_like_mask, others) if len(others) < len(paired) else ()

    def _places_of(self, folder: str) -> list[Place]:
        """Return where a folder's masks may be. Outside the data, only the usual places count."""
        own = Path(folder)
        places = [Place(own)]
        for above in (own, *own.parents):
            steps, inside = own.relative_to(above).parts, above.is_relative_to(self._root)
            if not inside and len(steps) > _LEVELS_ABOVE_ROOT:
                break
            for top in self._mask_folders(above, steps):
                if inside or names.is_mask_folder(top.folder.name):
                    places += (e for e in self._mirrors(top, steps) if inside or e.distance <= 1)
        return [each for each in places if self._index(each.folder, each.top is None)]

    def _mask_folders(self, above: Path, steps: tuple[str, ...]) -> Iterator[Place]:
        """Yield the folders in `above` that may hold the masks of the images in above/steps.

        Beside a folder called images/, they hold only its masks.
        """
        first, beside = "".join(steps[:1]), self._subfolders(above)
        splits = set(map(names.split_of, steps)) - {""}
        for name in filter(names.may_be_mask_folder, beside):
            split = names.split_of(name)
            owners = [e for e in beside if names.is_image_folder(e) and names.split_of(e) == split]
            if name == first or names.is_mask_folder(first) or (owners and first not in owners):
                continue
            if owners:
                self._beside_images.add(above / name)
            if not (split and splits) or split in splits:
                may_be_class = bool(first) and not names.only_arranges(first)
                yield Place(above / name, above / name, 0, bool(owners), may_be_class)

    @staticmethod
    def _mirrors(top: Place, steps: tuple[str, ...]) -> Iterator[Place]:
        """Yield the folders below `top` that repeat the last of an image's folders, or none."""
        split, nearest = names.split_of(top.folder.name), dict[tuple[str, ...], int]()
        telling = [
            not (names.is_image_folder(s) or names.split_of(s) == split != "") for s in steps
        ]
        for start in range(len(steps) + 1):
            kept = tuple(step for step in steps[start:] if not names.is_image_folder(step))
            for below in (steps[start:], kept):
                nearest.setdefault(below, sum(telling[:start]))
        for below, distance in nearest.items():
            yield top._replace(folder=top.folder.joinpath(*below), distance=distance)

    @staticmethod
    def _index_of(folder: Path, beside: bool) -> dict[str, list[tuple[str, str]]]:
        """Return a folder's possible masks, each with its word for a mask, by its image's stem."""
        index = defaultdict[str, list[tuple[str, str]]](list)
        files = _image_names(folder)
        twins = len({name.partition(".")[0] for name in files}) < len(files)
        if beside and not twins and not any(map(names.mentions_masks, files)):
            return index
        stems = {name: names.stem_of(name) for name in files}
        present = {*stems.values(), *map(names.without_image_word, stems.values())}
        for name, stem in stems.items():
            readings = names.without_mask_word(stem)
            if beside:  # x_gt_mask is not the mask of x if there is an x_gt
                readings = [each for each in readings if each[0] in present][:1] or readings
            for key, word in readings:
                index[key].append((name, word))
            if not (beside and name.lower().endswith(LOSSY_SUFFIXES)):
                index[stem].append((name, ""))
        return index


def _form(name: str, word: str) -> tuple[int, bool]:
    """Return how often a name has `word`, and if at its end. face_mask_1 is unlike 1_mask."""
    stem = names.stem_of(name)
    return [each for _, each in names.without_mask_word(stem)].count(word), stem.endswith(word)


def _is_mask_format_beside(mask: str, image: str) -> bool:
    """Of two files with one stem, the PNG is the mask, or else the one that is no JPEG."""
    mask, image = mask.lower(), image.lower()
    if mask.endswith(".png"):
        return not image.endswith(".png") or mask == f"{image}.png"
    return mask.endswith(_OTHER_LOSSLESS) and image.endswith(LOSSY_SUFFIXES)


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(name for name in os.listdir(folder) if not is_hidden(name))  # noqa: PTH208
    return []


def _image_names(folder: Path) -> list[str]:
    return list(filter(is_image, _names_in(folder)))


def _arranging_subfolders(folder: Path) -> list[str]:
    """Return the subfolders that are named like those of images or of masks."""
    others = (name for name in _names_in(folder) if not is_image(name))
    named = (e for e in others if names.is_image_folder(e) or names.may_be_mask_folder(e))
    return [name for name in named if os.path.isdir(folder / name)]  # noqa: PTH112


def _images_below(top: Path) -> Iterator[str]:
    return (str(top / name) for name in folders.walk(top))
