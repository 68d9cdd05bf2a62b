"""What a table's columns and a data set's folders mean, and what is said of them."""

import json

import pytest

from tests.data import forms
from tests.data.forms import touch
from tests.data.test_sources import tar_of
from vissl_uota import UsageError
from vissl_uota.data.collection import Collection
from vissl_uota.data.finding import find_images
from vissl_uota.data.labels import class_names, encode_labels, with_labels_only


@pytest.fixture
def table(tmp_path):
    """`table(header, *rows)`: a list of 0.jpg, 1.jpg and so on, with those further cells."""

    def write(header, *rows, name="list.csv"):
        touch(tmp_path, *(f"{n}.jpg" for n in range(len(rows))))
        lines = (f"{n}.jpg,{row}\n" for n, row in enumerate(rows))
        (tmp_path / name).write_text(f"filename,{header}\n{''.join(lines)}", "utf-8")
        return tmp_path / name

    return write


def by_split(data, labelled=False):
    found = Collection(data, labelled)
    return {split: list(found.images(split).names()) for split in found.splits}


def classes(data, split="all"):
    return list(class_names(with_labels_only(Collection(data, True).images(split), "It")))


@pytest.mark.parametrize(
    ("title", "kept", "held", "split"),
    [
        ("dataset", "train", "valid", "val"),
        ("data set", "Training", "Testing", "test"),
        ("whatever", "TRAIN", "VAL", "val"),
        ("is_valid", "False", "True", "val"),
        ("is_val", "0.0", "1.0", "val"),
        ("isTest", "no", "yes", "test"),
        ("is_training_image", "1", "0", "test"),
        ("train,test", "1,0", "0,1", "test"),
        ("is_held_out", "False", "True", "test"),
        ("use_for_training", "yes", "no", "test"),
        ("group", "train", "hold-out", "test"),
    ],
)
def test_held_out_rows_are_held_out_under_any_title(table, title, kept, held, split):
    file = table(f"label,{title}", f"a,{kept}", f"b,{held}", f"b,{kept}")
    assert by_split(file) == {"train": ["0.jpg", "2.jpg"], split: ["1.jpg"]}


@pytest.mark.parametrize(
    "columns",
    [("phase", "arterial", "venous"), ("dataset", "coco", "voc"), ("vehicle", "train", "bus")],
)
def test_a_column_that_holds_no_splits_is_named_as_not_read(table, columns, capsys):
    assert by_split(table(*columns)) == {}
    assert f"{columns[0]!r} not read" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (("phase", "train", "test", ""), "line 4: the split '' is none of"),
        (("Usage", "Training", "PublicTest"), "line 3: the split 'PublicTest'.* column Usage"),
        (("type", "Training", "PublicTest"), "line 3: the split 'PublicTest'.* column type"),
        (("type", "train_val", "test"), "line 2: the split 'train_val' is none of"),
        (("phase", "tr", "te"), "line 2: the split 'tr' is none of"),
        (("train_test", "0", "1"), "line 2: the split '0' is none of"),
        (("split_name", "train", "unseen"), "line 3: the split 'unseen' is none of"),
        (("is_valid", "True", "False", ""), "line 4: is_valid is blank"),
        (("is_valid", "True", "False", "maybe"), "line 4: is_valid is maybe"),
        (("valid", "1", "0"), "valid may or may not mark the val split"),
        (("split,is_valid", "val,1", "train,1"), "line 3: the row's split is ambiguous"),
        (("label,Label", "a,b"), "two columns called"),
    ],
)
def test_unclear_columns_are_refused(table, columns, cause):
    with pytest.raises(UsageError, match=cause):
        find_images(table(*columns))


@pytest.mark.parametrize(
    "missing", ["#N/A", "NA", "N/A", "nan", "NULL", "<NA>", "#REF!", " ", "#SPILL!", "-nan"]
)
def test_a_missing_label_is_no_class(table, missing):
    assert classes(table("label", "1", missing, "1.00", "None", "1.5")) == ["1", "1", "None", "1.5"]


def test_numbers_as_numpy_writes_them(table):
    assert classes(table("label", f"{12:.18e}", "12", "1e2")) == ["12", "12", "1e2"]


def test_spaces_around_a_quoted_cell(table):
    assert classes(table("label,note", ' "a, b" ,x', '"c" ,"y" ')) == ["a, b", "c"]


@pytest.mark.parametrize(
    "names",
    [
        ["left to right", "right to left"],
        ["1.1", "1.10"],
        ["0", "00"],
        ["-", "1", "x"],
        ["cat", "cat+dog", "dog"],
    ],
)
def test_each_folder_is_the_class_that_it_is_called(tmp_path, names):
    assert classes(touch(tmp_path, *(f"{name}/1.jpg" for name in names))) == names


