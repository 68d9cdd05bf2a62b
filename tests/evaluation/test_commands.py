import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier
from torchvision import transforms as T

from tests.support import refusal, relative_error, succeed
from vissl_uota import load_backbone
from vissl_uota.data.finding import find_images
from vissl_uota.data.scenes import CLASSES, write_scenes

NORMALIZE = [T.ToTensor(), T.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])]


def direct_features(run, folder, *resizing):
    paths = sorted(folder.glob("*/*.png"))
    images = torch.stack([T.Compose([*resizing, *NORMALIZE])(Image.open(path)) for path in paths])
    labels = [CLASSES.index(path.parent.name) for path in paths]
    return paths, load_backbone(run)(images).detach(), torch.tensor(labels)


@pytest.mark.slow
def test_embed_leaves_out_a_broken_image_and_says_so(trained, scenes, tmp_path):
    data = shutil.copytree(scenes / "val", tmp_path / "data")
    paths, expected, _ = direct_features(trained("swav"), data, T.Resize(32))
    paths[3].write_bytes(b"")
    result = succeed("embed", trained("swav"), "--data", data, "-o", tmp_path / "out.npz")
    assert "Left out 1 of 31" in result.err and paths[3].name in result.err
    saved, kept = np.load(tmp_path / "out.npz"), [n for n in range(31) if n != 3]
    assert saved["paths"].tolist() == [str(paths[n]) for n in kept]
    assert relative_error(saved["features"], expected[kept]) < 0.01  # resizing rounds differently


def test_eval_scores_what_scikit_learn_does(trained, scenes):
    results = json.loads(succeed("eval", trained("moco"), "--data", scenes, "--json").out)
    train, val = (
        direct_features(trained("moco"), scenes / split, T.Resize(32))[1:]
        for split in ("train", "val")
    )
    reference = KNeighborsClassifier(20, metric="cosine", weights=lambda d: np.exp(-d / 0.07))
    assert results["knn_top1"] == pytest.approx(100 * reference.fit(*train).score(*val), abs=0.01)
    assert 0 < results["linear_top1"] <= results["linear_top5"] <= 100


def test_eval_refuses_data_without_matching_labels(trained, scenes, tmp_path):
    assert "does not exist" in refusal("eval", trained("swav"), "--data", scenes / "none")
    data = shutil.copytree(scenes, tmp_path / "data")
    (data / "val/dots").rename(data / "val/spots")
    assert "training images lack: spots" in refusal("eval", trained("swav"), "--data", data)


def test_linear_protocol_on_two_ranks_counts_each_image_once(trained, scenes, tmp_path):
    """31 images in global batches of 10 leave one rank without a last batch."""
    result = succeed(
        *("train", "config=benchmark/linear_in100", f"data={scenes}", f"output={tmp_path}"),
        f"config.MODEL.WEIGHTS_INIT.PARAMS_FILE={trained('moco')}",
        *("config.OPTIMIZER.num_epochs=3", "config.DISTRIBUTED.NUM_PROC_PER_NODE=2"),
        *(f"config.DATA.{split}.BATCHSIZE_PER_REPLICA=5" for split in ("TRAIN", "TEST")),
        *("config.MACHINE.DEVICE=cpu", "config.OPTIMIZER.param_schedulers.lr.start_value=0.5"),
    )
    _, features, labels = direct_features(
        trained("moco"), scenes / "val", T.Resize(37), T.CenterCrop(32)
    )
    head = torch.load(tmp_path / "checkpoint.torch")["classy_state_dict"]["base_model"]["model"][
        "heads"
    ]
    best = (features @ head["0.clf.0.weight"].T + head["0.clf.0.bias"]).topk(5).indices
    last = json.loads((tmp_path / "metrics.json").read_text().splitlines()[-1])
    for k in (1, 5):
        expected = 100 * (best[:, :k] == labels[:, None]).sum().item() / 31
        assert [*last["test_accuracy_list_meter"][f"top_{k}"].values()] == pytest.approx(
            [expected], abs=1e-3
        )
    assert result.out.count("validation") == 3
    frozen, original = (load_backbone(run).state_dict() for run in (tmp_path, trained("moco")))
    torch.testing.assert_close(frozen, original, rtol=0, atol=0)


def test_ood_groups_rise_in_weight_and_the_control_is_at_chance(trained, tmp_path):
    write_scenes(tmp_path, 800, seed=2)
    rows = json.loads(succeed("ood", trained("swav"), "--data", tmp_path, "--json").out)["groups"]
    weights = [row["mean_weight"] for row in rows[:5]]
    assert weights == sorted(weights) and np.mean(weights) == pytest.approx(1, abs=1e-3)
    assert rows[0]["test_accuracy"] > 65 and abs(rows[5]["test_accuracy"] - 50) < 10


def test_subset_links_the_listed_classes(scenes, tmp_path):
    (tmp_path / "classes.txt").write_bytes(
        "\ufeffdots\r\nrings concentric circles\r\n\r\n".encode()
    )
    arguments = ["subset", "--data", scenes, "--classes", tmp_path / "classes.txt", "-o"]
    succeed(*arguments, tmp_path / "two")
    found = {name.rpartition("/")[0] for name in find_images(tmp_path / "two").names()}
    assert found == {"train/dots", "train/rings", "val/dots", "val/rings"}
    (tmp_path / "classes.txt").write_text("dots\nring\n")
    assert "Did you mean rings" in refusal(*arguments, tmp_path / "other")
    assert not (tmp_path / "other").exists()
