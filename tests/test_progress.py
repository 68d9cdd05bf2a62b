"""Progress in a log that is no terminal."""

import itertools
import re

import pytest
from rich.console import Console

from tests.launch.test_distillation import distil
from tests.support import IMAGES, succeed
from vissl_uota import console


@pytest.fixture
def clock(monkeypatch):
    now = [0]
    monkeypatch.setattr("rich.progress.get_console", lambda: Console(get_time=lambda: now[0]))
    return now


@pytest.mark.parametrize(
    ("images", "quiet", "told"),
    [(4, False, []), (200, True, []), (200, False, [5, 15, 35, 75, 135, 195])],
)
def test_a_long_pass_writes_a_line_at_least_once_a_minute(clock, capsys, images, quiet, told):
    with console.progress_bar(quiet) as bar:
        row = bar.add_task("[photos]", total=images)
        for clock[0] in range(1, images + 1):
            bar.advance(row)
    left = [divmod(200 - done, 60) for done in told]
    lines = [f"[photos]  {n}/200  ETA 0:0{m}:{s:02}" for n, (m, s) in zip(told, left, strict=True)]
    out, err = capsys.readouterr()
    assert (out, err.splitlines()) == ("", lines)


def _a_minute_at_each_look():
    import rich

    rich.get_console().get_time = itertools.count(0, 60).__next__


@pytest.mark.slow
def test_a_runs_passes_and_epochs_show_in_its_log(scenes, teacher, tmp_path):
    settings = ["epochs=1", "config.DATA.TRAIN.COPY_TO_LOCAL_DISK=true"]
    arguments = distil(scenes, teacher, tmp_path / "run", *settings)
    log = succeed(*arguments, prepare=_a_minute_at_each_look).err
    assert f"teacher  32/{IMAGES}" in log and re.search(rf"copying  \d+/{IMAGES}", log)
    assert re.search(r"epoch 1/1  loss \S+  2/4", log) and "\x1b" not in log
