"""Finding the image that a list names as `SHARD/MEMBER`, in a tar shard or a Parquet file."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path

from vissl_uota.data.sources import parquet, shards
from vissl_uota.data.sources.entries import Entry, ScanLog

SCANNERS = {shards.SUFFIX: shards.scan, parquet.SUFFIX: parquet.scan}
_CONTAINER_END = re.compile(f"(?:{'|'.join(map(re.escape, SCANNERS))})(?=/)", re.IGNORECASE)


class Members:
    """Looks up images inside containers. A container is scanned only once a path names it.

    Args:
        folder: Where relative paths start.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._scan = folder, cache(_scan)

    def find(self, path: str) -> Entry | None:
        """Return the image at `path`, without a label or a split, or None if there is none."""
        for found in _CONTAINER_END.finditer(path):
            container, member = path[: found.end()], _normal(path[found.end() :])
            if not os.path.isfile(file := self._folder / container):  # noqa: PTH113
                continue
            locations = _looked_up(parquet.version(file))
            if member not in locations:
                locations[member] = self._scan(file).get(member, "")
            if locations[member]:
                kind, _, address = locations[member].split(" ", 2)
                return Entry("").in_container(container, member, kind, address)
        return None


@lru_cache(4096)
def _looked_up(_version: str) -> dict[str, str]:
    """Return the locations found so far in a container, so that rereading a list scans nothing."""
    return {}


def _scan(file: Path) -> dict[str, str]:
    entries = SCANNERS[file.suffix.lower()](file.parent, file.name, ScanLog())
    return {_normal(each.name.removeprefix(file.name)): each.location for each in entries}


def _normal(member: str) -> str:
    return os.path.normpath(member.lstrip("/"))