def test_grades_whose_order_matters_are_two_classes(table):
    assert classes(table("label", "3+4", "4+3")) == ["3+4", "4+3"]


def test_facts_in_metadata_do_not_replace_class_folders(tmp_path):
    touch(tmp_path, "cat/1.jpg", "dog/2.jpg")
    (tmp_path / "metadata.csv").write_text("file_name,indoor,blurry\ncat/1.jpg,1,0\ndog/2.jpg,0,1")
    assert classes(tmp_path) == ["cat", "dog"]


def test_lists_are_splits_under_the_names_that_data_sets_give_them(tmp_path):
    touch(tmp_path, "1.jpg", "2.jpg")
    lists = [tmp_path / "trainlist01.txt", tmp_path / "testlist01.txt"]
    for number, file in enumerate(lists, 1):
        file.write_text(f"{number}.jpg\n")
    assert by_split(lists) == {"train": ["1.jpg"], "test": ["2.jpg"]}


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["cat|dog", "dog|cat"], "line 2: one image has the labels cat and dog"),
        (["\"['dog', 'cat']\""], "line 2: one image has the labels cat and dog"),
        (["cat", "dog", "cat;dog"], "2.jpg: one image has the labels cat and dog"),
        (["cat dog", "dog cat"], "may be one class or two"),
        (["cat/dog", "dog/cat"], "may be one class or two"),
        (["Cat", "cat"], "may be one class or two"),
        (["cat.", "cat"], "may be one class or two"),
        (["c\u200bat", "\uff43at"], "may be one class or two"),
        (["01", "1"], "may be one class or two"),
        (["1.5", "1.50"], "may be one class or two"),
        (["cat", "dog", "?"], "may be a class or stand for none"),
        (["EU", "NA", "AS"], "line 3: the label NA may be a class"),
    ],
)
def test_unclear_labels_are_refused_only_where_labels_are_needed(table, labels, cause):
    file = table("label", *labels)
    assert len(find_images(file)) == len(labels)
    with pytest.raises(UsageError, match=cause):
        classes(file)


def test_stored_classes_that_were_spelt_as_floats_are_known_again():
    numbers, names = encode_labels(["2", "1", "2.0"], "It", ["1.0", "2.0"])
    assert (numbers.tolist(), names) == ([1, 0, 1], ["1.0", "2.0"])


def test_one_hot_columns(table):
    rows = "1,0,0", "0,1,0", "0,0,1", "0,0,0"
    assert classes(table("bus,train,Unlabeled", *rows)) == ["bus", "train"]
    assert classes(table("target,test,id", *rows, name="_classes.csv")) == ["target", "test", "id"]
    with pytest.raises(UsageError, match="line 3: one image has the labels a and b"):
        classes(table("a,b", "1,0", "1,1"))
    with pytest.raises(UsageError, match=r"line 2: b is 7\. It must be 0 or 1"):
        classes(table("a,b", "1,7", name="_classes.csv"))


def test_an_image_on_several_rows_has_one_class_and_one_split(tmp_path):
    file = touch(tmp_path, "a.jpg") / "list.csv"
    file.write_text("path,label\na.jpg,cat\n./a.jpg,dog\n")
    assert len(find_images(file)) == 1
    with pytest.raises(UsageError, match="lines 2 and 3: one image has the labels cat and dog"):
        classes(file)
    file.write_text("path,split\na.jpg,train\na.jpg,test\n")
    with pytest.raises(UsageError, match=r"lines 2 and 3: a\.jpg is in the train split and"):
        find_images(file)


def test_an_image_in_two_lists_is_taken_once(table, capsys):
    first = table("label", "a", "", name="may.csv")
    assert classes([first, table("label", "a", "b", "c")]) == ["a", "b", "c"]
    assert "Leaving out 2 repeat(s)" in capsys.readouterr().err
    with pytest.raises(UsageError, match=r"0\.jpg: one image has the labels a and b"):
        classes([first, table("label", "b")])


def test_an_image_in_the_lists_of_two_splits_is_refused(table):
    lists = [table("label", "a", "b", name="train.csv"), table("label", "a", name="val.csv")]
    with pytest.raises(UsageError, match=r"0\.jpg is in the train split of .* val split of"):
        by_split(lists)


@pytest.mark.parametrize("suffix", ["", ".png"])
def test_a_name_is_looked_for_in_its_own_splits_folder(tmp_path, suffix):
    touch(tmp_path, "train_images/7.png", "train_masks/7.png", "test_images/7.png")
    for name in ("train", "test", "labels"):
        (tmp_path / f"{name}.csv").write_text(f"id,label\n7{suffix},a\n")
    expected = {"train": ["train_images/7.png"], "test": ["test_images/7.png"]}
    assert by_split([tmp_path / "train.csv", tmp_path / "test.csv"]) == expected
    with pytest.raises(UsageError, match=r"line 2: 7\S* could be test_images/7\.png or train_"):
        find_images(tmp_path / "labels.csv")


