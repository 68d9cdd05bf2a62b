"""A model's help with a list of labels: which images to add, and what the labels so far show."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import encode_labels
from vissl_uota.data.listing import ImageList
from vissl_uota.evaluation.splits import places_in_class
from vissl_uota.few_labels.head import apply_head, fit_head
from vissl_uota.few_labels.pool import MOST_IMAGES, Pool, steady_sample
from vissl_uota.few_labels.source_run import StoredTeacher
from vissl_uota.few_labels.space import FeatureSpace
from vissl_uota.few_labels.spreading import MOST_LABELS, Spread, spread_labels
from vissl_uota.few_labels.suspects import Doubts
from vissl_uota.intervals import mean_and_margin
from vissl_uota.labelling.label_list import LabelList, Row
from vissl_uota.labelling.ordering import similar_together
from vissl_uota.labelling.origin import Origin
from vissl_uota.labelling.picking import choose_round
from vissl_uota.labelling.random_rows import at_random


class Guess(NamedTuple):
    """A label that the model would give, and its probability."""

    label: str
    confidence: float


class Accuracy(NamedTuple):
    """The accuracy so far, and half its 95% interval, both in percent.

    Attributes:
        fair: It was measured on the random test images. Otherwise each chosen image was predicted
            from the others' labels.
    """

    percent: float
    margin: float
    images: int
    fair: bool


class Advice(NamedTuple):
    """What the page shows beside the labels. Rows are named by their `path`.

    Attributes:
        order: The readable rows, with similar training images together. The test rows keep their
            random order, so that the first of them to be labelled are a fair sample too.
        suggestions: For the blank training rows. A suggestion for a test row would bias the test.
        suspects: The training labels that look wrong, worst first, each with the likelier label.
    """

    order: list[str]
    suggestions: dict[str, Guess]
    suspects: dict[str, Guess]
    accuracy: Accuracy | None


class _Listed(NamedTuple):
    """The list's readable rows, and the space whose first images are its training rows."""

    train: list[Row]
    test: list[Row]
    pool: Pool
    tested: Pool
    space: FeatureSpace


class _Learnt(NamedTuple):
    """The labels of the training rows at `places`, as numbers in `classes`, and their spread."""

    classes: list[str]
    places: Tensor
    labels: Tensor
    spread: Spread


