"""The hidden record by which a folder's predicted masks and overlays are told from images."""

import hashlib
import os
from pathlib import Path

RECORD = ".vissl_uota_written"  # a line for each written file, with its two digests


def recorded(folder: Path) -> set[bytes]:
    """Return the digests in a folder's record. There are none if it has no record."""
    return set((folder / RECORD).read_bytes().split()) if (folder / RECORD).is_file() else set()


def name_digest(name: str) -> bytes:
    """Return what marks a path in the folder as a result's, even after that has been corrected."""
    return _digest(os.fsencode(name))


def content_digest(name: str, content: bytes) -> bytes:
    """Return what marks a result as unchanged."""
    return _digest(os.fsencode(name) + b"\0" + content)


def _digest(text: bytes) -> bytes:
    return hashlib.sha256(text).hexdigest()[:32].encode()
