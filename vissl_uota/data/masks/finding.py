"""Finding the masks of the data that a user passes."""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota.data.collection import ALL, Collection
from vissl_uota.data.listing import ImageList
from vissl_uota.data.masks.legend import IGNORE, Legend
from vissl_uota.data.masks.masked_images import MaskedImages
from vissl_uota.errors import UsageError


@dataclass(frozen=True)
class MaskData:
    """What a segmenter is fitted on, and tested on."""

    legend: Legend
    train: MaskedImages
    val: MaskedImages | None
    without_masks: ImageList | None
    about: str


def has_masks(given: Collection) -> bool:
    """Return whether any image has a mask."""
    return any(_mask_of(Path(file)).is_file() for file in given.images().files())


def find_masks(
    given: Collection,
    split: str | None = None,
    classes: Path | None = None,
    ignore: int | None = None,
) -> MaskData:
    """Return the masks of the train split, and those of `split`, or of val, to test on."""
    train, rest = _paired(given.images("train"), Legend.named([]))
    near = (folder / "classes.txt" for folder in (given.root, given.root.parent))
    if file := classes or next(filter(Path.is_file, near), None):
        legend = Legend.named(file.read_text().splitlines())
    else:
        masks = map(train.mask, range(len(train)))
        top = max(int(mask[mask != IGNORE].max(initial=0)) for mask in masks)
        legend = Legend.named([str(number) for number in range(top + 1)])
    train = MaskedImages(train.images, train.sources, legend)
    split = split or ("val" if "val" in given.splits else None)
    val = _paired(given.images(split), legend)[0] if split else None
    return MaskData(legend, train, val, rest or None, given.describe("train", train.images))


def masks_to_test_on(
    given: Collection, split: str | None, legend: Legend
) -> tuple[MaskedImages, str]:
    """Return the masks of `split`, of val, or of all images, and which those are."""
    split = split or ("val" if given.splits else ALL)
    masked = _paired(given.images(split), legend)[0]
    return masked, given.describe(split, masked.images)


def _mask_of(image: Path) -> Path:
    return image.parent.parent / "masks" / f"{image.stem}.png"


def _paired(images: ImageList, legend: Legend) -> tuple[MaskedImages, ImageList]:
    files = list(map(Path, images.files()))
    masks = {row: _mask_of(file) for row, file in enumerate(files) if file.parent.name != "masks"}
    found = {row: mask for row, mask in masks.items() if mask.is_file()}
    if not found:
        raise UsageError(f"There are no masks for the images in {images}.")
    masked = MaskedImages(images.only(found), list(found.values()), legend)
    return masked, images.only(row for row in masks if row not in found)
