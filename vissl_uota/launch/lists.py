"""The lists of images in a run's folder: making them, and knowing them again when it resumes."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.finding import find_images, root_of
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError
from vissl_uota.files import atomic_write
from vissl_uota.runs.fingerprint import fingerprint, refuse_other_images, same_images

FOLDER_OF = {"TRAIN": "train", "TEST": "val"}


@dataclass
class Listing:
    """One split's images and labels, found before the run's folder is touched.

    Attributes:
        about: Which images these are, in words.
    """

    file: Path
    images: ImageList
    about: str = ""
    labels: np.ndarray | None = None
    classes: list[str] | None = None

    @property
    def labels_file(self) -> Path:
        return self.file.with_name(self.file.name.replace("images.bin", "labels.npy"))

    def keep_with_run(self) -> None:
        """Ranks, workers and resumed runs read these files, and never scan the data again."""
        if self.labels is not None:
            with atomic_write(self.labels_file) as file:
                np.save(file, self.labels)
            with atomic_write(self.file.with_name("classes.json")) as file:
                file.write(json.dumps(self.classes).encode())
        if self.images.file is None:  # otherwise it was read from there
            self.images.save(self.file)
            self.images = self.images.like_this(ImageList.load(self.images.root, self.file))


def list_file(folder: Path, split: str) -> Path:
    return folder / f"{split.lower()}_images.bin"


def kept_listing(recipe: Recipe, name: str, listed_for: Recipe | None) -> Listing | None:
    """The folder's own, if it was made for the same paths, and they still lead to its images."""
    split, file = recipe.settings.splits[name], list_file(recipe.folder, name)
    earlier = listed_for[f"DATA.{name}"] if listed_for else {}
    if split.dataset_file or not earlier.get("DATA_PATHS") or earlier["SPLIT"] != split.split:
        return None
    paths, first = split.data_paths, Path(earlier["DATA_PATHS"][0])
    if not earlier.get("IMAGE_ROOT"):
        paths = [str(_path_in_format_1(recipe, name))]
    root = Path(earlier.get("IMAGE_ROOT") or root_of(first))
    if earlier["DATA_PATHS"] != paths or not root.exists():
        return None
    if kept := ImageList.load_if_whole(root, file):
        return Listing(file, kept, earlier.get("ABOUT") or f"{len(kept):,} images in {first}")
    if file.exists():
        console.warn(f"{file} is damaged, so the images are listed again.")
    return None


def as_before(listing: Listing, recipe: Recipe, name: str, before: Recipe) -> Listing:
    """`listing`, if those are the checkpoint's images. A run that took all splits keeps them."""
    if not (known := _fingerprint_of(before, name)):
        console.warn(
            f"Cannot tell whether {listing.images} holds the images that the checkpoint had."
        )
        return listing
    if same_images(known, found := fingerprint(listing.images)):
        return listing
    split, earlier = recipe.settings.splits[name], before[f"DATA.{name}"]
    alike = len(earlier["DATA_PATHS"]) == len(split.data_paths)
    with suppress(UsageError):
        path = _path_in_format_1(recipe, name)
        if alike and same_images(known, fingerprint(whole := find_images(path, split.prefixes))):
            console.warn(f"The run goes on as it began, with all images in {path} and no others.")
            return Listing(listing.file, whole, f"{len(whole):,} images in {path}")
    refuse_other_images(known, found, str(listing.images))
    return listing


def _path_in_format_1(recipe: Recipe, name: str) -> Path:
    """A run without an IMAGE_ROOT read only its first path, and knew only train/ beside val/."""
    path = Path(recipe.settings.splits[name].data_paths[0])
    divided = recipe.data and (path / "train").is_dir() and (path / "val").is_dir()
    return path / FOLDER_OF[name] if divided else path


def _fingerprint_of(before: Recipe, name: str) -> str | None:
    """A checkpoint without one is known by its list, or else by its images' folder."""
    split = before[f"DATA.{name}"]
    known, path = split.get("FINGERPRINT"), Path(next(iter(split["DATA_PATHS"]), ""))
    if not known and split.get("IMAGE_LIST"):
        lists = list_file(before.folder, name), Path(split["IMAGE_LIST"])
        earlier = (ImageList.load_if_whole(root_of(path), file) for file in lists)
        with suppress(UsageError):
            known = fingerprint(next(filter(None, earlier), None) or find_images(path))
    return known
