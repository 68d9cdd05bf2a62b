"""`COPY_TO_LOCAL_DISK`: a node's own copy of the images, for the length of one launch."""

import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path

from vissl_uota import console
from vissl_uota.config.recipe import Recipe
from vissl_uota.data.listing import ImageList
from vissl_uota.errors import Stopped, UotaError
from vissl_uota.files import absolute
from vissl_uota.planning.plan import RunPlan
from vissl_uota.stopping import StopRequest
from vissl_uota.vissl_ext.sources import LOCAL_LIST

_THREADS = 16


@contextmanager
def with_local_copies(plan: RunPlan, stop: StopRequest) -> Iterator[Recipe]:
    """Copy the images into new folders in COPY_DESTINATION_DIR, and remove only those at the end.

    VISSL's own copy would end by deleting all of COPY_DESTINATION_DIR.
    """
    recipe, folders = plan.recipe, dict[str, str]()
    files = {} if recipe.manifest.dataset_file else plan.listings
    with ExitStack() as copies:
        for name, split in recipe.settings.splits.items():
            if not split.copy_to_local_disk or name not in files:
                continue
            images = files[name].images
            parent = absolute(split.copy_destination_dir or tempfile.gettempdir())
            console.say(f"Copying {len(images):,} images to {parent}")
            try:
                parent.mkdir(parents=True, exist_ok=True)
                folder = tempfile.mkdtemp(prefix="vissl-uota-", dir=parent)
                copies.callback(shutil.rmtree, folder, ignore_errors=True)
                _copy(images, Path(folder), stop)
            except OSError as problem:
                raise UotaError(f"Cannot copy the images to {parent}: {problem}") from problem
            folders[name] = folder
        if stop.received:
            raise Stopped("Stopped before training began.")
        recipe = recipe.with_facts(local_copies=folders)
        yield recipe.changed({f"DATA.{n}.COPY_TO_LOCAL_DISK": False for n in ("TRAIN", "TEST")})


def _copy(images: ImageList, folder: Path, stop: StopRequest) -> None:
    # A file list's names may be absolute, or lead upwards.
    def inside(name: str) -> str:
        return name.lstrip("/").replace("../", "__/")

    copies = (e._replace(name=inside(e.file) + e.name[len(e.file) :]) for e in images.entries())
    ImageList.of(folder, copies).save(folder / LOCAL_LIST)
    # The images of a shard, and the tiles of an image, follow each other.
    files = images.of_entries(file for file, _ in groupby(each.file for each in images.entries()))

    def copy_share(first: int) -> None:
        for index in range(first, len(files), _THREADS):
            if stop.received:
                return
            source, target = files.path(index), folder / inside(files.name(index))
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                shutil.copyfile(source, target)
            except OSError as problem:  # an unreadable image is reported when it is due
                if problem.filename != str(source) or problem.filename2:
                    raise
            bar.advance(row)

    with console.progress_bar() as bar, ThreadPoolExecutor(_THREADS) as threads:
        row = bar.add_task("copying", total=len(files))
        list(threads.map(copy_share, range(_THREADS)))
