"""Reading the image paths that an annotation tool wrote on another machine."""

import re
import unicodedata
from urllib.parse import unquote

SPELLINGS = 3
_UPLOAD_PREFIX = re.compile(r"(?<![^/])[0-9a-f]{8}(?:-|__)(?=[^/]+$)")


def foreign_spellings(path: str) -> tuple[str, str, str]:
    """Return a path with forward slashes, then read as a URL, then without Label Studio's prefix.

    Label Studio calls a local file /data/local-files/?d=a%20b.jpg, and an upload 1f3a9c2e-a.jpg.
    """
    decoded = unquote(path.rpartition("?d=")[2].partition("?")[0]).replace("\0", "%00") or path
    plain, decoded = (unicodedata.normalize("NFC", e).replace("\\", "/") for e in (path, decoded))
    return plain, decoded, _UPLOAD_PREFIX.sub("", decoded)


def tails(path: str) -> list[str]:
    """Return a/b/c, b/c and c for /a/b/c."""
    steps = [step for step in path.split("/") if step not in ("", ".", "..")]
    return ["/".join(steps[first:]) for first in range(len(steps))]