@pytest.mark.parametrize("names", [("bus", "train"), ("invalid", "valid")])
@pytest.mark.parametrize("form", ["folder", "list", "shard", "splits"])
def test_a_class_may_be_called_like_a_split(tmp_path, names, form):
    files = [f"{name}/1.jpg" for name in names]
    data = touch(tmp_path / "data/train", *files)
    if form == "list":
        (data := tmp_path / "list.txt").write_text("".join(f"data/train/{f}\n" for f in files))
    elif form == "shard":
        data = tar_of(tmp_path / "0.tar", dict.fromkeys(files, b""))
    elif form == "splits":
        data = touch(tmp_path / "data/test", *files).parent
        assert classes(data, "test") == list(names)
    assert classes(data, "train") == list(names)


def test_within_a_split_such_a_class_needs_no_other_beside_it(tmp_path):
    touch(tmp_path, "train/train/1.jpg", "train/valid/1.jpg", "test/valid/1.jpg")
    assert classes(tmp_path, "train") == ["train", "valid"]
    assert classes(tmp_path, "test") == ["valid"]


def test_folders_that_only_arrange_a_data_set_are_no_classes(tmp_path):
    assert classes(touch(tmp_path / "a", "images/cat/1.jpg", "masks/cat/1.png")) == ["cat"]
    assert classes(touch(tmp_path / "b", "faces/1.jpg", "masks/1.jpg")) == ["faces", "masks"]
    with pytest.raises(UsageError, match="has no labels"):
        classes(touch(tmp_path / "test", "test/1.jpg"))


def test_two_classes_that_are_called_like_splits(tmp_path):
    touch(tmp_path, "bus/1.jpg", "train/1.jpg", "valid/1.jpg")
    with pytest.raises(UsageError, match="train and valid could be splits, or classes like bus"):
        classes(tmp_path, "train")
    assert classes(touch(tmp_path, "car/1.jpg"), "train") == ["bus", "car", "train", "valid"]


def test_parquet_shards_and_json_lines_have_the_same_columns(tmp_path):
    rows = [{"label": 1.0, "phase": "train"}, {"label": 2.0, "phase": "test"}]
    rows += [{"label": None, "phase": "train"}]
    columns = {"image": [b"x"] * 3} | {key: [row[key] for row in rows] for key in rows[0]}
    members = {}
    for n, row in enumerate(rows):
        members |= {f"{n}.jpg": b"x", f"{n}.json": json.dumps(row).encode()}
    lines = (json.dumps({"file_name": f"{n}.jpg", **row}) for n, row in enumerate(rows))
    folder = touch(tmp_path / "folder", "0.jpg", "1.jpg", "2.jpg")
    (folder / "metadata.jsonl").write_text("\n".join(lines))
    shard = tar_of(tmp_path / "a.tar", members)
    for data in (folder, shard, forms.write_parquet(tmp_path / "a.parquet", columns)):
        assert (classes(data, "train"), classes(data, "test")) == (["1"], ["2"])


def test_files_that_are_passed_over_are_counted(tmp_path, capsys):
    names = "1.jpg", "a/2.CR2", "a/3.cr2", "4.mp4", ".5.jpg", "README"
    counts = "2 .cr2, 1 .mp4, 1 hidden file(s) or folder(s), 1 without an extension."
    for data in (
        touch(tmp_path / "a", *names),
        tar_of(tmp_path / "a.tar", dict.fromkeys(names, b"")),
    ):
        assert len(find_images(data)) == 1
        assert f"Passed over in {data}: {counts}" in capsys.readouterr().err


def test_what_lies_beside_the_splits_is_named(tmp_path, capsys):
    touch(tmp_path, "train/a/1.jpg", "val/a/2.jpg", "more/a/3.jpg", "4.jpg", "labels.csv")
    Collection(tmp_path).select("train")
    said = capsys.readouterr().err
    assert "1 .csv, 1 image(s) outside the splits' folders" in said and "more/" in said


def test_lines_that_are_no_rows_are_named(tmp_path, capsys):
    (touch(tmp_path, "1.jpg") / "a.txt").write_text("May\n1.jpg\n#2.jpg\n")
    assert len(find_images(tmp_path / "a.txt")) == 1
    said = capsys.readouterr().err
    assert "line(s) 1 passed over as a title, line(s) 3 passed over as comments" in said
