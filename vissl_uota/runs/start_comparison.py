"""`comparison.json`: how a run that started from weights compares with them."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vissl_uota.files import atomic_write
from vissl_uota.intervals import FEWEST_TEST_IMAGES, mean_and_margin, percent, unseen_share
from vissl_uota.runs.mask_comparison import MaskComparison
from vissl_uota.runs.migrations import upgrade_comparison

NAME, BEST = "comparison.json", "model_best.torch"


class Comparison(NamedTuple):
    """kNN accuracies in percent, at the run's own image size.

    Attributes:
        images: The size of the labelled sample, which a resumed run keeps to.
        fingerprint: That of the sample.
        start_hits: "1" or "0" for each test image, or "-" for one that is broken or a copy.
        epochs: How many lay behind the `last`. `best_epochs` is 0 when the start is the best.
        interval: Half the 95% interval of the `last` less the `start`.
        best_hits: As `start_hits`, for the `best`.
        fell: The `last` is clearly below the `best`.
        crop_share: As in `Preprocessing`. Later epochs are measured as the start was.
    """

    images: int
    fingerprint: str
    start: float
    start_hits: str
    last: float
    best: float
    epochs: int = 0
    best_epochs: int = 0
    interval: float = 0.0
    best_hits: str = ""
    fell: bool = False
    crop_share: float | None = None

    @classmethod
    def at_the_start(cls, images: int, fingerprint: str, hits: np.ndarray) -> "Comparison":
        """Begin with the starting weights, whose `hits` are 1, 0 or NaN for each test image."""
        start, marks = percent(np.nanmean(hits)), _marks(hits)
        return cls(images, fingerprint, start, marks, start, start)

    @classmethod
    def read(cls, folder: Path) -> "Comparison | None":
        """Read the run's comparison, or return None if it has none that is whole."""
        try:
            return cls(**upgrade_comparison(json.loads((folder / NAME).read_bytes())))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, folder: Path) -> None:
        """Save it in the run's folder."""
        with atomic_write(folder / NAME) as file:
            file.write(json.dumps(self._asdict()).encode())

    def after(self, epochs: int, hits: np.ndarray) -> "Comparison":
        """Add the measurement after so many `epochs`: 1, 0 or NaN for each test image."""
        last, start_hits = percent(np.nanmean(hits)), _hits(self.start_hits)
        gain, interval = mean_and_margin((hits - start_hits)[None])
        known = self._replace(last=last, epochs=epochs, interval=interval, fell=False)
        if np.isnan(hits).sum() != np.isnan(start_hits).sum():  # compare on the same images
            known = known._replace(start=round(last - gain, 2))
        if last > self.best:
            return known._replace(best=last, best_epochs=epochs, best_hits=_marks(hits))
        if self.best_hits:
            loss, margin = mean_and_margin((_hits(self.best_hits) - hits)[None])
            return known._replace(fell=loss > margin)
        return known

    @property
    def tested(self) -> int:
        """The number of test images that count."""
        return len(self.start_hits) - self.start_hits.count("-")

    @property
    def margin(self) -> float:
        """`interval`, but no less than so few test images could hide."""
        return max(self.interval, percent(unseen_share(self.tested)))

    @property
    def prefers_best(self) -> bool:
        """Whether the last weights are clearly worse than some that the run has had."""
        return self.fell or self.start - self.last > self.margin

    def verdict(self) -> tuple[str, str, str]:
        """A level of "good", "fair" or "bad", a headline, and the figures behind it."""
        gain, level, headline = self.last - self.start, "fair", "Training made no clear difference"
        if gain > self.margin:
            level, headline = "good", "Training helped"
        elif gain < -self.margin:
            level, headline = "bad", "Training did harm"
        elif self.tested < FEWEST_TEST_IMAGES:
            headline = "Too few labels to tell whether training helped"
        best = f"The best, {self.best:.1f}% after epoch {self.best_epochs}, is kept as {BEST}"
        if not self.best_epochs:
            best = f"No epoch beat the start, which is kept as {BEST}"
        detail = (
            f"kNN accuracy went from {self.start:.1f}% to {self.last:.1f}% in {self.epochs} "
            f"epoch(s), {gain:+.1f} ± {self.margin:.1f} points on {self.tested:,} labelled images. "
            f"{best}{', and the run stands for it as a model' if self.prefers_best else ''}."
        )
        return level, headline, detail


def comparison_of(folder: Path) -> Comparison | MaskComparison | None:
    """Read how the run compares with its start, on class labels or on masks."""
    return Comparison.read(folder) or MaskComparison.read(folder)


def _marks(hits: np.ndarray) -> str:
    return "".join("-" if np.isnan(hit) else f"{hit:.0f}" for hit in hits)


def _hits(marks: str) -> np.ndarray:
    return np.array([np.nan if mark == "-" else int(mark) for mark in marks])
