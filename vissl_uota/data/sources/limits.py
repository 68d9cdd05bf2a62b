"""Reading an annotation file only if its size and its first bytes allow it to be one."""

import codecs
import re
from pathlib import Path

from vissl_uota.errors import UsageError, as_usage_error

MEGABYTE = 1_000_000
LARGE_FILE = 1000 * MEGABYTE  # one with the boxes of a whole data set
SMALL_FILE = 10 * MEGABYTE  # one with the boxes of an image, or with the names of classes
_STARTS = {
    "a zip archive or a workbook": rb"PK\x03\x04",
    "a gzip archive": rb"\x1f\x8b",
    "an image": rb"\xff\xd8\xff|\x89PNG",
    "a PDF": rb"%PDF-",
    "a web page": rb"(?i)<!doctype html|<html",
    "a Git LFS pointer": rb"version https://git-lfs",
    "XML": rb"<\?xml|<annotations?\b",
    "JSON": rb'\{\s*"|\[\s*\{',
}


def refuse_unfit(file: Path, limit: int, kind: str) -> None:
    """Refuse a file of over `limit` bytes, or one that starts as another kind than `kind` does."""
    with as_usage_error(f"Cannot read the boxes in {file}", OSError), file.open("rb") as content:
        size, start = file.stat().st_size, content.read(1024).removeprefix(codecs.BOM_UTF8).lstrip()
    for other, pattern in _STARTS.items():
        if other != kind and (kind, other) != ("YAML", "JSON") and re.match(pattern, start):
            raise UsageError(f"{file} is not {kind}, as its name says, but {other}.")
    if size > limit:
        raise UsageError(
            f"{file} has {-(-size // MEGABYTE):,} MB, and the limit for such a file is "
            f"{limit // MEGABYTE:,} MB."
        )


def read_limited(file: Path, limit: int, kind: str) -> bytes:
    """Return the bytes of a file that `refuse_unfit` lets pass."""
    refuse_unfit(file, limit, kind)
    with as_usage_error(f"Cannot read the boxes in {file}", OSError):
        return file.read_bytes()
