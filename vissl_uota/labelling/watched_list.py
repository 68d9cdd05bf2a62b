"""The list as the page's server sees it: read again whenever its file has changed."""

import hashlib
import os
import threading
from collections.abc import Collection, Iterable, Sequence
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
        indices: Each row's index, by the `digest` of its path.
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

    def class_names(self, names: Iterable[str], replacing: Collection[str]) -> dict[str, str]:
        """Return each name as it will be stored, if it is given to the paths `replacing`."""
        known = {row.label for row in self.current().rows if row.path not in replacing}
        stored = {}
        for name in names:
            stored[name] = check_class_name(name, known)
            known.add(stored[name])
        return stored

    def set_labels(self, changes: Sequence[Change], restoring: bool = False) -> list[Change]:
        """Save changes, and return those that were made, with their labels as stored.

        The name of a new class is checked, unless the changes are `restoring` what the list had.
        """
        known = {"", *(row.label for row in self.latest.rows)}
        fresh = dict.fromkeys(change.new for change in changes if change.new not in known)
        if fresh and not restoring:
            names = self.class_names(fresh, {change.path for change in changes})
            changes = [each._replace(new=names.get(each.new, each.new)) for each in changes]
        with self._turn:
            refused = set(self.labels.set_labels(changes))
        return [change for change in changes if change not in refused]

    def _read(self, version: str) -> Snapshot:
        rows, images = self.labels.read()
        if not rows:
            raise UsageError(f"{self.labels.file} lists no images.")
        paths = (row.path.encode(errors="surrogatepass") for row in rows)
        indices = {digest(path): index for index, path in enumerate(paths)}
        missing = sum(not os.path.exists(images.root / each.file) for each in images.entries())  # noqa: PTH110
        return Snapshot(version, rows, images, indices, missing)


def digest(content: bytes) -> str:
    """Return a short name for `content`, which is safe in an address."""
    return hashlib.blake2b(content, digest_size=8).hexdigest()
