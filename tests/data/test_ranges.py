"""The automatic range keeps rare values and faint detail, and passes over what is no data."""

import numpy as np
import pytest
import tifffile

from tests.data.pixels import chosen, decode

PATCH = np.s_[10:14, 10:14]


def frame(number, side=24):
    """Noise from 2,900 to 3,000, with a warm object up to 3,200."""
    rng = np.random.default_rng(number)
    values = rng.uniform(2900, 3000, (side, side))
    values[PATCH] = rng.uniform(3150, 3200, (4, 4))
    return values


def write(folder, frames, kind="uint16"):
    folder.mkdir(exist_ok=True)
    for number, values in enumerate(frames):
        tifffile.imwrite(folder / f"{number}.tif", values.astype(kind))


@pytest.mark.parametrize("heat", [1000, 30_000, -2000])
@pytest.mark.parametrize("even", [False, True])
def test_one_extreme_object_in_sixty_images_is_not_clipped(tmp_path, heat, even):
    frames = [frame(number) for number in range(60)]
    frames[0][PATCH] = 3000 + heat + (0 if even else frames[0][PATCH] - 3150)
    write(tmp_path, frames)
    preprocessing = chosen(tmp_path)
    rare, usual = (decode(tmp_path / f"{n}.tif", preprocessing).astype(int) for n in (0, 1))
    apart = rare[PATCH].min() - usual.max() if heat > 0 else usual.min() - rare[PATCH].max()
    assert apart > 150 and np.ptp(usual) >= 28


@pytest.mark.slow
def test_a_rare_class_is_found_among_many_images(tmp_path):
    write(tmp_path / "normal", map(frame, range(400)))
    hot = frame(0, 400)  # of whose pixels the object is a ten-thousandth
    hot[PATCH] = 9000
    write(tmp_path / "fire", [hot])
    assert chosen(tmp_path).ranges[0][1] == 9000


@pytest.mark.parametrize("marker", [-9999, -3000, 0, 1e20, 65535])
def test_markers_that_no_tag_names_and_lone_pixels_leave_the_range_alone(tmp_path, marker):
    frames = [frame(number).round() for number in range(6)]
    low, high = np.min(frames), np.max(frames)
    frames += [frames[0].copy(), frames[1].copy(), np.full((24, 24), marker)]
    frames[6][:8], frames[7][3, 3] = marker, 20_000
    write(tmp_path, frames, "float32")
    assert chosen(tmp_path).ranges == ((low, high),)


def test_images_whose_baselines_differ_keep_their_detail_and_their_order(tmp_path):
    write(tmp_path, [frame(0) + 1000 * number for number in range(20)])
    preprocessing = chosen(tmp_path)
    levels = np.stack([decode(tmp_path / f"{n}.tif", preprocessing)[..., 0] for n in range(20)])
    assert np.ptp(levels, axis=(1, 2)).min() > 120
    assert min(np.corrcoef(each.ravel(), frame(0).ravel())[0, 1] for each in levels) > 0.999
    assert (np.diff(levels.mean(axis=(1, 2))) > 0).all()


def test_usual_images_are_scaled_by_one_straight_line(tmp_path):
    frames = np.array([frame(number) + 10 * number for number in range(8)]).round()
    write(tmp_path, frames)
    expected = 255 * (frames[3] - frames.min()) / np.ptp(frames)
    assert np.abs(decode(tmp_path / "3.tif", chosen(tmp_path))[..., 0] - expected).max() < 0.51
