"""The variables that limit the threads of numerical libraries."""

import os

import cv2
import pytest
import torch

from tests.faults import before_step
from tests.support import composed, planned, succeed, tiny
from vissl_uota.cli import main
from vissl_uota.config.machine import fitted_to_machine
from vissl_uota.data.finding import find_images
from vissl_uota.evaluation.reading import read_batches
from vissl_uota.process import preserved_process_state


@pytest.fixture(autouse=True)
def _eight_free_cores(monkeypatch):
    monkeypatch.setattr("vissl_uota.devices.core_count", lambda: 8)
    for name in ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "MKL_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("name", "value", "settings", "threads"),
    [
        ("OMP_NUM_THREADS", "1", [], 1),
        ("OMP_NUM_THREADS", "4,2", [], 4),
        ("OMP_NUM_THREADS", "64", [], 6),
        ("OMP_NUM_THREADS", "", [], 6),
        ("MKL_NUM_THREADS", "2", [], 2),
        ("OMP_THREAD_LIMIT", "3", [], 3),
        ("OMP_NUM_THREADS", "1", ["config.MACHINE.NUM_THREADS=5"], 5),
    ],
)
def test_a_run_keeps_within_the_limit(many, monkeypatch, name, value, settings, threads):
    monkeypatch.setenv(name, value)
    given = ["config=pretrain/swav_uota_small", f"data={many}", "config.MACHINE.DEVICE=cpu"]
    assert planned(*given, *settings).recipe["MACHINE.NUM_THREADS"] == threads


@pytest.mark.parametrize(
    ("limit", "cores", "gpu", "workers"), [(1, 2, 0, 0), (1, 16, 0, 0), (8, 16, 0, 2), (1, 8, 1, 7)]
)
def test_workers_keep_within_it_unless_they_feed_a_gpu(
    many, monkeypatch, gpus, limit, cores, gpu, workers
):
    gpus(gpu)
    monkeypatch.setattr("vissl_uota.devices.core_count", lambda: cores)
    monkeypatch.setenv("OMP_NUM_THREADS", str(limit))
    recipe = fitted_to_machine(composed("config=pretrain/swav_uota_small", f"data={many}"), False)
    assert recipe["DATA.NUM_DATALOADER_WORKERS"] == workers


def test_a_call_keeps_within_a_limit_that_was_set_after_the_imports(monkeypatch):
    with preserved_process_state():
        torch.set_num_threads(2)
        cv2.setNumThreads(2)
        monkeypatch.setenv("OMP_NUM_THREADS", "1")
        with preserved_process_state():
            assert (torch.get_num_threads(), cv2.getNumThreads()) == (1, 1)
        assert (torch.get_num_threads(), cv2.getNumThreads()) == (2, 2)


def test_reading_for_features_starts_no_workers_beyond_the_limit(scenes, monkeypatch):
    monkeypatch.setattr("vissl_uota.evaluation.reading.core_count", lambda: 8)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    batches = read_batches(find_images(scenes / "val"), lambda *_: os.getpid())
    assert {reader for _, readers in batches for reader in readers} == {os.getpid()}


@pytest.mark.slow
def test_the_check_of_an_onnx_file_keeps_within_the_limit(trained, tmp_path, monkeypatch):
    runtime, sessions = pytest.importorskip("onnxruntime"), []
    run, usual = trained("swav"), runtime.InferenceSession

    def watched(*arguments, **options):
        sessions.append(usual(*arguments, **options))
        return sessions[-1]

    monkeypatch.setattr(runtime, "InferenceSession", watched)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    main(["export", str(run), "--format", "onnx", "-o", str(tmp_path / "model.onnx")])
    assert [each.get_session_options().intra_op_num_threads for each in sessions] == [1]


def _say_the_threads(task):
    os.write(1, f"computing with {torch.get_num_threads()}\n".encode())


@pytest.mark.slow
def test_a_resumed_run_takes_the_limit_of_its_own_start(scenes, tmp_path):
    arguments = [each for each in tiny("swav", scenes, tmp_path) if "THREADS" not in each]
    succeed(*arguments, "config.MACHINE.NUM_THREADS=2", "config.CHECKPOINT.STOP_AFTER_EPOCHS=1")
    fault = before_step(4, _say_the_threads)
    assert (
        "computing with 1" in succeed(*arguments, env={"OMP_NUM_THREADS": "1"}, prepare=fault).out
    )
