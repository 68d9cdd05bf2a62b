"""The teacher's cache and a run's tables: damage is found, and nothing is read or kept twice."""

import gc
import os
import re
import weakref
from pathlib import Path

import numpy as np
import pytest

from tests.faults import before_step
from tests.launch.test_distillation import distil
from tests.support import assert_same_run, succeed
from vissl_uota.models import loading
from vissl_uota.models.feature_cache import FeatureCache
from vissl_uota.runs.subject_maps import SubjectMaps
from vissl_uota.runs.teacher_features import TeacherFeatures


def rows_for(views, width):
    return np.stack([np.arange(width, dtype=np.float32) + 10_000 * int(each[0]) for each in views])


def cache_in(folder, width):
    return FeatureCache(folder, lambda views: rows_for(views, width))


def damaged(content, places):
    """`content` with a bit flipped at each of the places, and cut at some."""
    for place in places:
        yield content[:place] + bytes([content[place] ^ 2]) + content[place + 1 :]
    yield from (content[:place] for place in places[::7])


def test_a_damaged_cache_file_never_gives_wrong_features(tmp_path):
    views = list(np.arange(3)[:, None])
    (first := cache_in(tmp_path, 3000)).features(views)
    first.save()
    (file,) = tmp_path.iterdir()
    content = file.read_bytes()
    for changed in damaged(content, [*range(440), 9000, *range(len(content) - 140, len(content))]):
        file.write_bytes(changed)
        assert np.array_equal(cache_in(tmp_path, 3000).features(views), rows_for(views, 3000))


def bytes_read():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def test_a_shuffled_subset_does_not_read_the_cache_over_and_over(tmp_path):
    views, first = np.arange(60 * 20)[:, None], cache_in(tmp_path, 2048)
    for part in np.split(views, 60):
        first.features(list(part))
        first.save()
    size = sum(file.stat().st_size for file in tmp_path.iterdir())
    subset, before = list(np.random.default_rng(0).permutation(views)[:600]), bytes_read()
    found = (again := cache_in(tmp_path, 2048)).features(subset)
    assert bytes_read() - before < 3 * size
    assert again.computed == 0 and np.array_equal(found, rows_for(subset, 2048))


def test_a_cache_that_is_emptied_during_a_pass_costs_only_time(tmp_path):
    views = list(np.arange(4)[:, None])
    (first := cache_in(tmp_path, 8)).features(views)
    first.save()
    (again := cache_in(tmp_path, 8)).features(views[:1])
    for remove in (lambda file: os.truncate(file, 100), Path.unlink):
        remove(*tmp_path.iterdir())
        assert np.array_equal(again.features(views), rows_for(views, 8))


@pytest.mark.filterwarnings("ignore")  # NumPy's, of some damaged headers
@pytest.mark.parametrize("kind", [TeacherFeatures, SubjectMaps])
def test_a_damaged_table_never_passes_for_whole(tmp_path, kind):
    table = kind(tmp_path, 5, 4)
    table.write([np.random.default_rng(0).uniform(1, 99, (5, *table.shape[1:]))])
    content, rows = table.file.read_bytes(), np.load(table.file)
    assert table.is_whole()
    for changed in damaged(content, range(len(content))):
        table.file.write_bytes(changed)
        assert not table.is_whole() or np.array_equal(np.load(table.file), rows)


@pytest.mark.slow
def test_a_run_makes_its_damaged_table_again(scenes, teacher, tmp_path):
    arguments = distil(scenes, teacher, tmp_path / "run")
    succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    file = tmp_path / "run/teacher_features.npy"
    file.write_bytes(file.read_bytes().replace(b"<f4", b"<i4", 1))
    assert "teacher_features.npy is damaged" in succeed(*arguments).err
    succeed(*distil(scenes, teacher, tmp_path / "whole"))
    assert_same_run(tmp_path / "run", tmp_path / "whole")


def _watch_the_teachers():
    opened, start = [], loading.Pretrained.digest

    def digest(model):
        vars(model.network)["itself"] = model.network  # as transformers' networks have
        opened.append(weakref.ref(model.network))
        return start(model)

    def count(task):
        print(f"{sum(each() is not None for each in opened)} of {len(opened)} teachers live")

    gc.disable()  # a long run seldom has a full collection
    loading.Pretrained.digest = digest
    before_step(0, count)()


@pytest.mark.slow
def test_the_teacher_is_freed_before_the_first_step(scenes, teacher, tmp_path):
    arguments = distil(scenes, teacher, tmp_path / "run", "epochs=1")
    assert "0 of 2 teachers live" in succeed(*arguments, prepare=_watch_the_teachers).out
