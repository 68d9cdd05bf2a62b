"""Runs of `distil_dense_uota`, their table of patch features, and what their models carry."""

import os
import shutil
import signal
from types import SimpleNamespace

import numpy as np
import pytest
import safetensors.torch
import timm
import torch
import torch.nn.functional as F
import torchvision
from PIL import Image
from sklearn.decomposition import PCA
from torchvision import transforms as T

import vissl_uota as uota
from tests.faults import before_step
from tests.support import (
    IMAGES,
    TWO_RANKS,
    Command,
    assert_same_run,
    losses,
    planned,
    relative_error,
    succeed,
    tiny_dense,
    with_trunk,
)
from vissl_uota.data.finding import find_images
from vissl_uota.models.loading import open_model
from vissl_uota.runs import epochs
from vissl_uota.runs.patch_table import NAME, PatchTable, grid_of
from vissl_uota.teachers import patch_pass
from vissl_uota.teachers.stored_patches import StoredPatches

CROPS = "config.DATA.TRAIN.TRANSFORMS.0"
LOCAL_CROPS = [f"{CROPS}.num_crops=[1,2]", f"{CROPS}.size_crops=[32,16]"]
LOCAL_CROPS += [f"{CROPS}.crop_scales=[[0.4,1],[0.1,0.4]]", "config.DATA.FOREIGN_RATE=0.3"]
SHAPES = [(40, 40), (48, 40), (40, 56)]  # so that the teacher is shown them as they are


def _small_sample():
    patch_pass._MOST_SAMPLED = patch_pass._LEAST_SAMPLED = 8


def seen(result):
    return int((result.out.partition("The teacher saw ")[2] or "0").split()[0])


def report(run):
    succeed("report", run, "--images", 8)
    return (run / "report.html").read_text()


def _keep_the_batch(task):
    sample = task.last_batch.sample
    torch.save([*sample["teacher_patches"], sample["target"]], "kept.pt")


@pytest.fixture(scope="module")
def dense(scenes, teacher, made_once):
    """A finished run on images of three shapes, of which the first is broken."""

    def train(folder):
        (folder / "data").mkdir()
        for number, path in enumerate(sorted(scenes.glob("train/*/*.png"))):
            Image.open(path).resize(SHAPES[number % 3]).save(folder / f"data/{number:02}.png")
        (folder / "data/00.png").write_bytes(b"")
        arguments = tiny_dense(folder / "data", teacher, folder / "run")
        out = succeed(*arguments, cwd=folder, prepare=before_step(14, _keep_the_batch)).out
        assert out.index("MB of the run's disk") < out.index("Starting the pass")

    return made_once("dense", train)


def grid(stored, index):
    return grid_of(stored.table.row(index))


def test_each_image_is_taught_its_own_patches_and_weighted(dense, teacher):
    """Two of the shapes are as the teacher sees them. The third is beyond the budget of cells."""
    model = timm.create_model(f"local-dir:{teacher}", pretrained=True, dynamic_img_size=True).eval()
    fed = T.Compose([T.ToTensor(), T.Normalize((0.3, 0.4, 0.5), (0.2, 0.3, 0.4))])
    stored, tokens = StoredPatches.of(open_model(dense / "run")), {}
    assert not grid(stored, 0).numel() and next(stored.grids_of(stored.images)) is None  # broken
    for row in range(1, IMAGES):
        _, rows, columns = grid(stored, row).shape
        assert (rows, columns) == [(5, 5), (5, 6), (7, 4)][row % 3]
        image = Image.open(dense / f"data/{row:02}.png").resize((8 * columns, 8 * rows), 2)
        tokens[row] = model.forward_features(fed(image)[None])[0].detach()
    pca = PCA(12).fit(F.normalize(torch.cat([each[1:] for each in tokens.values()])).numpy())
    cells, shapes, indices = torch.load(dense / "kept.pt")
    for own, shape, row in zip(cells, shapes, indices.tolist(), strict=True):
        expected = F.normalize(torch.tensor(pca.transform(F.normalize(tokens[row][1:]).numpy())))
        for found in F.normalize(own[: shape.prod()].float()), grid(stored, row).flatten(1).T:
            assert relative_error(found @ found.T, expected @ expected.T) < 0.03
    features = np.load(dense / "run/teacher_features.npy")
    assert np.isnan(features[0]).all()
    assert relative_error(features[1:-1], torch.stack([x[0] for x in tokens.values()])) < 0.01
    history = epochs.read(dense / "run")
    assert [line["weight_ess"] < 1 for line in history] == [False, False, True, True]
    assert history[1]["loss"] < history[0]["loss"]


