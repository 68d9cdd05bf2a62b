"""The same images from a folder, from shards and from Parquet, to shuffled batches of views.

Nothing is kept decoded. `parquet_first` extracts its images in each epoch, as a first epoch does.
"""

import io
import os
import shutil
import tarfile
import tempfile
import time
from collections.abc import Iterable
from itertools import islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch

from benchmarks.common import photographs
from vissl_uota.config.compose import compose_recipe
from vissl_uota.data.finding import find_images
from vissl_uota.memory import keep_freed_memory
from vissl_uota.planning.plan import plan_run
from vissl_uota.vissl_ext.datasets import SeededDataset, build_dataset

UNIT = "images a second, relative to the folder"
BATCH, MOST_IMAGES, IMAGES_TIMED = 10, 1000, 2000


def write_shards(folder: Path, images: Iterable[bytes], per_file: int) -> None:
    folder.mkdir()
    samples, number = enumerate(images), 0
    while part := list(islice(samples, per_file)):
        with tarfile.open(folder / f"{number:05}.tar", "w") as tar:
            for key, image in part:
                for suffix, content in (("jpg", image), ("cls", b"%d" % (key % 1000))):
                    member = tarfile.TarInfo(f"{key:08}.{suffix}")
                    member.size = len(content)
                    tar.addfile(member, io.BytesIO(content))
        number += 1


def write_parquet(folder: Path, images: Iterable[bytes], per_file: int) -> None:
    """With Snappy, and 100 rows a group, as most files on huggingface.co are."""
    folder.mkdir()
    rows = (
        {"image": {"bytes": x, "path": f"{n}.jpg"}, "label": n % 1000} for n, x in enumerate(images)
    )
    number = 0
    while part := list(islice(rows, per_file)):
        pq.write_table(pa.Table.from_pylist(part), folder / f"{number:05}.parquet", 100)
        number += 1


def _seconds(datasets: dict[str, SeededDataset], work: Path) -> dict[str, float]:
    """They take turns after every batch, since a machine's speed drifts within an epoch."""
    seconds, count = dict.fromkeys(datasets, 0.0), len(datasets["folder"])
    for epoch in range(1 + IMAGES_TIMED // count):
        shutil.rmtree(work / "cache_parquet_first", ignore_errors=True)
        order = np.random.RandomState(epoch).permutation(count).tolist()
        for first, (name, dataset) in product(range(0, count, BATCH), datasets.items()):
            os.environ["VISSL_UOTA_CACHE"] = str(work / f"cache_{name}")
            started = time.perf_counter()
            dataset.batch(epoch, order[first : first + BATCH])
            seconds[name] += (time.perf_counter() - started) * bool(epoch)
    return seconds


def measure(data: Path | None) -> dict[str, float]:
    torch.set_num_threads(1)
    keep_freed_memory()
    with photographs(data) as folder, tempfile.TemporaryDirectory() as scratch:
        work, images = Path(scratch), find_images(folder).sample(MOST_IMAGES)
        os.environ["VISSL_UOTA_CACHE"] = str(work / "cache")
        contents = [images.content(index) for index in range(len(images))]
        (work / "folder").mkdir()
        for number, content in enumerate(contents):
            (work / f"folder/{number:08}.jpg").write_bytes(content)
        write_shards(work / "shards", contents, 500)
        write_parquet(work / "parquet", contents, 500)

        results = {}
        for recipe in ("swav_uota_in100", "swav_uota_small"):
            datasets = {}
            for name in ("folder", "shards", "parquet"):
                given = [f"config=pretrain/{recipe}", f"data={work / name}", f"batch={BATCH}"]
                plan = plan_run(compose_recipe([*given, f"output={work / recipe / name}"]))
                plan.folder.mkdir(parents=True)
                plan.listings["TRAIN"].keep_with_run()
                datasets[name] = build_dataset(plan.recipe, "TRAIN")
            seconds = _seconds(datasets | {"parquet_first": datasets["parquet"]}, work)
            results |= {
                f"{recipe} {name}": seconds["folder"] / each for name, each in seconds.items()
            }
        kept = sum(file.stat().st_size for file in work.glob("cache_parquet/*/*/*.images"))
        return results | {"cache, as a share of the images' bytes": kept / sum(map(len, contents))}
