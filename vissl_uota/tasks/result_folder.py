"""A folder with a result for each image, in which only unchanged earlier results are replaced."""

import io
import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path, PurePosixPath

from PIL import Image

from vissl_uota.data.listing import ImageList
from vissl_uota.data.sources.results import RECORD, content_digest, name_digest, recorded
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.file_types import is_image
from vissl_uota.files import atomic_write, remove_stale_partials

_LONGEST_JPEG = 65_500


class ResultFolder:
    """A folder that remembers what was written to it, and so can tell a user's files from its own.

    A result that the user has edited is theirs. Nothing is created before the first `write`.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._record = path, path / RECORD
        with as_usage_error(f"Cannot write to {path}", OSError):
            _refuse_unwritable(path)
            self._written = recorded(path)

    def holds(self, name: str, content: bytes) -> bool:
        """Return whether the file `name` has this content already."""
        return (self.path / name).is_file() and (self.path / name).read_bytes() == content

    def has_written(self, name: str) -> bool:
        """Return whether the file `name` is a result, and has not been changed since."""
        file = self.path / name
        plain = self._written and file.is_file() and not file.is_symlink()
        return bool(plain) and content_digest(name, file.read_bytes()) in self._written

    def without_results(self, images: ImageList) -> ImageList:
        """Leave out the folder's own results, which are listed if it lies among the data."""
        if not self._written:
            return images
        inside = os.path.join(self.path.resolve(), "")  # noqa: PTH118
        return images.only(
            row
            for row, file in enumerate(images.files())
            if not (file.startswith(inside) and self.has_written(file.removeprefix(inside)))
        )

    def check(self, names: Iterable[str], images: ImageList) -> None:
        """Refuse, before any work, if these files would replace a user's or lie among `images`."""
        of_images = set(map(os.path.realpath, set(map(os.path.dirname, images.files()))))
        names = list(names)
        with as_usage_error(f"Cannot write to {self.path}", OSError):
            for folder in sorted({(self.path / name).parent for name in names}):
                if os.path.realpath(folder) in of_images:
                    raise UsageError(
                        f"{folder} holds the images, and the results would be taken for more of "
                        "them. Choose another folder."
                    )
                _refuse_unwritable(folder)
                remove_stale_partials(folder)
            for name in names:
                self._refuse_foreign(name)

    def write(self, name: str, content: bytes) -> Path:
        """Write one file atomically. It is recorded first, so that a stop leaves none unknown."""
        file, digest = self.path / name, content_digest(name, content)
        with as_usage_error(f"Cannot write {file}", OSError):
            if self.holds(name, content):
                return file
            self._refuse_foreign(name)  # it may have been edited during the work
            file.parent.mkdir(parents=True, exist_ok=True)
            with self._record.open("ab") as record:
                record.write(b"\n" + digest + b" " + name_digest(name))
            self._written.add(digest)
            with atomic_write(file, tidy=False) as out:
                out.write(content)
        return file

    def _refuse_foreign(self, name: str) -> None:
        file = self.path / name
        if not os.path.lexists(file):
            return
        if not self.has_written(name):
            why = "was not written by `predict`, or has been changed since"
        elif not os.access(file, os.W_OK):
            why = "is write-protected"
        else:
            return
        raise UsageError(f"{file} {why}, and is not overwritten. Choose another folder.")


def _refuse_unwritable(folder: Path) -> None:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is not a folder. Name a folder to write to.")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"{nearest} is write-protected. Choose another folder.")


def as_jpeg(picture: Image.Image) -> bytes:
    """Encode a picture of predictions. One that is too large for JPEG is shrunk, in place."""
    picture.thumbnail((_LONGEST_JPEG, _LONGEST_JPEG))
    picture.save(content := io.BytesIO(), "JPEG", quality=90, subsampling=0)
    return content.getvalue()


def result_names(images: ImageList, suffix: str) -> list[str]:
    """Return a distinct relative path for each image's result, which stays inside any folder.

    It is the image's name with `suffix` for its extension. Where two would be alike, even on a disk
    that ignores case, they keep their extensions, as `a.jpg.png` does, or else are numbered.
    """
    names = _relative_names(images)
    stems = [name.rpartition(".")[0] if is_image(name) else name for name in names]
    taken = {str(folder).casefold() for name in names for folder in PurePosixPath(name).parents}
    uses, chosen = Counter(stem.casefold() for stem in stems), []
    for name, stem in zip(names, stems, strict=True):
        start = stem if uses[stem.casefold()] == 1 else name
        tries = (
            f"{start}~{number}{suffix}" if number > 1 else start + suffix for number in count(1)
        )
        chosen.append(next(each for each in tries if each.casefold() not in taken))
        taken.add(chosen[-1].casefold())
    return chosen


def _relative_names(images: ImageList) -> list[str]:
    """If a list or a shard names images outside its folder, all are named from a higher one."""
    names = list(map(os.path.normpath, images.names()))
    if not any(name.split("/")[0] in ("", "..") for name in names):
        return names
    files = ["/" + file.lstrip("/") for file in images.files()]
    top = os.path.commonpath(list(map(os.path.dirname, files)))
    return [os.path.relpath(file, top) for file in files]
