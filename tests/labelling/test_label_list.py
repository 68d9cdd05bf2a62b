"""The list that `pick`, the labelling page and a spreadsheet edit in turn."""

from vissl_uota.data.collection import Collection
from vissl_uota.data.scenes import write_scenes
from vissl_uota.labelling.label_list import Change, LabelList, Row


def test_a(tmp_path):
    write_scenes(tmp_path / "p", 4, 0, 16)
    images, labels = Collection(tmp_path / "p").images(), LabelList(tmp_path / "l.csv")
    assert labels.read()[0] == []
    labels.add(images.only([0, 1]), "train")
    labels.add(images.only([1, 2]), "val")
    path = labels.read()[0][0].path
    assert labels.set_labels([Change(path, "", "=a,b")]) == []
    assert labels.read()[0][0] == Row(path, "=a,b", "train")
    assert len(labels.read()[1]) == 3
