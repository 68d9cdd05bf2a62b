"""Reading a list's images in batches, as a model sees them outside training."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

import cv2
import numpy as np

from vissl_uota import console
from vissl_uota.data.decoding import BROKEN_SHARE, BrokenImage, Pixels, too_many_broken
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import Preprocessing
from vissl_uota.data.views.crops import Crop, central_crop, cut
from vissl_uota.devices import core_count
from vissl_uota.errors import UsageError
from vissl_uota.process import loader_workers

T = TypeVar("T")

# The numbers of the images that could be read, what was made of each, and why others failed.
Batch = tuple[list[int], list[Any], list[BrokenImage]]


def test_crop(photo: Pixels, preprocessing: Preprocessing) -> Crop:
    """The whole image in the shape of the model's input, or the central crop that it asks for."""
    size, aspect = preprocessing.size, preprocessing.aspect
    if not preprocessing.crop_share:
        return Crop(0, 0, photo.width, photo.height, size, aspect)
    share = 1.0 if preprocessing.tile else preprocessing.crop_share
    return central_crop(photo.width, photo.height, size, share, aspect)


def test_view(images: ImageList, row: int) -> np.ndarray:
    """Return an image's `test_crop`, as uint8 `[height, width, channels]`."""
    preprocessing = images.preprocessing
    with images.open(row) as photo:
        return cut(photo, [test_crop(photo, preprocessing)], preprocessing.interpolation)[0]


def _read(images: ImageList, make: Callable[[ImageList, int], Any], wanted: range) -> Batch:
    rows, made, broken = [], [], []
    for row in wanted:
        try:
            made.append(make(images, row))
            rows.append(row)
        except BrokenImage as problem:
            broken.append(problem)
    return rows, made, broken


def read_batches(
    images: ImageList,
    make: Callable[[ImageList, int], T],
    per_batch: int = 64,
    quiet: bool = False,
    parallel: bool = True,
) -> Iterator[tuple[list[int], list[T]]]:
    """Yield batches of rows, and `make(images, row)` for each. Broken images are left out.

    With `quiet`, as inside a training run, there is no bar, no warning and no worker process.
    Without `parallel`, there is only no worker process.
    """
    cv2.setNumThreads(0)
    read, all_rows = partial(_read, images, make), range(len(images))
    spans: Any = [all_rows[first : first + per_batch] for first in all_rows[::per_batch]]
    # Even without workers, a DataLoader would draw from the global random generator.
    batches: Iterable[Batch] = map(read, spans)
    if parallel and not quiet:
        import torch  # which is slow to import, and an ONNX file needs for nothing else

        if workers := loader_workers(core_count(), torch.cuda.is_available()):
            batches = torch.utils.data.DataLoader(spans, None, num_workers=workers, collate_fn=read)  # type: ignore[arg-type]
    broken: list[BrokenImage] = []
    with console.progress_bar(quiet) as bar:
        row = bar.add_task(str(images)[-40:], total=len(images))
        for rows, made, failed in batches:
            broken += failed
            bar.advance(row, len(rows) + len(failed))
            if rows:
                yield rows, made
    _report_broken(images, broken, quiet)


def _report_broken(images: ImageList, broken: list[BrokenImage], quiet: bool) -> None:
    named = "".join(f"\n  {each.path}: {each.reason}" for each in broken[:10])
    if len(broken) == len(images):
        raise UsageError(f"None of the images in {images} can be read:{named}")
    if quiet or not broken:
        return
    files = len(images)
    if images.preprocessing.tile:
        files = sum(not each.tile or each.tile[0] == 0 for each in images.entries())
    if too_many_broken(len(broken), files):
        raise UsageError(
            f"{len(broken):,} of the {files:,} images in {images} cannot be read, which is over "
            f"{BROKEN_SHARE:.0%}. Mend or remove them:{named}"
        )
    console.warn(f"Left out {len(broken)} of {files} images, which are broken:{named}")
