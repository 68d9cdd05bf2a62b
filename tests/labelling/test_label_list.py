"""The list that `pick`, the labelling page and a spreadsheet edit in turn."""

import csv
import io
import multiprocessing
import os
import random
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest
import torch
from PIL import Image

from tests.data.forms import touch, write_parquet
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.labels import with_labels_only
from vissl_uota.data.listing import ImageList
from vissl_uota.data.preprocessing import FULL, Preprocessing
from vissl_uota.evaluation.duplicates import digest_of
from vissl_uota.evaluation.splits import LabelledData
from vissl_uota.labelling.label_list import Change, LabelList, Row, check_class_name
from vissl_uota.labelling.sheet import Sheet

PICKED = "path,label,split\np/a.png,,train\np/b.png,,train\np/c.png,,val\n"


@pytest.fixture
def saved(tmp_path):
    touch(tmp_path, *(f"p/{name}.png" for name in "abcd"))

    def save(text, name="labels.csv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return LabelList(tmp_path / name)

    return save


def files(folder, *names):
    return ImageList.of(touch(folder, *names), names)


def agreed(labels):
    """Return the list's rows, after comparing them with what `classify` reads."""
    rows, images = labels.read()
    data = Collection(labels.file, labelled=True)
    parts = {split: data.images(split) for split in data.splits or ["train"]}
    theirs = [(e.name, e.class_name, split) for split in parts for e in parts[split].entries()]
    ours = [(name, *row[1:]) for name, row in zip(images.names(), rows, strict=True)]
    assert sorted(ours) == sorted(theirs)
    return rows


def digests(images):
    def digest(index):
        with images.open(index) as photo:
            return digest_of(photo.pixels())

    return list(map(digest, range(len(images))))


def test_a_new_list(tmp_path):
    labels = LabelList(tmp_path / "labels.csv")
    assert labels.read()[0] == []
    assert not labels.file.exists()
    labels.add(files(tmp_path, "p/a.png", "p/b.png", "p/a.png"), "train")
    labels.add(files(tmp_path, "p/b.png", "p/c.png"), "val")
    assert labels.file.read_bytes() == PICKED.encode()
    assert labels.set_labels([Change("p/a.png", "", "+ve"), Change("p/c.png", "", "b")]) == []
    assert "p/a.png,'+ve,train" in labels.file.read_text()
    assert agreed(labels) == [
        Row("p/a.png", "+ve", "train"),
        Row("p/b.png", "", "train"),
        Row("p/c.png", "b", "val"),
    ]
    assert sorted(os.listdir(tmp_path)) == ["labels.csv", "p"]  # noqa: PTH208


# Each list as it is at first, and once a.png is a cat and d.png has been added to val.
EDITS = {
    "excel": (
        "\ufeffNote;Class;Image;Set\r\n1,5;;p\\a.png;Train\r\n;;;\r\n;x;p/b.png;Train",
        "\ufeffNote;Class;Image;Set\r\n1,5;cat;p\\a.png;Train\r\n;;;\r\n;x;p/b.png;Train\r\n"
        ";;p/d.png;val\r\n",
    ),
    "quoted": (
        'Mine\n"note","path","label","split"\n"x\n""y""\n" , "p/a.png","NA","train"\n# end\n',
        'Mine\n"note","path","label","split"\n"x\n""y""\n" , "p/a.png",cat,"train"\n# end\n'
        ",p/d.png,,val\n",
    ),
    "no label or split": (
        'file\tnote\rp/a.png\t"x\ry"\rp/b.png\r',
        'file\tnote\tlabel\tsplit\rp/a.png\t"x\ry"\tcat\ttrain\rp/b.png\t\t\ttrain\r'
        "p/d.png\t\t\tval\r",
    ),
    "one column": (
        "path\np/a.png\np/b.png\n",
        "path,label,split\np/a.png,cat,train\np/b.png,,train\np/d.png,,val\n",
    ),
    "blank splits": (
        "path,label,split\np/a.png\n",
        "path,label,split\np/a.png,cat,train\np/d.png,,val\n",
    ),
    "flag": (
        "path,label,is_valid\np/a.png,,False\n",
        "path,label,is_valid\np/a.png,cat,False\np/d.png,,True\n",
    ),
    "ids": ("id,target\na,\nb,x\n", "id,target,split\na,cat,train\nb,x,train\nd.png,,val\n"),
    "twice": (
        "path,label\np/a.png,x\np/b.png,x\n./p/a.png,y\n",
        "path,label,split\np/a.png,cat,train\np/b.png,x,train\n./p/a.png,cat,train\np/d.png,,val\n",
    ),
}


@pytest.mark.parametrize(("before", "after"), EDITS.values(), ids=EDITS)
def test_only_the_cells_concerned_change(saved, tmp_path, before, after):
    labels = saved(before)
    first = labels.read()[0][0]
    assert labels.set_labels([Change(first.path, first.label, "cat")]) == []
    labels.add(files(tmp_path, "p/d.png"), "val")
    assert labels.file.read_bytes().decode() == after
    assert agreed(labels)[0] == (first.path, "cat", "train")


def test_labels_and_splits_of_folders_are_kept_in_the_new_columns(saved, tmp_path):
    names = ["train/x/1,2.png", "train/y/3.png", "val/x/4.png"]
    labels = saved("\n".join(["path", *files(tmp_path, *names).names()]))
    before = agreed(labels)
    assert [row[1:] for row in before] == [("x", "train"), ("y", "train"), ("x", "val")]
    labels.add(files(tmp_path, "val/y/5.png"), "train")
    assert agreed(labels) == [*before, ("val/y/5.png", "", "train")]


def test_the_split_that_was_asked_for_wins_over_the_folders(tmp_path):
    labels = LabelList(tmp_path / "labels.csv")
    labels.add(files(tmp_path, "train/x/1.png", "test/x/2.png"), "train")
    assert [row.split for row in agreed(labels)] == ["train", "train"]


def test_an_edit_made_meanwhile_is_kept(saved):
    labels = saved(PICKED.replace("a.png,", "a.png,dog").replace("p/c.png,,val\n", ""))
    stale = [Change("p/a.png", "", "cat"), Change("p/c.png", "", "cat")]
    fresh = [Change("p/b.png", "", "x"), Change("p/b.png", "x", "cat")]
    assert labels.set_labels([*stale, *fresh]) == stale
    assert [row.label for row in agreed(labels)] == ["dog", "cat"]


def test_a_spreadsheet_that_saves_during_a_change_is_not_overwritten(saved, monkeypatch):
    labels, set_cell = saved(PICKED), Sheet.set

    def interrupted(*arguments):
        saved(PICKED.replace("b.png,", "b.png,dog"))
        set_cell(*arguments)

    monkeypatch.setattr(Sheet, "set", interrupted)
    labels.set_labels([Change("p/a.png", "", "cat")])
    assert [row.label for row in agreed(labels)] == ["cat", "dog", ""]


def test_writers_take_turns(tmp_path):
    names = [f"{number}.png" for number in range(24)]
    LabelList(file := tmp_path / "labels.csv").add(files(tmp_path, *names), "train")
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: LabelList(file).set_labels([Change(n, "", n[:-4])]), names))
    assert [row.label for row in agreed(LabelList(file))] == list(map(str, range(24)))