def test_grids_are_found_by_pixels_and_others_need_the_teacher(dense, tmp_path):
    shutil.copy(dense / "data/04.png", tmp_path / "a.png")
    pixels = np.array(Image.open(tmp_path / "a.png"))
    pixels[0, 0] ^= 1
    Image.fromarray(pixels).save(tmp_path / "b.png")
    stored, images = StoredPatches.of(open_model(dense / "run")), find_images(tmp_path)
    copy, edited = stored.grids_of(images)
    assert torch.equal(copy, grid(stored, 4)) and relative_error(edited, copy) < 0.02
    stored = StoredPatches.of(open_model(dense / "run"))
    gone = dict.fromkeys(("name", "path"), str(tmp_path / "gone"))
    stored.teacher.spec = stored.teacher.spec.model_copy(update=gone)
    assert [each is None for each in stored.grids_of(images)] == [False, True]


def test_an_export_keeps_the_pyramid_and_loads_strictly(dense, tmp_path):
    uota.export(dense / "run", output=tmp_path / "out.safetensors", format="safetensors")
    run, exported = open_model(dense / "run"), open_model(tmp_path / "out.safetensors")
    heads = run.file.vissl_state["heads"]
    assert exported.with_channels(1).pyramid is exported.pyramid
    for key, value in exported.pyramid.state_dict().items():
        assert torch.equal(value, heads[f"0.pyramid.{key}"])
    plain = timm.create_model("uota_convnet", num_classes=0, **run.arguments)
    plain.load_state_dict(safetensors.torch.load_file(exported.path), strict=True)
    assert StoredPatches.of(exported) is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["config.DATA.VIEW_PIPELINE=vissl"], "where each view lies"),
        (["config.DATA.TRAIN.TRANSFORMS.1.name=RandomPerspective"], "where each view lies"),
        (["config.MODEL.HEAD.PARAMS.0.0=distil_head"], "needs one distil_dense_head"),
        ([], r"48 images need .* MB, and .* has 0 MB free"),
    ],
)
def test_refuses_before_it_starts(scenes, teacher, tmp_path, monkeypatch, settings, message):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(uota.UsageError, match=message):
        planned(*tiny_dense(scenes, teacher, tmp_path / "run", *settings)[1:])


@pytest.mark.slow
def test_the_report_shows_both_models_patches(dense, tmp_path):
    run = shutil.copytree(dense / "run", tmp_path / "run", symlinks=True)
    page = report(run)
    assert page.count('alt="Teacher"') == page.count('alt="Student, cosine') == 6
    (run / NAME).unlink()
    assert report(run).count('alt="Student"') == 6


def _kill_in_the_teachers_pass():
    _small_sample()
    write = PatchTable.write

    def killing(table, indices, rows):
        write(table, indices, rows)
        if sum(table.row(n) is not None for n in range(IMAGES)) > 8:
            os.kill(os.getpid(), signal.SIGKILL)

    PatchTable.write = killing


@pytest.mark.slow
def test_a_killed_stopped_and_damaged_run_ends_the_same(scenes, teacher, tmp_path):
    teacher, run = shutil.copytree(teacher, tmp_path / "teacher"), tmp_path / "a/run"
    succeed(*tiny_dense(scenes, teacher, tmp_path / "b/run"), prepare=_small_sample)
    arguments, stop = tiny_dense(scenes, teacher, run), "config.CHECKPOINT.STOP_AFTER_EPOCHS"
    assert Command(*arguments, prepare=_kill_in_the_teachers_pass).wait().code == -9
    assert seen(succeed(*arguments, f"{stop}=1", prepare=_small_sample)) == IMAGES - 8 - 32
    os.truncate(run / NAME, (run / NAME).stat().st_size - 1)
    repaired = succeed(*arguments, f"{stop}=3")
    assert seen(repaired) == 1 and "is damaged" in repaired.err
    shutil.rmtree(teacher)
    (run / "teacher_features.npy").unlink()
    succeed(*arguments)
    assert_same_run(run, tmp_path / "b/run")
    assert (run / NAME).read_bytes() == (tmp_path / "b/run" / NAME).read_bytes()


