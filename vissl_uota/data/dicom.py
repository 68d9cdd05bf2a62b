"""DICOM files, through pydicom: rescaled to their modality's units, with their window."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

from vissl_uota.data.ranges import scaled
from vissl_uota.data.raw import Raw
from vissl_uota.data.reading import Reading, refuse_oversize
from vissl_uota.data.stacks import projected
from vissl_uota.extras import import_extra

LIBRARY, EXTRA, SUFFIXES = "pydicom", "dicom", (".dcm", ".dicom")
HEAD = 132  # the bytes that `is_dicom` needs
_PIXELS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
_GROUPS = ("PixelValueTransformationSequence", "FrameVOILUTSequence")
_IMAGE_TAGS = slice(0x0028_0000, 0x0029_0000)


def is_dicom(head: bytes) -> bool:
    return head[128:HEAD] == b"DICM"


def read_dicom(file: BinaryIO, reading: Reading) -> Raw:
    """Of several windows, the first."""
    pydicom = import_extra(LIBRARY, EXTRA, "DICOM")
    tools = import_extra("pydicom.pixels", EXTRA, "DICOM")
    facts = pydicom.dcmread(file)
    for element in facts[_IMAGE_TAGS]:
        if element.is_empty:
            del facts[element.tag]
    if "Rows" not in facts or not any(name in facts for name in _PIXELS):
        raise ValueError("it is a DICOM file without an image")
    refuse_oversize(facts.Rows * facts.Columns, facts.setdefault("SamplesPerPixel", 1).value)
    facts.setdefault("PlanarConfiguration", 0)
    if reading.version == 1:
        return _frame(tools.pixel_array(facts, index=0), facts, tools)
    return projected(_frames(facts, tools))


def _frames(facts: Any, tools: Any) -> Iterator[Raw]:
    for number in range(int(facts.get("NumberOfFrames") or 1)):
        stored, own = tools.pixel_array(facts, index=number), _facts_of_frame(facts, number)
        yield _marked(_frame(stored, own, tools), stored, own)


def _facts_of_frame(facts: Any, number: int) -> Any:
    """An enhanced file has its rescale and window in groups, for all frames or for each."""
    own = facts[_IMAGE_TAGS]
    own.file_meta = facts.file_meta
    own.PresentationLUTShape = facts.get("PresentationLUTShape")
    shared = facts.get("SharedFunctionalGroupsSequence") or []
    each = facts.get("PerFrameFunctionalGroupsSequence") or []
    for groups in (*shared[:1], *each[number : number + 1]):
        for item in (item for name in _GROUPS for item in (groups.get(name) or [])[:1]):
            own.update({element.tag: element for element in item if not element.is_empty})
    if "RescaleSlope" in own or "RescaleIntercept" in own:
        if not own.get("RescaleSlope"):
            own.add_new("RescaleSlope", "DS", 1)
        own.setdefault("RescaleIntercept", 0)
    return own


def _frame(stored: np.ndarray, facts: Any, tools: Any) -> Raw:
    if (kind := facts.PhotometricInterpretation) == "PALETTE COLOR":
        colours = tools.apply_color_lut(stored, facts)[..., :3]
        return _picture(colours, 8 * colours.itemsize)
    if stored.ndim == 3 or facts.get("BitsStored") == 1:
        return _picture(np.atleast_3d(stored), facts.BitsStored)
    values = tools.apply_modality_lut(stored, facts)[..., None]
    shown = _through_window(values, facts, tools)
    return Raw(values, kind == "MONOCHROME1", shown=shown, spans_levels=True)


def _marked(raw: Raw, stored: np.ndarray, facts: Any) -> Raw:
    """With what the file says of its padding, and of being a negative."""
    if stored.ndim == 3:
        return raw
    raw.inverted |= facts.PresentationLUTShape == "INVERSE"
    if (padding := facts.get("PixelPaddingValue")) is not None:
        ends = np.array([padding, facts.get("PixelPaddingRangeLimit", padding)])
        low, high = np.sort(ends.astype(stored.dtype))  # some write a signed one without its sign
        raw.missing = ((low <= stored) & (stored <= high))[..., None]
    return raw


def _picture(values: np.ndarray, bits: int) -> Raw:
    return Raw(values.copy() if bits == 8 else scaled(values, 0, 2**bits - 1))


def _through_window(values: np.ndarray, facts: Any, tools: Any) -> np.ndarray | None:
    """None for a file whose window is absent, incomplete or of no width."""
    tables = facts.get("VOILUTSequence")
    if tables and tables[0].get("LUTDescriptor") and tables[0].get("LUTData"):
        levels = tools.apply_voi(values.round().astype(int), facts)
        return scaled(levels, 0, 2 ** tables[0].LUTDescriptor[2] - 1)
    centre, width = (np.ravel(facts.get(name, ""))[0] for name in ("WindowCenter", "WindowWidth"))
    if "" in (centre, width) or float(width) <= 0:
        return None
    if float(width) < 1 and facts.get("VOILUTFunction", "LINEAR") == "LINEAR":
        facts.add_new("VOILUTFunction", "CS", "LINEAR_EXACT")  # LINEAR is for whole numbers
    facts.setdefault("PixelRepresentation", 0)  # which floats lack, and pydicom's windows ask for
    facts.setdefault("BitsStored", 16)
    # pydicom's output spans a range that depends on the depth and on the rescaling.
    black, white = tools.apply_windowing(np.array([-1e30, 1e30]), facts)
    return scaled(tools.apply_windowing(values, facts), black, white)
