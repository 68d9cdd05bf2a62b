"""`pick --masks`, on boxes of colour that even a random network tells apart."""

import re
import shutil
from pathlib import Path

import pytest
import torch

import vissl_uota as uota
from tests.evaluation.masked import write_masked
from tests.labelling.test_pick import rows_of
from tests.support import succeed
from vissl_uota.data.collection import Collection
from vissl_uota.data.masks import find_masks
from vissl_uota.labelling.patch_coverage import Kinds, Patches


def names_in(file, split="train"):
    return [Path(row["path"]).stem for row in rows_of(file) if row["split"] == split]


def test_a_few_new_patches_are_worth_more_than_many_known_ones():
    counts = torch.tensor([[700.0, 0, 0], [768, 0, 0], [760, 8, 0], [764, 0, 4], [762, 6, 0]])
    assert Kinds(counts, torch.ones(3)).choose(listed=1, count=2) == [3, 2]
    assert sorted(Kinds(counts, torch.ones(3)).choose(listed=3, count=9)) == [3, 4]


def test_a_defect_of_two_cells_is_found_though_few_cells_are_kept():
    generator = torch.Generator().manual_seed(0)
    grids = torch.eye(200)[0, :, None, None] + 0.01 * torch.randn(
        30, 200, 20, 20, generator=generator
    )
    grids[17, 1, 3, 4:6] = 2
    images = [Patches.sampled(grid, 40, generator) for grid in grids]
    assert float(images[17].counts.sum()) == pytest.approx(400, rel=0.5)
    assert Kinds.among(images, 0).choose(0, 1) == [17]


def test_a_round_is_drawn_as_it_says_and_informs_the_next(teacher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    truth = write_masked(Path("truth"), 20, classes=(1,), name="red")
    write_masked(truth, 2, 1, classes=(1, 2), name="blue")
    write_masked(truth, 2, 2, classes=(1, 3), name="green")
    Path("project").mkdir()
    photos, listed = shutil.copytree(truth / "images", Path("project/photos")), Path("masks.csv")
    arguments = "pick", teacher, "--data", photos, "--masks", "--count", 2, "-o", listed
    said = succeed(*arguments, cwd=tmp_path).out
    assert {name[:-2] for name in names_in(listed)} == {"blue", "green"}
    assert "vissl-uota segment" in said and "vissl-uota label" not in said
    image, mask = re.search(r"that of\s+(\S+)\s+as\s+(\S+),", said).groups()
    for name in names_in(listed):
        shutil.copy(truth / "masks" / f"{name}.png", mask.replace(Path(image).stem, name))
    assert len(find_masks(Collection(listed)).train) == 2

    uota.pick(teacher, photos, 3, listed, test=4)
    assert (len(names_in(listed)), len(names_in(listed, "val"))) == (5, 4)
    assert len({row["path"] for row in rows_of(listed)}) == 9


def test_images_with_masks_are_listed_and_their_copies_are_not_offered(teacher, tmp_path):
    data, listed = write_masked(tmp_path / "data", 5, masks=2), tmp_path / "list.csv"
    shutil.copy(data / "images/00.png", data / "images/copy.png")
    assert sorted(names_in(uota.pick(teacher, data, 9, listed))) == ["00", "01", "02", "03", "04"]
    whole = write_masked(tmp_path / "whole", 5)
    assert len(names_in(uota.pick(teacher, whole, 2, tmp_path / "other.csv"))) == 2


def test_it_never_says_to_save_over_a_mask(teacher, tmp_path):
    whole = write_masked(tmp_path / "whole", 5)
    arguments = "pick", teacher, "--data", whole, "--masks", "--count", 2, "-o", tmp_path / "l.csv"
    said = succeed(*arguments).out
    assert "Save that" not in said and "Keep" in said
