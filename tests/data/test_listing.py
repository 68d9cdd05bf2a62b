import os
import pickle

import numpy as np
import pytest

from tests.data.forms import touch
from vissl_uota.data.finding import find_images
from vissl_uota.data.listing import ImageList


def test_finds_images_at_any_depth_and_passes_over_the_rest(tmp_path):
    images = [
        "B.JPG",
        "a b,[1].png",
        os.fsdecode(b"caf\xe9.jpg"),
        "sub/deep/é\n.webp",
        "z.jpg/x.tif",
    ]
    others = [".hidden.jpg", "._B.JPG", "__MACOSX/x.jpg", ".git/x.png", "notes.txt", "Thumbs.db"]
    assert list(find_images(touch(tmp_path, *images, *others)).names()) == images


def test_follows_links_but_not_in_circles(tmp_path):
    data = touch(tmp_path, "data/real/1.jpg", "elsewhere/2.jpg") / "data"
    (data / "alias").symlink_to("real")
    (data / "linked").symlink_to(tmp_path / "elsewhere")
    (data / "real/loop").symlink_to("..")
    (data / "real/above").symlink_to("../..")
    (tmp_path / "beside.jpg").touch()
    (data / "self").symlink_to("self")
    assert list(find_images(data).names()) == ["real/1.jpg", "linked/2.jpg"]


@pytest.mark.parametrize("text", ["a/é 1.jpg\nb/2.jpg\n", "\ufeffa/é 1.jpg \r\n\r\nb/2.jpg"])
def test_text_lists_as_any_editor_saves_them(tmp_path, text):
    touch(tmp_path, "a/é 1.jpg", "b/2.jpg")
    (tmp_path / "list.txt").write_bytes(text.encode())
    images = find_images(tmp_path / "list.txt")
    assert [images.path(0), images.path(1)] == [tmp_path / "a/é 1.jpg", tmp_path / "b/2.jpg"]


def test_vissl_lists_may_be_relative_to_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(touch(tmp_path, "images/1.jpg", "lists/x"))
    np.save("lists/train.npy", ["images/1.jpg", "/abs/2.jpg"])
    images = find_images(tmp_path / "lists/train.npy")
    assert [str(images.path(n)) for n in (0, 1)] == [f"{tmp_path}/images/1.jpg", "/abs/2.jpg"]


def test_a_saved_list_reaches_workers_by_name_and_not_by_copy(tmp_path):
    ImageList.of(tmp_path, (f"{n}.jpg" for n in range(10_000))).save(tmp_path / "list")
    sent = pickle.dumps(ImageList.load(tmp_path, tmp_path / "list"))
    assert len(sent) < 1000
    assert pickle.loads(sent).name(9999) == "9999.jpg"
