"""For a method that learns patch features: the teacher's grids, the head's shape, and the disk."""

import math
import shutil
from contextlib import suppress
from pathlib import Path

import torch

from vissl_uota.config.recipe import Recipe
from vissl_uota.errors import UsageError, as_usage_error
from vissl_uota.models.loading import Pretrained
from vissl_uota.models.pyramid import cells_of
from vissl_uota.models.timm_models import fixed_input_size
from vissl_uota.runs.manifest import PatchLayout
from vissl_uota.runs.patch_table import PatchTable
from vissl_uota.teachers.patch_index import known_tables

_COARSEST = 16  # the stride of the teacher's grid, if it has a map that is as fine
_LEAST_SIDE = 224  # a teacher that is shown less knows the whole image less well
_WINDOW = 518  # the largest side that DINOv2 was trained on
_SPARE = 4 / 3  # an image may have so many times the cells of its largest view


def patch_layout(recipe: Recipe, teacher: Pretrained) -> tuple[int, PatchLayout]:
    """Choose the teacher's grids, to be about as fine as the student's map.

    Returns:
        The height at which the teacher sees an image's largest view, and the layout.
    """
    pixels, asked, maps = recipe.preprocessing, recipe.settings.teacher, teacher.backbone.channels
    stride = max((each for each in maps if each <= _COARSEST), default=min(maps))
    least = min(teacher.preprocessing.size, _LEAST_SIDE) / math.sqrt(pixels.aspect)
    size = asked.size or round(max(cells_of(pixels.shape)[0] * min(stride, _COARSEST), least))
    rows, columns = (max(1, round(side / stride)) for side in (size, size * pixels.aspect))
    window = min(fixed_input_size(teacher.network) or [max(_WINDOW, teacher.preprocessing.size)])
    channels = sum(width for own, width in maps.items() if own >= stride)
    layout = PatchLayout(
        stride=stride,
        box=[rows, columns],
        cells=round(rows * columns * (1 if pixels.tile else _SPARE)),  # tiles have the box's shape
        window=max(2, window // stride),
        channels=channels,
        components=min(asked.components, channels),
    )
    shape = [stride * min(side, layout.window) for side in (rows, columns + 1)]
    refusal = f"The teacher {teacher.name} gives no patch features of {shape} pixels"
    with torch.no_grad(), as_usage_error(refusal, AssertionError, RuntimeError, ValueError):
        teacher.backbone.features(torch.zeros(1, pixels.channels, *shape))
    return size, layout


def check_geometry(recipe: Recipe) -> None:
    """Refuse views whose place in their image is not known."""
    if recipe.settings.data.view_pipeline == "vissl":
        raise UsageError(
            f"{recipe.settings.loss.name} must know where each view lies in its image, which "
            "VISSL's own pipeline does not say. Use the opencv or the device pipeline, with only "
            "random crops, flips, quarter turns and changes of colour in the transforms."
        )


def table_bytes(recipe: Recipe, images: int) -> int:
    """Return the disk that the run's patch features take, which is 0 if it has none."""
    teacher = recipe.manifest.teacher
    return PatchTable(recipe.folder, teacher).size(images) if teacher and teacher.patches else 0


def check_disk(recipe: Recipe, images: int) -> None:
    """Refuse a run whose patch features would not fit, unless another run's may be shared."""
    if not (needed := table_bytes(recipe, images)) or not (teacher := recipe.manifest.teacher):
        return
    place = next(each for each in (recipe.folder, *recipe.folder.parents) if each.exists())
    others = [PatchTable(recipe.origin, teacher)] if recipe.manifest.resumed_from else []
    others += known_tables(Path(recipe.settings.teacher.cache_dir or ""), teacher)
    for table in others:
        with suppress(OSError):
            status = table.file.stat()
            shares = (status.st_size, status.st_dev) == (needed, place.stat().st_dev)
            if shares and table.file.parent != recipe.folder:
                return
    written = 0
    with suppress(OSError):
        written = 512 * PatchTable(recipe.folder, teacher).file.stat().st_blocks
    if needed - written > (free := shutil.disk_usage(place).free):
        raise UsageError(
            f"The teacher's patch features of {images:,} images need {needed / 1e6:,.0f} MB, and "
            f"{place} has {free / 1e6:,.0f} MB free. Choose an output= on another disk, or lower "
            "size=, config.TEACHER.SIZE or config.TEACHER.COMPONENTS."
        )
