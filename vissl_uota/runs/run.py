"""A run, as the Python API hands it out."""

from dataclasses import dataclass
from pathlib import Path

from vissl_uota.runs import checkpoints, epochs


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
        """The newest one that is whole."""
        return checkpoints.newest(self.folder)[0]

    @property
    def weights(self) -> Path | None:
        """The file that the folder stands for as a model."""
        return self.checkpoint

    @property
    def finished(self) -> bool:
        return (newest := self.checkpoint) is not None and checkpoints.is_final(newest)
