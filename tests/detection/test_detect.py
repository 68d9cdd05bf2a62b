import importlib.util
import json
import shutil
import sys

import pytest
import torch
from PIL import Image

from tests.support import refusal, relative_error, succeed
from vissl_uota import load_backbone

needs_detectron2 = pytest.mark.skipif(
    importlib.util.find_spec("detectron2") is None, reason="needs detectron2: see environment.yml"
)
TASKS = {"faster": ["bbox"], "mask": ["bbox", "segm"], "keypoint": ["bbox", "keypoints"]}
SMALL = [
    *("INPUT.MIN_SIZE_TRAIN", "(64,)", "INPUT.MIN_SIZE_TEST", "64", "INPUT.MAX_SIZE_TRAIN", "96"),
    *("INPUT.MAX_SIZE_TEST", "96", "SOLVER.IMS_PER_BATCH", "2", "SOLVER.BASE_LR", "0.001"),
    *("MODEL.ROI_HEADS.BATCH_SIZE_PER_IMAGE", "8", "MODEL.RPN.POST_NMS_TOPK_TEST", "4"),
    *("MODEL.ROI_HEADS.SCORE_THRESH_TEST", "0.0", "TEST.DETECTIONS_PER_IMAGE", "1", "SEED", "0"),
    *("TEST.PRECISE_BN.NUM_ITER", "2", "DATALOADER.NUM_WORKERS", "0", "MODEL.DEVICE", "cpu"),
    *("MODEL.FPN.OUT_CHANNELS", "32", "MODEL.ROI_KEYPOINT_HEAD.CONV_DIMS", "(32,)"),
]


def command(task, weights, output, *flags, options=()):
    return [
        *("detect", "--config-file", f"configs/detectron2/{task}_rcnn_R_50_FPN_1x.yaml", *flags),
        *("MODEL.WEIGHTS", weights, "OUTPUT_DIR", output, *SMALL, *options),
    ]


def own_flags(folder, name="all.json", val="val.json"):
    files = {"train": name, "val": val}
    pairs = [(f"--{s}-images", folder, f"--{s}-json", folder / files[s]) for s in files]
    return [*pairs[0], *pairs[1]]


def last_metrics(output):
    return json.loads((output / "metrics.json").read_text().splitlines()[-1])


def _hide_detectron2():
    sys.modules["detectron2"] = None


@pytest.mark.slow
def test_without_detectron2_it_says_how_to_install_it(tmp_path):
    message = refusal(*command("mask", "x", tmp_path), prepare=_hide_detectron2)
    assert "conda-forge" in message and "facebookresearch/detectron2" in message


@needs_detectron2
@pytest.mark.parametrize("route", ["run", "export.pkl", "export.pth", "stride in 1x1"])
def test_converted_features_match_the_runs(resnet50_run, tmp_path, route):
    from detectron2.checkpoint import DetectionCheckpointer
    from detectron2.modeling import build_model

    from vissl_uota.detection.config import load_config
    from vissl_uota.detection.starting_weights import choose_weights

    options = ["MODEL.WEIGHTS", str(resnet50_run), "OUTPUT_DIR", str(tmp_path), *SMALL]
    cfg = load_config("mask_rcnn_R_50_FPN_1x", options)
    weights = choose_weights(cfg, resume=False, eval_only=False, options=(), images=None)
    cfg.MODEL.RESNETS.STRIDE_IN_1X1 = route == "stride in 1x1"
    detector = build_model(cfg).eval()
    if route.startswith("export"):  # by detectron2's own loader
        succeed("export", resnet50_run, "--format", "detectron2", "-o", tmp_path / route)
        DetectionCheckpointer(detector).load(str(tmp_path / route))
    else:
        weights.load_into(detector)
    image = torch.randint(256, (3, 64, 96), dtype=torch.uint8, generator=torch.manual_seed(0))
    found = detector.backbone.bottom_up(detector.preprocess_image([{"image": image}]).tensor)

    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.2, 0.25, 0.3]])[..., None, None]
    stages = load_backbone(resnet50_run).forward_intermediates(((image / 255 - mean) / std)[None])[
        1
    ]
    errors = [relative_error(found[f"res{n}"], stages[n - 1]) for n in range(2, 6)]
    assert min(errors[1:]) > 0.1 if route == "stride in 1x1" else max(errors) < 1e-5


