"""Which images a segmenter or a detector may be tested on, and may learn from without labels."""

from collections.abc import Sequence

import numpy as np

from vissl_uota import console
from vissl_uota.data.listing import ImageList, concatenate
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.duplicates import distinct_rows, new_rows, pixel_digests
from vissl_uota.few_labels.pool import steady_sample
from vissl_uota.few_labels.source_run import training_images
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.fitting import FitOptions
from vissl_uota.tasks.scoring import digests_as_fitted
from vissl_uota.tasks.task_model import learnt_by_backbone


def rows_to_test_on(model: Pretrained, val: ImageList, learnt: np.ndarray) -> np.ndarray:
    """Leave out copies of `learnt`, and the images that the backbone was finetuned on earlier."""
    rows = distinct_rows(val, np.zeros(len(val)), pixel_digests(val), learnt)
    if len(rows) and len(earlier := learnt_by_backbone(model).numpy()):
        left = val.only(rows)
        digests = digests_as_fitted(model, left)
        rows = rows[distinct_rows(left, np.zeros(len(left)), digests, earlier)]
    if not len(rows):
        raise UsageError(
            f"No image of {val} is left to test on: each is identical to a training image."
        )
    return rows


def unlabelled_images(
    model: Pretrained,
    options: FitOptions,
    spare: Sequence[ImageList],
    learnt: np.ndarray,
    val: ImageList | None,
    most: int,
) -> ImageList | None:
    """Return distinct whole images to learn from without labels. None of them is held out.

    Args:
        spare: The data's own images without labels, which join those that `options` name.
        learnt: The digests of the labelled images, which are left out.
        val: The images to test on, which `shots` may have taken from the train split.
        most: How many are taken from each source.
    """
    if options.unlabelled == "none":
        return None
    named = training_images(model) if options.unlabelled == "run" else options.unlabelled
    if not (lists := [each for each in (named, *spare) if isinstance(each, ImageList)]):
        return None
    samples = [steady_sample(_whole(each), most) for each in lists]
    images = concatenate(lists[0].root.absolute(), samples).read_as(model.preprocessing)
    try:
        digests = pixel_digests(images)
    except UsageError as problem:
        if options.unlabelled != "run":
            raise
        console.warn(f"It learns from no unlabelled images. {problem}")  # nobody named them
        return None
    given = options.given  # its held-out splits stay unseen, whether they have labels or not
    tests = [given.images(each) for each in given.splits if each != "train"] if given else []
    tests += [val] if val else []
    tested = [pixel_digests(each.read_as(model.preprocessing), quiet=True) for each in tests]
    return images.only(new_rows(digests, np.concatenate([learnt, *tested]))) or None


def _whole(images: ImageList) -> ImageList:
    """A run with tiles lists those. Return the images that they are cut from."""
    firsts = (each for each in images.entries() if not each.tile or each.tile[0] == 0)
    return images.of_entries(each._replace(tile=()) for each in firsts)
