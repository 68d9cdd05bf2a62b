"""pretrain/distil_uota, as it is shipped, must give a better model than it starts from."""

import shutil

import pytest
import timm
import torch
from sklearn.neighbors import KNeighborsClassifier
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torchvision import transforms as T
from torchvision.datasets import ImageFolder

from tests.generated_models import SIZE, ZOOM, distillation, write_model
from tests.support import on_hub, succeed
from vissl_uota import load_backbone
from vissl_uota.data.scenes import write_scenes

NO_KNN = "config.HOOKS.KNN.EVERY_EPOCHS=0"


@torch.no_grad()
def held_out_accuracy(network, data, size):
    """In percent, by torchvision and scikit-learn alone."""
    normalise = T.Normalize(IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
    view = T.Compose([T.Resize((size, size)), T.ToTensor(), normalise])
    train, val = (ImageFolder(data / split, view) for split in ("train", "val"))
    bank, queries = (network.eval()(torch.stack([x for x, _ in each])) for each in (train, val))
    knn = KNeighborsClassifier(10, metric="cosine").fit(bank, train.targets)
    return 100 * knn.score(queries, val.targets)


def from_folder(folder):
    return timm.create_model(f"local-dir:{folder}", pretrained=True, num_classes=0)


@pytest.mark.slow
def test_the_student_beats_its_start_and_owes_that_to_its_teacher(tmp_path):
    """The control is the same run with a teacher that knows no more than the student does."""
    data = tmp_path / "data"
    write_scenes(data / "train", 384, 0, SIZE, ZOOM)
    write_scenes(data / "val", 180, 1, SIZE, ZOOM)
    start = write_model(tmp_path / "start", seed=0, labelled_steps=5)
    expert = write_model(tmp_path / "expert", seed=1, labelled_steps=100)

    def distilled_from(teacher):
        run = tmp_path / f"from_{teacher.name}"
        succeed(*distillation(data, run, start, teacher, "epochs=15", NO_KNN))
        return held_out_accuracy(load_backbone(run), data, SIZE)

    before = held_out_accuracy(from_folder(start), data, SIZE)
    student, control = distilled_from(expert), distilled_from(start)
    assert student > before + 10
    assert student > control + 10


@pytest.mark.slow
def test_dinov2_improves_resnet18_on_satellite_images(shared_data, tmp_path):
    pytest.importorskip("transformers")
    start, teacher = on_hub("timm/resnet18.a1_in1k"), on_hub("facebook/dinov2-small")
    whole, data, run = shared_data("eurosat64"), tmp_path / "data", tmp_path / "run"
    for folder in whole.glob("*/*/"):
        (part := data / folder.relative_to(whole)).mkdir(parents=True)
        for file in sorted(folder.iterdir())[:50]:
            shutil.copy(file, part)
    small = ["size=32", "epochs=10", "config.TEACHER.SIZE=84"]
    succeed(*distillation(data, run, start, teacher, *small, NO_KNN))
    before = held_out_accuracy(from_folder(start), data, 32)
    assert held_out_accuracy(load_backbone(run), data, 32) > before + 5
