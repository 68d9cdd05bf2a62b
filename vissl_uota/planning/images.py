"""Which images a run reads, how it reads them, and which pipeline makes their views."""

from dataclasses import replace
from functools import partial

from vissl_uota import console
from vissl_uota.config.pixels import chosen_preprocessing
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.labels import with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.sampler import ViewSampler
from vissl_uota.data.views.transforms import QuarterTurn, UnsupportedTransform, all_views_square
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import rows_unlike
from vissl_uota.planning import image_lists
from vissl_uota.planning.class_labels import with_class_labels
from vissl_uota.planning.image_lists import Listing
from vissl_uota.planning.named_models import StartingModel
from vissl_uota.runs.fingerprint import fingerprint
from vissl_uota.runs.manifest import ImageSet, Manifest
from vissl_uota.vissl_ext import sources
from vissl_uota.vissl_ext.datasets import FAST_COLLATORS

# A larger set, such as ImageNet, keeps its published split, so that figures can be compared.
_MOST_COMPARED = 100_000


def with_images(
    recipe: Recipe, start: StartingModel, submitting: bool
) -> tuple[Recipe, dict[str, Listing], Collection | None]:
    """List each split that reads plain files, and choose how the images are read.

    Returns the recipe, the lists by split, and `data=` if that had to be searched.
    """
    recipe, listings, data = image_lists.with_data_paths(recipe), dict[str, Listing](), None
    in_a_job = recipe.settings.slurm.use_slurm and not submitting  # it takes the submitted lists
    in_folder = (in_a_job and Manifest.read(recipe.folder).images) or recipe.manifest.images
    preprocessing, found = None, dict[str, ImageSet]()

    def listed(name: str) -> Listing:
        nonlocal data
        split = recipe.settings.splits[name]
        if data is None or recipe.data is None:
            labelled = bool(recipe.data and split.has_own_labels)
            data = Collection(recipe.data or split.data_paths, labelled, split.prefixes)
        listing = _listing(recipe, name, data)
        if name == "TEST" and "TRAIN" in listings and split.has_own_labels:
            return _without_copies(listing, listings["TRAIN"].images)
        return listing

    for name, split in recipe.settings.splits.items():
        if split.data_sources != [sources.NAME]:
            continue
        if not (listing := image_lists.kept_listing(recipe, name, in_folder.get(name))):
            listing = listed(name)
        elif not in_a_job:
            image_lists.check_same_data(recipe, name, listing, partial(listed, name))
        preprocessing = preprocessing or _preprocessing(recipe, listing.images, start)
        listing.images = listing.images.read_as(preprocessing)
        if preprocessing.tile and listing.images.file is None:
            listing = _in_tiles(recipe, listing)
        if recipe.manifest.resumed_from:
            listing = image_lists.with_same_images(listing, recipe, name)
        places = {"file": str(listing.file), "root": str(listing.images.root)}
        facts = {"about": listing.about, "fingerprint": fingerprint(listing.images)}
        found[name] = ImageSet(**places, paths=split.data_paths, split=split.split, **facts)
        listings[name] = listing
        limit = min(len(listing.images), split.data_limit)
        recipe = recipe.changed({f"DATA.{name}.DATA_LIMIT": limit})
    recipe = recipe.with_facts(images=found, preprocessing=preprocessing)
    if train := listings.get("TRAIN"):
        check_one_batch(recipe, train.about, training_images(recipe, train.images))
    return _with_pipeline(with_class_labels(recipe, listings)), listings, data


def training_images(recipe: Recipe, images: ImageList) -> int:
    """How many of `images` the run trains on, which `DATA_LIMIT` may lower."""
    limit = recipe.settings.data.train.data_limit
    return len(images) if limit < 0 else limit


def check_one_batch(recipe: Recipe, about: str, images: int) -> None:
    """Refuse so many `images`, which `about` describes, if they do not fill one batch."""
    if images < (batch := recipe.settings.global_batch):
        key = "config.DATA.TRAIN.GLOBAL_BATCH" if recipe["DATA.TRAIN.GLOBAL_BATCH"] else "batch="
        cause = f"Of {about}, training gets {images} image(s), fewer than one batch of {batch}"
        raise UsageError(f"{cause}. Add images, or lower {key}.")


