import pytest

from tests.generated_models import write_model
from tests.tasks.segmentation.patches import fitted, new_segmenter, patches, saved, write_masked
from vissl_uota.evaluation.duplicates import digest_of


@pytest.fixture(scope="session")
def backbone(made_once):
    return made_once("backbone_to_segment", lambda folder: write_model(folder, 0))


@pytest.fixture(scope="session")
def segmenter(made_once, backbone):
    """It says that it has learnt from the first image that `write_masked` makes of seed 99."""

    def write(folder):
        model = new_segmenter(backbone, learnt=[digest_of(patches(99, (50, 70))[0])])
        saved(fitted(model, 30), folder / "patches.safetensors")

    return made_once("segmenter", write) / "patches.safetensors"


@pytest.fixture
def masked(tmp_path):
    return write_masked(tmp_path / "masked", range(4))
