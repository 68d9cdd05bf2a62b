"""A segmenter's masks, and the folders that they are written to."""

import io
import shutil
import tarfile

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from PIL import Image

import vissl_uota as uota
from tests.support import ROOT
from tests.tasks.segmentation.patches import CLASSES, SHAPE, new_segmenter, patches, read_as, saved
from vissl_uota.cli import main
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import find_masks
from vissl_uota.models.loading import open_model
from vissl_uota.tasks.task_model import TaskModel


def write_images(folder, *names):
    for number, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(patches(number, (40 + number, 60))[0]).save(folder / name)
    return folder


def contents(folder):
    files = (each for each in folder.rglob("*") if each.is_file() and each.name[0] != ".")
    return {str(each.relative_to(folder)): each.read_bytes() for each in files}


def test_logits_are_resized_to_the_image_and_then_compared(segmenter, tmp_path):
    image = Image.fromarray(patches(0, (101, 75))[0])
    image.save(tmp_path / "a.png")
    model = TaskModel.stored_in(open_model(segmenter))
    normal = model.pretrained.preprocessing.normalization
    squeezed = image.resize(SHAPE[::-1], Image.Resampling.BICUBIC)
    view = (np.asarray(squeezed) / 255 - normal.mean) / normal.std
    logits = model(torch.tensor(view).float().permute(2, 0, 1)[None])
    expected = F.interpolate(logits, (101, 75), mode="bilinear")[0].argmax(0).numpy()
    (row,) = uota.predict(segmenter, tmp_path)
    assert row["mask"].dtype == np.uint8 and len(np.unique(expected)) == 3
    assert (row["mask"] == expected).mean() > 0.998


def test_a_large_image_is_as_right_where_tiles_meet_as_elsewhere(segmenter, tmp_path):
    pixels, true = patches(0, (330, 470))
    Image.fromarray(pixels).save(tmp_path / "large.png")
    tiled = read_as(segmenter, tmp_path / "tiled.safetensors", tile=SHAPE[0])
    right = uota.predict(tiled, tmp_path / "large.png")[0]["mask"] == true
    assert right.mean() > 0.9
    assert min(right.mean(0).min(), right.mean(1).min()) > 0.8


def test_a_turned_photograph_gets_an_upright_mask(segmenter, tmp_path):
    image, exif = Image.fromarray(patches(0, (40, 60))[0]), Image.Exif()
    exif[274] = 6
    image.save(tmp_path / "plain.png")
    image.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "turned.png", exif=exif)
    plain, turned = uota.predict(segmenter, tmp_path)
    assert np.array_equal(plain["mask"], turned["mask"])


def test_the_folder_can_be_used_as_masks(segmenter, masked, tmp_path, capsys):
    new = shutil.copytree(masked / "images", tmp_path / "new/images").parent
    options = ["--data", new / "images", "-o", new / "masks", "--draw", tmp_path / "drawn"]
    main(["predict", *map(str, [segmenter, *options])])
    assert "Wrote 4 prediction(s)" in capsys.readouterr().out
    found = find_masks(Collection(new, labelled=True))
    assert found.legend.classes == CLASSES
    for number, row in enumerate(uota.predict(segmenter, new / "images")):
        assert np.array_equal(found.train.mask(number), row["mask"])
        assert Image.open(tmp_path / f"drawn/{number}.jpg").size == row["mask"].shape[::-1]


@pytest.mark.parametrize("classes", [("0", "1", "2"), ("grade 1", "grade 2", "name, é: 3")])
def test_masks_of_a_whole_set_pair_with_their_images_again(backbone, tmp_path, classes):
    data = write_images(tmp_path / "set", "images/a.jpg", "images/a.png", "images/day/b.jpg")
    model = saved(new_segmenter(backbone, classes), tmp_path / "model.safetensors")
    uota.predict(model, data, data / "masks")
    found = find_masks(Collection(data, labelled=True))
    assert found.legend.classes == classes
    assert [found.train.mask(row).shape[0] for row in range(3)] == [40, 41, 42]


def test_names_keep_their_folders_and_never_collide(segmenter, tmp_path):
    names = ["a.jpg", "a.png", "a.jpg.bmp", "B.png", "b.bmp", "c.jpg", "c.png/v1.2.jpg", "d/a.jpg"]
    rows = uota.predict(segmenter, write_images(tmp_path / "in", *names), tmp_path / "out")
    assert set(contents(tmp_path / "out")) == {
        *("a.jpg.png", "a.png.png", "a.jpg~2.png", "B.png.png", "b.bmp.png", "c~2.png"),
        *("c.png/v1.2.png", "d/a.png", "classes.txt"),
    }
    assert all(Image.open(row["path"]).size == Image.open(row["mask_file"]).size for row in rows)


