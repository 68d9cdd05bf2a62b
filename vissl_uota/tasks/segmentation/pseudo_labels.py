"""Labels for unlabelled images, from a probe on the teacher's patch features."""

from collections.abc import Iterator

import numpy as np
from torch import nn

from vissl_uota import console
from vissl_uota.data.listing import ImageList
from vissl_uota.models.pyramid import cells_of, resized
from vissl_uota.tasks.segmentation.probing import fit_probe, probed_rows
from vissl_uota.tasks.segmentation.samples import Samples, on_disk, views_of
from vissl_uota.teachers.stored_patches import StoredPatches


def teachers_probe(
    teacher: StoredPatches, pieces: ImageList, labelled: Samples, classes: int
) -> nn.Conv2d | None:
    """Fit a probe to the teacher's features of `pieces`, which are `labelled`'s images or tiles."""
    rows = probed_rows(labelled)
    masks = [labelled.targets[row] for row in rows]
    return fit_probe(teacher.grids_of(pieces.only(rows)), masks, classes)


def pseudo_labelled(teacher: StoredPatches, probe: nn.Conv2d, pieces: ImageList) -> Samples | None:
    """Return those of `pieces` that the teacher has features of, with its probe's logits."""
    rows, pixels = views_of(pieces)
    cells, labelled = cells_of(pieces.preprocessing.shape), list[int]()

    def logits() -> Iterator[np.ndarray]:
        with console.progress_bar() as bar:
            grids = teacher.grids_of(pieces.only(rows))
            for number, grid in enumerate(bar.track(grids, len(rows), description="labelling")):
                if grid is not None:
                    labelled.append(number)
                    yield resized(probe(grid[None]), cells)[0].half().numpy()

    targets = on_disk(logits())
    return Samples(on_disk(pixels[n] for n in labelled), targets) if labelled else None
