"""Which images a run reads, and how."""

from dataclasses import replace
from functools import partial

from pydantic import JsonValue

from vissl_uota.config.pixels import chosen_reading
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.labels import with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.data.reading import Reading
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import rows_unlike
from vissl_uota.launch.labels import has_own_labels, with_class_labels
from vissl_uota.launch.lists import Listing, as_before, kept_listing, list_file
from vissl_uota.launch.locating import with_data_paths
from vissl_uota.launch.other_data import check_same_data
from vissl_uota.launch.pipelines import with_pipeline
from vissl_uota.models.loading import open_model
from vissl_uota.runs.fingerprint import fingerprint
from vissl_uota.vissl_ext import sources

# A larger set, such as ImageNet, keeps its published split, so that figures can be compared.
_MOST_COMPARED = 100_000


def with_images(
    recipe: Recipe, listed_for: Recipe | None, before: Recipe | None
) -> tuple[Recipe, dict[str, Listing], Collection | None]:
    """List each split that reads plain files. Also returns `data=`, if that had to be searched.

    Args:
        listed_for: The recipe that the folder's lists were made for. They serve the same paths.
        before: That of the checkpoint to go on from, which must have had the same images.
    """
    recipe, listings, data = with_data_paths(recipe), dict[str, Listing](), None

    def listed(name: str) -> Listing:
        nonlocal data
        split = recipe.settings.splits[name]
        if data is None or recipe.data is None:
            labelled = bool(recipe.data and has_own_labels(split))
            data = Collection(recipe.data or split.data_paths, labelled, split.prefixes)
        found = _listing(recipe, name, data)
        if name == "TEST" and "TRAIN" in listings and has_own_labels(split):
            return _without_copies(found, listings["TRAIN"].images)
        return found

    for name, split in recipe.settings.splits.items():
        if split.data_sources != [sources.NAME]:
            continue
        if not (listing := kept_listing(recipe, name, listed_for)):
            listing = listed(name)
        elif listed_for is before:  # a job takes what it was submitted with
            check_same_data(recipe, name, listing, partial(listed, name))
        if not listings:
            reading = _reading(recipe, listing.images, before)
            recipe = recipe.changed({"DATA.READING": reading.as_text()})
        listing.images = listing.images.read_as(reading)
        if reading.tile and listing.images.file is None:
            listing = _in_tiles(recipe, listing)
        listings[name] = listing = as_before(listing, recipe, name, before) if before else listing
        values: dict[str, JsonValue] = {
            "IMAGE_LIST": str(listing.file),
            "IMAGE_ROOT": str(listing.images.root),
            "ABOUT": listing.about,
            "FINGERPRINT": fingerprint(listing.images),
            "DATA_LIMIT": min(len(listing.images), split.data_limit),
        }
        recipe = recipe.changed({f"DATA.{name}.{key}": value for key, value in values.items()})
    if train := listings.get("TRAIN"):
        check_one_batch(recipe, train.about, training_images(recipe, train))
    return with_pipeline(with_class_labels(recipe, listings)), listings, data


def training_images(recipe: Recipe, listing: Listing) -> int:
    limit = recipe.settings.data.train.data_limit
    return len(listing.images) if limit < 0 else limit


def check_one_batch(recipe: Recipe, about: str, images: int) -> None:
    if images < (batch := recipe.settings.global_batch):
        key = "config.DATA.TRAIN.GLOBAL_BATCH" if recipe["DATA.TRAIN.GLOBAL_BATCH"] else "batch="
        raise UsageError(
            f"Of {about}, training gets {images} image(s), fewer than one batch of {batch}. Add "
            f"images, or lower {key}."
        )


def _listing(recipe: Recipe, name: str, data: Collection) -> Listing:
    settings = recipe.settings.splits[name]
    split: str = settings.split
    if any(path.endswith(".npy") for path in settings.label_paths) and not recipe.data:
        split = ALL  # the labels are in the order of all images
    elif split == "auto":
        split = next((each for each in data.splits if each != "train"), ALL)
        if split == ALL and recipe.data:
            raise UsageError(
                f"This recipe validates, so {data} must hold train/ and val/, or other splits."
            )
    images = data.images(split)
    if has_own_labels(settings):
        images = with_labels_only(images, str(data))
    return Listing(list_file(recipe.folder, name), images, data.taken(split, images))


def _without_copies(listing: Listing, train: ImageList) -> Listing:
    """The validation images, less those that are identical to a training image."""
    if len(train) > _MOST_COMPARED:
        return listing
    images = listing.images.read_as(train.reading)
    if len(rows := rows_unlike(images, train)) == len(images):
        return listing
    if not len(rows):
        raise UsageError(f"Every image of {images} is identical to a training image.")
    about = f"{listing.about}, less {len(images) - len(rows):,} that are also training images"
    return replace(listing, images=listing.images.only(rows.tolist()), about=about)


def _reading(recipe: Recipe, images: ImageList, before: Recipe | None) -> Reading:
    """A resumed run keeps its own, and a frozen trunk is fed as it was trained."""
    settings, wanted = recipe.settings, recipe.settings.data.reading
    if before:
        return replace(Reading.stored(before["DATA"].get("READING")), aspect=wanted.aspect)
    init = settings.model.weights_init
    model = settings.start.model or init.params_file
    if init.follow and model and "://" not in model and not recipe.sets("DATA.RANGE"):
        own = open_model(model).reading
        channels = settings.data.channels or own.channels
        wanted = replace(own, channels=channels, tile=wanted.tile, aspect=wanted.aspect)
        if own.tile:
            raise UsageError(f"{model} was trained on tiles. `eval` and `classify` pool them.")
    return chosen_reading(recipe, images, wanted)


def _in_tiles(recipe: Recipe, listing: Listing) -> Listing:
    if any(split.label_sources for split in recipe.settings.splits.values()):
        raise UsageError(
            f"{recipe.named('DATA.TILE')} is for pretraining: a tile need not show what its "
            "image's label says. `eval` and `classify` pool the tiles."
        )
    tiles, side = listing.images.tiled()[0], listing.images.reading.tile
    about = f"{listing.about}, as {len(tiles):,} tiles of {side} pixels"
    return replace(listing, images=tiles, about=about)
