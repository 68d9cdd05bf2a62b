import pytest

from tests.generated_models import write_model
from tests.tasks.detection.rectangles import (
    SHAPE,
    find_rectangles,
    rectangles,
    write_annotated,
    write_detector,
)
from vissl_uota.evaluation.duplicates import digest_of
from vissl_uota.tasks.task_model import TaskModel


@pytest.fixture(scope="session")
def backbone(made_once):
    return made_once("backbone_to_detect", lambda folder: write_model(folder, 0))


@pytest.fixture(scope="session")
def detector(made_once, backbone):
    """It reads tiles, and says that it has learnt from seed 99 of `write_annotated`."""

    def write(folder):
        learnt = [digest_of(rectangles(99, (70, 100))[0])]
        write_detector(backbone, folder / "rectangles.safetensors", learnt, tile=SHAPE[0])

    return made_once("detector", write) / "rectangles.safetensors"


@pytest.fixture
def stand_in(monkeypatch):
    """Every task model finds `rectangles` exactly."""
    monkeypatch.setattr(TaskModel, "forward", find_rectangles)


@pytest.fixture
def annotated(tmp_path):
    return write_annotated(tmp_path / "annotated", range(4))