def _count_up(file, pipe):
    for number in count():
        LabelList(file).set_labels([Change("p/a.png", str(number or ""), str(number + 1))])
        pipe.send(number + 1)


@pytest.mark.slow
def test_a_killed_writer_loses_nothing_and_holds_no_lock(saved, tmp_path):
    labels, context = saved(PICKED), multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    writer = context.Process(target=_count_up, args=(labels.file, theirs), daemon=True)
    writer.start()
    theirs.close()
    for number in range(30):
        done = ours.recv()
        assert labels.set_labels([Change("p/b.png", str(number or ""), str(number + 1))]) == []
    writer.kill()
    writer.join()
    assert labels.set_labels([Change("p/b.png", "30", "x")]) == []
    assert int(agreed(labels)[0].label) >= done
    assert sorted(os.listdir(tmp_path)) == ["labels.csv", "p"]  # noqa: PTH208


def test_a_link_stays_one(saved, tmp_path):
    target = saved(PICKED, "real.csv").file
    (link := tmp_path / "link.csv").symlink_to(target)
    LabelList(link).set_labels([Change("p/a.png", "", "cat")])
    assert link.is_symlink()
    assert "p/a.png,cat" in target.read_text()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", b"\x89PNG", "Name a .csv"),
        ("a.npy", b"\x93NUMPY", "Name a .csv"),
        ("a.jsonl", '{"path": "p/a.png"}\n', "Name a .csv"),
        ("a.csv", b"PK\3\4\0\0\x80", "not UTF-8"),
        ("a.csv", "path,cat,dog\np/a.png,0,1\n", "several columns"),
        ("a.csv", "path,class,class_id\np/a.png,cat,1\n", "several columns"),
        ("a.csv", "p/a.png,cat\n", "with a header"),
        ("a.csv", "epoch,loss\n1,0.5\n", "with a header"),
        ("a.csv", "name,age\nx,3\ny,4\n", "does not exist"),
        ("a.txt", "path label\np/a.png cat\n", "with a header"),
        ("a.csv", "path,x\np/a.png,u\npath,x\np/b.png,v\n", "is unchanged"),
    ],
)
def test_another_kind_of_file_is_left_alone(saved, tmp_path, name, content, message):
    labels = saved(content, name)
    before = labels.file.read_bytes()
    with pytest.raises(UsageError, match=message):
        labels.add(files(tmp_path, "p/d.png"), "train")
    assert labels.file.read_bytes() == before


