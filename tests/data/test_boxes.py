import json
import tarfile

import pytest
from PIL import Image

from tests.data.forms import touch
from vissl_uota import UsageError
from vissl_uota.data.boxes.lookup import Boxes
from vissl_uota.data.collection import Collection
from vissl_uota.data.finding import find_images
from vissl_uota.data.preprocessing import Preprocessing

BOX = [20, 10, 40, 30]


@pytest.fixture
def images(tmp_path):
    for name in ("cats/1.png", "cats/é.png", "dogs/1.png"):
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (200, 100)).save(tmp_path / "data" / name)
    return find_images(tmp_path / "data")


def boxes_for(folder, *names, encoding="utf-8", **size):
    """Only the first has a box."""
    listed = [{"id": f"i{n}", "file_name": name, **size} for n, name in enumerate(names)]
    annotations = [{"image_id": "i0", "bbox": BOX}, {"image_id": "i0", "caption": "no box"}]
    text = json.dumps({"images": listed, "annotations": annotations}, ensure_ascii=False)
    (folder / "boxes.json").write_text(text, encoding)
    return Boxes(folder / "boxes.json")


def written(folder, listed, boxes):
    annotations = [{"image_id": image, "bbox": box} for image, box in boxes.items()]
    (folder / "boxes.json").write_text(json.dumps({"images": listed, "annotations": annotations}))
    return Boxes(folder / "boxes.json")


@pytest.mark.parametrize(
    ("names", "boxed"),
    [
        (["dogs/1.png", "cats/1.png"], 2),
        (["dogs/1.png"], 2),
        (["C:\\photos\\cats\\1.png", "C:\\photos\\dogs\\1.png"], 0),
        (["./e\u0301.png"], 1),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_image_finds_its_own_boxes(images, tmp_path, names, boxed, encoding):
    boxes = boxes_for(tmp_path, *names, encoding=encoding)
    expected = [[[0.1, 0.1, 0.3, 0.4]] * (row == boxed) for row in range(3)]
    assert [boxes.of(images, row).tolist() for row in range(3)] == expected


def test_boxes_follow_a_resized_copy_and_its_tiles(images, tmp_path):
    boxes = boxes_for(tmp_path, "cats/1.png", width=400, height=200)
    assert boxes.of(images, 0).tolist() == [[0.05, 0.05, 0.15, 0.2]]
    tiles = images.read_as(Preprocessing(tile=100)).tiled()[0]
    assert boxes.of(tiles, 0)[0] == pytest.approx([0.1, 0.05, 0.3, 0.2])
    assert boxes.of(tiles, 1)[0, 2] < 0


def test_another_splits_boxes_are_not_taken(images, tmp_path):
    train = find_images((tmp_path / "data/dogs").rename(tmp_path / "train2017"))
    assert boxes_for(tmp_path, "export/1.png").boxed_share(train) == 1
    with pytest.raises(UsageError, match="no box for any"):
        boxes_for(tmp_path, "val2017/1.png").boxed_share(train)


def test_boxes_reach_into_shards_and_survive_a_removed_image(images, tmp_path):
    with tarfile.open(tmp_path / "0.tar", "w") as shard:
        shard.add(images.path(0), "1.png")
    boxes = written(tmp_path, [{"id": 1, "file_name": "images/1.png"}], {"1": BOX, 2: BOX})
    assert boxes.of(Collection([tmp_path / "0.tar"]).images("train"), 0).tolist() == [
        [0.1, 0.1, 0.3, 0.4]
    ]
    assert boxes.orphans == 1


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("1 0.2 0.25 0.2 0.3", [0.1, 0.1, 0.3, 0.4]),
        ("1.0 0.2 0.25 0.2 0.3 0.97", [0.1, 0.1, 0.3, 0.4]),
        ("1 0.1 0.1 0.3 0.2 0.2 0.4", [0.1, 0.1, 0.3, 0.4]),
        ("1 40 25 40 30", "line 1: a YOLO box is in shares"),
        ("2 0.2 0.25 0.2 0.3", "has no name for the class 2"),
        ("cat 0.2 0.25 0.2 0.3", "line 1 is not a class's number"),
    ],
)
def test_yolo_boxes_and_outlines_as_roboflow_lays_them_out(tmp_path, line, result):
    touch(tmp_path, "train/images/1.png", "train/labels/1.txt")
    Image.new("RGB", (200, 100)).save(tmp_path / "train/images/1.png")
    (tmp_path / "train/labels/1.txt").write_text(line)
    (file := tmp_path / "data.yaml").write_text("train: ../train/images\nnames: {0: a, 1: b}")
    if isinstance(result, str):
        with pytest.raises(UsageError, match=result):
            Boxes(file)
    else:
        assert Boxes(file).of(find_images(file), 0)[0] == pytest.approx(result)


def test_boxes_that_cannot_serve_say_why(images, tmp_path):
    with pytest.raises(UsageError, match=r"no box for any.* such as 7.jpg.* such as cats/1.png"):
        boxes_for(tmp_path, "7.jpg").boxed_share(images)
    with pytest.raises(UsageError, match="ambiguous"):
        boxes_for(tmp_path, "1.png", "1.png").boxed_share(images)
    with pytest.raises(UsageError, match=r"1.png could be cats/1.png or dogs/1.png"):
        boxes_for(tmp_path, "1.png").boxed_share(images)
    with pytest.raises(UsageError, match=r"cats/1.png for 100 x 200.*EXIF"):
        boxes_for(tmp_path, "cats/1.png", width=100, height=200).of(images, 0)
    for names, box, cause in [("ab", BOX, "id 1 to several"), ("a", [0.1] * 4, "in pixels")]:
        with pytest.raises(UsageError, match=cause):
            written(tmp_path, [{"id": 1, "file_name": name} for name in names], {1: box})
    for box in ([float("nan"), 1, 9, 9], [20, 10, -5, 9]):
        with pytest.raises(UsageError, match="gives the image 1 the bbox"):
            written(tmp_path, [{"id": 1, "file_name": "a"}], {1: box})
    for content in ("", "[]", '{"images": [], "annotations": [{"image_id": 1, "bbox": [1]}]}'):
        (tmp_path / "boxes.json").write_text(content)
        with pytest.raises(UsageError, match=r"boxes\.json is not COCO JSON"):
            Boxes(tmp_path / "boxes.json")
    with pytest.raises(UsageError, match="No such file"):
        Boxes(tmp_path / "absent.json")
