"""Reading an annotation file only if its size and its first bytes allow it to be one."""

import codecs
import re
from pathlib import Path

from vissl_uota.errors import UsageError, as_usage_error

MEGABYTE = 1_000_000
LARGE_FILE = 1000 * MEGABYTE  # one with the boxes of a whole data set
SMALL_FILE = 10 * MEGABYTE  # one with the boxes of an image, or with the names of classes
YAML_FILE = MEGABYTE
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


def kind_by_start(file: Path) -> str:
    """Return what a file's first bytes show it to be, such as "a PDF", or "" for any other text."""
    with as_usage_error(f"Cannot read {file}", OSError), file.open("rb") as content:
        start = content.read(1024).removeprefix(codecs.BOM_UTF8).lstrip()
    return next((kind for kind, pattern in _STARTS.items() if re.match(pattern, start)), "")


def refuse_other_kind(file: Path, kind: str) -> None:
    """Refuse a file that starts as another kind of file than `kind` does."""
    if (other := kind_by_start(file)) not in ("", kind) and (kind, other) != ("YAML", "JSON"):
        raise UsageError(f"{file} is {other}, though its name says that it is {kind}.")


def refuse_unfit(file: Path, limit: int, kind: str) -> None:
    """Refuse a file of over `limit` bytes, or one that is not of this `kind`."""
    with as_usage_error(f"Cannot read the boxes in {file}", OSError):
        size = file.stat().st_size
    refuse_other_kind(file, kind)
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
