"""Choosing the few masks on which a run is measured. It never trains on them."""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.collection import Collection
from vissl_uota.data.listing import concatenate
from vissl_uota.data.masks import find_masks
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.mask_trials import MaskSplit, is_for_masks
from vissl_uota.planning.image_lists import Listing
from vissl_uota.runs import mask_sample
from vissl_uota.runs.manifest import ImageSet, Manifest
from vissl_uota.runs.mask_sample import MaskSample, encoded_masks

_LEARNT, _TESTED = 8, 32
_FEWEST_TO_DIVIDE = 12  # fewer are cross-validated
_LATER = "`eval --masks` measures the run on the masks afterwards."


@dataclass(kw_only=True)
class _MaskListing(Listing):
    sample: MaskSample

    def keep_with_run(self) -> None:
        self.sample.write(self.file.parent)


def with_mask_sample(
    recipe: Recipe, listings: dict[str, Listing], data: Collection
) -> tuple[Recipe, dict[str, Listing]] | None:
    """Add a sample of the masks in `data`, or return None if it has none, or has classes.

    Masks that cannot be used get a warning, and the run goes on without them.
    """
    try:
        if not (sample := _kept(recipe, listings)) and not is_for_masks(data, _LATER):
            return None
        sample = sample or _chosen(recipe, data)
    except UsageError as reason:
        console.warn(f"The run goes on without measuring its mIoU: {reason}")
        return recipe, listings
    listing = _MaskListing(recipe.folder / mask_sample.NAME, sample.images, sample=sample)
    known = ImageSet(file=str(listing.file), root=str(sample.images.root))
    recipe = recipe.with_facts(images=recipe.manifest.images | {"MASKS": known})
    return recipe, listings | {"MASKS": listing}


def _kept(recipe: Recipe, listings: dict[str, Listing]) -> MaskSample | None:
    """The sample of a run that goes on, branches or was submitted, unless its images have moved."""
    folder = recipe.origin if recipe.manifest.resumed_from else recipe.folder
    known = Manifest.read(folder).images.get("MASKS")
    if not (known and (recipe.manifest.resumed_from or listings["TRAIN"].images.file)):
        return None
    sample = MaskSample.read(folder, Path(known.root))
    return sample if sample and (Path(known.root) / sample.images.entry(0).file).exists() else None


def _chosen(recipe: Recipe, data: Collection) -> MaskSample:
    """Where most masks are empty, as with defects, the probe learns from some that are not."""
    found = find_masks(data)
    split = MaskSplit.sampled(found, recipe.preprocessing, _LEARNT + _TESTED, _TESTED, quiet=True)
    split.trials(None, 1)  # refuses a single mask
    train = split.train
    rows = train.draw(len(train), among=range(len(train)))
    if split.val:
        parts = [train.only(rows[:_LEARNT]), split.val]
    elif len(rows) >= _FEWEST_TO_DIVIDE:
        learnt = rows[:: max(2, len(rows) // _LEARNT)][:_LEARNT]
        parts = [train.only(learnt), train.only(row for row in rows if row not in learnt)]
    else:
        parts = [train.only([]), train]
    images = concatenate(data.root, [part.images for part in parts])
    encoded = [each for part in parts for each in encoded_masks(part)]
    return MaskSample(images, encoded, len(found.legend.classes), len(parts[0]))
