"""The two forms of `detect`. These tests need no detectron2."""

from pathlib import Path

import pytest

from vissl_uota import api
from vissl_uota.cli import main


@pytest.mark.parametrize(
    "line",
    [
        "runs/a --data a --data b -o c --shots 5 --range 1 9 --unlabelled none",
        "--data a --shots 5 runs/a --data b --range 1 9 -o c --unlabelled none",
        "--data a --data b --range 1 9 --shots 5 --unlabelled none -o c runs/a",
    ],
)
def test_without_a_config_file_it_is_the_light_detector(monkeypatch, line):
    calls = []
    monkeypatch.setattr(api, "fit_detector", lambda **options: calls.append(options))
    main(["detect", *line.split()])
    given = {"model": "runs/a", "data": [Path("a"), Path("b")], "output": Path("c"), "shots": 5}
    given |= {"intensity": [["1", "9"]], "unlabelled": "none"}
    assert calls == [given | dict.fromkeys(["split", "tile", "size", "epochs"])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("runs/a --data a -o c --config-file f", "--data is for the light detector"),
        ("--config-file f runs/a --data a -o c", "--data is for the light detector"),
        ("--config-file f --epochs 3 MODEL.WEIGHTS a", "--epochs is for the light detector"),
        ("runs/a --config-file f", "MODEL is for the light detector"),
        ("runs/a --data a -o c --resume", "and --resume for detectron2"),
        ("runs/a --data a -o c SOLVER.MAX_ITER 5", "does not take SOLVER.MAX_ITER 5"),
        ("--train-json a", "does not take --train-json"),
        ("runs/a --data a", "needs MODEL, --data and -o"),
        ("", "needs MODEL, --data and -o"),
    ],
)
def test_a_mixture_of_the_two_is_refused(capsys, line, cause):
    with pytest.raises(SystemExit, match="2"):
        main(["detect", *line.split()])
    message = " ".join(capsys.readouterr().err.split())
    assert cause in message and "detect MODEL --data DATA" in message
