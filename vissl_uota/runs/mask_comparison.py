"""`mask_comparison.json`: how a run segments from a few masks, against its start.

Unlike class labels, masks choose no best weights. So they stay a fair test of a later segmenter.
"""

import json
from pathlib import Path
from typing import NamedTuple

from vissl_uota.files import atomic_write

NAME = "mask_comparison.json"
FEWEST_TEST_MASKS = 10  # with fewer, finding no difference says nothing


class MaskComparison(NamedTuple):
    """A linear probe's mIoU in percent, at the run's own image size.

    Attributes:
        fingerprint: That of the `MaskSample`.
        start_areas: `[images][3][classes]`, as `mask_scores.areas` gives them.
        learnt: How many masks the probe learns from, and `tested` how many it is tested on.
        epochs: How many lay behind the `last`.
        interval: Half the 95% interval of the `last` less the `start`.
    """

    fingerprint: str
    start_areas: list[list[list[float]]]
    start: float
    last: float
    learnt: int
    tested: int
    epochs: int = 0
    interval: float = 0.0

    @classmethod
    def read(cls, folder: Path) -> "MaskComparison | None":
        """Read the run's comparison, or return None if it has none that is whole."""
        try:
            return cls(**json.loads((folder / NAME).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, folder: Path) -> None:
        """Save it in the run's folder."""
        with atomic_write(folder / NAME) as file:
            file.write(json.dumps(self._asdict()).encode())

    def verdict(self) -> tuple[str, str, str]:
        """A level of "good", "fair" or "bad", a headline, and the figures behind it."""
        gain, level, headline = self.last - self.start, "fair", "Training made no clear difference"
        detail = (
            f"Learning from {self.learnt} mask(s), a linear probe's mIoU went from "
            f"{self.start:.1f}% to {self.last:.1f}% in {self.epochs} epoch(s), {gain:+.1f} ± "
            f"{self.interval:.1f} points on {self.tested} image(s) that it did not learn from."
        )
        if gain > self.interval:
            level, headline = "good", "Training helped"
        elif gain < -self.interval:
            level, headline = "bad", "Training did harm"
            detail += " The weights that it started from are the better ones to segment with."
        elif self.tested < FEWEST_TEST_MASKS:
            headline = "Too few masks to tell whether training helped"
        return level, headline, detail
