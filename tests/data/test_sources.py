"""Shards, Parquet and Datasets give what a folder gives, and say what is wrong with them."""

import io
import os
import pickle
import shutil
import tarfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from torchvision.transforms import ToTensor

from tests.data import forms
from vissl_uota import UotaError, UsageError, embed, evaluate
from vissl_uota.data.collection import Collection
from vissl_uota.data.decoding import BrokenImage
from vissl_uota.data.finding import find_images
from vissl_uota.data.labels import class_names
from vissl_uota.data.sources import parquet

FORMS = {
    "shards": forms.as_shards,
    "parquet": forms.as_parquet,
    "table": forms.as_table,
    "datasets": forms.as_datasets,
    "tensors": partial(forms.as_datasets, transform=ToTensor()),
}


def tar_of(file, members):
    with tarfile.open(file, "w") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return file


@pytest.mark.parametrize("form", FORMS)
def test_every_source_gives_the_features_and_the_accuracy_of_the_folder(
    trained, scenes, tmp_path, form
):
    data, run = FORMS[form](scenes, tmp_path / "data"), trained("swav")
    assert np.array_equal(embed(run, data, split="val")[1], embed(run, scenes / "val")[1])
    ours, theirs = (evaluate(run, each, knn_only=True, per_class=True) for each in (data, scenes))
    assert ours["confusion"] == theirs["confusion"] and ours["train_images"] == 48
    assert form == "shards" or ours["per_class"] == theirs["per_class"]


def test_patterns_name_shards(scenes, tmp_path):
    folder = forms.as_shards(scenes, tmp_path / "[a]")
    assert len(Collection(folder / "train-{000..001}.tar").images("train")) == 40
    assert len(Collection(folder / "*.tar").images("train")) == 48
    assert len(Collection(folder / "val-*.tar").images("train")) == 31
    with pytest.raises(UsageError, match=r"train-003\.tar does not exist"):
        Collection(folder / "train-{000..003}.tar")
    with pytest.raises(UsageError, match="1 to 1,000,000"):
        Collection(folder / "train-{0..99999999999}.tar")


def test_a_samples_files_are_told_apart(tmp_path):
    members = {"./a.jpg": b"A", "./a.mask.png": b"M", "./a.json": b'{"label": "cat", "w": 1}'}
    members |= {"dog/b.v1.JPG": b"B", "dog/b.v2.JPG": b"C", "dog/._b.jpg": b"", "c.txt": b""}
    images = pickle.loads(pickle.dumps(find_images(tar_of(tmp_path / "s.tar", members))))
    assert list(images.names()) == ["s.tar/a.jpg", "s.tar/dog/b.v1.JPG", "s.tar/dog/b.v2.JPG"]
    assert list(class_names(images)) == ["cat", "dog", "dog"]
    assert [images.content(n) for n in range(3)] == [b"A", b"B", b"C"]
    with pytest.raises(UsageError, match=r"t\.tar is ambiguous: a\.jpg and a\.png"):
        find_images(tar_of(tmp_path / "t.tar", {"a.jpg": b"", "a.png": b""}))


def test_a_shard_that_is_cut_anywhere_is_refused(tmp_path):
    whole = tar_of(tmp_path / "s.tar", {f"{n}.jpg": b"x" * 700 for n in range(3)}).read_bytes()
    for length in (0, 100, 512, 900, 1536, 1600, 3072, 4608, 5000):
        (tmp_path / "s.tar").write_bytes(whole[:length])
        with pytest.raises(UsageError, match=r"s\.tar is cut short"):
            find_images(tmp_path)
    (tmp_path / "s.tar").rename(tmp_path / "s.tar.gz")
    with pytest.raises(UsageError, match=r"s\.tar\.gz is compressed"):
        find_images(tmp_path / "s.tar.gz")


@pytest.mark.parametrize("compression", ["none", "snappy", "zstd", "gzip"])
@pytest.mark.parametrize("dictionary", [True, False])
def test_parquet_gives_every_byte_back(tmp_path, monkeypatch, compression, dictionary):
    monkeypatch.setenv("VISSL_UOTA_CACHE", str(tmp_path / "cache"))
    rng = np.random.default_rng(0)
    contents = [b"header" * 100 + rng.bytes(rng.integers(50_000, 90_000)) for _ in range(60)]
    contents[7:11] = b"", b"x", contents[3], bytes(2000)
    options = {"compression": compression, "use_dictionary": dictionary, "row_group_size": 25}
    images = find_images(forms.write_parquet(tmp_path / "a.parquet", {"jpg": contents}, **options))
    order = rng.permutation(60)
    assert [images.content(n) for n in order] == [contents[n] for n in order]
    kept = sum(file.stat().st_size for file in (tmp_path / "cache").glob("*/*/*.images"))
    assert 0 < kept - sum(map(len, contents)) < 2000

    forms.write_parquet(tmp_path / "a.parquet", {"jpg": contents[::-1]}, **options)
    assert find_images(tmp_path / "a.parquet").content(0) == contents[-1]


@pytest.fixture
def two_rows(tmp_path, monkeypatch):
    """`two_rows(name, *contents)`: an uncompressed Parquet file's images, with an empty cache."""
    monkeypatch.setenv("VISSL_UOTA_CACHE", str(tmp_path / "cache"))

    def write(name, *contents):
        return find_images(forms.write_parquet(tmp_path / name, {"a": contents}, compression=None))

    return write


