"""Finding identical images, so that none is both learnt from and tested on."""

import hashlib

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.reading import read_batches

UNREADABLE = 0


def pixel_digests(images: ImageList, quiet: bool = False) -> np.ndarray:
    """Return an int64 for each image that is equal for equal pixels, or else `UNREADABLE`."""
    digests = np.full(len(images), UNREADABLE, np.int64)
    for rows, found in read_batches(images, _digest, quiet=quiet):
        digests[rows] = found
    return digests


def _digest(images: ImageList, row: int) -> int:
    with images.open(row) as photo:
        return digest_of(photo.pixels())  # reduced, a JPEG would differ from its copy as a PNG


def digest_of(pixels: np.ndarray) -> int:
    """Hash an image's values and shape into an int64."""
    digest = hashlib.sha256(repr(pixels.shape).encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return int.from_bytes(digest.digest()[:8], "little", signed=True)


def rows_unlike(images: ImageList, others: ImageList) -> np.ndarray:
    """Return the rows of `images` that are identical to none of `others`, broken ones included."""
    digests = pixel_digests(images)
    return np.flatnonzero((digests == UNREADABLE) | ~np.isin(digests, pixel_digests(others)))


def first_copies(digests: np.ndarray) -> np.ndarray:
    """Return for each image the row of the first identical one, which may be its own."""
    _, firsts, groups = np.unique(digests, return_index=True, return_inverse=True)
    return firsts[groups]


def new_rows(digests: np.ndarray, taken: np.ndarray) -> list[int]:
    """Return the rows that hold each readable image once, unless its digest is `taken`."""
    first = first_copies(digests) == np.arange(len(digests))
    return np.flatnonzero(first & ~np.isin(digests, [UNREADABLE, *taken])).tolist()


def distinct_rows(
    images: ImageList, labels: np.ndarray, digests: np.ndarray, learnt: np.ndarray | None = None
) -> np.ndarray:
    """Return the rows that hold each readable image once, and report those that are left out.

    Args:
        labels: `[images]`. Identical images with different labels are all left out.
        digests: `[images]`, from `pixel_digests`.
        learnt: The digests of the training images, which are left out.
    """
    usable, firsts = digests != UNREADABLE, first_copies(digests)
    if learnt is not None and (seen := usable & np.isin(digests, learnt)).any():
        _say_left_out(images, seen, "identical to a training image")
        usable &= ~seen
    if (torn := usable & np.isin(firsts, firsts[labels != labels[firsts]])).any():
        _say_left_out(images, torn, "identical to one with another label")
        usable &= ~torn
    if (copies := usable & (firsts != np.arange(len(images)))).any():
        _say_left_out(images, copies, "a copy of one that is kept")
    return np.flatnonzero(usable & ~copies)


def _say_left_out(images: ImageList, marked: np.ndarray, reason: str) -> None:
    rows = np.flatnonzero(marked).tolist()
    named = ", ".join(map(images.name, rows[:3])) + (", ..." if len(rows) > 3 else "")
    console.note(f"Leaving out {len(rows):,} image(s) of {images}, each {reason}: {named}")
