"""Where images come from. All that reads images goes through this interface."""

from contextlib import AbstractContextManager
from typing import Protocol

from vissl_uota.data.decoding import Pixels


class ImageSource(Protocol):
    """Numbered images. It is pickled for the loader's workers, and `str` names it in messages."""

    def __len__(self) -> int: ...

    def name(self, index: int) -> str:
        """What an image is called, wherever its source is moved to."""

    def open(self, index: int) -> AbstractContextManager[Pixels]:
        """Failing to read the image, here or inside, is a `BrokenImage`."""
