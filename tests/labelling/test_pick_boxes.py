"""`pick --boxes`, on squares of colour that even a random network tells apart."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
import torch
from PIL import Image

import vissl_uota as uota
from tests.evaluation.masked import write_masked
from tests.labelling.boxed import as_coco, as_csv, as_voc, as_yolo
from tests.labelling.test_pick_masks import names_in
from tests.support import refusal, succeed
from vissl_uota.data.boxes.finding import find_boxes
from vissl_uota.data.collection import Collection
from vissl_uota.errors import UsageError
from vissl_uota.labelling.origin import Origin, origin_file
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.detection.task import Detector
from vissl_uota.tasks.task_model import TaskModel


@pytest.fixture
def frames(tmp_path):
    """Eight frames with a red square. Two others have a blue one too, and two a green one."""
    truth = write_masked(tmp_path / "truth", 8, classes=(1,), name="red")
    write_masked(truth, 2, 1, classes=(1, 2), name="blue")
    write_masked(truth, 2, 2, classes=(1, 3), name="green")
    folder = shutil.copytree(truth / "images", tmp_path / "project/frames")
    shutil.rmtree(truth)
    return folder


def some(frames, *names):
    return [frames / f"{name}.png" for name in names]


def stems(boxed):
    return sorted(Path(name).stem for name in boxed.images.names())


@pytest.mark.parametrize("export", [as_coco, as_yolo, as_voc, as_csv])
def test_annotated_images_inform_the_choice_and_are_never_picked(teacher, frames, tmp_path, export):
    done = ["red00", "blue00", "red01"]
    boxes, listed = export(some(frames, *done), tmp_path / "export", 1), tmp_path / "list.csv"
    assert names_in(uota.pick(teacher, frames, 1, listed, annotations=boxes))[0][:-2] == "green"
    uota.pick(teacher, frames, 20, listed, test=2)  # which remembers the export
    picked = names_in(listed) + names_in(listed, "val")
    assert sorted(picked + done) == sorted(each.stem for each in frames.iterdir())
    assert len(names_in(listed, "val")) == 2


def test_the_choice_follows_what_is_annotated(teacher, frames, tmp_path):
    boxes = as_coco(some(frames, "green00"), tmp_path / "export")
    listed = uota.pick(teacher, frames, 1, tmp_path / "list.csv", annotations=boxes)
    assert names_in(listed)[0][:-2] == "blue"


def test_what_it_says_to_do_leads_to_the_boxes_and_their_splits(teacher, frames, monkeypatch):
    monkeypatch.chdir(project := frames.parent)
    arguments = "--data", "frames", "--boxes", "--count", 3, "--test", 2, "--size", 40
    said = succeed("pick", teacher, *arguments, "-o", "todo.csv", cwd=project).out
    said = " ".join(said.split())
    assert "CVAT" in said and "todo_export/val" in said and "todo_export/train" in said
    words = shlex.split(said.partition("Next: ")[2])
    assert words[:5] == ["vissl-uota", "detect", str(teacher), "--data", "todo_export"]
    assert "--size" not in words
    train, val = (sorted(names_in(Path("todo.csv"), split)) for split in ("train", "val"))
    for export in (as_coco, as_yolo, as_voc):
        shutil.rmtree("todo_export", ignore_errors=True)
        export(some(frames, *train), Path("todo_export/train"))
        export(some(frames, *val), Path("todo_export/val"))
        found = find_boxes(Collection("todo_export", labelled=True))
        assert (stems(found.train), stems(found.val)) == (train, val)
    assert "does not draw boxes" in refusal("label", "todo.csv", "--no-browser", cwd=project)


def test_data_with_boxes_is_picked_for_boxes_and_never_from_its_tests(teacher, frames, tmp_path):
    data = tmp_path / "data"
    as_yolo(some(frames, "red00", "red01"), data / "train", 1)
    as_yolo(some(frames, "red02"), data / "val")
    shutil.copy(frames / "red03.png", data / "val/images")
    for name in ("red02", "red03", "red04", "blue00"):
        shutil.copy(frames / f"{name}.png", data / f"train/images/new_{name}.png")
    listed = uota.pick(teacher, data, 9, tmp_path / "list.csv")
    assert sorted(names_in(listed)) == ["new_blue00", "new_red04"]
    assert Origin.beside(listed).boxes
    assert len(names_in(uota.pick(teacher, data, 9, tmp_path / "classes.csv", boxes=False))) == 6


@pytest.mark.parametrize("export", [as_coco, as_yolo, as_voc, as_csv])
def test_the_export_may_be_more_data(teacher, frames, tmp_path, export):
    done = ["red00", "blue00", "red01"]
    data = [frames, export(some(frames, *done), tmp_path / "export", 1)]
    listed = uota.pick(teacher, data, 20, tmp_path / "list.csv")
    assert sorted(names_in(listed) + done) == sorted(each.stem for each in frames.iterdir())


def test_the_classes_in_a_table_of_boxes_are_not_those_of_images(teacher, frames, tmp_path):
    table = as_csv(some(frames, "red00", "red01"), tmp_path / "export")
    table.write_text(table.read_text().replace("thing", "other", 1))
    listed = uota.pick(teacher, [frames, table], 0, tmp_path / "list.csv", test=1)
    assert Origin.beside(listed).boxes


def test_the_originals_of_roboflows_copies_count_as_annotated(teacher, frames, tmp_path):
    Image.open(frames / "red00.png").save(copy := tmp_path / "red00_png.rf.0a1b2c.jpg")
    boxes = as_yolo([copy], tmp_path / "export")
    picked = names_in(uota.pick(teacher, frames, 20, tmp_path / "list.csv", annotations=boxes))
    assert len(picked) == 11 and "red00" not in picked


def test_test_rows_that_were_exported_for_training_are_named(teacher, frames, tmp_path):
    listed = uota.pick(teacher, frames, 0, tmp_path / "list.csv", boxes=True, test=2)
    boxes = as_coco(some(frames, *names_in(listed, "val")), tmp_path / "export")
    said = succeed(
        "pick", teacher, "--data", frames, "--annotations", boxes, "--test", 1, "-o", listed
    )
    assert "2 of the list's test image(s)" in " ".join(said.err.split())


def test_what_cannot_be_picked_is_refused_and_writes_nothing(teacher, frames, tmp_path):
    boxes, listed = as_coco(some(frames, "red00"), tmp_path / "export"), tmp_path / "list.csv"
    cut = as_coco(some(frames, "red00"), tmp_path / "cut") / "annotations/instances_default.json"
    cut.write_text(cut.read_text()[:-30])
    for data, options, cause in [
        (frames, {"masks": True, "boxes": True}, "--masks or --boxes"),
        (frames, {"boxes": False, "annotations": boxes}, "only with --boxes"),
        (frames, {"annotations": frames}, "No image in .* is annotated"),
        (frames, {"annotations": tmp_path / "cut"}, "instances_default.json"),
        (boxes, {}, "All of the images .* are annotated"),
    ]:
        with pytest.raises(UsageError, match=cause):
            uota.pick(teacher, data, 1, listed, **options)
    assert not listed.exists() and not origin_file(listed).exists()


def test_a_list_of_an_earlier_version_stays_one_for_masks(teacher, frames, tmp_path):
    listed = uota.pick(teacher, frames, 0, tmp_path / "list.csv", masks=True, test=1)
    stored = json.loads(origin_file(listed).read_text())
    del stored["boxes"], stored["annotations"]
    origin_file(listed).write_text(json.dumps(stored))
    origin = Origin.beside(uota.pick(teacher, frames, 0, listed, test=1))
    assert (origin.masks, origin.boxes) == (True, False)


def test_a_detector_picks_its_next_images(teacher, frames, tmp_path):
    settings = {"classes": [[1, "thing"]], "shape": [40, 40], "strides": [8]}
    model = TaskModel(open_model(teacher), Detector, settings, torch.zeros(0, dtype=torch.int64))
    with (detector := tmp_path / "list.safetensors").open("wb") as file:
        model.write(file)
    listed = tmp_path / "list.csv"
    said = succeed("pick", detector, "--data", frames, "--boxes", "--count", 2, "-o", listed).out
    assert {name[:-2] for name in names_in(listed)} == {"blue", "green"}
    assert "list_new.safetensors" in said
