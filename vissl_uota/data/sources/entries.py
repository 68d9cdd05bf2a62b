"""What is known of an image before it is opened."""

from typing import NamedTuple

from vissl_uota.data.sources.cells import BAR, doubt_about, in_order
from vissl_uota.errors import UsageError

IMAGE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".avif", ".tif", ".tiff"),
    *(".bmp", ".gif", ".ppm", ".pgm", ".pbm", ".pnm", ".dcm", ".dicom"),
    *(".heic", ".heif", ".hif", ".jp2", ".j2k", ".j2c", ".jpf", ".jpx"),
)
_SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN"}


class NoImages(UsageError):
    """A shard or a table that is whole, and holds something else."""


class Entry(NamedTuple):
    """
    Attributes:
        label: Empty for an image without one. None leaves it to the first folder of `name`.
        split: "train", "val" or "test", where the source says so.
        place: For an image that is no file of its own: the kind of its source, how much of the end
            of `name` lies inside that, and what its reader needs to know.
        tile: A `Box` of the image.
        doubt: Why `label` cannot serve as the image's one class, with the place that gives it.
    """

    name: str
    label: str | None = None
    split: str = ""
    place: str = ""
    tile: tuple[int, ...] = ()
    doubt: str = ""

    @classmethod
    def inside(cls, file: str, member: str, kind: str, where: str, label: str) -> "Entry":
        return cls(f"{file}/{member}", label, place=f"{kind} {len(member) + 1} {where}")

    @property
    def file(self) -> str:
        return self.name[: -int(self.place.split(" ", 2)[1])] if self.place else self.name

    @property
    def class_name(self) -> str:
        folder, separator, _ = self.name.partition("/")
        return (folder if separator else "") if self.label is None else self.label

    def with_labels_of(self, other: "Entry", place: str) -> "Entry":
        """For one image that `place` names twice."""
        if other.label == self.label or not (other.label or other.doubt):
            return self
        labels = in_order(f"{self.class_name}{BAR}{other.class_name}".split(BAR))
        doubt = self.doubt or other.doubt or doubt_about(labels, place)
        return self._replace(label=BAR.join(labels), doubt=doubt)

    def as_text(self) -> str:
        """A plain file's is its name."""
        if self[1:] == (None, "", "", (), ""):
            return self.name
        label = [] if self.label is None else [self.label, *filter(None, [self.doubt])]
        return "\0".join([self.name, self.split, self.place, " ".join(map(str, self.tile)), *label])

    @classmethod
    def from_text(cls, text: str) -> "Entry":
        if "\0" not in text:
            return cls(text)
        name, split, place, tile, *label = text.split("\0", 5)
        box = tuple(map(int, tile.split()))
        return cls(name, label[0] if label else None, split, place, box, *label[1:])


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name in _SYSTEM_FOLDERS
