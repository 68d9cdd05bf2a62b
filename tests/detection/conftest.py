import json
import shutil

import cv2
import numpy as np
import pytest
import timm
import torch
from safetensors.torch import save_file

from tests.detection.test_detect import command
from tests.support import succeed, tiny
from vissl_uota.cli import main
from vissl_uota.data.scenes import numbered_scene


@pytest.fixture(scope="session")
def resnet50_run(scenes, tmp_path_factory):
    """Two steps of pretraining, with a normalisation that is not the usual one."""
    run = tmp_path_factory.mktemp("resnet50")
    succeed(
        *(each for each in tiny("swav", scenes, run) if "widths" not in each),
        *("config.MODEL.TRUNK.TIMM.NAME=resnet50", "config.OPTIMIZER.num_epochs=1"),
        *("config.DATA.TRAIN.DATA_LIMIT=24", "config.DATA.TRAIN.TRANSFORMS.4.std=[0.2,0.25,0.3]"),
    )
    return run


@pytest.fixture(scope="session")
def resnet18(tmp_path_factory):
    file = tmp_path_factory.mktemp("resnet18") / "backbone.safetensors"
    torch.manual_seed(0)
    save_file(timm.create_model("resnet18", num_classes=0).state_dict(), file)
    return file


@pytest.fixture
def data(own_data, tmp_path):
    return shutil.copytree(own_data, tmp_path / "data")


@pytest.fixture
def prepared(resnet18, tmp_path, monkeypatch):
    """`prepared(flags, options)`: the config that the ranks would get, for the folder `out`."""
    configs = []

    def launch(*_, args):
        configs.append(args[0])
        (tmp_path / "out/metrics.json").write_text("{}")

    monkeypatch.setattr("vissl_uota.detection.launch.launch", launch)

    def prepare(flags, options=()):
        main([*map(str, command("faster", resnet18, tmp_path / "out", *flags, options=options))])
        return configs[-1]

    return prepare


@pytest.fixture(scope="session")
def own_data(tmp_path_factory):
    """Scenes in COCO's format, as tools write it: a BOM, no `info` or `area`, and ids from 0."""
    folder = tmp_path_factory.mktemp("own")
    images, objects = [], []
    for number in range(6):
        image, mask = numbered_scene(number % 2, seed=number, size=96)
        cv2.imwrite(str(folder / f"{number}.png"), image[..., ::-1])
        x, y, w, h = cv2.boundingRect(mask.astype(np.uint8))
        (outline,), _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, 2)
        images.append({"id": number, "file_name": f"{number}.png", "width": 96, "height": 96})
        objects.append(
            {
                **{"id": number, "image_id": number, "category_id": number % 2 * 7},
                **{"bbox": [x, y, w, h], "segmentation": [outline.ravel().tolist()]},
                "keypoints": [x + 2, y + h // 2, 2, x + w - 2, y + h // 2, 2, x + w // 2, y + 2, 2],
            }
        )
    names = {"keypoints": ["left_edge", "right_edge", "top"]}
    categories = [{"id": 0, "name": "checks", **names}, {"id": 7, "name": "dots", **names}]
    content = {"images": images, "annotations": objects, "categories": categories}
    for name, part in (("all.json", slice(4)), ("val.json", slice(4, 6))):
        split = content | {"images": images[part], "annotations": objects[part]}
        (folder / name).write_text(json.dumps(split), "utf-8-sig")
    for each in objects:
        del each["keypoints"], each["segmentation"]
    (folder / "boxes.json").write_text(json.dumps(content))
    return folder