@pytest.mark.slow
def test_runs_and_branches_share_one_file_until_an_image_changes(scenes, teacher, tmp_path):
    data = shutil.copytree(scenes / "train", tmp_path / "data")

    def train(name, *settings):
        arguments = tiny_dense(data, teacher, tmp_path / name, *settings)
        return seen(
            succeed(*arguments, "config.CHECKPOINT.STOP_AFTER_EPOCHS=2", prepare=_small_sample)
        )

    first = tmp_path / "first" / NAME
    assert train("first") == IMAGES
    assert train("second") == 0 and first.samefile(tmp_path / "second" / NAME)
    branch = [f"config.CHECKPOINT.BRANCH_FROM={first.parent}", "config.UOTA.ENABLED=false"]
    branch += [f"config.TEACHER.CACHE_DIR={tmp_path / 'empty'}"]
    assert seen(succeed(*tiny_dense(data, teacher, tmp_path / "branch", *branch))) == 0
    assert first.samefile(tmp_path / "branch" / NAME)
    before, path = first.read_bytes(), sorted(data.glob("*/*.png"))[0]
    Image.open(path).rotate(90).save(path)
    assert train("third") == 1
    assert first.read_bytes() == before != (tmp_path / "third" / NAME).read_bytes()


@pytest.mark.slow
def test_two_ranks_make_the_same_table_from_crops_of_two_sizes(scenes, teacher, tmp_path):
    settings = [*LOCAL_CROPS, "config.DATA.ANY_WAY_UP=true", "config.UOTA.STEER=0.8"]
    for name, ranks in {"one": (), "two": TWO_RANKS}.items():
        arguments = tiny_dense(scenes, teacher, tmp_path / name / "run", *settings, *ranks)
        result = succeed(*arguments, prepare=_small_sample)
        assert seen(result) == IMAGES and result.out.count("The teacher saw") == 1
    for file in (NAME, "teacher_features.npy", "subject_maps.npy"):
        assert len({(tmp_path / x / "run" / file).read_bytes() for x in ("one", "two")}) == 1
    assert losses(tmp_path / "two/run") == pytest.approx(losses(tmp_path / "one/run"), rel=0.15)


def _keep_the_pyramid(task):
    torch.save(task.base_model.heads[0].pyramid.state_dict(), "pyramid.pt")


@pytest.mark.slow
def test_a_run_starts_from_the_pyramid_of_an_export(dense, teacher, tmp_path):
    uota.export(dense / "run", output=(file := tmp_path / "out.safetensors"), format="safetensors")
    arguments = tiny_dense(dense / "data", teacher, tmp_path / "run", f"model={file}", "epochs=1")
    succeed(*arguments, cwd=tmp_path, prepare=before_step(0, _keep_the_pyramid))
    expected = open_model(dense / "run").pyramid.state_dict()
    torch.testing.assert_close(torch.load(tmp_path / "pyramid.pt"), expected, rtol=0, atol=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("channels", "size", "settings", "shape"),
    [
        (1, (90, 60), ["config.DATA.TILE=32"], (5, 5)),
        (5, (40, 40), ["config.DATA.VIEW_PIPELINE=device"], (5, 5)),
        (3, (160, 40), [f"{CROPS}.size_crops=[[32,128]]"], (4, 16)),
    ],
)
def test_deep_images_of_any_channels_and_shape(teacher, tmp_path, channels, size, settings, shape):
    tifffile = pytest.importorskip("tifffile")
    (tmp_path / "data").mkdir()
    for n, pixels in enumerate(np.random.RandomState(0).rand(12, *size[::-1], channels)):
        layout = {"planarconfig": "contig"} if channels > 3 else {}
        tifffile.imwrite(
            tmp_path / f"data/{n}.tif", (4000 * pixels).astype("u2").squeeze(), **layout
        )
    succeed(*tiny_dense(tmp_path / "data", teacher, tmp_path / "run", "epochs=1", *settings))
    stored = StoredPatches.of(open_model(tmp_path / "run"))
    assert {grid(stored, row).shape for row in range(len(stored.images))} == {(12, *shape)}
    assert 'alt="Teacher"' in report(tmp_path / "run")


@pytest.mark.slow
def test_a_convolutional_teacher_teaches_a_vit_on_two_ranks(scenes, tmp_path):
    torch.save(torchvision.models.resnet18().state_dict(), tmp_path / "teacher.pth")
    arguments = tiny_dense(
        scenes, tmp_path / "teacher.pth", tmp_path / "run", *TWO_RANKS, "epochs=2"
    )
    arguments = with_trunk("vit_tiny_patch16_224", [x for x in arguments if x[:6] != "model="])
    succeed(*arguments, "+config.MODEL.TRUNK.TIMM.ARGS.depth=1", "config.TEACHER.SIZE=96")
    model = open_model(tmp_path / "run")
    assert grid(StoredPatches.of(model), 0).shape == (12, 6, 6)
    maps = model.backbone.features(model.example()).maps
    assert model.pyramid(maps, (32, 32)).shape[2:] == (4, 4)
