"""DICOM files, through pydicom: rescaled to their modality's units, with their window."""

from typing import Any, BinaryIO

import numpy as np

from vissl_uota.data.reading import Raw, refuse_oversize, scaled
from vissl_uota.extras import import_extra

HEAD = 132  # the bytes that `is_dicom` needs
_PIXELS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")


def is_dicom(head: bytes) -> bool:
    return head[128:HEAD] == b"DICM"


def read_dicom(file: BinaryIO) -> Raw:
    """Of several frames or windows, the first."""
    pydicom = import_extra("pydicom", "dicom", "DICOM")
    tools = import_extra("pydicom.pixels", "dicom", "DICOM")
    facts = pydicom.dcmread(file)
    if "Rows" not in facts or not any(name in facts for name in _PIXELS):
        raise ValueError("it is a DICOM file without an image")
    refuse_oversize(facts.Rows * facts.Columns, facts.SamplesPerPixel)
    values, kind = tools.pixel_array(facts, index=0), facts.PhotometricInterpretation
    if kind == "PALETTE COLOR":
        colours = tools.apply_color_lut(values, facts)[..., :3]
        return _picture(colours, 8 * colours.itemsize)
    if values.ndim == 3 or facts.get("BitsStored") == 1:
        return _picture(np.atleast_3d(values), facts.BitsStored)

    values, shown = tools.apply_modality_lut(values, facts)[..., None], None
    if facts.get("VOILUTSequence") or facts.get("WindowWidth") is not None:
        shown = _through_window(values, facts, tools)
    usual = float(np.nanmin(values)), float(np.nanmax(values))
    return Raw(values, kind == "MONOCHROME1", shown=shown, usual=usual)


def _picture(values: np.ndarray, bits: int) -> Raw:
    return Raw(values if bits == 8 else scaled(values, ((0, 2**bits - 1),)))


def _through_window(values: np.ndarray, facts: Any, tools: Any) -> np.ndarray:
    if tables := facts.get("VOILUTSequence"):
        black, white, values = 0, 2 ** tables[0].LUTDescriptor[2] - 1, values.round().astype(int)
    else:  # pydicom's output spans a range that depends on the depth and on the rescaling
        black, white = tools.apply_voi_lut(np.array([-1e30, 1e30]), facts)
    return scaled(tools.apply_voi_lut(values, facts), ((black, white),))