def _with_pipeline(recipe: Recipe) -> Recipe:
    """Decide `DATA.VIEW_PIPELINE`, and refuse one that cannot make the recipe's views."""
    settings, pipeline = recipe.settings, _pipeline(recipe)
    transforms, channels = settings.data.train.transforms, recipe.preprocessing.channels
    if channels not in (1, 3) and (pipeline == "vissl" or settings.test_model):
        raise UsageError(
            f"The images have {channels} channels, and VISSL's own transforms take only grey and "
            "RGB. Use the opencv or the device pipeline, and `eval` or `classify` for labels."
        )
    if not all_views_square(transforms) and any(isinstance(t, QuarterTurn) for t in transforms):
        key = recipe.named("DATA.TRAIN.TRANSFORMS")
        raise UsageError(f"{key} turns views that are not square.")
    return recipe.changed({"DATA.VIEW_PIPELINE": pipeline})


def _pipeline(recipe: Recipe) -> str:
    """`auto` is `opencv` where that can run the recipe, and otherwise `vissl`."""
    train, asked = recipe.settings.data.train, recipe.settings.data.view_pipeline
    if asked == "vissl":
        return asked
    try:
        ViewSampler.of(train.transforms)
        if train.collate_function not in FAST_COLLATORS or train.collate_function_params:
            raise UnsupportedTransform(f"this {train.collate_function} has no fast version")
        if train.data_sources != [sources.NAME]:
            raise UnsupportedTransform(f"the data comes from {train.data_sources}, not from files")
    except UnsupportedTransform as reason:
        if asked != "auto":
            cause = f"The {asked} pipeline cannot run this recipe: {reason}"
            raise UsageError(f"{cause}. Set config.DATA.VIEW_PIPELINE=vissl.") from None
        console.say(f"Views are made by VISSL's own pipeline, because {reason}.")
        return "vissl"
    return "opencv" if asked == "auto" else asked


def _listing(recipe: Recipe, name: str, data: Collection) -> Listing:
    settings = recipe.settings.splits[name]
    split: str = settings.split
    if any(path.endswith(".npy") for path in settings.label_paths) and not recipe.data:
        split = ALL  # the labels are in the order of all images
    elif split == "auto":
        split = next((each for each in data.splits if each != "train"), ALL)
        if split == ALL and recipe.data:
            needed = "train/ and val/, or other splits"
            raise UsageError(f"This recipe validates, so {data} must hold {needed}.")
    images = data.images(split)
    if settings.has_own_labels:
        images = with_labels_only(images, str(data))
    return Listing(image_lists.list_file(recipe.folder, name), images, data.describe(split, images))


def _without_copies(listing: Listing, train: ImageList) -> Listing:
    """The validation images, less those that are identical to a training image."""
    if len(train) > _MOST_COMPARED:
        return listing
    images = listing.images.read_as(train.preprocessing)
    if len(rows := rows_unlike(images, train)) == len(images):
        return listing
    if not len(rows):
        raise UsageError(f"Every image of {images} is identical to a training image.")
    about = f"{listing.about}, less {len(images) - len(rows):,} that are also training images"
    return replace(listing, images=listing.images.only(rows.tolist()), about=about)


def _preprocessing(recipe: Recipe, images: ImageList, start: StartingModel) -> Preprocessing:
    """A resumed run keeps its own, and a frozen trunk is fed as it was trained."""
    settings, wanted = recipe.settings, recipe.preprocessing
    if recipe.manifest.preprocessing:
        return wanted
    if settings.model.weights_init.follow and start.source and not recipe.sets("DATA.RANGE"):
        own = start.model.preprocessing
        channels = settings.data.channels or own.channels
        wanted = replace(own, channels=channels, tile=wanted.tile, aspect=wanted.aspect)
        if own.tile:
            cure = "`eval` and `classify` pool them."
            raise UsageError(f"{start.source} was trained on tiles. {cure}")
    return chosen_preprocessing(recipe, images, wanted)


def _in_tiles(recipe: Recipe, listing: Listing) -> Listing:
    if any(split.label_sources for split in recipe.settings.splits.values()):
        raise UsageError(
            f"{recipe.named('DATA.TILE')} is for pretraining: a tile need not show what its "
            "image's label says. `eval` and `classify` pool the tiles."
        )
    tiles, side = listing.images.tiled()[0], listing.images.preprocessing.tile
    about = f"{listing.about}, as {len(tiles):,} tiles of {side} pixels"
    return replace(listing, images=tiles, about=about)
