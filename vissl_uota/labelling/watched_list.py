"""The list as the page's server sees it: read again whenever its file has changed."""

import hashlib
import os
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.labelling.label_list import Change, LabelList, Row, check_class_name


@dataclass(frozen=True)
class Snapshot:
    """The list at one moment.

    Attributes:
        version: A digest of the file's bytes.
        rows: The rows, in the file's order.
        images: An entry for each row.
        indices: The index of each image's first row, by the `digest` of its path.
        missing: How many of the images have no file.
    """

    version: str
    rows: list[Row]
    images: ImageList
    indices: dict[str, int]
    missing: int


class WatchedList:
    """A `LabelList` for several threads, which is parsed once for each state of its file.

    Attributes:
        latest: The snapshot that was read last.
    """

    def __init__(self, labels: LabelList) -> None:
        self.labels, self._turn = labels, threading.Lock()
        self._seen = {""}  # every label that the list has had
        self.latest = self._read(self.version())

    def version(self) -> str:
        """Return a digest of the file as it is now. Its date may not show a quick edit."""
        with as_usage_error(f"Cannot read {self.labels.file}", OSError):
            return digest(self.labels.file.read_bytes())

    def current(self, look_for_images: bool = False) -> Snapshot:
        """Return the list as it is on disk. `look_for_images` reads it even if it is unchanged."""
        with self._turn:
            if (version := self.version()) != self.latest.version or look_for_images:
                self.latest = self._read(version)
            return self.latest

    def class_name(self, name: str, replacing: Collection[str] = ()) -> str:
        """Return `name` as it will be stored, if the rows with the paths `replacing` get it."""
        known = {row.label for row in self.current().rows if row.path not in replacing}
        return check_class_name(name, sorted(known - {""}))

    def set_labels(self, changes: Sequence[Change]) -> list[Change]:
        """Save changes, and return those that were made, with their labels as stored.

        A label that the list has had is taken as it is, so that undo can put any of them back.
        """
        paths = {change.path for change in changes}
        fresh = {change.new for change in changes} - self._seen
        names = {name: self.class_name(name, paths) for name in fresh}
        changes = [change._replace(new=names.get(change.new, change.new)) for change in changes]
        with self._turn, as_usage_error(f"Cannot write {self.labels.file}", OSError):
            refused = set(self.labels.set_labels(changes))
        return [change for change in changes if change not in refused]

    def _read(self, version: str) -> Snapshot:
        rows, images = self.labels.read()
        if not rows:
            raise UsageError(f"{self.labels.file} lists no images.")
        self._seen = self._seen | {row.label for row in rows}
        indices = dict[str, int]()
        for index, row in enumerate(rows):
            indices.setdefault(digest(row.path.encode(errors="surrogatepass")), index)
        missing = sum(not os.path.exists(images.root / each.file) for each in images.entries())  # noqa: PTH110
        return Snapshot(version, rows, images, indices, missing)


def digest(content: bytes) -> str:
    """Return a short name for `content`, which is safe in an address."""
    return hashlib.blake2b(content, digest_size=8).hexdigest()
