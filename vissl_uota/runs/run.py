"""A run, as the Python API hands it out."""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota.runs import checkpoints, epochs
from vissl_uota.runs.start_comparison import BEST, Comparison


@dataclass(frozen=True)
class Run:
    """A run's folder. It works wherever a path does, and reads the folder anew each time."""

    folder: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "folder", Path(self.folder).expanduser().absolute())

    def __fspath__(self) -> str:
        return str(self.folder)

    __str__ = __fspath__

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    @property
    def epochs(self) -> "list[epochs.Line]":
        """The lines of `epochs.jsonl`."""
        return epochs.read(self.folder)

    @property
    def checkpoint(self) -> Path | None:
        """The newest checkpoint that is not damaged."""
        return checkpoints.newest(self.folder)[0]

    @property
    def weights(self) -> Path | None:
        """The file that the folder stands for as a model.

        That is its checkpoint, unless it was measured, and was clearly worse than the best weights.
        """
        newest, known = self.checkpoint, Comparison.read(self.folder)
        if not (newest and known and known.prefers_best and (self / BEST).exists()):
            return newest
        return self / BEST if checkpoints.epochs_done(newest) == known.epochs else newest

    @property
    def finished(self) -> bool:
        """Whether the run has trained all its epochs."""
        return (newest := self.checkpoint) is not None and checkpoints.is_final(newest)
