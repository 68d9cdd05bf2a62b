"""A run's labels: those that a supervised recipe learns from, and the sample for kNN."""

from itertools import chain
from pathlib import Path

import numpy as np
from pydantic import JsonValue

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import class_names, encode_labels
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.files import absolute
from vissl_uota.planning.image_lists import Listing, list_file
from vissl_uota.planning.masks_to_measure import with_mask_sample
from vissl_uota.runs.manifest import ImageSet


def with_class_labels(recipe: Recipe, listings: dict[str, Listing]) -> Recipe:
    """Number the classes once for all splits, and fit the head and the meters to them."""
    found = {name: _labels(recipe, name, listing) for name, listing in listings.items()}
    given = {name: labels for name, labels in found.items() if labels is not None}
    if not given:
        return recipe
    classes, values = None, dict[str, JsonValue]()
    numbers = {name: labels for name, labels in given.items() if isinstance(labels, np.ndarray)}
    if all_numbers := numbers.keys() == given.keys():
        classes = list(map(str, range(max(each.max() for each in numbers.values()) + 1)))
    for name, labels in given.items():
        listing, key, title = listings[name], f"DATA.{name}", f"The {name.lower()} data"
        if all_numbers:
            listing.labels = numbers[name].astype(np.int64)
        else:
            listing.labels, classes = encode_labels(map(str, labels), title, classes)
        listing.classes = classes
        values[f"{key}.LABEL_SOURCES"] = ["disk_filelist"]
        values[f"{key}.LABEL_PATHS"] = [str(listing.labels_file)]
    return _with_classes(recipe.changed(values), len(classes or ()))


def _labels(recipe: Recipe, name: str, listing: Listing) -> np.ndarray | list[str] | None:
    """Numbers or names. None where there are none, or of a kind that is left to VISSL."""
    split = recipe.settings.splits[name]
    if not split.label_sources or set(split.label_sources) - {"disk_folder", "disk_filelist"}:
        return None
    if split.has_own_labels:
        return list(class_names(listing.images))
    if not any(split.label_paths):
        return None
    parts = [_label_file(absolute(path)) for path in split.label_paths]
    if any(part.ndim != 1 or part.dtype.kind not in "iuUSO" for part in parts):
        return None
    if (count := sum(map(len, parts))) != len(listing.images):
        files = " and ".join(split.label_paths)
        raise UsageError(f"There are {count:,} labels in {files}, for {listing.about}.")
    labels = np.array(list(chain.from_iterable(part.tolist() for part in parts)))
    return labels if labels.dtype.kind in "iu" else labels.astype(str).tolist()


def _label_file(file: Path) -> np.ndarray:
    with as_usage_error(f"Cannot read the labels in {file} as a .npy array", Exception):
        return np.load(file, allow_pickle=True)  # as VISSL does, and as pandas' arrays need


def _with_classes(recipe: Recipe, classes: int) -> Recipe:
    """A head whose last width is null gets one output a class."""
    top_k = "METERS.accuracy_list_meter.topk_values"
    values: dict[str, JsonValue] = {top_k: [k for k in recipe[top_k] if k <= classes] or [1]}
    for number, head in enumerate(recipe["MODEL.HEAD.PARAMS"]):
        match head:
            case [str(), {"dims": [*_, None]}]:
                values[f"MODEL.HEAD.PARAMS.{number}.1.dims.-1"] = classes
    return recipe.changed(values)


def with_knn_sample(
    recipe: Recipe, listings: dict[str, Listing], data: Collection | None
) -> tuple[Recipe, dict[str, Listing]]:
    """Add a labelled sample for kNN during pretraining, or one of masks, if the data has any.

    Args:
        data: The run's, unless its lists were kept.
    """
    settings, file = recipe.settings, list_file(recipe.folder, "knn")
    knn, given = settings.hooks.knn, recipe.data
    wanted = "TRAIN" in listings and knn.every_epochs != 0 and not settings.test_model
    if not (wanted and (knn.labelled or given)):
        return recipe, listings
    if knn.labelled or not (data and isinstance(given, tuple)):
        data = Collection(absolute(knn.labelled) if knn.labelled else given, labelled=True)
    kept = listings["TRAIN"].images.file and not knn.labelled
    images = ImageList.load_if_whole(data.root, file) if kept else None
    recipe = recipe.changed({"HOOKS.KNN.LABELLED": knn.labelled and str(absolute(knn.labelled))})
    if not (images and images.entry(0).label):
        if with_masks := with_mask_sample(recipe, listings, data):
            return with_masks
        images = _knn_sample(recipe, data)
    if images is None:
        return recipe, listings
    listed = recipe.manifest.images | {"KNN": ImageSet(file=str(file), root=str(images.root))}
    return recipe.with_facts(images=listed), listings | {"KNN": Listing(file, images)}


def _knn_sample(recipe: Recipe, data: Collection) -> ImageList | None:
    """Each entry has its label, and its role as its split, if the data has splits.

    Unless they are named as labels, folders with no splits above them are taken for classes only
    where there are starting weights to compare with.
    """
    knn = recipe.settings.hooks.knn
    try:
        if not (knn.labelled or recipe.manifest.start or data.splits):
            return None
        labelled = LabelledData.find(data)
    except UsageError as reason:
        if knn.labelled:
            raise
        cure = "config.HOOKS.KNN.LABELLED names other labels."
        console.say(f"No kNN during training: {reason} {cure}")
        return None
    counts = {"train": knn.images, "val": -(-knn.images // 2)}
    if not (divided := "val" in labelled.images):
        classes = len(labelled.classes)
        console.say(f"For kNN, the {classes} folders or labels in {data} count as classes.")
        counts = {"train": knn.images * 3 // 2}
    samples = []
    for role, count in counts.items():
        sample = labelled.images[role].sample(count)
        entries = (each._replace(split=role if divided else "") for each in sample.entries())
        samples.append(sample.of_entries(entries))
    return concatenate(data.root, samples)
