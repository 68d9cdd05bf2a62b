"""The Python API, in this very process."""

import json
import logging
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

import vissl_uota as uota
from tests.support import ROOT, assert_same_run, succeed, tiny


def process_state():
    root = logging.getLogger()
    return {
        "logging": (root.level, list(root.handlers)),
        "signals": [signal.getsignal(number) for number in signal.valid_signals()],
        "places": (os.getcwd(), dict(os.environ), sys.modules["__main__"]),  # noqa: PTH109
        "random": (random.getstate(), np.random.get_state()[1].tolist()),
        "torch": (torch.get_rng_state().tolist(), torch.get_num_threads()),
        "hook": sys.excepthook,
        "ranks": torch.distributed.is_initialized(),
    }


def train(method, data, output):
    settings = dict(each.removeprefix("+").split("=") for each in tiny(method, data, output)[4:])
    overrides = {k: v if v == "cpu" else json.loads(v) for k, v in settings.items()}
    return uota.train(
        f"pretrain/{method}_uota_small", data=data, output=output, overrides=overrides
    )


@pytest.mark.slow
def test_trains_again_after_a_stop_and_leaves_the_process_as_it_was(
    scenes, trained, tmp_path, monkeypatch
):
    from tests import faults

    from vissl.trainer.train_steps import TRAIN_STEP_REGISTRY

    before = process_state()
    with monkeypatch.context() as patch:
        patch.setitem(TRAIN_STEP_REGISTRY, "uota_train_step", None)
        faults.before_step(5, lambda _: signal.raise_signal(signal.SIGINT))()
        with pytest.raises(uota.Stopped):
            train("swav", scenes, tmp_path / "swav")
    assert process_state() == before and not uota.Run(tmp_path / "swav").finished
    for method in ("moco", "swav"):
        run = train(method, scenes, tmp_path / method)
        assert process_state() == before
        assert run.finished and [line["epoch"] for line in run.epochs] == [0, 1, 2, 3]
        assert_same_run(run, trained(method))
    assert "moco" not in (run / "log.txt").read_text().rpartition("Model is")[2]


def test_trains_in_a_thread_with_the_shortcuts(scenes, tmp_path):
    arguments = {"data": scenes, "output": tmp_path, "size": 16, "epochs": 1, "batch": np.int64(24)}
    with ThreadPoolExecutor(1) as thread, torch.no_grad():
        run = thread.submit(uota.train, "pretrain/swav_uota_small", **arguments).result()
    saved = torch.load(run.checkpoint)
    assert saved["iteration"] == 2
    assert saved["config"]["DATA"]["TRAIN"]["TRANSFORMS"][0]["size_crops"] == [16, 8]


def test_the_functions_give_what_the_commands_do(scenes, trained, tmp_path):
    run, before = uota.Run(trained("swav")), process_state()
    printed = succeed("eval", run, "--data", scenes, "--json", "--knn-only").out
    assert uota.evaluate(run, scenes, knn_only=True) == json.loads(printed)
    paths, features = uota.embed(run, scenes / "val")
    assert features.shape == (31, 32) and paths == sorted(map(str, scenes.glob("val/*/*.png")))
    file = uota.export(run, format="safetensors", output=tmp_path / "net.safetensors")
    np.testing.assert_allclose(uota.embed(file, scenes / "val")[1], features, atol=1e-5)
    assert process_state() == before


def test_bad_input_is_raised(scenes, trained, tmp_path):
    run, before = trained("swav"), process_state()
    for cause, call in {
        r"TUA \(in the call\)": lambda: uota.train(
            "pretrain/swav_uota_small", overrides={"UOTA.TUA": 1}
        ),
        "at least 1": lambda: uota.train("pretrain/swav_uota_small", epochs=0),
        "does not exist": lambda: uota.evaluate(run, tmp_path / "absent"),
        "size must be": lambda: uota.embed(run, scenes, size=-1),
        "is a folder": lambda: uota.embed(run, scenes, output="."),
        "belongs to a run": lambda: uota.embed(run, scenes, output=run / "epochs.jsonl"),
        "safetensors": lambda: uota.export(run, "safetensor", tmp_path / "net"),
        "absent": lambda: uota.write_report(tmp_path / "absent"),
    }.items():
        with pytest.raises(uota.UsageError, match=cause):
            call()
    assert process_state() == before and not any(tmp_path.iterdir())


@pytest.mark.slow
def test_the_core_works_without_vissl(scenes, trained):
    script = (
        "import sys, vissl_uota.methods.objective, vissl_uota.config.compose, vissl_uota as uota;"
        "uota.embed(*sys.argv[1:]); assert not {'vissl', 'classy_vision'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, trained("swav"), scenes], cwd=ROOT, check=True)


def test_the_function_export_is_not_hidden_by_its_package():
    import vissl_uota.export.safetensors  # noqa: F401

    assert uota.export is uota.api.export