def test_odd_file_names_are_found_again(tmp_path):
    starts = ["=1", "+1", "-1", "@1", " a", "#a", "~", "'=a", '"a"', "a,b;c", 'a" ,b', "a\\b"]
    names = [f"{each}.png" for each in [*starts, "a\nb%41", "a\rb", "%41", "A", "caf\udce9"]]
    names += ["e\u0301.png", "scan "]
    labels = LabelList(tmp_path / "labels.csv")
    labels.add(files(tmp_path, *names), "train")
    assert labels.set_labels([Change(row.path, "", "x") for row in agreed(labels)]) == []
    assert list(labels.read()[1].names()) == names
    cells = [row["path"] for row in csv.DictReader(io.StringIO(labels.file.read_text()))]
    assert cells[:4] == ["./=1.png", "./+1.png", "./-1.png", "./@1.png"]


def test_paths_survive_moving_the_project(tmp_path):
    project, labels = tmp_path / "project", LabelList(tmp_path / "project/lists/labels.csv")
    labels.add(files(project, "lists/a.png", "photos/b.png"), "train")
    labels.add(files(tmp_path, "far/c.png"), "train")
    (project / "linked").symlink_to(touch(tmp_path, "disk/d.png") / "disk")
    labels.add(ImageList.of(project / "lists/../linked", ["d.png"]), "train")
    moved = LabelList(project.rename(tmp_path / "moved") / "lists/labels.csv")
    paths = ["a.png", "../photos/b.png", f"{tmp_path}/far/c.png", "../linked/d.png"]
    assert [row.path for row in agreed(moved)] == paths
    assert all(map(os.path.isfile, moved.read()[1].files()))


def test_a_home_folder_is_no_project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    labels = LabelList(tmp_path / "Desktop/labels.csv")
    labels.add(files(tmp_path, "Pictures/a.png"), "train")
    assert agreed(labels)[0].path == f"{tmp_path}/Pictures/a.png"


def _png(seed):
    content = io.BytesIO()
    Image.fromarray(_values(seed, 3)).save(content, "PNG")
    return content.getvalue()


def _values(seed, channels, dtype=np.uint8, top=200):
    return np.random.default_rng(seed).uniform(20, top, (5, 3, channels)).astype(dtype)


def _shard(folder):
    with tarfile.open(folder / "test-0.tar", "w") as tar:
        for number in range(3):
            member = tarfile.TarInfo(f"./own/{number}.png")
            member.size = len(_png(number))
            tar.addfile(member, io.BytesIO(_png(number)))
    return folder / "test-0.tar"


def _parquet(folder):
    images = [{"bytes": _png(number), "path": None} for number in range(3)]
    return write_parquet(folder / "test-0.parquet", {"image": images, "label": ["own"] * 3})


@pytest.mark.parametrize("write", [_shard, _parquet])
def test_images_in_containers(tmp_path, write):
    container = write(tmp_path)
    container.with_stem("damaged").write_bytes(b"not named, so never opened")
    labels = LabelList(tmp_path / "labels.csv")
    labels.add(Collection(container).images().only([2, 0]), "train")
    labels.set_labels([Change(labels.read()[0][0].path, "", "cat")])
    assert [row[1:] for row in agreed(labels)] == [("cat", "train"), ("", "train")]
    assert digests(Collection(labels.file).images()) == [digest_of(_values(n, 3)) for n in (2, 0)]
    with labels.file.open("a") as text:
        text.write(f"{container.name}/7.png,,train\n")
    assert [bool(each.location) for each in labels.read()[1].entries()] == [True, True, False]


