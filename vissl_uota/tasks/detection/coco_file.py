"""The COCO JSON that `predict` writes. Its checksum tells it from a user's annotations."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.files import is_stream, write_result

Record = dict[str, Any]
_ENDING = b',\n"checksum": "%s"}\n'
_ENDING_BYTES = len(_ENDING % hashlib.sha256().hexdigest().encode())
_BYTES_AT_ONCE = 1 << 20
_BEFORE_JSON = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"  # with byte order marks, and UTF-16's zeros


class CocoWriter:
    """Writes annotations as they come, a line each. `finish` completes the file."""

    def __init__(self, file: BinaryIO, info: Record, categories: Sequence[Record]) -> None:
        self._file, self._checksum, self._count = file, hashlib.sha256(), 0
        self._images: list[str] = []
        start = {"info": info, "licenses": [], "categories": categories}
        self._write(json.dumps(start).removesuffix("}") + ',\n"annotations": [')

    def add(self, image: Record, annotations: Sequence[Record]) -> None:
        """Add an image, and its annotations, which are given their `id` and `image_id`."""
        self._images.append(json.dumps(image))
        for each in annotations:
            self._count += 1
            line = json.dumps({"id": self._count, "image_id": image["id"], **each})
            self._write(f"{',' if self._count > 1 else ''}\n{line}")

    def finish(self) -> None:
        """Write the list of images, and the checksum."""
        self._write('],\n"images": [\n' + ",\n".join(self._images) + "]")
        self._file.write(_ENDING % self._checksum.hexdigest().encode())

    def _write(self, text: str) -> None:
        self._checksum.update(content := text.encode())
        self._file.write(content)


@contextmanager
def coco_result(path: Path, model: Path | None, inputs: Sequence[Path]) -> Iterator[BinaryIO]:
    """Open `path` as `write_result` does. The only JSON that it replaces is an unchanged result."""
    with write_result(path, model, inputs, b"" if _holds_result(path) else None) as file:
        yield file
        _holds_result(path)  # it may have been corrected during the work


def _holds_result(path: Path) -> bool:
    """Tell whether `path` is an earlier result, and refuse it if it is any other JSON."""
    with as_usage_error(f"Cannot write {path}", OSError):
        if is_stream(path) or not path.is_file():
            return False
        with path.open("rb") as file:
            if not file.read(_BYTES_AT_ONCE).lstrip(_BEFORE_JSON).startswith((b"{", b"[")):
                return False
            if _has_its_checksum(file):
                return True
    raise UsageError(
        f"{path} was not written by `predict`, or has been changed since, and is not overwritten. "
        "Choose another name."
    )


def _has_its_checksum(file: BinaryIO) -> bool:
    checksum, length = hashlib.sha256(), file.seek(0, os.SEEK_END) - _ENDING_BYTES
    file.seek(0)
    for start in range(0, length, _BYTES_AT_ONCE):
        checksum.update(file.read(min(_BYTES_AT_ONCE, length - start)))
    return file.read() == _ENDING % checksum.hexdigest().encode()
