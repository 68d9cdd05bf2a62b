"""A run's tables: damage is found, and the teacher is not kept."""

import gc
import weakref

import numpy as np
import pytest

from tests.faults import before_step
from tests.launch.test_distillation import distil
from tests.support import assert_same_run, succeed
from vissl_uota.models import loading
from vissl_uota.runs.image_tables import SubjectMaps, TeacherFeatures


def damaged(content, places):
    """`content` with a bit flipped at each of the places, and cut at some."""
    for place in places:
        yield content[:place] + bytes([content[place] ^ 2]) + content[place + 1 :]
    yield from (content[:place] for place in places[::7])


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