def test_a_parquet_file_that_changes_in_place_is_extracted_again(two_rows, tmp_path):
    images = two_rows("a.parquet", b"one", b"two")
    assert images.content(1) == b"two"
    before = (file := tmp_path / "a.parquet").stat()
    time.sleep(0.02)  # a tick of the file system's clock
    file.write_bytes(file.read_bytes().replace(b"two", b"2nd"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert images.content(1) == b"2nd"
    two_rows("a.parquet", b"only")
    with pytest.raises(BrokenImage, match="lost rows"), images.open(1):
        pass


def test_an_extraction_that_fails_halfway_is_not_served(two_rows, monkeypatch):
    def one_then_full(*_):
        yield b"one"
        raise OSError(28, "No space left on device")

    images = two_rows("a.parquet", b"one", b"two")
    with monkeypatch.context() as patch, pytest.raises(UotaError, match="No space left"):
        patch.setattr(parquet, "_images", one_then_full)
        images.content(0)
    assert [images.content(n) for n in (0, 1)] == [b"one", b"two"]


def test_readers_that_want_one_row_group_at_once_extract_it_once(two_rows, monkeypatch):
    images, extract, calls = two_rows("a.parquet", b"one", b"two"), parquet._images, []

    def slowly(*arguments):
        calls.append(time.sleep(0.05))
        return extract(*arguments)

    monkeypatch.setattr(parquet, "_images", slowly)
    assert list(images.map(images.content)) == [b"one", b"two"] and len(calls) == 1


def test_extracts_of_files_that_are_gone_are_deleted_after_a_day(two_rows, tmp_path):
    def sources():
        return {(each / "source").readlink().stem for each in tmp_path.glob("cache/parquet/*")}

    for name in ("kept", "gone"):
        two_rows(f"{name}.parquet", b"one", b"two").content(0)
    for folder in tmp_path.glob("cache/parquet/*"):
        os.utime(folder, (0, time.time() - 25 * 3600))
    two_rows("recent.parquet", b"one", b"two").content(0)
    (tmp_path / "gone.parquet").unlink()
    (tmp_path / "recent.parquet").unlink()
    parquet._remove_stale_extracts.cache_clear()  # as in a new process
    two_rows("new.parquet", b"one", b"two").content(0)
    assert sources() == {"kept", "recent", "new"}


def test_a_clean_up_leaves_the_users_folders_in_the_cache_alone(two_rows, tmp_path):
    (own := tmp_path / "cache/parquet/train").mkdir(parents=True)
    (own / "0.parquet").write_bytes(b"mine")
    os.utime(own, (0, time.time() - 25 * 3600))
    parquet._remove_stale_extracts.cache_clear()
    assert two_rows("a.parquet", b"one", b"two").content(0) == b"one"
    assert (own / "0.parquet").read_bytes() == b"mine"


def test_a_clean_up_at_the_moment_of_reading_loses_no_image(two_rows, tmp_path, monkeypatch):
    images, open_file = two_rows("a.parquet", b"one", b"two"), Path.open
    assert images.content(0) == b"one"

    def clean_up_first(*arguments, **options):
        monkeypatch.setattr(Path, "open", open_file)
        shutil.rmtree(tmp_path / "cache")
        return open_file(*arguments, **options)

    monkeypatch.setattr(Path, "open", clean_up_first)
    assert images.content(1) == b"two"


def test_labels_in_a_shard_must_be_utf8(tmp_path):
    with pytest.raises(UsageError, match=r"s\.tar has a \.cls or \.json that is not UTF-8"):
        find_images(tar_of(tmp_path / "s.tar", {"a.jpg": b"A", "a.cls": "é".encode("latin-1")}))


def test_a_table_of_metadata_does_not_hide_the_pictures_beside_it(tmp_path):
    forms.write_parquet(forms.touch(tmp_path, "1.jpg") / "metadata.parquet", {"note": ["a"]})
    assert list(find_images(tmp_path).names()) == ["1.jpg"]


def test_parquet_says_what_is_wrong(tmp_path, monkeypatch):
    file = forms.write_parquet(tmp_path / "a.parquet", {"url": ["x"], "text": ["y"]})
    with pytest.raises(UsageError, match=r"a\.parquet has no column of images.* url, text"):
        find_images(file)
    forms.write_parquet(file, {"left": [b""], "right": [b""]})
    with pytest.raises(UsageError, match="left and right could each be"):
        find_images(file)
    forms.write_parquet(file, {"mask": [b"M"], "image": [b"I"], "label": [-1]}, ["cat"])
    assert (find_images(file).content(0), find_images(file).entry(0).label) == (b"I", "")
    monkeypatch.setenv("VISSL_UOTA_CACHE", str(file))
    with pytest.raises(UotaError, match="VISSL_UOTA_CACHE"), find_images(file).open(0):
        pass
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(UsageError, match=r"a\.parquet is cut short"):
        find_images(file)


def test_a_datasets_items_may_have_any_usual_form():
    pixels = np.arange(24, dtype=np.uint8).reshape(2, 4, 3)
    items = [
        Image.fromarray(pixels),
        (pixels, np.int64(3)),
        [torch.from_numpy(pixels).permute(2, 0, 1), torch.tensor(4)],
        {"mask": pixels[..., 0], "image": pixels, "label": "cat"},
    ]
    images = Collection(items, labelled=True).images()
    assert list(class_names(images)) == ["", "3", "4", "cat"]
    for index in range(len(items)):
        with images.open(index) as photo:
            assert np.array_equal(photo.pixels(), pixels)
    with pytest.raises(UsageError, match="a length and an index"):
        Collection(iter(items))
