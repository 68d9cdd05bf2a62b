"""Where a DICOM file keeps its rescale, window and padding. The references are its standard's."""

import numpy as np
import pytest

from tests.data.pixels import EXACT, FIRST_FORMAT, chosen, decode
from vissl_uota.data.image_stats import with_range
from vissl_uota.data.preprocessing import Preprocessing

pydicom = pytest.importorskip("pydicom")

STORED = np.random.default_rng(0).integers(800, 1300, (12, 16)).astype("int16")
RESCALE = {"RescaleSlope": 2, "RescaleIntercept": -2000}
WINDOW = {"WindowCenter": 40, "WindowWidth": 400}


def tags(**values):
    facts = pydicom.Dataset()
    facts.update(values)
    return facts


def write(path, stored=STORED, **values):
    facts = tags(SOPClassUID=pydicom.uid.CTImageStorage)
    facts.set_pixel_data(stored, "MONOCHROME2", 16)
    for name, value in values.items():
        facts.add_new(
            name, "SS" if "Padding" in name else pydicom.datadict.dictionary_VR(name), value
        )
    facts.save_as(path, enforce_file_format=True)
    return path


def windowed(units):
    """PS3.3, C.11.2.1.2."""
    return 255 * ((units[..., None] - 39.5) / 399 + 0.5).clip(0, 1)


def groups(rescale, window):
    return tags(
        PixelValueTransformationSequence=[tags(**rescale)] if rescale else [],
        FrameVOILUTSequence=[tags(**window)] if window else [],
    )


@pytest.mark.parametrize(
    "places",
    [
        {"SharedFunctionalGroupsSequence": [groups(RESCALE, WINDOW)]},
        {"PerFrameFunctionalGroupsSequence": [groups(RESCALE, WINDOW)]},
        {
            "SharedFunctionalGroupsSequence": [groups({}, WINDOW)],
            "PerFrameFunctionalGroupsSequence": [groups(RESCALE, {})],
        },
    ],
)
def test_an_enhanced_file_is_rescaled_and_windowed(tmp_path, places):
    file, units = write(tmp_path / "a.dcm", **places), 2.0 * STORED - 2000
    assert np.abs(decode(file, Preprocessing(1)) - windowed(units)).max() < 0.51
    by_hand = decode(file, with_range(Preprocessing(1), [-1000, 1000]))[..., 0]
    assert np.abs(by_hand - 255 * (units / 2000 + 0.5)).max() < 0.51


def test_each_frame_has_its_own_rescale(tmp_path):
    each = [groups({"RescaleSlope": 2, "RescaleIntercept": n}, WINDOW) for n in (-2000, -2200)]
    frames = np.stack([STORED, STORED + 100])
    file = write(tmp_path / "a.dcm", frames, PerFrameFunctionalGroupsSequence=each)
    assert np.abs(decode(file, Preprocessing(1)) - windowed(2.0 * STORED - 2000)).max() < 0.51


@pytest.mark.parametrize(
    "empty",
    [
        {"RescaleSlope": None, "RescaleIntercept": None},
        {"RescaleSlope": None, "RescaleIntercept": 0},
        {"WindowCenter": None, "WindowWidth": None},
        {"WindowCenter": None, "WindowWidth": 400},
        {"WindowCenter": 0, "WindowWidth": 0},
        {"VOILUTSequence": [], "ModalityLUTSequence": [], "VOILUTFunction": None},
        {"NumberOfFrames": None, "PixelPaddingValue": None, "PresentationLUTShape": None},
    ],
    ids=str,
)
def test_an_empty_tag_is_an_absent_one(tmp_path, empty):
    file = write(tmp_path / "a.dcm", STORED - 800 >> 1, **empty)
    assert np.array_equal(decode(file, EXACT)[..., 0], STORED - 800 >> 1)


def test_an_empty_function_leaves_the_window_linear(tmp_path):
    file = write(tmp_path / "a.dcm", **RESCALE, **WINDOW, VOILUTFunction=None)
    assert np.abs(decode(file, Preprocessing(1)) - windowed(2.0 * STORED - 2000)).max() < 0.51


def test_padding_is_black_and_no_part_of_the_range(tmp_path):
    stored = STORED.copy()
    stored[:4] = np.arange(1400, 1416)
    padding = {"PixelPaddingValue": 1400, "PixelPaddingRangeLimit": 1415}
    file = write(tmp_path / "a.dcm", stored, **padding)
    assert chosen(tmp_path).ranges == ((stored[4:].min(), stored[4:].max()),)
    assert not decode(file, chosen(tmp_path))[:4].any()


@pytest.mark.parametrize("kind", ["MONOCHROME1", "MONOCHROME2"])
def test_an_inverse_presentation_is_inverted_once(tmp_path, kind):
    negative = {"PhotometricInterpretation": kind, "PresentationLUTShape": "INVERSE"}
    file = write(tmp_path / "a.dcm", **RESCALE, **WINDOW, **negative)
    assert np.abs(255 - decode(file, Preprocessing(1)) - windowed(2.0 * STORED - 2000)).max() < 0.51


def test_all_frames_are_seen_but_by_a_model_of_the_first_format(tmp_path):
    frames = np.full((3, 4, 4), 100, "int16")
    frames[1, 0, 0] = 200
    shared = [groups({"RescaleSlope": 1, "RescaleIntercept": -50}, {})]
    file = write(tmp_path / "a.dcm", frames, SharedFunctionalGroupsSequence=shared)
    assert decode(file, EXACT)[0, :2, 0].tolist() == [100, 50]
    assert (decode(file, FIRST_FORMAT) == 100).all()
