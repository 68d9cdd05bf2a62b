"""DICOM files, through pydicom: rescaled to their modality's units, with their window."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from vissl_uota.data.ranges import scaled
from vissl_uota.data.raw import RawPixels, refuse_oversize
from vissl_uota.data.stacks import project
from vissl_uota.extras import import_extra

HEAD = 132  # the bytes that `is_dicom` needs
_PIXELS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
_GROUPS = ("PixelValueTransformationSequence", "FrameVOILUTSequence")
_IMAGE_TAGS = slice(0x0028_0000, 0x0029_0000)


def is_dicom(head: bytes) -> bool:
    """Return whether a file whose first `HEAD` bytes are `head` is DICOM."""
    return head[128:HEAD] == b"DICM"


def read_dicom(file: BinaryIO, first_frame: bool) -> RawPixels:
    """Read a DICOM file, with the first of its windows. Several frames are merged into one.

    With `first_frame`, only that frame and the file's top-level rescale and window are read.
    """
    pydicom = import_extra("pydicom", "dicom", "DICOM")
    tools = import_extra("pydicom.pixels", "dicom", "DICOM")
    dataset = pydicom.dcmread(file)
    for element in dataset[_IMAGE_TAGS]:
        if element.is_empty:
            del dataset[element.tag]
    if "Rows" not in dataset or not any(name in dataset for name in _PIXELS):
        raise ValueError("it is a DICOM file without an image")
    refuse_oversize(dataset.Rows * dataset.Columns, dataset.setdefault("SamplesPerPixel", 1).value)
    dataset.setdefault("PlanarConfiguration", 0)
    if first_frame:
        return _frame(tools.pixel_array(dataset, index=0), dataset, tools)
    return project(_frames(dataset, tools))


def _frames(dataset: Any, tools: Any) -> Iterator[RawPixels]:
    for number in range(int(dataset.get("NumberOfFrames") or 1)):
        stored, own = tools.pixel_array(dataset, index=number), _tags_of_frame(dataset, number)
        yield _with_padding_and_inversion(_frame(stored, own, tools), stored, own)


def _tags_of_frame(dataset: Any, number: int) -> Any:
    """Return a frame's image tags. An enhanced file keeps some in functional groups."""
    own = dataset[_IMAGE_TAGS]
    own.file_meta = dataset.file_meta
    own.PresentationLUTShape = dataset.get("PresentationLUTShape")
    shared = dataset.get("SharedFunctionalGroupsSequence") or []
    each = dataset.get("PerFrameFunctionalGroupsSequence") or []
    for groups in (*shared[:1], *each[number : number + 1]):
        for item in (item for name in _GROUPS for item in (groups.get(name) or [])[:1]):
            own.update({element.tag: element for element in item if not element.is_empty})
    if "RescaleSlope" in own or "RescaleIntercept" in own:
        if not own.get("RescaleSlope"):
            own.add_new("RescaleSlope", "DS", 1)
        own.setdefault("RescaleIntercept", 0)
    return own


def _frame(stored: np.ndarray, dataset: Any, tools: Any) -> RawPixels:
    if (kind := dataset.PhotometricInterpretation) == "PALETTE COLOR":
        colours = tools.apply_color_lut(stored, dataset)[..., :3]
        return _picture(colours, 8 * colours.itemsize)
    if stored.ndim == 3 or dataset.get("BitsStored") == 1:
        return _picture(np.atleast_3d(stored), dataset.BitsStored)
    values = tools.apply_modality_lut(stored, dataset)[..., None]
    windowed = _through_window(values, dataset, tools)
    return RawPixels(values, kind == "MONOCHROME1", windowed=windowed, min_max_scaled=True)


def _with_padding_and_inversion(raw: RawPixels, stored: np.ndarray, dataset: Any) -> RawPixels:
    """Apply the tags that mark padding and a negative presentation."""
    if stored.ndim == 3:
        return raw
    raw.inverted |= dataset.PresentationLUTShape == "INVERSE"
    if (padding := dataset.get("PixelPaddingValue")) is not None:
        ends = np.array([padding, dataset.get("PixelPaddingRangeLimit", padding)])
        low, high = np.sort(ends.astype(stored.dtype))  # some write a signed one without its sign
        raw.missing = ((low <= stored) & (stored <= high))[..., None]
    return raw


def _picture(values: np.ndarray, bits: int) -> RawPixels:
    return RawPixels(values.copy() if bits == 8 else scaled(values, 0, 2**bits - 1))


def _through_window(values: np.ndarray, dataset: Any, tools: Any) -> np.ndarray | None:
    """Return windowed uint8 values, or None if the window is absent or unusable."""
    tables = dataset.get("VOILUTSequence")
    if tables and tables[0].get("LUTDescriptor") and tables[0].get("LUTData"):
        levels = tools.apply_voi(values.round().astype(int), dataset)
        return scaled(levels, 0, 2 ** tables[0].LUTDescriptor[2] - 1)
    centre, width = (np.ravel(dataset.get(name, ""))[0] for name in ("WindowCenter", "WindowWidth"))
    if "" in (centre, width) or float(width) <= 0:
        return None
    if float(width) < 1 and dataset.get("VOILUTFunction", "LINEAR") == "LINEAR":
        dataset.add_new("VOILUTFunction", "CS", "LINEAR_EXACT")  # LINEAR is for whole numbers
    dataset.setdefault("PixelRepresentation", 0)  # which floats lack, and pydicom's windows ask for
    dataset.setdefault("BitsStored", 16)
    # pydicom's output spans a range that depends on the depth and on the rescaling.
    black, white = tools.apply_windowing(np.array([-1e30, 1e30]), dataset)
    return scaled(tools.apply_windowing(values, dataset), black, white)
