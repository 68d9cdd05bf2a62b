"""A classifier's linear head: from labels spread over unlabelled images, or else a probe."""

import torch
from torch import Tensor

from vissl_uota import console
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
from vissl_uota.tasks.fitting import Unlabelled


class HeadFitter:
    """Holds the features of the labelled and the unlabelled images, and fits heads to them.

    Args:
        model: The frozen backbone.
        data: The labelled images, each once.
        unlabelled: More images. Copies of labelled ones, and so of test images, are left out.

    Attributes:
        pooling: How the features of an image's tiles are joined.
        labels: `[m]`, those of "train".
        pool: The `m` labelled images, and then the unlabelled ones.
        unlabelled: The list that those came from, if there is one.
        tested: The images of "val".
        space: The pool's features, if labels are spread over it.
        doubts: How likely each label is to be wrong.
    """

    def __init__(self, model: Pretrained, data: LabelledData, unlabelled: Unlabelled) -> None:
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
            unlabelled = "none"
        self.unlabelled, others = _unlabelled(model, unlabelled, teacher) or (no_images, None)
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
            self.space = FeatureSpace.of(self.pool.student, self.pool.teacher)
            self.doubts = Doubts.of(spread_labels(self.space, everything, self.labels), self.labels)
        else:
            self.doubts = Doubts.among(self.pool.only(everything), self.labels)

    def fit(self, rows: Tensor) -> dict[str, Tensor]:
        """Return the `weight` and `bias` that these labelled rows give. They hold every class."""
        student, labels = self.pool.student, self.labels[rows]
        if self.space:
            unseen = torch.arange(len(student)) < len(self.labels)
            unseen[rows] = False  # a fold's test images
            return fit_head(
                student[~unseen], spread_labels(self.space, rows, labels).logits[~unseen]
            )
        trusted = ~torch.isin(rows, torch.tensor(self.doubts.suspects(), dtype=torch.long))
        counts = labels.bincount()
        # If most of a class looks wrong, the class is hard to tell, and its labels are all it has.
        trusted |= (2 * labels[trusted].bincount(minlength=len(counts)) <= counts)[labels]
        whole = bool(trusted.all()) and len(rows) == len(
            student
        )  # which a copy might not fit beside
        features = student if whole else student[rows[trusted]]
        return fit_probe(features, labels[trusted], len(counts), best_device())[0].layer_state()

    def _pooled(self, pool: Pool) -> Pool:
        parts = pool.student.chunk(len(self._poolings), 1)
        return pool._replace(student=parts[self._poolings.index(self.pooling)])


def _unlabelled(
    model: Pretrained, asked: Unlabelled, teacher: StoredTeacher | None
) -> tuple[ImageList, Pool] | None:
    """Nobody has asked for the run's own images, so trouble with them is no error."""
    images = training_images(model) if asked == "run" else asked
    if not isinstance(images, ImageList):
        return None
    images = steady_sample(images)
    try:
        return images, Pool.of(model, images, teacher)
    except UsageError as problem:
        if asked != "run":
            raise
        console.warn(f"The run's images are not used as unlabelled ones. {problem}")
        return None