class Assistant:
    """Picks images for one list, and advises on its labels. It is not thread-safe.

    Args:
        labels: The list, which is read anew for each answer.
        origin: The model and the images to pick from.
        data: Those images, if they are a Dataset, which `origin` cannot name.

    Attributes:
        preprocessing: How the model reads images.
    """

    def __init__(self, labels: LabelList, origin: Origin, data: Any = None) -> None:
        self._labels, self._origin = labels, origin
        source = origin.data or data
        self._images = Collection(source).select(origin.split) if source else labels.read()[1]
        self._model = origin.open_model(self._images)
        self._teacher, self.preprocessing = StoredTeacher.of(self._model), self._model.preprocessing
        self._samples: dict[int, tuple[ImageList, Pool]] = {}
        self._space_of: tuple[Tensor, FeatureSpace] | None = None

    @classmethod
    def of_list(cls, labels: LabelList) -> "Assistant | None":
        """Return the assistant of a list that `pick` has written, or None for any other list."""
        origin = Origin.beside(labels.file)
        return cls(labels, origin) if origin else None

    @property
    def next_command(self) -> str:
        """The `classify` command for this list, ready for a shell."""
        return self._origin.command("classify", self._labels.file, self._model, self._images)

    def pick(self, count: int, test: int = 0, seed: int = 0) -> int:
        """Add `test` random rows and `count` chosen ones. Return how many there were to add."""
        before = len(self._labels.read()[0])
        sample, pool = self._unlabelled(max(MOST_IMAGES, 2 * (before + count + test)))
        if test and len(drawn := self._at_random(test, seed, spare=count)):
            self._labels.add(drawn, "val")
        if count:
            listed = self._listed(pool)
            logits = learnt.spread.logits if (learnt := _learnt(listed)) else None
            if chosen := choose_round(listed.space.smooth, len(listed.train), count, logits, seed):
                rows = listed.pool.rows[chosen][similar_together(listed.space.plain[chosen])]
                self._labels.add(sample.only(rows.tolist()), "train")
        return len(self._labels.read()[0]) - before

    def advise(self) -> Advice:
        """Return the advice for the list as it is now."""
        listed = self._listed(self._unlabelled(MOST_IMAGES)[1])
        trained = listed.space.plain[: len(listed.train)]
        order = [listed.train[n].path for n in similar_together(trained)]
        order += [row.path for row in listed.test]
        if not (learnt := _learnt(listed)):
            return Advice(order, {}, {}, None)
        classes, places, labels, spread = learnt
        confidences, numbers = spread.logits.softmax(1).max(1)
        suggestions = {
            row.path: Guess(classes[numbers[n]], float(confidences[n]))
            for n, row in enumerate(listed.train)
            if not row.label
        }
        doubts = Doubts.of(spread, labels)
        suspects = {
            listed.train[places[n]].path: Guess(classes[doubts.likelier[n]], float(doubts.wrong[n]))
            for n in doubts.suspects()
        }
        return Advice(order, suggestions, suspects, _accuracy(listed, learnt))

    def _unlabelled(self, most: int) -> tuple[ImageList, Pool]:
        if most not in self._samples:
            sample = steady_sample(self._images, most)
            self._samples = {most: (sample, Pool.of(self._model, sample, self._teacher))}
            self._samples[most][1].say_if_untaught()
        return self._samples[most]

    def _at_random(self, count: int, seed: int, spare: int) -> ImageList:
        """Draw from all images, passing over copies of the listed ones and broken files."""
        listed = Pool.of(self._model, self._labels.read()[1], None).digests

        def usable(images: ImageList) -> list[int]:
            return Pool.of(self._model, images, None).without_copies(listed).rows.tolist()

        # Another stream than the candidates', and another for each round.
        return at_random(self._images, usable, count, spare, [seed, len(listed)])

    def _listed(self, unlabelled: Pool) -> _Listed:
        rows, images = self._labels.read()
        own = Pool.of(self._model, images, self._teacher)
        is_test = torch.tensor([rows[n].split != "train" for n in own.rows], dtype=torch.bool)
        trained, tested = own.only(~is_test), own.only(is_test)
        others = unlabelled.without_copies(tested.digests)
        tested = tested.without_copies(trained.digests)
        if len(trained.rows) > MOST_IMAGES:  # of a long list, the labelled rows come first
            is_blank = torch.tensor([not rows[n].label for n in trained.rows])
            kept, dropped = is_blank.byte().argsort(stable=True).tensor_split([MOST_IMAGES])
            trained, others = trained.only(kept), others.without_copies(trained.digests[dropped])
        pool = trained.followed_by(others)
        if not (self._space_of and self._space_of[0].equal(pool.digests)):
            self._space_of = pool.digests, FeatureSpace.of(pool.student, pool.teacher)
        train, test = ([rows[n] for n in each.rows] for each in (trained, tested))
        return _Listed(train, test, pool, tested, self._space_of[1])


def _learnt(listed: _Listed) -> _Learnt | None:
    """Spread the training rows' labels, if they have two classes."""
    places = torch.tensor([n for n, row in enumerate(listed.train) if row.label])
    names = [listed.train[n].label for n in places]
    if len(classes := sorted(set(names))) < 2:
        return None
    labels = torch.from_numpy(encode_labels(names, "The list", classes)[0])
    used = places_in_class(labels, 0).argsort(stable=True)[:MOST_LABELS].sort().values
    places, labels = places[used], labels[used]
    return _Learnt(classes, places, labels, spread_labels(listed.space, places, labels))


def _accuracy(listed: _Listed, learnt: _Learnt) -> Accuracy | None:
    classes, _, labels, spread = learnt
    logits = apply_head(fit_head(listed.pool.student, spread.logits), listed.tested.student)
    answers = zip(listed.test, logits.argmax(1).tolist(), strict=True)
    hits = [classes[number] == row.label for row, number in answers if row.label]
    if not (fair := bool(hits)):
        hits = (spread.held_out.argmax(1) == labels)[labels.bincount()[labels] > 1].tolist()
    return Accuracy(*mean_and_margin(np.array([hits], float)), len(hits), fair) if hits else None
