"""Knowing a run's images again, wherever they or its checkpoint have been moved to."""

import hashlib
import os
import zlib
from contextlib import suppress

from vissl_uota.data.listing import ImageList
from vissl_uota.errors import UsageError

_SAMPLED_FILES = 16


def fingerprint(images: ImageList) -> str:
    """Sum up `images` as their number, a digest of their names, and some files' checksums."""
    names = hashlib.sha256()
    for name in images.names():  # a file list's may be absolute, so only their last parts count
        names.update(os.fsencode("/".join(name.rsplit("/", 2)[-2:])) + b"\0")
    parts, sample = [str(len(images)), names.hexdigest()[:16]], images.sample(_SAMPLED_FILES)
    for index in range(len(sample)):
        with suppress(OSError, UsageError):  # training reports a broken file, and goes on
            parts.append(f"{zlib.crc32(sample.content(index)):08x}")
    return " ".join(parts)


def same_images(known: str, found: str) -> bool:
    """Whether two fingerprints have the same names, and mostly the same sampled files."""
    (_, names, *sums), (_, new_names, *new_sums) = known.split(), found.split()
    return names == new_names and 2 * len(set(sums) - set(new_sums)) <= len(sums)
