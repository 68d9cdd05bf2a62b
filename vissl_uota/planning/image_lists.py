"""Where a run's images are, the lists of them in its folder, and knowing them again on resuming.

The paths come from `data=`, from the recipe, or from VISSL's catalog.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.finding import find_images
from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.columns import cell_text
from vissl_uota.data.sources.torch_datasets import TorchDatasets
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import absolute, atomic_write
from vissl_uota.locations import CONFIGS
from vissl_uota.runs import checkpoints, migrations
from vissl_uota.runs.fingerprint import fingerprint, same_images
from vissl_uota.runs.manifest import ImageSet
from vissl_uota.vissl_ext import sources

from vissl.data import DATASET_SOURCE_MAP

FOLDER_OF = {"TRAIN": "train", "TEST": "val"}
_FILE_SOURCES = {sources.NAME, "disk_folder", "disk_filelist"}
_UNREADABLE = (OSError, ValueError, AttributeError)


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
        """Where the labels are saved, for a recipe that learns from them."""
        return self.file.with_name(self.file.name.replace("images.bin", "labels.npy"))

    def keep_with_run(self) -> None:
        """Save the list and the labels, so that ranks and resumed runs never scan the data."""
        if self.labels is not None:
            with atomic_write(self.labels_file) as file:
                np.save(file, self.labels)
            with atomic_write(self.file.with_name("classes.json")) as file:
                file.write(json.dumps(self.classes).encode())
        if self.images.file is None:  # otherwise it was read from there
            self.images = self.images.save(self.file)


def list_file(folder: Path, split: str) -> Path:
    """Where the run in `folder` keeps the list of "train", "test" or "knn"."""
    return folder / f"{split.lower()}_images.bin"


def kept_listing(recipe: Recipe, name: str, known: ImageSet | None) -> Listing | None:
    """Load the folder's own list of the split `name`, which `known` describes.

    Returns None unless it was made for the same paths, and they still lead to its images.
    """
    split, file = recipe.settings.splits[name], list_file(recipe.folder, name)
    if not known or recipe.manifest.dataset_file or known.split != split.split:
        return None
    same_paths = migrations.has_paths(known, split.data_paths, _whole_folder(recipe, name))
    if not (same_paths and Path(known.root).exists()):
        return None
    if kept := ImageList.load_if_whole(Path(known.root), file):
        return Listing(file, kept, known.about or f"{len(kept):,} images in {known.paths[0]}")
    if file.exists():
        console.warn(f"{file} is damaged, so the images are listed again.")
    return None


def with_same_images(listing: Listing, recipe: Recipe, name: str) -> Listing:
    """Return `listing` if it holds the images of the checkpoint, and refuse other images.

    A run that took a whole folder, in which splits are now told apart, goes on with all of it.
    """
    known, split = recipe.manifest.images.get(name), recipe.settings.splits[name]
    if not (known and known.fingerprint):
        console.warn(f"Cannot tell whether {listing.images} holds the checkpoint's images.")
        return listing
    if same_images(known.fingerprint, fingerprint(listing.images)):
        return listing
    with suppress(UsageError):
        whole = find_images(path := _whole_folder(recipe, name), split.prefixes)
        alike = len(known.paths) == len(split.data_paths)
        if alike and same_images(known.fingerprint, fingerprint(whole)):
            console.warn(f"The run goes on as it began, with all images in {path} and no others.")
            return Listing(listing.file, whole, f"{len(whole):,} images in {path}")
    count = int(known.fingerprint.split()[0])
    raise UsageError(
        f"The checkpoint was trained on {count:,} other images than the {len(listing.images):,} in "
        f"{listing.images}. Pass the data that it began with. To train on these, choose another "
        "output=, and start from this run with model=."
    )


def check_same_data(
    recipe: Recipe, name: str, kept: Listing, list_again: Callable[[], Listing]
) -> None:
    """Compare the run's images with those that its data holds now.

    A finished run refuses data that has changed in place. A half-done one ends as it began.

    Args:
        name: TRAIN or TEST.
        kept: The run's own list of that split.
    """
    finished = recipe.resumes and checkpoints.is_final(Path(recipe.manifest.resumed_from))
    labelled = recipe.settings.splits[name].has_own_labels
    try:
        change = _change(kept.images, list_again().images, labelled)
    except UsageError as refusal:
        if finished:
            raise
        change = f"A new run would be refused: {refusal}"
    if change and finished:
        raise UsageError(
            f"The run in {recipe.folder} is finished, and had {kept.about}. {change} To train on "
            f"the data as it is now, choose another output=. With model={recipe.folder}, the new "
            "run starts from this one's weights."
        )
    if change:
        console.warn(f"The run resumes on what it began with, {kept.about}. {change}")


def _change(old: ImageList, new: ImageList, labelled: bool) -> str:
    """A sentence, or nothing if they are the same."""
    before, after = (_labels_by_file(each, labelled) for each in (old, new))
    kinds = {
        "more": [file for file in after if file not in before],
        "fewer": [file for file in before if file not in after],
        "relabelled": [file for file, label in before.items() if after.get(file, label) != label],
    }
    parts = [f"{len(each):,} {kind} (such as {each[0]})" for kind, each in kinds.items() if each]
    return f"The data now gives other images: {' and '.join(parts)}." if parts else ""


def _labels_by_file(images: ImageList, labelled: bool) -> dict[str, str]:
    pairs = zip(images.files(), images.entries(), strict=True)
    return {file: cell_text(entry.class_name) if labelled else "" for file, entry in pairs}


def _whole_folder(recipe: Recipe, name: str) -> Path:
    path = Path(recipe.settings.splits[name].data_paths[0])
    return migrations.folder_of_split(path, FOLDER_OF[name]) if recipe.data else path


def with_data_paths(recipe: Recipe) -> Recipe:
    """Give each split its DATA_PATHS, and the `image_folder` source where it reads plain files.

    That one source reads all of its paths, one after another. Only a loss of VISSL's own with a
    source for each path gets them side by side, as in VISSL.
    """
    data = recipe.data
    if isinstance(data, TorchDatasets) and recipe.settings.slurm.use_slurm:
        raise UsageError("A SLURM job cannot be sent a Dataset. Pass files or shards.")
    dataset_file = str(data.file) if isinstance(data, TorchDatasets) else ""
    for name, split in recipe.settings.splits.items():
        kinds, paths, labels = split.data_sources, split.data_paths, split.label_paths
        for number in range(len(kinds)):
            recipe.refuse_unknown(f"DATA.{name}.DATA_SOURCES.{number}", DATASET_SOURCE_MAP)
        values: dict[str, Any] = {}
        if data is not None:
            kinds, values["DATASET_NAMES"] = [sources.NAME], ["data"]
            paths = [str(data)] if isinstance(data, TorchDatasets) else list(map(str, data))
            if split.label_sources and not labels:
                values["LABEL_SOURCES"] = ["disk_folder"]
        elif not paths and set(kinds) != {"synthetic"}:
            datasets = split.dataset_names or [""]
            entries = [_catalog_entry(each, FOLDER_OF[name]) for each in datasets]
            paths, labels = [each[0] for each in entries], labels or [each[1] for each in entries]
        one_source = len(kinds) == 1 or recipe.settings.method
        if kinds and set(kinds) <= _FILE_SOURCES and one_source and not dataset_file:
            kinds, paths = [sources.NAME], [str(absolute(path)) for path in paths]
        values |= {"DATA_SOURCES": kinds, "DATA_PATHS": paths}
        values["LABEL_PATHS"] = labels or [""] * len(kinds)
        recipe = recipe.changed({f"DATA.{name}.{key}": each for key, each in values.items()})
    return recipe.with_facts(dataset_file=dataset_file)


def _catalog_entry(name: str, split: str) -> list[str]:
    """The `[images, labels]` that the user's VISSL catalog has for a data set."""
    inside = "config/dataset_catalog.json"
    found = [str(file) for file in (Path("configs", inside), CONFIGS / inside) if file.is_file()]
    file = os.environ.get("VISSL_DATASET_CATALOG_PATH") or next(iter(found), None)
    with as_usage_error(f"Cannot read the dataset catalog {file}", *_UNREADABLE):
        catalog = json.loads(Path(file).read_bytes()) if file else {}
        entry = catalog.get(name, {}).get(split)
    if not entry:
        raise UsageError(
            "No data to train on. Pass a folder of images as data=DIR,\n"
            f"or list {name} in your VISSL catalog "
            f"({file or f'VISSL_DATASET_CATALOG_PATH, or configs/{inside}'})."
        )
    return [*([entry] if isinstance(entry, str) else entry), ""][:2]