def test_names_from_lists_and_shards_stay_in_the_folder(segmenter, tmp_path):
    data = write_images(tmp_path / "data", "x/a.png", "y/a.png", "lists/b.png")
    (data / "lists/some.txt").write_text(f"../x/a.png\n{data}/y/a.png\nb.png\n")
    with tarfile.open(data / "lists/shard.tar", "w") as shard:
        for name in ("../../up.png", "/root.png", "plain.png"):
            member, content = tarfile.TarInfo(name), (data / "x/a.png").read_bytes()
            member.size = len(content)
            shard.addfile(member, io.BytesIO(content))
    before = contents(tmp_path)
    for source in ("some.txt", "shard.tar"):
        rows = uota.predict(segmenter, data / "lists" / source, out := tmp_path / "out" / source)
        assert len(contents(out)) == len(rows) + 1 > 2
    assert {k: v for k, v in contents(tmp_path).items() if not k.startswith("out/")} == before


def test_it_runs_again_over_its_own_results_even_among_the_data(segmenter, backbone, tmp_path):
    data = write_images(tmp_path / "data", "a.png", "b.jpg")
    other = saved(new_segmenter(backbone, ["x", "y"]), tmp_path / "other.safetensors")
    for model in (other, segmenter, segmenter):
        assert len(uota.predict(model, data, data / "found", draw=data / "drawn")) == 2
    assert (data / "found/classes.txt").read_text().endswith("open water\n")
    with pytest.raises(uota.UsageError, match=r"other images, such as .*b\.png"):
        uota.predict(other, data / "a.png", data / "found")


def test_results_are_not_listed_as_images_but_serve_as_masks(segmenter, tmp_path, capsys):
    data = write_images(tmp_path / "data", "a.png", "day/b.jpg")
    uota.predict(segmenter, data, data / "masks", draw=data / "drawn")
    corrected = Image.open(data / "masks/a.png")
    corrected.putdata([0, 1, 2])
    corrected.save(data / "masks/a.png")
    write_images(data / "drawn", "mine.jpg")
    capsys.readouterr()
    assert list(Collection(data).images().names()) == ["a.png", "day/b.jpg", "drawn/mine.jpg"]
    assert "5 result(s) of `predict`" in " ".join(capsys.readouterr().err.split())
    assert find_masks(Collection(data)).train.mask(0)[0, :3].tolist() == [0, 1, 2]
    assert len(Collection(data / "drawn").images()) == 3


def test_a_corrected_mask_is_kept(segmenter, masked, tmp_path):
    uota.predict(segmenter, masked / "images", out := tmp_path / "out")
    corrected = Image.open(out / "2.png")
    corrected.putpixel((0, 0), 255)
    corrected.save(out / "2.png")
    (out / "0.png").unlink()
    before = contents(out)
    with pytest.raises(uota.UsageError, match=r"2\.png .* has been changed since"):
        uota.predict(segmenter, masked / "images", out)
    assert contents(out) == before


@pytest.mark.parametrize(
    ("output", "draw", "message"),
    [
        ("images", None, "holds the images"),
        (None, "images", "holds the images"),
        ("masks", None, "was not written by `predict`"),
        ("notes", None, r"classes\.txt was not written"),
        ("new", "notes", r"1\.jpg was not written"),
        ("classes.txt", None, "is not a folder"),
        ("new", "new", "different folders"),
    ],
)
def test_the_users_files_are_never_overwritten(segmenter, masked, output, draw, message):
    write_images(masked / "notes", "1.jpg").joinpath("classes.txt").write_text("mine")
    before = contents(masked)
    output, draw = (each and masked / each for each in (output, draw))
    with pytest.raises(uota.UsageError, match=message):
        uota.predict(segmenter, masked / "images", output, draw=draw)
    assert contents(masked) == before and not (masked / "new").exists()


@pytest.mark.parametrize("tile", [None, 32])
def test_a_broken_image_is_left_out(segmenter, tmp_path, tile, capsys):
    data = write_images(tmp_path / "data", "a.png", "c.png")
    (data / "b.png").write_bytes((data / "a.png").read_bytes()[:900])
    uota.predict(read_as(segmenter, tmp_path / "m", tile=tile), data, tmp_path / "out")
    assert set(contents(tmp_path / "out")) == {"a.png", "c.png", "classes.txt"}
    assert "b.png" in capsys.readouterr().err


def test_masks_are_not_printed_and_classes_are_not_drawn(segmenter, masked, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["predict", str(segmenter), "--data", str(masked / "images")])
    assert "Give -o FOLDER" in capsys.readouterr().err
    classifier = ROOT / "tests/fixtures/format_2/shipped/novelty_classifier.safetensors"
    with pytest.raises(uota.UsageError, match=r"is a classifier.*nothing to draw"):
        uota.predict(classifier, masked / "images", draw=tmp_path / "drawn")
