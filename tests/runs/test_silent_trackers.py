"""Trackers that hang or fail, against stand-ins and against servers on this machine."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial

import pytest

from tests.faults import before_step, signal_the_group
from tests.runs.test_trackers import offline, wandb_records  # noqa: F401
from tests.support import ROOT, Command, assert_same_run, tiny

STAND_IN = '''
"""W&B's calls, of which one never returns."""
import os, pathlib, time
from unittest import mock

def hang(*_, **__):
    pathlib.Path(__file__).with_name("pid").write_text(str(os.getpid()))
    time.sleep(600)

Settings, run = dict, mock.Mock(id="abc")
init = mock.Mock(return_value=run)
{call}.side_effect = hang
'''


def _with_path(folder, patience=None, then=None):
    sys.path.insert(0, str(folder))
    if patience and (module := sys.modules.get("vissl_uota.runs.tracker_calls")):
        module._LAST_SECONDS = patience
    if then:
        then()


def has_ended(pid, seconds=10):
    for _ in range(20 * seconds):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
        if state[:1] in (b"", b"Z"):
            return True
        time.sleep(0.05)
    return False


@pytest.mark.slow
@pytest.mark.parametrize("call", ["init", "run.log", "run.finish"])
def test_a_service_that_hangs_holds_up_nothing(scenes, trained, tmp_path, call):
    (tmp_path / "wandb.py").write_text(STAND_IN.format(call=call))
    arguments = tiny("swav", scenes, tmp_path / "run", "config.HOOKS.TRACKERS=[wandb]")
    result = Command(*arguments, prepare=partial(_with_path, tmp_path, 4)).wait(40)
    assert result.code == 0 and result.err.count("Warning") == 1
    assert "wandb does not answer" in result.err
    assert_same_run(tmp_path / "run", trained("swav"))
    assert has_ended((tmp_path / "pid").read_text())


def _kill_once_it_hangs(folder, task):
    while not (folder / "pid").exists():
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.slow
def test_a_killed_run_leaves_no_tracker_behind(scenes, tmp_path):
    (tmp_path / "wandb.py").write_text(STAND_IN.format(call="init"))
    arguments = tiny("swav", scenes, tmp_path / "run", "config.HOOKS.TRACKERS=[wandb]")
    fault = before_step(2, _kill_once_it_hangs, tmp_path)
    assert Command(*arguments, prepare=partial(_with_path, tmp_path, then=fault)).wait(40).code < 0
    assert has_ended((tmp_path / "pid").read_text())


def _signal_once_both_wait(folder, task):
    while not (folder / "both wait").exists():
        time.sleep(0.05)
    signal_the_group(signal.SIGUSR2, task)


@pytest.mark.slow
def test_slurms_warning_is_obeyed_beside_servers_that_never_answer(scenes, tmp_path, offline):  # noqa: F811
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        urls = [f"http://127.0.0.1:{server.getsockname()[1]}" for server in (one, two)]
        env = offline | {"MLFLOW_TRACKING_URI": urls[0], "WANDB_BASE_URL": urls[1]}
        env |= {"WANDB_MODE": "online", "WANDB_API_KEY": "0" * 40}
        arguments = tiny("swav", scenes, tmp_path / "run", "config.HOOKS.TRACKERS=[mlflow,wandb]")
        fault = before_step(5, _signal_once_both_wait, tmp_path)
        command = Command(*arguments, env=env, prepare=fault)
        callers = [server.settimeout(60) or server.accept()[0] for server in (one, two)]
        (tmp_path / "both wait").touch()
        result = command.wait(30)
        assert result.code == 75 and result.err.count("does not answer") == 2
        assert (tmp_path / "run/model_iteration6.torch").exists()
        for caller in callers:  # which ends only when the process at its other end does
            caller.settimeout(20)
            while caller.recv(2**16):
                pass


def _hang_in_tensorboard(method):
    from torch.utils.tensorboard import SummaryWriter

    setattr(SummaryWriter, method, lambda *_, **__: time.sleep(600))
    _with_path(ROOT, patience=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["__init__", "add_scalar", "close"])
def test_tensorboard_on_a_disk_that_hangs_holds_up_nothing(scenes, tmp_path, method):
    arguments = tiny("swav", scenes, tmp_path, "epochs=1")
    result = Command(*arguments, prepare=partial(_hang_in_tensorboard, method)).wait(30)
    assert result.code == 0 and "TensorBoard does not answer" in result.err


class Unsteady:
    """Waits in `open` until it is let go, and then fails twice."""

    def __init__(self):
        self.let_go, self.failures, self.steps = threading.Event(), 2, []

    def open(self):
        self.let_go.wait()

    def log(self, points):
        self.failures -= 1
        if self.failures >= 0:
            raise OSError("503")
        self.steps += [point.step for point in points]

    def close(self, finished):
        self.steps.append(finished)


def test_an_outage_loses_no_figures_and_is_told_once(capsys):
    from vissl_uota.runs.tracker_calls import TrackerThread, close_all
    from vissl_uota.runs.trackers import Point
    from vissl_uota.stopping import StopRequest

    thread = TrackerThread("service", tracker := Unsteady())
    for step in range(1000):
        thread.log(Point({"loss": 1}, step, 0))
    tracker.let_go.set()
    while not tracker.steps:
        thread.log(Point({"loss": 1}, step := step + 1, 0))
        time.sleep(0.001)
    close_all([thread], True, StopRequest())
    assert tracker.steps == [*range(step + 1), True]
    assert capsys.readouterr().err.count("503") == 1


CALLER = """
import json, os, sys
import mlflow, wandb
from vissl_uota.cli import main

theirs, own = mlflow.start_run(), wandb.init(dir=".")
os.environ["WANDB_RUN_ID"] = own.id  # as a sweep's agent sets it
main(sys.argv[1:])
assert wandb.run is own and mlflow.active_run().info.run_id == theirs.info.run_id
assert not own.config.keys() and not mlflow.get_run(theirs.info.run_id).data.metrics
own.log({"after": 1})
own.finish()
mlflow.end_run()
later = mlflow.start_run()
assert later.info.experiment_id == theirs.info.experiment_id
json.dump([own.id, theirs.info.run_id], open("ids.json", "w"))
"""


@pytest.mark.slow
def test_the_callers_own_runs_are_left_alone(scenes, tmp_path, offline):  # noqa: F811
    import mlflow

    arguments = tiny("swav", scenes, "run", "epochs=1", "config.HOOKS.TRACKERS=[mlflow,wandb]")
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "-c", CALLER, *arguments], cwd=tmp_path, env=env, check=True)
    ours = [(tmp_path / f"run/{name}_run_id.txt").read_text() for name in ("wandb", "mlflow")]
    assert not {*ours} & {*json.loads((tmp_path / "ids.json").read_text())}
    assert "epoch/loss" in mlflow.MlflowClient().get_run(ours[1]).data.metrics
    for folder, key in ((tmp_path, "after"), (tmp_path / "run", "epoch/loss")):
        (file,) = folder.glob("wandb/offline-*/*.wandb")
        items = [item for record in wandb_records(file) for item in record.history.item]
        keys = {item.key or item.nested_key[0] for item in items}
        assert keys & {"after", "epoch/loss"} == {key}
