"""MLflow and Weights & Biases, read back from their local stores."""

import importlib.util
import json
import struct

import pytest

from tests.support import refusal, succeed, tiny
from vissl_uota.runs import epochs

BOTH = "config.HOOKS.TRACKERS=[mlflow,wandb]"


@pytest.fixture
def offline(tmp_path, monkeypatch):
    variables = {
        "MLFLOW_TRACKING_URI": (tmp_path / "mlruns").as_uri(),
        "MLFLOW_ALLOW_FILE_STORE": "true",
        "MLFLOW_DISABLE_TELEMETRY": "true",
        "WANDB_MODE": "offline",
        "WANDB_ERROR_REPORTING": "false",
        **{f"WANDB_{kind}_DIR": str(tmp_path) for kind in ("CACHE", "CONFIG", "DATA")},
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return variables


def wandb_records(file):
    """The file is a LevelDB log: blocks of 32 KiB, with a record in pieces across their ends."""
    from wandb.proto.wandb_internal_pb2 import Record

    content, place, record = file.read_bytes(), 7, b""
    while place < len(content):
        if -place % 2**15 < 7:
            place += -place % 2**15
        _, length, kind = struct.unpack_from("<IHB", content, place)
        record += content[place + 7 :][:length]
        place += 7 + length
        if kind in (1, 4):
            yield Record.FromString(record)
            record = b""


@pytest.mark.slow
def test_a_resumed_run_goes_on_in_the_same_run_of_each_tracker(scenes, tmp_path, offline):
    import mlflow

    folder = tmp_path / "a run"
    arguments = tiny("swav", scenes, folder, BOTH)
    first = succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=2", env=offline)
    second = succeed(*arguments, env=offline)
    assert "Going on without" not in first.err + second.err
    expected = [(4 * line["epoch"] + 4, line["loss"]) for line in epochs.read(folder)]

    client = mlflow.MlflowClient()
    (run,) = client.search_runs([client.get_experiment_by_name("vissl-uota").experiment_id])
    assert (run.info.run_name, run.info.status) == ("a run", "FINISHED")
    assert run.data.params["UOTA.TAU"] == "64.0"
    history = client.get_metric_history(run.info.run_id, "epoch/loss")
    assert [(each.step, each.value) for each in history] == expected

    records = [
        r for file in sorted(folder.glob("wandb/offline-*/*.wandb")) for r in wandb_records(file)
    ]
    assert len({record.run.run_id for record in records if record.HasField("run")}) == 1
    rows = [
        {item.key or item.nested_key[0]: json.loads(item.value_json) for item in r.history.item}
        for r in records
    ]
    assert [
        (row["iteration"], row["epoch/loss"]) for row in rows if "epoch/loss" in row
    ] == expected


def test_a_tracker_that_fails_does_not_end_the_run(scenes, tmp_path, offline):
    (tmp_path / "mlruns").touch()
    arguments = tiny("swav", scenes, tmp_path / "run", "config.HOOKS.TRACKERS=[mlflow]")
    assert succeed(*arguments, env=offline).err.count("Going on without mlflow") == 1


def _without_extras():
    importlib.util.find_spec = lambda name, package=None: None


def test_a_missing_or_unknown_tracker_is_refused(scenes, tmp_path):
    arguments = tiny("swav", scenes, tmp_path / "run")
    assert "pip install mlflow" in refusal(*arguments, BOTH, prepare=_without_extras)
    assert "Did you mean wandb" in refusal(*arguments, "config.HOOKS.TRACKERS=[wand]")
    assert "a list" in refusal(*arguments, "config.HOOKS.TRACKERS=wandb")
