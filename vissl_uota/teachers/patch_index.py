"""Which runs have a table of the same teacher's patch features.

The cache folder holds only symbolic links to those runs, so deleting a run frees its disk.
"""

import os
from contextlib import suppress
from pathlib import Path

from vissl_uota.row_cache import key_of
from vissl_uota.runs.manifest import Teacher
from vissl_uota.runs.patch_table import PatchTable


def known_tables(cache_root: Path, teacher: Teacher) -> list[PatchTable]:
    """Return the tables that runs have made with this teacher and layout, and that still exist."""
    tables = []
    for link in sorted(_folder(cache_root, teacher).glob("*.run")):
        with suppress(OSError):
            if (table := PatchTable(link.readlink(), teacher)).file.exists():
                tables.append(table)
            else:
                link.unlink()
    return tables


def make_known(cache_root: Path, table: PatchTable) -> None:
    """Let later runs find a whole table. A failure only costs them time."""
    folder, run = _folder(cache_root, table.teacher), table.file.parent.absolute()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{key_of(os.fsencode(run)).hex()}.run").symlink_to(run)


def _folder(cache_root: Path, teacher: Teacher) -> Path:
    return cache_root / f"{teacher.digest}-patches-{key_of(repr(teacher.patches).encode()).hex()}"
