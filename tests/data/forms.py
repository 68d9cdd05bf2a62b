"""A labelled folder written again in the other forms, by the libraries that users have."""

import csv
import json

import numpy as np
import pytest
import tifffile
from PIL import Image

from vissl_uota.data.scenes import CLASSES


def files_of(folder):
    return sorted(folder.glob("*/*.png"))


def as_shards(scenes, folder, per_shard=20):
    webdataset = pytest.importorskip("webdataset")
    folder.mkdir(exist_ok=True)
    for split in ("train", "val"):
        with webdataset.ShardWriter(f"{folder}/{split}-%03d.tar", per_shard, verbose=0) as shards:
            for file in files_of(scenes / split):
                label = CLASSES.index(file.parent.name)
                shards.write({"__key__": file.stem, "png": file.read_bytes(), "cls": label})
    return folder


def write_parquet(file, columns, names=None, **options):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    features = {"label": {"names": names, "_type": "ClassLabel"}} if names else {}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    file.parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(arrow.table(columns, metadata=metadata), file, **options)
    return file


def as_parquet(scenes, folder):
    for split, name in (("train", "train"), ("val", "validation")):
        files = files_of(scenes / split)
        columns = {
            "image": [{"bytes": file.read_bytes(), "path": file.name} for file in files],
            "label": [CLASSES[::-1].index(file.parent.name) for file in files],
        }
        file = folder / f"data/{name}-00000-of-00001.parquet"
        write_parquet(file, columns, CLASSES[::-1], row_group_size=10)
    return folder


def as_table(scenes, folder):
    folder.mkdir(exist_ok=True)
    with (folder / "list.csv").open("w", newline="") as text:
        table = csv.writer(text)
        table.writerow(["path", "label", "split"])
        for split in ("train", "val"):
            table.writerows([file, file.parent.name, split] for file in files_of(scenes / split))
    return folder / "list.csv"


def as_datasets(scenes, _folder, transform=None):
    from torchvision.datasets import ImageFolder

    return {split: ImageFolder(scenes / split, transform) for split in ("train", "val")}


def as_measurements(scenes, folder, change):
    """`change` makes each image's values from its RGB array."""
    for file in scenes.glob("*/*/*.png"):
        target = folder / file.relative_to(scenes).with_suffix(".tif")
        target.parent.mkdir(parents=True, exist_ok=True)
        tifffile.imwrite(target, change(np.asarray(Image.open(file))))
    return folder


def grey(rgb):
    return rgb[..., 1]


def thermal(rgb):
    return (7800 + grey(rgb) * (130 / 255)).round().astype(np.uint16)


def five_bands(rgb):
    return (rgb[..., [0, 1, 2, 1, 0]] * [1, 10, 0.01, 100, 3] - 50).astype(np.float32)


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root
