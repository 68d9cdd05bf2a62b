"""A task that locates a bright spot in oblong images, written from docs/tasks.md alone."""

import csv

import numpy as np
import pytest
import timm
import torch
from PIL import Image
from torch import nn

import vissl_uota as uota
from vissl_uota.tasks import Task, register_task

pytestmark = pytest.mark.slow

WIDTH, HEIGHT = 120, 72
TRAIN, VAL = 96, 32
NEAR = 0.06  # the distance that counts as a hit, in shares of the image's sides


@register_task("toy_spot")
class Spot(Task):
    """Scores each cell of a feature map, and answers with the expected position."""

    needs_maps = True
    columns = ("x", "y")
    output_name = "position"

    def __init__(self, backbone):
        super().__init__(backbone)
        self.stride, channels = next(iter(backbone.channels.items()))
        self.cells = nn.Sequential(nn.GroupNorm(1, channels), nn.Conv2d(channels, 1, 3, padding=1))

    def target(self, example):
        x, y = map(float, example.label.split())
        left, top, right, bottom = example.box
        return torch.tensor([(x - left) / (right - left), (y - top) / (bottom - top)])

    def forward(self, features):
        return self.cells(features.maps[self.stride])[:, 0]

    def decode(self, outputs):
        rows, columns = outputs.shape[1:]
        shares = outputs.flatten(1).softmax(1).view_as(outputs)
        x = shares.sum(1) @ ((torch.arange(columns) + 0.5) / columns)
        y = shares.sum(2) @ ((torch.arange(rows) + 0.5) / rows)
        return torch.stack([x, y], 1)

    def loss(self, outputs, targets):
        return (self.decode(outputs) - targets).abs().sum(1)

    def measure(self, outputs, targets):
        distance = (self.decode(outputs) - targets).norm(dim=1)
        return {"distance": distance, "hit": (distance < NEAR).float()}


def write_spots(folder):
    """Write the images and spots.csv, and return the true position of each val image."""
    random = np.random.default_rng(0)
    rows, columns = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    lines, truth = ["path,label,split"], {}
    for number in range(TRAIN + VAL):
        split = "train" if number < TRAIN else "val"
        x, y = random.uniform(0.15, 0.85, 2)
        spot = np.exp(-((columns - x * WIDTH) ** 2 + (rows - y * HEIGHT) ** 2) / 32)
        pixels = random.uniform(0, 60, (HEIGHT, WIDTH, 3)) + 195 * spot[..., None]
        path = folder / f"{number}.png"
        Image.fromarray(pixels.astype(np.uint8)).save(path)
        lines.append(f"{path.name},{x} {y},{split}")
        if split == "val":
            truth[str(path)] = (x, y)
    (folder / "spots.csv").write_text("\n".join(lines) + "\n")
    return truth


def test_a_spot_is_located_by_the_task_model_and_by_its_onnx_file(tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    truth = write_spots(tmp_path)
    data, backbone = tmp_path / "spots.csv", tmp_path / "untrained"
    torch.manual_seed(0)
    timm.models.save_for_hf(timm.create_model("test_resnet"), backbone, safe_serialization=True)

    model = uota.fit_task(
        "toy_spot", backbone, data, tmp_path / "spot.safetensors", size=64, epochs=20
    )

    rows = uota.predict(model, data, tmp_path / "found.csv", split="val")
    assert sorted(row["path"] for row in rows) == sorted(truth)
    found = np.array([(row["x"], row["y"]) for row in rows])
    distances = np.linalg.norm(found - [truth[row["path"]] for row in rows], axis=1)
    assert distances.mean() < 0.015  # always answering with the centre gives about 0.27
    assert distances.max() < NEAR
    with (tmp_path / "found.csv").open(newline="") as file:
        written = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(file)]
    np.testing.assert_allclose(written, found, atol=1e-4)

    figures = uota.evaluate(model, data)
    assert figures["val_images"] == VAL
    assert figures["hit"] == 1
    assert figures["distance"] == pytest.approx(distances.mean(), abs=1e-3)

    session = onnxruntime.InferenceSession(uota.export(model, "onnx", tmp_path / "spot.onnx"))
    metadata = session.get_modelmeta().custom_metadata_map
    size = int(metadata["image_size"])
    resampling = Image.Resampling[metadata["interpolation"].upper()]
    images = [Image.open(row["path"]).resize((size, size), resampling) for row in rows]
    (positions,) = session.run(["position"], {"images": np.stack(images)})
    np.testing.assert_allclose(positions, found, atol=1e-3)

    small = uota.export(model, "onnx", tmp_path / "small.onnx", int8=True, data=data)
    (positions,) = onnxruntime.InferenceSession(small).run(None, {"images": np.stack(images)})
    np.testing.assert_allclose(positions, found, atol=0.02)