@needs_detectron2
@pytest.mark.parametrize("data", ["generated", "coco"])
@pytest.mark.parametrize("task", TASKS)
def test_trains_resumes_and_evaluates(resnet50_run, own_data, shared_data, tmp_path, task, data):
    flags, output = own_flags(own_data), tmp_path / "out"
    if data == "coco":
        (tmp_path / "datasets").mkdir()
        (tmp_path / "datasets/coco").symlink_to(shared_data("coco_tiny"))
        flags = []

    def run(*more, steps):
        arguments = command(task, resnet50_run, output, *flags, *more)
        return succeed(*arguments, "SOLVER.MAX_ITER", steps, cwd=tmp_path).out

    run(steps=2)
    shown = run("--resume", steps=3)
    assert "Starting training from iteration 2" in shown
    assert shown.splitlines()[-4 - len(TASKS[task])].split()[-3:] == ["AP", "AP50", "AP75"]
    trained = last_metrics(output)
    assert all(0 <= trained[f"{name}/AP50"] <= 100 for name in TASKS[task])

    detections = (output / "inference/coco_instances_results.json").read_text()
    (output / "inference/coco_instances_results.json").unlink()
    run("--eval-only", steps=3)
    assert (output / "inference/coco_instances_results.json").read_text() == detections
    if data == "generated":
        weights = torch.load(output / "model_final.pth")["model"]
        assert len(weights["roi_heads.box_predictor.cls_score.bias"]) == 3
        assert task != "keypoint" or len(weights["roi_heads.keypoint_head.score_lowres.bias"]) == 3
        assert "--resume" in refusal(*command(task, resnet50_run, output, *flags))


@needs_detectron2
@pytest.mark.parametrize(
    ("task", "data", "options", "cause"),
    [
        ("mask", None, [], "datasets/coco/annotations/instances_train2017.json"),
        ("keypoint", "boxes.json", [], "has none"),
        ("mask", "boxes.json", [], "needs a segmentation"),
        ("faster", "0.png", [], "0.png is an image"),
        ("faster", "all.json", ["MODEL.RESNETS.STRIDE_IN_1X1", "True"], "3x3"),
        ("faster", "all.json", ["MODEL.RESNETS.DEPTH", "101"], "res4.6.conv1.weight is missing"),
        ("faster", "all.json", ["SOLVER.MAX_ITERS", "1"], "Did you mean SOLVER.MAX_ITER"),
    ],
)
def test_refuses(resnet50_run, own_data, tmp_path, task, data, options, cause):
    flags = own_flags(own_data, data) if data else []
    arguments = command(task, resnet50_run, tmp_path / "out", *flags, options=options)
    assert cause in refusal(*arguments, cwd=tmp_path)
    assert not (tmp_path / "out").exists()


@needs_detectron2
def test_left_and_right_keypoints_are_paired_however_they_are_spelt():
    from vissl_uota.detection.coco_datasets import _mirrored

    pairs = [
        ("LEFT_EYE", "RIGHT_EYE"),
        ("l_wrist", "r_wrist"),
        ("LHip", "RHip"),
        ("ear_l", "ear_r"),
    ]
    assert _mirrored(["nose", "lip", *(name for pair in pairs for name in pair)]) == pairs


@needs_detectron2
def test_a_truncated_image_is_passed_over(resnet50_run, own_data, tmp_path):
    data = shutil.copytree(own_data, tmp_path / "data")
    Image.open(own_data / "1.png").save(data / "1.png", "JPEG")  # whose header opens when cut short
    (data / "1.png").write_bytes((data / "1.png").read_bytes()[:1200])
    arguments = command("faster", resnet50_run, tmp_path / "out", *own_flags(data))
    result = succeed(*arguments, "SOLVER.MAX_ITER", "4")  # every image would come up
    assert "Left out 1 of 4 images" in result.err and "1.png" in result.err


@needs_detectron2
def test_another_image_stands_in_for_one_that_was_not_checked_before(own_data):
    from vissl_uota.detection.config import load_config
    from vissl_uota.detection.trainer import Mapper

    mapper = Mapper(load_config("faster_rcnn_R_50_FPN_1x", SMALL), is_train=True)
    mapper.spares = [{"file_name": str(own_data / "0.png")}]
    found = mapper({"file_name": str(own_data / "all.json")})
    assert found["file_name"].endswith("0.png") and found["image"].shape == (3, 64, 64)
