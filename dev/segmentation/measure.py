"""Rows of docs/results/segmentation.csv: `segment` on draws of a few masks, scored on val/.

    python dev/segmentation/measure.py DATA MODEL --name NAME

DATA has train/ and val/, each with images/ and masks/, and a classes.txt. With --teacher, MODEL is
a dense run, and a probe on its teacher's patch features is scored in place of `segment`.
"""

import argparse
import csv
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import torch
from PIL import Image

import vissl_uota as uota
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import MaskedImages, find_masks
from vissl_uota.evaluation.cell_probe import CellProbe, Cells
from vissl_uota.evaluation.mask_scores import confusion, mask_figures
from vissl_uota.models.loading import open_model
from vissl_uota.runs.patch_table import used_cells
from vissl_uota.teachers.patch_features import teachers_view
from vissl_uota.teachers.stored_patches import StoredPatches

RESULTS = Path(__file__).parents[2] / "docs/results/segmentation.csv"


def draw(data: Path, count: int, seed: int, folder: Path) -> Path:
    """Link so many of the training images that show more than one class, and all of val/."""
    masks = [m for m in sorted(data.glob("train/masks/*")) if np.ptp(np.asarray(Image.open(m)))]
    for mask in np.random.default_rng(seed).permutation(masks)[:count]:
        for file in (mask, *data.glob(f"train/images/{mask.stem}.*")):
            (link := folder / file.relative_to(data)).parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(file)
    for name in ("val", "classes.txt"):
        (folder / name).symlink_to(data / name)
    return folder


class TeachersProbe:
    """Uses all of the teacher's channels, and not only the components that the run has stored."""

    def __init__(self, run: str) -> None:
        self.teacher, self.grids = StoredPatches.of(open_model(run)).teacher, {}

    def grid(self, masked: MaskedImages, row: int) -> torch.Tensor:
        if (file := masked.images.path(row).resolve()) not in self.grids:
            view = teachers_view(self.teacher.layout, masked.images, row)
            self.grids[file] = used_cells(self.teacher.raw_rows([view])[0])
        return torch.tensor(self.grids[file]).float().movedim(2, 0)

    def score(self, folder: Path) -> dict:
        data = find_masks(Collection(folder, labelled=True))
        train, val, names = data.train, data.val, data.legend.classes
        parts = [
            Cells.sampled(self.grid(train, n), train.mask(n), len(names), 10_000, n)
            for n in range(len(train))
        ]
        probe, counts = CellProbe.fit(Cells(*map(torch.cat, zip(*parts, strict=True)))), []
        for row, true in enumerate(val.masks()):
            counts += [confusion(probe.predict(self.grid(val, row), true.shape), true, len(names))]
        return mask_figures(torch.stack(counts), names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("model")
    parser.add_argument("--name", required=True)
    parser.add_argument("--masks", type=int, nargs="+", default=[5, 20])
    parser.add_argument("--draws", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--size", type=int, default=192)
    parser.add_argument("--unlabelled")
    parser.add_argument("--teacher", action="store_true")
    parser.add_argument("--csv", type=Path, default=RESULTS)
    given = parser.parse_args()
    teacher = TeachersProbe(given.model) if given.teacher else None
    for count, seed in product(given.masks, given.draws):
        with tempfile.TemporaryDirectory() as folder:
            data, start = draw(given.data, count, seed, Path(folder, "data")), time.monotonic()
            if teacher:
                figures, seconds = teacher.score(data), ""
            else:
                options = {"size": given.size, "unlabelled": given.unlabelled}
                file = uota.fit_segmenter(given.model, data, Path(folder, "model"), **options)
                seconds, figures = round(time.monotonic() - start), uota.evaluate(file, data)
        ious = " ".join(f"{name}={iou}" for name, iou in figures["iou"].items())
        row = {"data": given.data.name, "model": given.name, "masks": count, "draw": seed}
        row |= {"seconds": seconds, "miou": figures["miou"], "iou": ious}
        with given.csv.open("a", newline="") as file:
            table = csv.DictWriter(file, row, lineterminator="\n")
            if not file.tell():
                table.writeheader()
            table.writerow(row)


if __name__ == "__main__":
    main()
