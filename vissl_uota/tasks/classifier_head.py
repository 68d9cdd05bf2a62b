"""A classifier's linear head: from labels spread over unlabelled images, or else a probe."""

import os

import torch
from torch import Tensor

from vissl_uota import console
from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import class_names
from vissl_uota.data.listing import ImageList
from vissl_uota.devices import best_device
from vissl_uota.errors import UsageError
from vissl_uota.evaluation.cached_features import poolings_of
from vissl_uota.evaluation.labelled_features import LabelledFeatures
from vissl_uota.evaluation.linear import fit_probe
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.few_labels.head import fit_head
from vissl_uota.few_labels.pool import Pool, steady_sample
from vissl_uota.few_labels.source_run import StoredTeacher, training_images
from vissl_uota.few_labels.space import FeatureSpace, lie_apart
from vissl_uota.few_labels.spreading import MOST_LABELS, spread_labels
from vissl_uota.few_labels.suspects import Doubts
from vissl_uota.models.loading import Pretrained
from vissl_uota.tasks.fitting import FitOptions


class HeadFitter:
    """Holds the features of the labelled and the unlabelled images, and fits heads to them.

    Args:
        model: The frozen backbone.
        data: The labelled images, each once.
        options: They name the unlabelled images. Test images and their copies are left out.

    Attributes:
        pooling: How the features of an image's tiles are joined.
        labels: `[m]`, those of "train".
        pool: The `m` labelled images, and then the unlabelled ones.
        unlabelled: The list that those came from, if there is one.
        tested: The images of "val".
        space: The pool's features, if labels are spread over it.
        doubts: How likely each label is to be wrong.
    """

    def __init__(self, model: Pretrained, data: LabelledData, options: FitOptions) -> None:
        teacher, self.labels = StoredTeacher.of(model), data.labels["train"]
        labelled = Pool.of(model, data.images["train"], teacher)
        if len(labelled.rows) != len(self.labels):
            raise UsageError(f"The images of {data.images['train']} changed while they were read.")
        self._poolings = poolings_of(model)
        features = LabelledFeatures(labelled.student, self.labels, self._poolings)
        self.pooling = features.best_pooling(len(data.classes), best_device())
        self.pool = labelled = self._pooled(labelled)
        no_images = data.images["train"].only([])
        self.tested = self._pooled(Pool.of(model, data.images.get("val", no_images), None))
        if len(self.labels) > MOST_LABELS:  # so many need no help
            options = options._replace(unlabelled="none")
        self.unlabelled, others = _unlabelled(model, options, teacher) or (no_images, None)
        if others is not None:
            others = self._pooled(others).without_copies(self.tested.digests)
            self.pool = labelled.followed_by(others)
        if lie_apart(self.pool.student, len(self.labels)):
            console.note(
                f"The images of {self.unlabelled} are unlike the labelled ones, and not used."
            )
            self.pool = labelled
        self.space, everything = None, torch.arange(len(self.labels))
        if len(self.labels) <= min(MOST_LABELS, len(self.pool.rows) // 2):
            self.pool.say_if_untaught()
            self.space = FeatureSpace.of(self.pool.student, self.pool.teacher)
            self.doubts = Doubts.of(spread_labels(self.space, everything, self.labels), self.labels)
        else:
            self.doubts = Doubts.among(self.pool.only(everything), self.labels)

    def fit(self, rows: Tensor) -> dict[str, Tensor]:
        """Return the `weight` and `bias` that these labelled rows give. They hold every class."""
        student, labels = self.pool.student, self.labels[rows]
        if self.space:
            used = torch.arange(len(student)) >= len(self.labels)
            used[rows] = True  # which leaves out a fold's test images
            return fit_head(student[used], spread_labels(self.space, rows, labels).logits[used])
        trusted = ~torch.isin(rows, torch.tensor(self.doubts.suspects(), dtype=torch.long))
        counts = labels.bincount()
        # A class keeps all its labels if half of them look wrong, since it is just hard to tell.
        trusted |= (2 * labels[trusted].bincount(minlength=len(counts)) <= counts)[labels]
        rows = rows[trusted]
        features = student[rows] if len(rows) < len(student) else student  # they may fill memory
        return fit_probe(features, labels[trusted], len(counts), best_device())[0].layer_state()

    def _pooled(self, pool: Pool) -> Pool:
        parts = pool.student.chunk(len(self._poolings), 1)
        return pool._replace(student=parts[self._poolings.index(self.pooling)])


def _unlabelled(
    model: Pretrained, options: FitOptions, teacher: StoredTeacher | None
) -> tuple[ImageList, Pool] | None:
    """Nobody has asked for the run's own images, so trouble with them is no error."""
    images = training_images(model) if options.unlabelled == "run" else options.unlabelled
    if not isinstance(images, ImageList):
        return None
    images = steady_sample(images)
    if options.given and (withheld := _withheld(options.given)):
        files = enumerate(map(os.path.realpath, images.files()))
        images = images.only(row for row, file in files if file not in withheld)
    try:
        return images, Pool.of(model, images, teacher)
    except UsageError as problem:
        if options.unlabelled != "run":
            raise
        console.warn(f"The run's images are not used as unlabelled ones. {problem}")
        return None


def _withheld(given: Collection) -> set[str]:
    """Return the files of every test split, labelled or not, and of the rows that were skipped.

    If most rows are blank, they were not skipped, and are unlabelled images like any other.
    """
    if not given.paths:  # a Dataset
        return set()
    trained = given.images("train")
    blank = [row for row, name in enumerate(class_names(trained)) if not name]
    lists = [given.images(split) for split in given.splits if split != "train"]
    lists += [trained.only(blank)] if 2 * len(blank) <= len(trained) else []
    return {os.path.realpath(file) for images in lists for file in images.files()}
