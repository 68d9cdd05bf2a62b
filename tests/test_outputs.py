"""No result replaces an input, and the file that it goes to stays the kind of file that it was."""

import os
import shutil
import stat
import tarfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.torch

from tests.support import ROOT, refusal, succeed, tiny
from vissl_uota import UsageError, embed, export, fit_classifier, predict
from vissl_uota.files import atomic_write, write_result

SORTER = ROOT / "tests/fixtures/format_1/shipped/classifier.safetensors"
COMMANDS = {"classify": fit_classifier, "predict": predict}
COMMANDS["embed"] = lambda model, data, output: embed(model, data, output=output)


@pytest.fixture
def data(scenes, tmp_path):
    """The same images as a folder, a list and a shard."""
    folder = shutil.copytree(scenes / "val", tmp_path / "photos")
    paths = sorted(folder.glob("*/*.png"))
    rows = [f"{path.relative_to(tmp_path)},{path.parent.name}\n" for path in paths]
    (tmp_path / "labels.csv").write_text("path,label\n" + "".join(rows))
    (tmp_path / "shards").mkdir()
    with tarfile.open(tmp_path / "shards/a.tar", "w") as shard:
        for path in paths:
            shard.add(path, path.relative_to(folder))
    (tmp_path / "link").symlink_to("labels.csv")
    return tmp_path


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("read", "written"),
    [
        ("labels.csv", "labels.csv"),
        ("labels.csv", "link"),
        ("photos", "labels.csv"),
        ("shards/a.tar", "shards/a.tar"),
        ("shards", "shards/a.tar"),
    ],
)
def test_data_is_not_overwritten(data, command, read, written):
    before = (data / written).read_bytes()
    with pytest.raises(UsageError, match=r"is data.*is not overwritten"):
        COMMANDS[command](SORTER, data / read, data / written)
    assert (data / written).read_bytes() == before


def test_predictions_replace_earlier_ones_unless_those_are_the_data(data):
    said = data / "photos/said.csv"
    for _ in range(2):
        predict(SORTER, data / "photos", said)
    with pytest.raises(UsageError, match="is data"):
        predict(SORTER, said, said)


def test_a_list_of_bare_ids_is_not_overwritten(data):
    (data / "train.csv").write_text("id,label\n7,cat\n")
    with pytest.raises(UsageError, match="is data"):
        predict(SORTER, data / "photos", data / "train.csv")


def test_an_array_of_paths_stays_and_earlier_features_go(data):
    np.save(data / "train.npy", [str(path) for path in data.glob("photos/*/*")])
    with pytest.raises(UsageError, match="is data"):
        embed(SORTER, data / "photos", output=data / "train.npy")
    for _ in range(2):
        embed(SORTER, data / "photos", output=data / "photos/features.npy")


def write(path, content=b"new"):
    with write_result(path) as file:
        file.write(content)


def test_an_image_is_known_under_any_name(scenes, tmp_path):
    with pytest.raises(UsageError, match="is data"):
        write(shutil.copy(next(scenes.rglob("*.png")), tmp_path / "scan"))


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    (private := tmp_path / "private").write_text("old")
    private.chmod(0o600)
    (link := tmp_path / "link").symlink_to(private)
    with write_result(link) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
        file.write(b"new")
    assert link.is_symlink() and private.read_text() == "new"
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_a_pipe_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write(pipe)
    assert os.read(reader, 9) == b"new" and pipe.is_fifo()
    os.close(reader)


def test_the_standard_output_gets_only_the_csv(scenes):
    lines = succeed("predict", SORTER, "--data", scenes / "val", "-o", "/dev/stdout").out.split()
    assert lines[0] == "path,label,confidence,novelty,unknown" and len(lines) == 32


def test_what_a_killed_writer_left_goes_and_what_a_live_one_has_stays(tmp_path):
    for name in (f".{'0' * 32}.partial", ".notes.partial"):
        (tmp_path / name).write_text("half")
    with atomic_write(tmp_path / "slow") as file:
        write(tmp_path / "quick")
        file.write(b"whole")
    assert sorted(each.name for each in tmp_path.iterdir()) == [".notes.partial", "quick", "slow"]


def test_writers_in_one_folder_leave_each_other_alone(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda number: write(tmp_path / str(number)), range(100)))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"] * 100


def test_downloaded_weights_do_not_make_a_folder_a_run(scenes, tmp_path):
    for name in ("train_config.yaml", "swav_800_epochs.torch"):
        (tmp_path / name).write_text("rate: 0.1\n")
    assert "would overwrite its train_config.yaml" in refusal(*tiny("swav", scenes, tmp_path))


@pytest.mark.parametrize(
    "name", ["train_config.yaml", "train_labels.npy", "train_images.bin", "model_best.torch"]
)
def test_a_run_does_not_overwrite_the_files_of_another_project(name, scenes, tmp_path):
    (tmp_path / name).write_text("rate: 0.1\n")
    assert f"would overwrite its {name}" in refusal(*tiny("swav", scenes, tmp_path))
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [(name, "rate: 0.1\n")]


@pytest.mark.parametrize(
    "release", ["format_1/shipped/classifier", "format_2/shipped/shape_detector"]
)
def test_no_other_result_replaces_a_task_model(scenes, tmp_path, release):
    stored = ROOT / f"tests/fixtures/{release}.safetensors"
    kept = shutil.copy(stored, tmp_path / "kept.safetensors")
    with pytest.raises(UsageError, match="is a task model"):
        predict(SORTER, scenes / "val", kept)
    with pytest.raises(UsageError, match="is a task model"):
        export(SORTER, "safetensors", kept)
    assert kept.read_bytes() == stored.read_bytes()


def test_a_fit_replaces_a_task_model_and_can_be_piped(scenes, tmp_path, capfdbinary):
    file = shutil.copy(SORTER, tmp_path / "new.safetensors")
    fit_classifier(SORTER, scenes, file, shots=2)
    assert file.read_bytes() != SORTER.read_bytes()
    capfdbinary.readouterr()
    fit_classifier(SORTER, scenes, "/dev/stdout", shots=2)
    assert "uota_task.weight" in safetensors.torch.load(capfdbinary.readouterr().out)