@pytest.mark.parametrize(
    ("item", "channels"),
    [
        (Image.fromarray(_values(0, 3)), 3),
        (Image.fromarray(_values(0, 3)).convert("P"), 3),
        (Image.fromarray(_values(0, 3)).convert("L"), 1),
        (Image.fromarray(_values(0, 4)), 3),
        (Image.fromarray(_values(0, 4)), 4),
        (Image.fromarray(_values(0, 1, np.uint16, 4000)[..., 0]), 1),
        (_values(0, 1), 3),
        (_values(0, 3), 3),
        (_values(0, 4), 4),
        (_values(0, 3, np.uint16, 4000), 3),
        (_values(0, 3, np.int64), 3),
        (_values(0, 5, np.float32), 5),
        (torch.from_numpy(_values(0, 3, np.float32)).movedim(-1, 0), 3),
    ],
)
def test_items_of_a_dataset_are_copied(tmp_path, item, channels):
    labels, reading = LabelList(tmp_path / "labels.csv"), Preprocessing(channels)
    images = Collection([item]).images().read_as(reading)
    labels.add(images, "train")
    assert agreed(labels)[0].path.startswith("labels_images/")
    for each in (reading, FULL) if channels == 3 else (reading,):
        assert digests(labels.read()[1].read_as(each)) == digests(images.read_as(each))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [(" sea  lion ", "sea lion"), ("CAT", "cat"), ("1.0", "1"), ("02", "02"), ("true", "true")],
)
def test_class_names(typed, stored):
    assert check_class_name(typed, ["cat", "1"]) == stored


@pytest.mark.parametrize(
    "typed", ["", " ", "NA", "#N/A", "?", "a|b", "01", "cat, 1", "b", "[1]", '"x"', "'=x", "a\0"]
)
def test_class_names_that_would_be_misread(typed):
    with pytest.raises(UsageError):
        check_class_name(typed, ["cat", "1", "b+cat"])


@pytest.mark.parametrize("delimiter", ",;\t")
def test_any_accepted_name_is_read_back(saved, tmp_path, delimiter):
    pieces = [*"=+-@'\"\u201c,;|#[]. \t\n\\?01aA\u00e9\u200b", "e\u0301", "cat", "Cat", "NA", ".0"]
    pieces += ["true", "train", "path", "x.png", "1.0e+01"]
    draw, names = random.Random(delimiter), []
    typed = ("".join(draw.choices(pieces, k=draw.randint(1, 4))) for _ in range(300))
    for each in ["1", "01", "1.0", "true", "NA", *typed]:
        try:
            names.append(check_class_name(each, names))
        except UsageError:
            continue
    assert len(names) > 150
    labels = saved(delimiter.join(["label", "path"]))
    labels.add(files(tmp_path, *(f"{n}.png" for n in range(len(names)))), "train")
    labels.set_labels([Change(f"{n}.png", "", name) for n, name in enumerate(names)])
    images = with_labels_only(Collection(labels.file, labelled=True).images(), "the list")
    assert [each.label for each in images.entries()] == names
    with labels.file.open(newline="") as text:
        assert not any(row[0][0] in "=+-@" for row in csv.reader(text, delimiter=delimiter))


def test_a_list_without_labels_names_the_command(saved):
    file = saved(PICKED).file
    with pytest.raises(UsageError, match=f"no row has one yet.*`vissl-uota label {file}`"):
        LabelledData.find(file)


def test_blank_val_rows_are_no_split(saved):
    text = PICKED.replace("a.png,", "a.png,x").replace("b.png,", "b.png,y")
    assert list(LabelledData.find(saved(text).file).images) == ["train"]
    tested = LabelledData.find(saved(text + "p/d.png,x,test\n").file).images["val"]
    assert list(tested.names()) == ["p/d.png"]
    with pytest.raises(UsageError, match=r"val split of .* has no labels"):
        LabelledData.find(saved(text).file, "val")


def test_a_typed_row_is_train_and_a_merged_cell_is_not(saved, capsys):
    assert agreed(saved(PICKED + "p/d.png,x\n"))[-1] == ("p/d.png", "x", "train")
    assert "a blank split taken for train" in capsys.readouterr().err
    with pytest.raises(UsageError, match="line 3: the split ''"):
        saved("path,label,split\np/a.png,,train\np/b.png,,\np/c.png,,val\np/d.png,,\n").read()


def test_moved_images(saved, tmp_path):
    labels = saved(PICKED)
    (tmp_path / "p/b.png").unlink()
    assert len(agreed(labels)) == 3
    shutil.move(tmp_path / "p", tmp_path / "q")
    for read in (labels.read, Collection(labels.file).images):
        with pytest.raises(UsageError, match=r"(?s)3 of 3 row.*have moved, move them back"):
            read()
