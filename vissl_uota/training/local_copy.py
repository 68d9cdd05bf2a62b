"""`COPY_TO_LOCAL_DISK`: a node's own copy of the images, for the length of one launch."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.data.source import LOCAL_LIST
from vissl_uota.errors import UotaError
from vissl_uota.stopping import stop_request
from vissl_uota.training.datasets import Listing

_THREADS = 16


@contextmanager
def local_copy(listing: Listing) -> Iterator[None]:
    """Copies into a new folder inside COPY_DESTINATION_DIR, and removes only that folder.

    VISSL's own copy would end by deleting all of COPY_DESTINATION_DIR.
    """
    settings, images = listing.settings, listing.images
    if not settings.get("COPY_TO_LOCAL_DISK"):
        yield
        return
    settings.COPY_TO_LOCAL_DISK = False
    parent = Path(settings.COPY_DESTINATION_DIR or tempfile.gettempdir()).expanduser().absolute()
    console.say(f"Copying {len(images):,} images to {parent}")
    folder = None
    try:
        try:
            parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix="vissl-uota-", dir=parent))
            _copy(images, folder)
        except OSError as problem:
            raise UotaError(f"Cannot copy the images to {parent}: {problem}") from problem
        settings.LOCAL_COPY = str(folder)
        yield
    finally:
        if folder is not None:
            shutil.rmtree(folder, ignore_errors=True)


def _copy(images: ImageList, folder: Path) -> None:
    # A file list's names may be absolute, or lead upwards.
    inside = (name.lstrip("/").replace("../", "__/") for name in images.names())
    copies = ImageList.of(folder, inside)
    copies.save(folder / LOCAL_LIST)

    def copy_share(first: int) -> None:
        for index in range(first, len(images), _THREADS):
            if stop_request.received:
                return
            source, target = images.path(index), copies.path(index)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                shutil.copyfile(source, target)
            except OSError as problem:  # an unreadable image is reported when it is due
                if problem.filename != str(source) or problem.filename2:
                    raise

    with ThreadPoolExecutor(_THREADS) as threads:
        list(threads.map(copy_share, range(_THREADS)))
